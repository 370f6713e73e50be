#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/vector.h"
#include "neighbours/lanes.h"
#include "neighbours/scan.h"

enum { BISECTIONS = 12 };

static void form_residual(const rgs_products *products, const rgs_query *query, float *residual)
{
    for (int64_t t = 0; t < products->views; t++) {
        const rgs_view_products *view = &products->view[t];
        if (view->gram)
            continue;
        memcpy(residual, view->samples + query->sample * products->stride,
               (size_t)view->width * sizeof *residual);
        for (int64_t a = 0; a < query->size; a++)
            rgs_saxpy(-query->weights[t * query->capacity + a],
                      view->atoms + query->members[a] * products->stride, residual, view->width);
        residual += view->width;
    }
}

static void correlate_from_gram(const rgs_products *products, int64_t t, const rgs_query *query,
                                int64_t first, int64_t padded, float *correlations)
{
    const float *columns = products->view[t].gram + first;
    const rgs_rows members = {columns, products->gram_stride, query->members,
                              query->size > 0 ? query->weights + t * query->capacity : NULL,
                              query->size};
    rgs_subtract_rows(correlations, columns + query->sample * products->gram_stride, members,
                      padded);
}

/* The first view starts the scores; the others add to them. */
static inline void add_scores(rgs_score kind, bool start, float margin, const float *restrict g,
                              float *restrict scores, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        const float excess = (kind == RGS_SCORE_SIGNED ? fabsf(g[i]) : g[i]) - margin;
        const float positive = RGS_MAX(excess, 0);
        const float score = kind == RGS_SCORE_SUM ? g[i] : positive * positive;
        scores[i] = start ? score : scores[i] + score;
    }
}

static void keep_best(rgs_query *query)
{
    if (query->found <= query->wanted)
        return;
    query->floor = rgs_hit_score(rgs_select(query->hits, query->found, query->wanted - 1));
    query->found = query->wanted;
}

static int32_t count_above(const float *scores, int64_t count, float floor)
{
    int32_t above = 0;
    for (int64_t i = 0; i < count; i++)
        above += scores[i] > floor;
    return above;
}

/* Bisects for a floor that just enough of these scores exceed: counting is far cheaper than keeping
 * hits only to drop them. */
static void raise_floor(rgs_query *query, const float *scores, int64_t count)
{
    const float floor = query->floor;
    float low = INFINITY, high = -INFINITY;
    int32_t above = 0;
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : above)
    for (int64_t i = 0; i < count; i++) {
        const float score = scores[i], eligible = score > floor ? score : INFINITY;
        low = RGS_MIN(low, eligible);
        high = RGS_MAX(high, score);
        above += score > floor;
    }
    for (int step = 0; step < BISECTIONS && above > query->wanted; step++) {
        const float middle = (low + high) / 2;
        const int32_t left = count_above(scores, count, middle);
        if (left < query->wanted) {
            high = middle;
        } else {
            query->floor = low = middle;
            above = left;
        }
    }
}

static void collect(rgs_query *query, const float *scores, int64_t first, int64_t padded)
{
    for (int64_t group = 0; group < padded; group += RGS_PADDING) {
        const float floor = query->floor;
        uint32_t above = 0;
#pragma omp simd reduction(| : above)
        for (uint32_t i = 0; i < RGS_PADDING; i++)
            above |= (uint32_t)(scores[group + i] > floor) << i;
        for (; above != 0; above &= above - 1) {
            const int64_t i = group + __builtin_ctz(above);
            rgs_hit hit = {-(double)scores[i]};
            hit.bits = (hit.bits & ~(uint64_t)RGS_HIT_ATOM_MASK) | (uint64_t)(first + i);
            query->hits[query->found++] = hit.key;
        }
        if (query->found > 2 * query->wanted)
            keep_best(query);
    }
}

/* Rules out the padding, the sample itself and its members, then collects the rest. */
static void select_atoms(const rgs_products *products, rgs_query *query, float *scores,
                         int64_t first, int64_t count, int64_t padded)
{
    for (int64_t i = count; i < padded; i++)
        scores[i] = -INFINITY;
    const int32_t itself = products->self   ? query->sample
                           : products->twin ? products->twin[query->sample]
                                            : -1;
    if (itself >= first && itself < first + count)
        scores[itself - first] = -INFINITY;
    for (int64_t a = 0; a < query->size; a++) {
        /* Without a branch: a member outside the tile lands in the spare slot behind it. */
        const uint64_t place = (uint64_t)(query->members[a] - first);
        scores[RGS_MIN(place, (uint64_t)RGS_SCAN_TILE)] = -INFINITY;
    }
    if (query->found == 0)
        raise_floor(query, scores, padded);
    collect(query, scores, first, padded);
}

void RGS_KERNEL(rgs_scan)(const rgs_products *products, rgs_score score, int64_t first, int64_t end,
                          rgs_query *const *queries, int64_t count, float *scratch)
{
    float *correlations = scratch, *scores = correlations + RGS_SCAN_BLOCK * RGS_SCAN_ROW;
    float *residuals = scores + RGS_SCAN_BLOCK * RGS_SCAN_ROW;
    const int64_t stride = products->stride;
    for (int64_t q = 0; q < count; q++) {
        queries[q]->found = 0;
        form_residual(products, queries[q], residuals + q * stride);
    }
    for (; first < end; first += RGS_SCAN_TILE) {
        const int64_t atoms = RGS_MIN(RGS_SCAN_TILE, end - first);
        const int64_t padded = rgs_round_up(atoms, RGS_PADDING);
        const float *residual = residuals;
        for (int64_t t = 0; t < products->views; t++) {
            const rgs_view_products *view = &products->view[t];
            if (!view->gram) {
                rgs_sgemm(RGS_NT, count, atoms, view->width, 1, residual, stride,
                          view->atoms + first * stride, stride, 0, correlations, RGS_SCAN_ROW);
                residual += view->width;
            }
            for (int64_t q = 0; q < count; q++) {
                float *g = view->gram ? correlations : correlations + q * RGS_SCAN_ROW;
                float *row = products->views == 1 ? scores : scores + q * RGS_SCAN_ROW;
                if (view->gram)
                    correlate_from_gram(products, t, queries[q], first, padded, g);
                if (score == RGS_SCORE_SUM)
                    add_scores(RGS_SCORE_SUM, t == 0, 0, g, row, atoms);
                else if (score == RGS_SCORE_SIGNED)
                    add_scores(RGS_SCORE_SIGNED, t == 0, queries[q]->margin, g, row, atoms);
                else
                    add_scores(RGS_SCORE_POSITIVE, t == 0, queries[q]->margin, g, row, atoms);
                if (t == products->views - 1)
                    select_atoms(products, queries[q], row, first, atoms, padded);
            }
        }
    }
    for (int64_t q = 0; q < count; q++)
        keep_best(queries[q]);
}
