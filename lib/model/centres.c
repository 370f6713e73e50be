#include "model/centres.h"

#include <string.h>

#include "baselines/kmeans.h"
#include "core/report.h"
#include "spectral/cut.h"

enum { RESTARTS = 5, ITERATIONS = 100 };

/* A graph with more noise than this (see rgs_graph_noise) is a poor guide to the clusters. */
static const double NOISY_GRAPH = 0.33;

/* The cut was fitted to the graph's noise too, so centres may show this many times as much. */
static const double ALLOWANCE = 1.3;

static rogsure_status run_kmeans(rgs_context *context, const rgs_samples *samples, int64_t clusters,
                                 const int32_t *start, int32_t *labels)
{
    RGS_SCRATCH(scratch);
    const rgs_matrix x = rgs_matrix_alloc(&scratch, samples->count, samples->width);
    const rgs_matrix centres = rgs_matrix_alloc(&scratch, clusters, samples->width);
    const int64_t *sizes = rgs_cluster_sizes(start, samples->count, clusters, &scratch);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < x.rows; i++)
        for (int64_t j = 0; j < x.columns; j++) {
            rgs_row(&x, i)[j] = rgs_sample(samples, i, 0)[j];
            rgs_row(&centres, start[i])[j] += rgs_row(&x, i)[j] / (double)sizes[start[i]];
        }
    const rgs_kmeans_settings settings = {clusters, RESTARTS, ITERATIONS, centres.values};
    return rgs_kmeans(context, &x, settings, labels, NULL, NULL);
}

rogsure_status rgs_label_by_centres(rgs_context *context, const rgs_samples *samples,
                                    const rogsure_sparse *graph, int64_t clusters, int32_t *labels)
{
    double cut_noise, centre_noise;
    RGS_TRY(rgs_graph_noise(graph, labels, clusters, &cut_noise));
    if (cut_noise <= NOISY_GRAPH)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    int32_t *nearest = RGS_ALLOC_RAW(&scratch, int32_t, samples->count);
    RGS_TRY(scratch.status);
    RGS_TRY(run_kmeans(context, samples, clusters, labels, nearest));
    RGS_TRY(rgs_graph_noise(graph, nearest, clusters, &centre_noise));
    if (centre_noise > ALLOWANCE * cut_noise)
        return ROGSURE_OK;
    memcpy(labels, nearest, (size_t)samples->count * sizeof *labels);
    return rgs_report_number(context, "by_centres", 1);
}
