#include "m2cc/factor.h"

#include "core/numbers.h"
#include "core/random.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

enum { CANDIDATES = 96, TILE_SIZE = CANDIDATES * RGS_TILE_COLUMNS, PROBES = 384 };

/* A residual below this share of the largest diagonal entry is rounding. */
static const double rounding = 1e-12;

/* A pivot below this share of the largest residual would magnify rounding. */
static const double least_pivot = 0.02;

typedef struct factoring {
    const rgs_kernel_sum *sum;
    const rgs_points *points;
    rgs_factor *factor;
    rgs_random random;
    double *residuals; /* the diagonal of K - G'G */
    double *tiles;     /* one for each worker */
    /* The block of pivots being added. */
    rgs_points chosen;
    rgs_matrix columns; /* theirs of G so far, as rows */
    double *inverse;    /* of the Cholesky factor of their part of K - G'G */
} factoring;

typedef struct remainder_summary {
    double trace, lowest;
    int32_t largest; /* its place */
} remainder_summary;

static remainder_summary summarise(const factoring *f)
{
    remainder_summary left = {0};
    for (int32_t i = 0; i < f->factor->g.columns; i++) {
        left.trace += RGS_MAX(f->residuals[i], 0);
        left.lowest = RGS_MIN(left.lowest, f->residuals[i]);
        if (f->residuals[i] > f->residuals[left.largest])
            left.largest = i;
    }
    return left;
}

/* The largest residual, then others in proportion to their size. Returns their number. */
static int64_t draw_candidates(factoring *f, remainder_summary left, int32_t *rows)
{
    const double step = left.trace / (CANDIDATES - 1);
    double ahead = step * rgs_random_uniform(&f->random);
    int64_t count = 0;
    rows[count++] = left.largest;
    for (int32_t i = 0; i < f->factor->g.columns && count < CANDIDATES; i++) {
        ahead -= RGS_MAX(f->residuals[i], 0);
        if (ahead < 0 && i != left.largest)
            rows[count++] = i;
        if (ahead < 0)
            ahead -= step * floor(ahead / step);
    }
    return count;
}

/* Sets `chosen` and `columns`. */
static rogsure_status choose(factoring *f, const int32_t *rows, int64_t count, rgs_arena *arena)
{
    const rgs_matrix *g = &f->factor->g;
    f->columns = rgs_matrix_alloc(arena, count, g->rows);
    RGS_TRY(rgs_points_gather(f->points, rows, count, arena, &f->chosen));
    for (int64_t first = 0; first < g->rows; first += 8) /* a cache line of each row at a time */
        for (int64_t i = 0; i < count; i++)
            for (int64_t k = first; k < RGS_MIN(first + 8, g->rows); k++)
                rgs_row(&f->columns, i)[k] = rgs_row(g, k)[rows[i]];
    return ROGSURE_OK;
}

/* The part of K - G'G at the samples `rows`. */
static rogsure_status remainder_at(factoring *f, const int32_t *rows, int64_t count,
                                   rgs_arena *arena, rgs_matrix *part)
{
    const int64_t rank = f->factor->g.rows;
    *part = rgs_matrix_alloc(arena, count, count);
    RGS_TRY(choose(f, rows, count, arena));
    rgs_kernel_sum_tile(f->sum, &f->chosen, &f->chosen, part->values);
    rgs_dgemm(RGS_NT, count, count, rank, -1, f->columns.values, rank, f->columns.values, rank, 1,
              part->values, count);
    return ROGSURE_OK;
}

/* Greedy Cholesky of `part`, for up to `room` pivots above `least`. Fills their places and their
 * triangular factor, and returns their number. */
static int64_t eliminate(const rgs_matrix *part, double least, int64_t room, int32_t *places,
                         double *lower)
{
    const int64_t size = part->rows;
    int64_t count = 0;
    bool taken[CANDIDATES] = {false};
    for (; count < room; count++) {
        int32_t best = -1;
        double pivot = least;
        for (int32_t i = 0; i < size; i++)
            if (!taken[i] && rgs_row(part, i)[i] > pivot) {
                best = i;
                pivot = rgs_row(part, i)[i];
            }
        if (best < 0)
            break;
        taken[best] = true;
        places[count] = best;
        double *row = rgs_row(part, best);
        rgs_dscale(1 / sqrt(pivot), row, size);
        for (int64_t i = 0; i < size; i++)
            if (!taken[i])
                rgs_daxpy(-row[i], row, rgs_row(part, i), size);
    }
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j <= i; j++)
            lower[i * count + j] = rgs_row(part, places[j])[places[i]];
    return count;
}

/* Computes the columns first..end-1 of the new rows of G. */
static rogsure_status extend_columns(void *job, int64_t first, int64_t end, int worker)
{
    const factoring *f = job;
    const rgs_matrix *g = &f->factor->g;
    const int64_t count = f->chosen.x.rows, width = end - first, n = g->columns;
    double *tile = f->tiles + (int64_t)worker * TILE_SIZE, *fresh = rgs_row(g, g->rows) + first;
    const rgs_points samples = rgs_points_slice(f->points, first, width);
    rgs_kernel_sum_tile(f->sum, &f->chosen, &samples, tile);
    rgs_dgemm(RGS_NN, count, width, g->rows, -1, f->columns.values, g->rows, g->values + first, n,
              1, tile, width);
    rgs_dgemm(RGS_NN, count, width, count, 1, f->inverse, count, tile, width, 0, fresh, n);
    for (int64_t k = 0; k < count; k++)
        for (int64_t j = 0; j < width; j++)
            f->residuals[first + j] -= fresh[k * n + j] * fresh[k * n + j];
    return ROGSURE_OK;
}

/* Adds up to `room` rows to G, and none if no candidate has a residual above `least`. */
static rogsure_status add_block(rgs_context *context, factoring *f, remainder_summary left,
                                double least, int64_t room)
{
    RGS_SCRATCH(scratch);
    rgs_factor *factor = f->factor;
    int32_t candidates[CANDIDATES], places[CANDIDATES], *pivots = factor->pivots + factor->g.rows;
    rgs_matrix part;
    RGS_TRY(remainder_at(f, candidates, draw_candidates(f, left, candidates), &scratch, &part));
    const int64_t count = eliminate(&part, least, room, places, f->inverse);
    if (count == 0)
        return ROGSURE_OK;
    for (int64_t k = 0; k < count; k++)
        pivots[k] = candidates[places[k]];
    rgs_invert_factor(count, f->inverse);
    RGS_TRY(choose(f, pivots, count, &scratch));
    RGS_TRY(rgs_parallel(context, NULL, factor->g.columns, RGS_TILE_COLUMNS, extend_columns, f));
    factor->g.rows += count;
    return ROGSURE_OK;
}

/* The trace bounds the largest eigenvalue. A sample drawn like the pivots, and scaled to the same
 * trace, comes far closer and still errs upwards on average. */
static rogsure_status estimate_error(factoring *f, remainder_summary left)
{
    RGS_SCRATCH(scratch);
    int32_t rows[PROBES + CANDIDATES];
    int64_t count = 0;
    while (count < PROBES)
        count += draw_candidates(f, left, rows + count);
    rgs_matrix part;
    RGS_TRY(remainder_at(f, rows, count, &scratch, &part));
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < count; j++)
            rgs_row(&part, i)[j] /= sqrt(f->residuals[rows[i]]) * sqrt(f->residuals[rows[j]]);
    double largest;
    RGS_TRY(rgs_top_eigenpairs(NULL, count, part.values, 1, &largest, NULL));
    f->factor->error = left.trace * fmin(largest / (double)count, 1);
    return ROGSURE_OK;
}

static rogsure_status grow(rgs_context *context, factoring *f, int64_t most, double tolerance)
{
    const rgs_matrix *g = &f->factor->g;
    remainder_summary left = summarise(f);
    const double scale = f->residuals[left.largest];
    for (int64_t before = -1; g->rows > before; left = summarise(f)) {
        /* Negative residuals show how much noise the kernel's values have. */
        const double noise = fmax(rounding * scale, -4 * left.lowest);
        if (f->residuals[left.largest] <= noise)
            break;
        if (g->rows > 0 && left.trace <= tolerance) {
            f->factor->error = left.trace;
            break;
        }
        if (g->rows == most)
            return estimate_error(f, left);
        RGS_TRY(rgs_progress(context, "factoring a kernel", (double)g->rows / (double)most));
        before = g->rows;
        RGS_TRY(add_block(context, f, left, fmax(noise, least_pivot * f->residuals[left.largest]),
                          most - g->rows));
    }
    return ROGSURE_OK;
}

static void centre(const rgs_factor *factor)
{
    const int64_t n = factor->g.columns;
    for (int64_t k = 0; k < factor->g.rows; k++) {
        double *row = rgs_row(&factor->g, k), total = 0;
#pragma omp simd reduction(+ : total)
        for (int64_t i = 0; i < n; i++)
            total += row[i];
        const double mean = factor->means[k] = total / (double)n;
        for (int64_t i = 0; i < n; i++)
            row[i] -= mean;
    }
}

rogsure_status rgs_factor_kernel(rgs_context *context, const rgs_kernel_sum *sum,
                                 const rgs_points *points, int64_t view, int64_t most,
                                 double tolerance, rgs_arena *arena, rgs_factor *factor)
{
    const int64_t n = points->x.rows, size = most * n;
    *factor = (rgs_factor){.g = {0, n, RGS_ALLOC_RAW(arena, double, size)},
                           .means = RGS_ALLOC(arena, double, most),
                           .pivots = RGS_ALLOC(arena, int32_t, most)};
    RGS_TRY(arena->status);
    RGS_SCRATCH(scratch);
    factoring f = {.sum = sum,
                   .points = points,
                   .factor = factor,
                   .random = rgs_random_stream(context->seed, 1),
                   .residuals = RGS_ALLOC(&scratch, double, n),
                   .tiles = rgs_alloc_raw(&scratch, context->threads, TILE_SIZE * sizeof(double)),
                   .inverse = rgs_matrix_alloc(&scratch, CANDIDATES, CANDIDATES).values};
    RGS_TRY(scratch.status);
    double trace = 0;
    for (int64_t i = 0; i < n; i++) {
        const rgs_points one = rgs_points_slice(points, i, 1);
        rgs_kernel_sum_tile(sum, &one, &one, &f.residuals[i]);
        trace += f.residuals[i];
    }
    if (trace > 1e-60 && trace < 1e60)
        RGS_TRY(grow(context, &f, most, tolerance));
    if (factor->g.rows == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "the kernel of view %" PRId64 " (counted from 0) overflows or vanishes: "
                        "centre or rescale the view",
                        view);
    centre(factor);
    return ROGSURE_OK;
}

/* Before centring, the pivots' columns of G form an upper triangle U, and a sample with the kernel
 * values k has the column U'^-1 k. */
void rgs_axes_to_coefficients(const rgs_factor *factor, const rgs_matrix *axes)
{
    for (int64_t k = axes->rows - 1; k >= 0; k--) {
        const double *g = rgs_row(&factor->g, k), mean = factor->means[k];
        for (int64_t later = k + 1; later < axes->rows; later++)
            rgs_daxpy(-(g[factor->pivots[later]] + mean), rgs_row(axes, later), rgs_row(axes, k),
                      axes->columns);
        rgs_dscale(1 / (g[factor->pivots[k]] + mean), rgs_row(axes, k), axes->columns);
    }
}
