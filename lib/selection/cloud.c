#include "selection/cloud.h"

#include <math.h>

#include "core/numbers.h"
#include "core/random.h"
#include "neighbours/nearest.h"

enum { WIDE_EDGES = 12, TIES = 4 };

/* Edges fade beyond REACH times the squared length of a sample's NEAR_RANK-th shortest. A cloud is
 * thin if that takes THIN_LOSS of the weight from its first THIN_SAMPLES. */
enum { NEAR_RANK = 4, THIN_SAMPLES = 100 };
static const double REACH = 2, THIN_LOSS = 0.25;

rogsure_status rgs_find_wide_edges(rgs_context *context, const rgs_products *products,
                                   rgs_score score, int64_t clusters, rgs_arena *arena,
                                   rogsure_sparse *wide)
{
    const int64_t n = products->samples, size = n / clusters;
    const int64_t edges = RGS_MAX(2, RGS_MIN(size, WIDE_EDGES));
    const rgs_search search = {score, n, edges + 1, n * edges / size};
    RGS_TRY(rgs_nearest(context, products, search, arena, wide));
    for (int64_t i = 0; i < n; i++) {
        double last = INFINITY;
        for (int64_t e = wide->offsets[i]; e < wide->offsets[i + 1]; e++)
            last = fmin(last, wide->values[e]);
        for (int64_t e = wide->offsets[i]; e < wide->offsets[i + 1]; e++)
            wide->values[e] -= last;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_confine_edges(const rgs_context *context, const rgs_blobs *blobs,
                                 const rogsure_sparse *edges, rgs_arena *arena,
                                 rogsure_sparse *inside, rogsure_sparse *ties)
{
    const int64_t n = edges->rows;
    const int32_t *labels = blobs->labels;
    *inside = *edges;
    inside->values = RGS_CLONE(arena, double, edges->values, rgs_sparse_entries(edges));
    *ties = rgs_sparse_alloc(arena, n, n, n * TIES);
    int32_t *members = RGS_ALLOC_RAW(arena, int32_t, n);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++) {
        ties->offsets[i + 1] = (i + 1) * TIES;
        for (int64_t e = edges->offsets[i]; e < edges->offsets[i + 1]; e++)
            inside->values[e] *= labels[edges->indices[e]] == labels[i];
    }
    /* Each member is tied to random earlier ones, and the first to itself, which is no edge. */
    rgs_random random = rgs_random_stream(context->seed, 0);
    for (int64_t c = 0; c < blobs->count; c++)
        for (int32_t i = 0, seen = 0; i < n; i++) {
            if (labels[i] != c)
                continue;
            for (int64_t e = ties->offsets[i]; e < ties->offsets[i + 1]; e++) {
                ties->indices[e] = seen > 0 ? members[rgs_random_below(&random, seen)] : i;
                ties->values[e] = 1;
            }
            members[seen++] = i;
        }
    return ROGSURE_OK;
}

/* Returns the share of the row's weight that is lost. `lengths` has room for twice the row. */
static double fade_row(const rgs_metric *metric, const rogsure_sparse *edges, int64_t i,
                       double *lengths)
{
    const int64_t first = edges->offsets[i], count = edges->offsets[i + 1] - first;
    if (count <= NEAR_RANK)
        return 0;
    double *weights = edges->values + first, *sorted = lengths + count, before = 0, lost = 0;
    for (int64_t e = 0; e < count; e++)
        sorted[e] = lengths[e] = rgs_distance(metric, i, edges->indices[first + e]);
    const double reach = REACH * rgs_select(sorted, count, NEAR_RANK - 1);
    for (int64_t e = 0; e < count; e++) {
        const double share = reach > 0 && lengths[e] > reach ? reach / lengths[e] : 1;
        const double kept = weights[e] * share * share * share;
        before += weights[e];
        lost += weights[e] - kept;
        weights[e] = kept;
    }
    return before > 0 ? lost / before : 0;
}

rogsure_status rgs_fade_long_edges(const rgs_context *context, const rgs_metric *metric,
                                   const rogsure_sparse *edges, rgs_arena *arena,
                                   rogsure_sparse *faded, bool *thin)
{
    const int64_t n = edges->rows, tested = RGS_MIN(n, THIN_SAMPLES);
    *faded = *edges;
    faded->values = RGS_CLONE(arena, double, edges->values, rgs_sparse_entries(edges));
    double *lengths = RGS_ALLOC_RAW(arena, double, 2 * n), loss = 0;
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < tested; i++)
        loss += fade_row(metric, faded, i, lengths);
    *thin = loss > THIN_LOSS * (double)tested;
    for (int64_t i = tested; *thin && i < n; i++) {
        if (i % 4096 == 0)
            RGS_TRY(rgs_progress(context, NULL, 0));
        fade_row(metric, faded, i, lengths);
    }
    return ROGSURE_OK;
}
