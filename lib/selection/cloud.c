#include "selection/cloud.h"

#include <math.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/edges.h"
#include "linalg/vector.h"
#include "neighbours/nearest.h"

/* Beside coefficients' edges of weight 1, a sample gets these. Heavier ones blur small clusters. */
static const double WIDE_WEIGHT = 0.085, DIRECTION_WEIGHT = 0.15;
enum { WIDE_EDGES = 12 };

/* Directions are compared with at least so many samples. All would take quadratic time. */
enum { DIRECTION_WINDOW = 3000 };

/* Squared, and summed over the views that both samples have. Dividing a cloud's row by its last
 * entry, the lift, undoes the unit length, which crowds the samples that are far from the centre.
 */
static double distance(const rgs_candidate *cloud, int64_t i, int64_t j)
{
    const rgs_products *products = &cloud->products;
    double sum = 0;
    for (const rgs_view_products *v = products->view; v < products->view + products->views; v++) {
        const float *a = v->samples + i * products->stride, *b = v->samples + j * products->stride;
        const int64_t last = v->width - 1;
        if (i == j || a[last] <= 0 || b[last] <= 0)
            continue;
        const double weight = cloud->preparation.view[v->number].weight;
        const float p = 1 / a[last], q = 1 / b[last];
        if (v->gram) {
            const double product = v->gram[i * products->gram_stride + j];
            sum += weight * (weight * ((double)p * p + (double)q * q) - 2 * product * p * q);
            continue;
        }
        float squares = 0;
#pragma omp simd reduction(+ : squares)
        for (int64_t f = 0; f < last; f++)
            squares += (a[f] * p - b[f] * q) * (a[f] * p - b[f] * q);
        sum += weight * squares;
    }
    return sum;
}

/* Edges to the nearest in a window, weighted by how much nearer they are than the next. */
static rogsure_status find_edges(rgs_context *context, const rgs_candidate *candidate,
                                 rgs_score score, int64_t count, int64_t window, rgs_arena *arena,
                                 rogsure_sparse *edges)
{
    const rgs_search search = {score, candidate->samples.count, count + 1, window};
    RGS_TRY(rgs_nearest(context, &candidate->products, search, arena, edges));
    for (int64_t i = 0; i < edges->rows; i++) {
        double last = INFINITY;
        for (int64_t e = edges->offsets[i]; e < edges->offsets[i + 1]; e++)
            last = fmin(last, edges->values[e]);
        for (int64_t e = edges->offsets[i]; e < edges->offsets[i + 1]; e++)
            edges->values[e] -= last;
    }
    return ROGSURE_OK;
}

/* A few of each sample's n / k nearest. They hold together a cluster whose close neighbourhoods
 * fall apart. */
static rogsure_status find_wide_edges(rgs_context *context, const rgs_candidate *candidate,
                                      int64_t clusters, rgs_arena *arena, rogsure_sparse *wide)
{
    const int64_t n = candidate->samples.count, size = n / clusters;
    const int64_t count = RGS_MAX(2, RGS_MIN(size, WIDE_EDGES));
    RGS_SCRATCH(scratch);
    rogsure_sparse nearest;
    RGS_TRY(find_edges(context, candidate, rgs_similarity(rgs_recipes[candidate->geometry].penalty),
                       count, n * count / size, &scratch, &nearest));
    return rgs_strongest_edges(context, &nearest, count, WIDE_WEIGHT, arena, wide);
}

/* The nearest once the strongest directions are damped. Those are often a nuisance, such as the
 * light or the subject, along which a cloud's own neighbours stay together. */
static rogsure_status find_direction_edges(rgs_context *context, const rgs_candidate *cones,
                                           int64_t clusters, rgs_arena *arena,
                                           rogsure_sparse *edges)
{
    const rgs_affinity_settings settings =
        rgs_recipe_affinity(context->config, RGS_GEOMETRY_CONES, cones->samples.count, clusters);
    const int64_t window = RGS_MAX(DIRECTION_WINDOW, 4 * settings.edges * clusters);
    RGS_SCRATCH(scratch);
    rogsure_sparse nearest;
    RGS_TRY(find_edges(context, cones, RGS_SCORE_SUM, settings.edges, window, &scratch, &nearest));
    RGS_TRY(rgs_directed_edges(context, &nearest, settings, arena, edges));
    rgs_dscale(DIRECTION_WEIGHT, edges->values, rgs_sparse_entries(edges));
    return ROGSURE_OK;
}

/* Near copies of a sample explain each other and nothing else, and would pass for a cluster. A
 * sample whose edges mostly lead to copies loses them, which leaves it the wide ones. */
static rogsure_status drop_edges_of_copies(const rgs_candidate *cloud, const rogsure_sparse *edges)
{
    const int64_t n = edges->rows;
    RGS_SCRATCH(scratch);
    double *lengths = RGS_ALLOC(&scratch, double, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        int64_t best = edges->offsets[i];
        for (int64_t e = best; e < edges->offsets[i + 1]; e++)
            best = edges->values[e] > edges->values[best] ? e : best;
        if (best < edges->offsets[i + 1])
            lengths[i] = distance(cloud, i, edges->indices[best]);
    }
    double *sorted = RGS_CLONE(&scratch, double, lengths, n);
    RGS_TRY(scratch.status);
    const double limit = RGS_NEAR_COPY * rgs_median(sorted, n);
    for (int64_t i = 0; i < n; i++) {
        const int64_t first = edges->offsets[i], count = edges->offsets[i + 1] - first;
        int64_t copies = 0;
        for (int64_t e = first; lengths[i] < limit && e < first + count; e++)
            copies += distance(cloud, i, edges->indices[e]) < limit;
        if (2 * copies > count)
            rgs_dscale(0, edges->values + first, count);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_connect_widely(rgs_context *context, rgs_candidate *candidate,
                                  const rgs_candidate *cones, int64_t clusters)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse terms[3], sum;
    int64_t count = 0;
    RGS_TRY(rgs_candidate_edges(context, candidate, clusters, &scratch, &terms[count++]));
    if (cones)
        RGS_TRY(find_direction_edges(context, cones, clusters, &scratch, &terms[count++]));
    for (int64_t t = 0; t < count && candidate->geometry == RGS_GEOMETRY_CLOUD; t++)
        RGS_TRY(drop_edges_of_copies(candidate, &terms[t]));
    RGS_TRY(find_wide_edges(context, candidate, clusters, &scratch, &terms[count++]));
    RGS_TRY(rgs_add_edges(context, terms, count, &scratch, &sum));
    return rgs_symmetrise(context, &sum, &candidate->memory, &candidate->affinity);
}

rogsure_status rgs_connect_within(rgs_context *context, rgs_candidate *candidate,
                                  const int32_t *labels, int64_t clusters)
{
    const int64_t n = candidate->samples.count;
    RGS_SCRATCH(scratch);
    rogsure_sparse terms[2], *inside = &terms[0], *ties = &terms[1], sum;
    RGS_TRY(rgs_candidate_edges(context, candidate, clusters, &scratch, inside));
    *ties = rgs_sparse_alloc(&scratch, n, n, n);
    int32_t *members = RGS_ALLOC_RAW(&scratch, int32_t, n);
    int64_t *starts = rgs_cluster_sizes(labels, n, clusters, &scratch);
    int64_t *seen = RGS_ALLOC(&scratch, int64_t, clusters);
    RGS_TRY(scratch.status);
    for (int64_t c = 0, total = 0; c < clusters; c++) {
        const int64_t size = starts[c];
        starts[c] = total;
        total += size;
    }
    /* Each member is tied to a random earlier one, and the first to itself, which is no edge. */
    rgs_random random = rgs_random_stream(context->seed, 0);
    for (int32_t i = 0; i < n; i++) {
        for (int64_t e = inside->offsets[i]; e < inside->offsets[i + 1]; e++)
            inside->values[e] *= labels[inside->indices[e]] == labels[i];
        int32_t *own = members + starts[labels[i]];
        own[seen[labels[i]]] = i;
        ties->offsets[i + 1] = i + 1;
        ties->indices[i] = own[rgs_random_below(&random, seen[labels[i]]++)];
        ties->values[i] = WIDE_WEIGHT;
    }
    RGS_TRY(rgs_add_edges(context, terms, 2, &scratch, &sum));
    return rgs_symmetrise(context, &sum, &candidate->memory, &candidate->affinity);
}
