#include "linalg/eigen.h"

#include <string.h>

#include "core/matrix.h"
#include "core/numbers.h"
#include "core/random.h"
#include "core/team.h"
#include "linalg/lapack.h"
#include "linalg/ritz.h"

enum {
    GUARD_VECTORS = 4, /* at least so many more are iterated than are wanted */
    DENSE_RATIO = 3,   /* LAPACK is faster up to this many rows per vector */
    MOST_PASSES = 60,
    MOST_DEGREE = 120,
    ROWS_PER_TASK = 512,
};

static const double ROUNDING_RESIDUAL = 2e-6;

/* A pass magnifies an eigenvector by at most cosh(growth). More would leave the columns dependent
 * in single precision; random columns, all drawn to the same few vectors, bear the least. */
static const double FIRST_GROWTH = 6, GROWTH = 8;
static const double FIRST_CUTOFF = 0.5;

/* A Chebyshev polynomial in scale (N - shift I), which maps the eigenvalues to damp to -1..1. */
typedef struct filter {
    float scale, shift;
    int degree;
} filter;

static filter design_filter(double cutoff, double growth)
{
    const double scale = 2 / (cutoff + 1), shift = (cutoff - 1) / 2;
    const double degree = growth / acosh(scale * (1 - shift));
    return (filter){(float)scale, (float)shift, (int)fmin(degree, MOST_DEGREE)};
}

/* Damps what lies below the block, but keeps clear of the last wanted value, which may repeat
 * beyond the block, and of 1, where the highest degree would gain nothing. */
static filter next_filter(const rgs_subspace *space, int64_t wanted)
{
    const double clear = 1 - 1.1 * (1 - space->values[wanted - 1]);
    const double highest = 1 - 2.0 / (MOST_DEGREE * MOST_DEGREE);
    const double cutoff = fmin(space->values[space->width - 1], fmin(clear, highest));
    return design_filter(fmax(cutoff, -0.8), GROWTH);
}

static rogsure_status multiply(rgs_context *context, const rgs_subspace *space, float scale,
                               float shift, float carry)
{
    rgs_block_product job = {space->matrix, space->width, scale, shift, carry, space->x, space->y};
    return rgs_parallel(context, NULL, space->matrix->rows, ROWS_PER_TASK,
                        RGS_DISPATCH(context->isa, rgs_multiply_block), &job);
}

/* Completes the filter, whose first-degree term is in y, and extracts the Ritz pairs. */
static rogsure_status run_pass(rgs_context *context, rgs_subspace *space, filter f)
{
    rgs_swap_blocks(space);
    for (int degree = 2; degree <= f.degree; degree++) {
        RGS_TRY(multiply(context, space, 2 * f.scale, f.shift, -1));
        rgs_swap_blocks(space);
    }
    RGS_TRY(rgs_deflate(space));
    RGS_TRY(multiply(context, space, 1, 0, 0));
    return rgs_rayleigh_ritz(context, space);
}

static void judge(rgs_eigen_request request, int64_t known, const double *values,
                  const double *residuals, rgs_eigenpairs *pairs)
{
    const int64_t leading = RGS_MIN(request.leading, request.count - 1) - known;
    pairs->residual = 0;
    pairs->converged = true;
    for (int64_t j = 0; j < request.count - known; j++) {
        const double bound = request.tolerance * (1 - values[RGS_MAX(j, leading)]) + request.slack;
        pairs->residual = fmax(pairs->residual, residuals[j]);
        pairs->converged &= residuals[j] <= bound + ROUNDING_RESIDUAL;
    }
}

static void randomise(uint64_t seed, float *block, int64_t length)
{
    rgs_random random = rgs_random_stream(seed, 0);
    for (int64_t i = 0; i < length; i++)
        block[i] = (float)(rgs_random_uniform(&random) - 0.5);
}

static rogsure_status solve_iteratively(rgs_context *context, const rgs_adjacency *matrix,
                                        rgs_eigen_request request, int64_t width,
                                        rgs_eigenpairs *pairs)
{
    const int64_t known = matrix->components, wanted = request.count - known;
    const int64_t length = matrix->rows * width;
    RGS_SCRATCH(scratch);
    rgs_subspace space = {matrix, .width = width};
    space.x = RGS_ALLOC_RAW(&scratch, float, length);
    space.y = RGS_ALLOC_RAW(&scratch, float, length);
    space.values = RGS_ALLOC_RAW(&scratch, double, width);
    double *residuals = RGS_ALLOC_RAW(&scratch, double, width);
    RGS_TRY(scratch.status);
    randomise(context->seed, space.x, length);
    filter f = design_filter(FIRST_CUTOFF, FIRST_GROWTH);
    RGS_TRY(multiply(context, &space, f.scale, f.shift, 0));
    pairs->converged = false;
    for (int pass = 0; pass < MOST_PASSES && !pairs->converged; pass++) {
        RGS_TRY(run_pass(context, &space, f));
        f = next_filter(&space, wanted);
        RGS_TRY(multiply(context, &space, f.scale, f.shift, 0));
        /* After one pass the basis is not yet orthonormal, and may miss an eigenvector. */
        if (pass > 0) {
            RGS_TRY(rgs_ritz_residuals(&space, f.scale, f.shift, residuals));
            judge(request, known, space.values, residuals, pairs);
        }
    }
    memcpy(pairs->values + known, space.values, (size_t)wanted * sizeof(double));
    for (int64_t row = 0; row < matrix->rows; row++)
        memcpy(pairs->vectors + row * request.count + known, space.x + row * width,
               (size_t)wanted * sizeof(float));
    return ROGSURE_OK;
}

static rogsure_status solve_densely(const rgs_context *context, const rgs_adjacency *matrix,
                                    rgs_eigenpairs *pairs)
{
    const int64_t n = matrix->rows, known = matrix->components, wanted = pairs->count - known;
    RGS_SCRATCH(scratch);
    const rgs_matrix dense = rgs_matrix_alloc(&scratch, n, n);
    const rgs_matrix vectors = rgs_matrix_alloc(&scratch, wanted, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        double *row = rgs_row(&dense, i);
        /* This moves the known eigenvalues below all others. */
        for (int64_t j = 0; j < n; j++)
            if (matrix->component[j] == matrix->component[i])
                row[j] = -3.0 * matrix->stationary[i] * matrix->stationary[j];
        for (int64_t e = matrix->offsets[i]; e < matrix->offsets[i + 1]; e++)
            row[matrix->indices[e]] += matrix->values[e];
    }
    RGS_TRY(rgs_top_eigenpairs(context, n, dense.values, wanted, pairs->values + known,
                               vectors.values));
    for (int64_t j = 0; j < wanted; j++) {
        pairs->values[known + j] = fmin(pairs->values[known + j], 1);
        for (int64_t i = 0; i < n; i++)
            pairs->vectors[i * pairs->count + known + j] = (float)rgs_row(&vectors, j)[i];
    }
    return ROGSURE_OK;
}

rogsure_status rgs_graph_eigenpairs(rgs_context *context, const rgs_adjacency *matrix,
                                    rgs_eigen_request request, rgs_arena *arena,
                                    rgs_eigenpairs *pairs)
{
    const int64_t n = matrix->rows, known = matrix->components, wanted = request.count - known;
    *pairs = (rgs_eigenpairs){.count = request.count, .converged = true};
    pairs->values = RGS_ALLOC_RAW(arena, double, request.count);
    pairs->vectors = RGS_ALLOC(arena, float, (n) * (request.count));
    RGS_TRY(arena->status);
    for (int64_t c = 0; c < known; c++)
        pairs->values[c] = 1;
    for (int64_t row = 0; row < n; row++)
        pairs->vectors[row * request.count + matrix->component[row]] = matrix->stationary[row];
    if (wanted == 0)
        return ROGSURE_OK;
    const int64_t width = rgs_round_up(wanted + GUARD_VECTORS, RGS_BLOCK_STEP);
    if (n - known <= DENSE_RATIO * width)
        return solve_densely(context, matrix, pairs);
    return solve_iteratively(context, matrix, request, width, pairs);
}
