#include "selection/centres.h"

#include <string.h>

#include "baselines/kmeans.h"
#include "core/numbers.h"
#include "core/report.h"
#include "linalg/vector.h"
#include "neighbours/nearest.h"

enum { RESTARTS = 5, ITERATIONS = 100 };

/* Centres are tried if the cut shows more than `noise` (see rgs_graph_noise) on some graph, and
 * win unless they show `allowance` times as much. */
typedef struct judge {
    rogsure_sparse graph;
    double noise, allowance;
} judge;

enum { PROBES = 100, PROBES_PER_CLUSTER = 10, PROBE_NEIGHBOURS = 10 };

/* Edges from the last few samples to their exact neighbours. The first ones would flatter the
 * approximate search, whose landmarks they are. */
static rogsure_status probe(rgs_context *context, const rgs_candidate *cloud, rgs_arena *arena,
                            rogsure_sparse *graph)
{
    const int64_t n = cloud->samples.count;
    rgs_samples last = cloud->samples;
    last.count = RGS_MIN(n, PROBES + PROBES_PER_CLUSTER * cloud->spectrum.clusters);
    const int64_t first = n - last.count;
    last.values = rgs_sample(&cloud->samples, first, 0);
    rgs_products products;
    rogsure_sparse nearest;
    RGS_TRY(rgs_products_create(&last, &cloud->samples, arena, &products));
    const rgs_search search = {rgs_similarity(cloud->recipe->penalty), last.count, PROBE_NEIGHBOURS,
                               n};
    RGS_TRY(rgs_nearest(context, &products, search, arena, &nearest));
    *graph = nearest;
    graph->rows = n;
    graph->offsets = RGS_ALLOC(arena, int64_t, n + 1);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < last.count; i++) {
        graph->offsets[first + i + 1] = nearest.offsets[i + 1];
        for (int64_t e = nearest.offsets[i]; e < nearest.offsets[i + 1]; e++)
            graph->values[e] = nearest.indices[e] != first + i;
    }
    return ROGSURE_OK;
}

/* The cut was fitted to the noise of its own graph too, hence the allowance. The pools of an
 * approximate search look like clusters themselves, so there exact neighbours judge instead. */
static rogsure_status find_judge(rgs_context *context, const rgs_candidate *cloud, rgs_arena *arena,
                                 judge *found)
{
    *found = (judge){cloud->affinity, 0.33, 1.3};
    if (!cloud->coefficients.approximate)
        return ROGSURE_OK;
    *found = (judge){.noise = 0.08, .allowance = 1};
    return probe(context, cloud, arena, &found->graph);
}

/* The first run starts from the cloud's labels. Its samples need no centring or scaling. */
static rogsure_status run_kmeans(rgs_context *context, const rgs_candidate *cloud, int32_t *labels)
{
    const int64_t n = cloud->samples.count, m = cloud->samples.width, k = cloud->spectrum.clusters;
    RGS_SCRATCH(scratch);
    const rgs_centred data = {
        .x = rgs_matrix_alloc(&scratch, n, m), .mean = RGS_ALLOC(&scratch, double, m), .unit = 1};
    const rgs_matrix centres = rgs_matrix_alloc(&scratch, k, m);
    const int64_t *sizes = rgs_cluster_sizes(cloud->labels, n, k, &scratch);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        double *row = rgs_row(&data.x, i);
        for (int64_t j = 0; j < m; j++)
            row[j] = rgs_sample(&cloud->samples, i, 0)[j];
        rgs_daxpy(1 / (double)sizes[cloud->labels[i]], row, rgs_row(&centres, cloud->labels[i]), m);
    }
    const rgs_kmeans_settings settings = {k, RESTARTS, ITERATIONS, centres.values};
    return rgs_kmeans_centred(context, &data, settings, labels, NULL, NULL);
}

rogsure_status rgs_label_by_centres(rgs_context *context, const rgs_candidate *cloud)
{
    const int64_t n = cloud->samples.count, k = cloud->spectrum.clusters;
    RGS_SCRATCH(scratch);
    judge by;
    double cut_noise, centre_noise;
    RGS_TRY(find_judge(context, cloud, &scratch, &by));
    RGS_TRY(rgs_graph_noise(&by.graph, cloud->labels, k, &cut_noise));
    if (cut_noise <= by.noise)
        return ROGSURE_OK;
    int32_t *nearest = RGS_ALLOC_RAW(&scratch, int32_t, n);
    RGS_TRY(scratch.status);
    RGS_TRY(run_kmeans(context, cloud, nearest));
    RGS_TRY(rgs_graph_noise(&by.graph, nearest, k, &centre_noise));
    if (centre_noise > by.allowance * cut_noise)
        return ROGSURE_OK;
    memcpy(cloud->labels, nearest, (size_t)n * sizeof *nearest);
    return rgs_report_number(context, "by_centres", 1);
}
