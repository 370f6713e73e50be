#include <string.h>

#include "core/numbers.h"
#include "linalg/vector.h"
#include "neighbours/panel.h"
#include "neighbours/scan.h"

enum { BISECTIONS = 12 };

void RGS_KERNEL(rgs_renew_query)(const rgs_products *products, rgs_query *query)
{
    float *residual = query->residual;
    query->found = 0;
    for (int64_t t = 0; query->size > 0 && t < products->views; t++) {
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

static inline float view_score(rgs_score kind, float g, float margin)
{
    const float excess = (kind == RGS_SCORE_SIGNED ? fabsf(g) : g) - margin;
    const float positive = RGS_MAX(excess, 0);
    return kind == RGS_SCORE_SUM ? g : positive * positive;
}

/* Up to RGS_PANEL queries, one to a lane. */
typedef struct panel {
    rgs_query *const *queries;
    int64_t count, lanes;
    int64_t width;    /* of the views without a Gram matrix, together */
    float *residuals; /* width x RGS_PANEL */
    float margins[RGS_PANEL];
} panel;

static void fill_panel(const rgs_products *products, panel *p)
{
    for (int64_t q = 0; q < p->count; q++)
        p->margins[q] = p->queries[q]->margin;
    for (const rgs_view_products *view = products->view; view < products->view + products->views;
         view++) {
        if (view->gram)
            continue;
        const float *rows[RGS_PANEL];
        for (int64_t q = 0; q < p->count; q++) {
            const rgs_query *query = p->queries[q];
            rows[q] = query->size > 0 ? query->residual + p->width
                                      : view->samples + query->sample * products->stride;
        }
        rgs_pack_panel(rows, p->count, p->lanes, view->width, p->residuals + p->width * RGS_PANEL);
        p->width += view->width;
    }
}

/* Scores a group of atoms in the views without a Gram matrix, into a column each of `scores`. */
static inline __attribute__((always_inline)) void score_group(const rgs_products *products,
                                                              rgs_score kind, const panel *p,
                                                              const int64_t *atoms, float *scores)
{
    _Alignas(64) rgs_group_sums sums, g;
    const float *rows[RGS_GROUP], *residuals = p->residuals;
    for (const rgs_view_products *view = products->view; view < products->view + products->views;
         view++) {
        if (view->gram)
            continue;
        for (int i = 0; i < RGS_GROUP; i++)
            rows[i] = view->atoms + atoms[i] * products->stride;
        rgs_multiply_group(residuals, p->lanes, rows, view->width, g);
        const bool start = residuals == p->residuals;
        for (int64_t lane = 0; lane < p->lanes; lane += RGS_REGISTER_FLOATS)
            for (int i = 0; i < RGS_GROUP; i++)
#pragma omp simd
                for (int64_t q = lane; q < lane + RGS_REGISTER_FLOATS; q++)
                    sums[i][q] =
                        view_score(kind, g[i][q], p->margins[q]) + (start ? 0 : sums[i][q]);
        residuals += view->width * RGS_PANEL;
    }
    for (int i = 0; i < RGS_GROUP; i++)
        rows[i] = sums[i];
    for (int64_t lane = 0; lane < p->lanes; lane += RGS_REGISTER_FLOATS)
        rgs_transpose_group(rows, lane, scores + lane * RGS_SCAN_ROW, RGS_SCAN_ROW);
}

/* Asks the cache for the start of an atom's row. The processor follows a long one by itself. */
static void prefetch_atom(const rgs_products *products, int64_t atom)
{
    enum { LINE = 16, START = 8 * LINE };
    const float *row = products->view->atoms + atom * products->stride;
    for (int64_t j = 0; j < START && j < products->stride; j += LINE)
        __builtin_prefetch(row + j);
}

static int64_t atom_at(rgs_stretch tile, int64_t i)
{
    return tile.order.atom ? tile.order.atom[tile.first + i] : tile.first + i;
}

/* Bisects for the score that parts the hits, and leaves only what that cannot part to rgs_select.
 */
void RGS_KERNEL(rgs_keep_best)(rgs_query *query)
{
    double *hits = query->hits, low = INFINITY, high = -INFINITY;
    const int64_t found = query->found, wanted = query->wanted;
    if (found <= wanted)
        return;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int64_t h = 0; h < found; h++) {
        low = RGS_MIN(low, hits[h]);
        high = RGS_MAX(high, hits[h]);
    }
    int64_t kept = found;
    for (int step = 0; step < BISECTIONS && kept > wanted; step++) {
        const double middle = (low + high) / 2;
        int64_t better = 0;
        for (int64_t h = 0; h < found; h++)
            better += hits[h] <= middle;
        low = better < wanted ? middle : low;
        high = better < wanted ? high : middle;
        kept = better < wanted ? kept : better;
    }
    for (int64_t h = 0, to = 0; h < found; h++) {
        const double hit = hits[to] = hits[h];
        to += hit <= high;
    }
    query->floor = rgs_hit_score(kept > wanted ? rgs_select(hits, kept, wanted - 1) : high);
    query->found = wanted;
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

static void collect(rgs_query *query, const float *scores, rgs_stretch tile, int64_t padded)
{
    for (int64_t group = 0; group < padded; group += RGS_PADDING) {
        const float floor = query->floor;
        uint32_t above = 0;
#pragma omp simd reduction(| : above)
        for (uint32_t i = 0; i < RGS_PADDING; i++)
            above |= (uint32_t)(scores[group + i] > floor) << i;
        for (; above != 0; above &= above - 1) {
            const int64_t i = group + __builtin_ctz(above);
            query->hits[query->found++] = rgs_make_hit(scores[i], atom_at(tile, i));
        }
        if (query->found > 2 * query->wanted)
            RGS_KERNEL(rgs_keep_best)(query);
    }
}

/* Without a branch: an atom outside the tile lands in the spare slot behind it. */
static void rule_out(rgs_stretch tile, int32_t atom, float *scores)
{
    const int64_t place = tile.order.place ? tile.order.place[atom] : atom;
    scores[RGS_MIN((uint64_t)(place - tile.first), (uint64_t)RGS_SCAN_TILE)] = -INFINITY;
}

/* Rules out the padding, the sample itself and its members, then collects the rest. */
static void select_atoms(const rgs_products *products, rgs_query *query, float *scores,
                         rgs_stretch tile, int64_t padded)
{
    for (int64_t i = tile.end - tile.first; i < padded; i++)
        scores[i] = -INFINITY;
    const int32_t itself = products->self   ? query->sample
                           : products->twin ? products->twin[query->sample]
                                            : -1;
    if (itself >= 0)
        rule_out(tile, itself, scores);
    for (int64_t a = 0; a < query->size; a++)
        rule_out(tile, query->members[a], scores);
    if (query->found == 0)
        raise_floor(query, scores, padded);
    collect(query, scores, tile, padded);
}

/* `scratch` has a row of scores for each lane, after one for correlations. */
static inline __attribute__((always_inline)) void scan_tile(const rgs_products *products,
                                                            rgs_score kind, const panel *p,
                                                            rgs_stretch tile, float *scratch)
{
    const int64_t count = tile.end - tile.first, padded = rgs_round_up(count, RGS_PADDING);
    float *restrict g = scratch, *restrict scores = scratch + RGS_SCAN_ROW;
    for (int64_t first = 0; p->width > 0 && first < count; first += RGS_GROUP) {
        int64_t atoms[RGS_GROUP];
        for (int i = 0; i < RGS_GROUP; i++)
            atoms[i] = atom_at(tile, RGS_MIN(first + i, count - 1));
        for (int64_t i = first + RGS_GROUP;
             tile.order.atom && i < RGS_MIN(first + 2 * RGS_GROUP, count); i++)
            prefetch_atom(products, atom_at(tile, i));
        score_group(products, kind, p, atoms, scores + first);
    }
    for (int64_t q = 0; q<p->count; q++, scores += p->width> 0 ? RGS_SCAN_ROW : 0) {
        bool start = p->width == 0;
        for (int64_t t = 0; t < products->views; t++) {
            if (!products->view[t].gram)
                continue;
            correlate_from_gram(products, t, p->queries[q], tile.first, padded, g);
            for (int64_t i = 0; i < count; i++)
                scores[i] = view_score(kind, g[i], p->margins[q]) + (start ? 0 : scores[i]);
            start = false;
        }
        select_atoms(products, p->queries[q], scores, tile, padded);
    }
}

void RGS_KERNEL(rgs_scan_stretch)(const rgs_products *products, rgs_score score,
                                  rgs_stretch stretch, rgs_query *const *queries, int64_t count,
                                  float *scratch)
{
    for (int64_t q = 0; q < count; q += RGS_PANEL) {
        panel p = {.queries = queries + q,
                   .count = RGS_MIN(RGS_PANEL, count - q),
                   .residuals = scratch + (RGS_PANEL + 1) * RGS_SCAN_ROW};
        p.lanes = rgs_round_up(p.count, RGS_REGISTER_FLOATS);
        fill_panel(products, &p);
        for (rgs_stretch tile = stretch; tile.first < stretch.end; tile.first = tile.end) {
            tile.end = RGS_MIN(tile.first + RGS_SCAN_TILE, stretch.end);
            /* Each kind of score gets its own compiled loop. */
            if (score == RGS_SCORE_SUM)
                scan_tile(products, RGS_SCORE_SUM, &p, tile, scratch);
            else if (score == RGS_SCORE_SIGNED)
                scan_tile(products, RGS_SCORE_SIGNED, &p, tile, scratch);
            else
                scan_tile(products, RGS_SCORE_POSITIVE, &p, tile, scratch);
        }
    }
}
