#include "neighbours/cells.h"

#include <stdlib.h>
#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/vector.h"
#include "neighbours/nearest.h"
#include "prepare/prepare.h"

/* More cells would cost more in ranking them than they save in visits. */
enum { CELLS_PER_CLUSTER = 20 };

/* One landmark in so many is placed where the others fit worst. */
enum { ONE_STRAY_IN = 4 };

/* The share of the exact coefficients' weight that the visited cells must hold. */
static const double RECALL = 0.9;

/* Scanning this many atoms costs less than a sample's solve, so no scan makes do with fewer. */
enum { FEWEST_SEEN = 800 };

/* More samples than this add little to a graph, so each sample of a larger input sees a random part
 * of about this size. That keeps the search linear. */
enum { AMPLE = 20000 };

/* Fewer atoms at a time do not repay setting up a scan. */
enum { SMALLEST_CELL = RGS_SCAN_BLOCK };

/* Moves each landmark to the mean of the samples that chose it, which averages out its noise. Their
 * products with it weight them, so that opposite samples do not cancel. */
static void centre_landmarks(const rgs_products *products, const rogsure_sparse *chosen,
                             const rgs_view_products *view, float *landmarks)
{
    const int64_t stride = products->stride;
    for (int64_t i = 0; i < chosen->rows; i++) {
        const float *sample = view->samples + i * stride;
        const int64_t at = chosen->indices[i] * stride;
        rgs_saxpy(rgs_sdot(sample, view->samples + at, view->width), sample, landmarks + at,
                  view->width);
    }
}

/* Most landmarks start as the first samples, which are a random draw. The strays are the samples
 * least like any of those: they find clusters too small to be drawn. */
static rogsure_status place_landmarks(rgs_context *context, const rgs_products *products,
                                      rgs_arena *arena, rgs_cell_index *cells)
{
    const int64_t count = cells->landmarks.atoms, stride = products->stride;
    const int64_t strays = count / ONE_STRAY_IN, drawn = count - strays;
    const int64_t tried = RGS_MIN(products->samples, SMALLEST_CELL * count);
    rgs_products first = *products;
    first.atoms = drawn;
    first.self = false;
    RGS_SCRATCH(scratch);
    rogsure_sparse chosen;
    RGS_TRY(rgs_nearest(context, &first, (rgs_search){cells->score, tried, 1, drawn}, &scratch,
                        &chosen));
    double *fits = RGS_ALLOC_RAW(&scratch, double, tried);
    float *rows = RGS_ALLOC(arena, float, (count) * (stride));
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < tried; i++)
        fits[i] = rgs_make_hit(-(float)chosen.values[i], i);
    rgs_select(fits, tried, strays);
    for (int64_t t = 0; t < products->views; t++) {
        rgs_view_products *view = &cells->landmarks.view[t];
        centre_landmarks(products, &chosen, view, rows);
        for (int64_t s = 0; s < strays; s++)
            memcpy(rows + (drawn + s) * stride, view->samples + rgs_hit_atom(fits[s]) * stride,
                   (size_t)view->width * sizeof *rows);
        RGS_DISPATCH(context->isa, rgs_set_lengths)(rows, count, view->width, stride, 1);
        view->atoms = rows;
        rows += view->width;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_index_cells(rgs_context *context, const rgs_products *products, rgs_score score,
                               int64_t clusters, rgs_arena *arena, rgs_cell_index *cells)
{
    const int64_t n = products->samples;
    const int64_t count = RGS_MIN(CELLS_PER_CLUSTER * clusters, rgs_ceil_div(n, SMALLEST_CELL));
    *cells = (rgs_cell_index){.landmarks = *products, .score = score, .clusters = clusters};
    cells->landmarks.atoms = count;
    cells->landmarks.self = false;
    cells->landmarks.view = RGS_CLONE(arena, rgs_view_products, products->view, products->views);
    RGS_TRY(arena->status);
    RGS_TRY(place_landmarks(context, products, arena, cells));

    RGS_SCRATCH(scratch);
    rogsure_sparse chosen, members;
    RGS_TRY(rgs_nearest(context, &cells->landmarks, (rgs_search){score, n, 1, count}, &scratch,
                        &chosen));
    RGS_TRY(rgs_sparse_transpose(context, &chosen, arena, &members));
    int32_t *place = RGS_ALLOC_RAW(arena, int32_t, n);
    cells->cell = RGS_CLONE(arena, int32_t, chosen.indices, n);
    RGS_TRY(arena->status);
    for (int32_t p = 0; p < n; p++)
        place[members.indices[p]] = p;
    cells->order = (rgs_places){members.indices, place};
    cells->start = members.offsets;
    return ROGSURE_OK;
}

static int64_t cell_size(const rgs_cell_index *cells, int64_t cell)
{
    return cells->start[cell + 1] - cells->start[cell];
}

/* Small cells stay whole, and with them small clusters. */
static int64_t count_parts(const rgs_cell_index *cells, int64_t cell)
{
    return RGS_MAX(1, RGS_MIN(cells->thinning, cell_size(cells, cell) / SMALLEST_CELL));
}

/* Leaves the hits of each sample's best `wanted` cells in a row of `hits`, unordered. */
static void rank_cells(rgs_isa isa, const rgs_cell_index *cells, const int32_t *samples,
                       int64_t count, int64_t wanted, double *hits, float *scratch)
{
    rgs_query storage[RGS_SCAN_BLOCK], *queries[RGS_SCAN_BLOCK];
    for (int64_t q = 0; q < count; q++, hits += rgs_hit_capacity(wanted)) {
        storage[q] =
            (rgs_query){.sample = samples[q], .floor = -INFINITY, .wanted = wanted, .hits = hits};
        queries[q] = &storage[q];
    }
    rgs_scan(isa, &cells->landmarks, cells->score, 0, cells->landmarks.atoms, queries, count,
             scratch);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

rogsure_status rgs_plan_visits(const rgs_context *context, const rgs_products *products,
                               const rogsure_sparse *exact, rgs_cell_index *cells, double *cost)
{
    const int64_t count = cells->landmarks.atoms, rows = exact->rows;
    RGS_SCRATCH(scratch);
    /* By the rank of a cell for a sample: the weight in such cells, and the atoms seen in them. */
    double *weight = RGS_ALLOC(&scratch, double, count), total = 0;
    double *seen = RGS_ALLOC(&scratch, double, count);
    double *ranking = RGS_ALLOC_RAW(&scratch, double, rgs_hit_capacity(count));
    float *scan_scratch = RGS_ALLOC_RAW(&scratch, float, rgs_scan_scratch(products));
    int64_t *rank = RGS_ALLOC_RAW(&scratch, int64_t, count);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < rows; i++) {
        const int32_t sample = (int32_t)(i * products->samples / rows);
        rank_cells(context->isa, cells, &sample, 1, count, ranking, scan_scratch);
        qsort(ranking, (size_t)count, sizeof *ranking, ascending);
        for (int64_t r = 0; r < count; r++) {
            const int32_t cell = rgs_hit_atom(ranking[r]);
            rank[cell] = r;
            seen[r] += (double)cell_size(cells, cell) / (double)rows;
        }
        for (int64_t t = 0; t < products->views; t++)
            for (int64_t e = exact[t].offsets[i]; e < exact[t].offsets[i + 1]; e++) {
                weight[rank[cells->cell[exact[t].indices[e]]]] += fabs(exact[t].values[e]);
                total += fabs(exact[t].values[e]);
            }
    }
    double reached = 0, atoms = 0;
    for (; cells->visits < count && (reached < RECALL * total || atoms < FEWEST_SEEN);
         cells->visits++) {
        reached += weight[cells->visits];
        atoms += seen[cells->visits];
    }
    /* Where a sample's atoms are strewn over several clusters' worth of cells, the data is noisy,
     * and it takes that many times more samples to be ample. */
    const double n = (double)products->atoms;
    const double ample = AMPLE * fmax(1, atoms * (double)cells->clusters / n);
    cells->thinning = (int64_t)fmax(1, fmin(n / ample, atoms / FEWEST_SEEN));
    *cost = (double)count + atoms / (double)cells->thinning;
    return ROGSURE_OK;
}

/* Row c of `visitors` lists the queries of cell c, and row c + cells the others that look in it. */
static rogsure_status list_visitors(const rgs_context *context, const rgs_cell_index *cells,
                                    rgs_query *const *queries, int64_t count, float *scan_scratch,
                                    rgs_arena *arena, rogsure_sparse *visitors)
{
    const int64_t all = cells->landmarks.atoms, visits = cells->visits;
    RGS_SCRATCH(scratch);
    rogsure_sparse routes = rgs_sparse_alloc(&scratch, count, 2 * all, count * visits);
    const int64_t room = rgs_hit_capacity(visits);
    double *hits = RGS_ALLOC_RAW(&scratch, double, (room)*RGS_SCAN_BLOCK);
    RGS_TRY(scratch.status);
    for (int64_t first = 0, e = 0; first < count; first += RGS_SCAN_BLOCK) {
        const int64_t size = RGS_MIN(RGS_SCAN_BLOCK, count - first);
        int32_t samples[RGS_SCAN_BLOCK];
        for (int64_t q = 0; q < size; q++)
            samples[q] = queries[first + q]->sample;
        rank_cells(context->isa, cells, samples, size, visits, hits, scan_scratch);
        for (int64_t q = 0; q < size; q++) {
            for (int64_t h = 0; h < visits; h++, e++) {
                const int32_t cell = rgs_hit_atom(hits[q * room + h]);
                routes.indices[e] = cell + (cell == cells->cell[samples[q]] ? 0 : (int32_t)all);
                routes.values[e] = 1;
            }
            routes.offsets[first + q + 1] = e;
        }
    }
    return rgs_sparse_transpose(NULL, &routes, arena, visitors);
}

/* A query's own cell comes first: its atoms raise the floor most. */
rogsure_status rgs_scan_cells(const rgs_context *context, const rgs_products *products,
                              const rgs_cell_index *cells, rgs_score score,
                              rgs_query *const *queries, int64_t count, float *scratch)
{
    RGS_SCRATCH(memory);
    rogsure_sparse visitors;
    RGS_TRY(list_visitors(context, cells, queries, count, scratch, &memory, &visitors));
    rgs_random random = rgs_random_stream(context->seed, (uint64_t)queries[0]->sample);
    for (int64_t row = 0; row < visitors.rows; row++) {
        const int64_t cell = row % cells->landmarks.atoms, parts = count_parts(cells, cell);
        const int64_t start = cells->start[cell], size = cell_size(cells, cell);
        for (int64_t e = visitors.offsets[row]; e < visitors.offsets[row + 1];) {
            rgs_query *block[RGS_SCAN_BLOCK];
            int64_t taken = 0;
            while (taken < RGS_SCAN_BLOCK && e < visitors.offsets[row + 1])
                block[taken++] = queries[visitors.indices[e++]];
            const int64_t part = rgs_random_below(&random, parts);
            const rgs_stretch stretch = {start + size * part / parts,
                                         start + size * (part + 1) / parts, cells->order};
            RGS_DISPATCH(context->isa, rgs_scan_stretch)
            (products, score, stretch, block, taken, scratch);
        }
    }
    for (int64_t q = 0; q < count; q++)
        RGS_DISPATCH(context->isa, rgs_keep_best)(queries[q]);
    return ROGSURE_OK;
}
