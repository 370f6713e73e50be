#include "linalg/ritz.h"

#include <float.h>

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* Sums over rows are split into slabs that depend on the size alone, and added in order. Single
 * precision is trusted with CHUNK rows at a time. */
enum { MOST_SLABS = 32, LEAST_SLAB = 2048, CHUNK = 512 };

/* Adds the terms of at most CHUNK rows to the zeroed `sums`. */
typedef void (*row_terms)(const rgs_subspace *space, const float *argument, int64_t first,
                          int64_t end, float *sums);

typedef struct reduction {
    const rgs_subspace *space;
    row_terms terms;
    const float *argument;
    int64_t length, slab;
    float *chunk_sums; /* per worker */
    double *slab_sums;
} reduction;

static rogsure_status sum_slab(void *job, int64_t first, int64_t end, int worker)
{
    const reduction *r = job;
    float *chunk = r->chunk_sums + worker * r->length;
    double *sums = r->slab_sums + first / r->slab * r->length;
    for (int64_t row = first; row < end; row += CHUNK) {
        r->terms(r->space, r->argument, row, RGS_MIN(end, row + CHUNK), chunk);
        for (int64_t i = 0; i < r->length; i++) {
            sums[i] += chunk[i];
            chunk[i] = 0;
        }
    }
    return ROGSURE_OK;
}

static rogsure_status sum_rows(rgs_context *context, const rgs_subspace *space, row_terms terms,
                               const float *argument, int64_t length, rgs_arena *arena,
                               double **sums)
{
    const int64_t rows = space->matrix->rows;
    const int64_t slab = RGS_MAX(LEAST_SLAB, rgs_ceil_div(rows, MOST_SLABS));
    const int64_t slabs = rgs_ceil_div(rows, slab), workers = slabs > 1 ? context->threads : 1;
    reduction r = {space, terms, argument, length, .slab = slab};
    r.chunk_sums = RGS_ALLOC(arena, float, (workers) * (length));
    r.slab_sums = *sums = RGS_ALLOC(arena, double, (slabs) * (length));
    RGS_TRY(arena->status);
    RGS_TRY(rgs_parallel(context, NULL, rows, slab, sum_slab, &r));
    for (int64_t s = 1; s < slabs; s++)
        rgs_daxpy(1, r.slab_sums + s * length, r.slab_sums, length);
    return ROGSURE_OK;
}

static void overlap_terms(const rgs_subspace *space, const float *unused, int64_t first,
                          int64_t end, float *sums)
{
    const rgs_adjacency *matrix = space->matrix;
    for (int64_t row = first; row < end; row++)
        rgs_saxpy(matrix->stationary[row], space->x + row * space->width,
                  sums + matrix->component[row] * space->width, space->width);
}

typedef struct deflation {
    const rgs_subspace *space;
    double *overlaps; /* components x width */
} deflation;

static rogsure_status subtract_overlaps(void *job, int64_t first, int64_t end, int worker)
{
    const deflation *d = job;
    const rgs_adjacency *matrix = d->space->matrix;
    const int64_t width = d->space->width;
    for (int64_t row = first; row < end; row++) {
        const double *overlaps = d->overlaps + matrix->component[row] * width;
        const float stationary = matrix->stationary[row];
        float *x = d->space->x + row * width;
        for (int64_t j = 0; j < width; j++)
            x[j] -= stationary * (float)overlaps[j];
    }
    return ROGSURE_OK;
}

rogsure_status rgs_deflate(rgs_context *context, const rgs_subspace *space)
{
    RGS_SCRATCH(scratch);
    deflation d = {space, NULL};
    RGS_TRY(sum_rows(context, space, overlap_terms, NULL, space->matrix->components * space->width,
                     &scratch, &d.overlaps));
    return rgs_parallel(context, NULL, space->matrix->rows, LEAST_SLAB, subtract_overlaps, &d);
}

/* x'x, then x'y. */
static void gram_terms(const rgs_subspace *space, const float *unused, int64_t first, int64_t end,
                       float *sums)
{
    const int64_t w = space->width;
    const float *x = space->x + first * w, *y = space->y + first * w;
    rgs_sgemm(RGS_TN, w, w, end - first, 1, x, w, x, w, 0, sums, w);
    rgs_sgemm(RGS_TN, w, w, end - first, 1, x, w, y, w, 0, sums + w * w, w);
}

/* The inverse Cholesky factor of `gram`. Rounding can make the Gram matrix of nearly dependent
 * columns indefinite, so its diagonal is raised until it is not. */
static rogsure_status invert_gram(int64_t w, const double *gram, double *factor)
{
    for (int attempt = 0; attempt < 6; attempt++) {
        for (int64_t i = 0; i < w * w; i++)
            factor[i] = gram[i];
        for (int64_t j = 0; j < w; j++)
            factor[j * w + j] += FLT_EPSILON * pow(10, attempt) * gram[j * w + j] + FLT_MIN;
        if (rgs_cholesky(w, factor)) {
            rgs_invert_factor(w, factor);
            return ROGSURE_OK;
        }
    }
    return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "the eigensolver lost its basis");
}

rogsure_status rgs_rayleigh_ritz(rgs_context *context, rgs_subspace *space)
{
    const int64_t w = space->width, area = w * w;
    RGS_SCRATCH(scratch);
    double *gram = NULL;
    RGS_TRY(sum_rows(context, space, gram_terms, NULL, 2 * area, &scratch, &gram));
    double *projected = gram + area, *work = gram;
    double *inverse = RGS_ALLOC_RAW(&scratch, double, area);
    float *rotation = RGS_ALLOC_RAW(&scratch, float, area);
    RGS_TRY(scratch.status);
    /* With x'x = L L', the eigenvectors Q of L^-1 x'y L^-T give the Ritz vectors x L^-T Q. */
    RGS_TRY(invert_gram(w, gram, inverse));
    rgs_dgemm(RGS_NN, w, w, w, 1, inverse, w, projected, w, 0, work, w);
    rgs_dgemm(RGS_NT, w, w, w, 1, work, w, inverse, w, 0, projected, w);
    RGS_TRY(rgs_top_eigenpairs(context, w, projected, w, space->values, work));
    rgs_dgemm(RGS_TT, w, w, w, 1, inverse, w, work, w, 0, projected, w);
    rgs_narrow(projected, rotation, area);
    rgs_swap_blocks(space);
    return rgs_sgemm_parallel(context, RGS_NN, space->matrix->rows, w, w, 1, space->y, w, rotation,
                              w, 0, space->x, w);
}

/* With r = y - expected x: the columns' x'x, then x'r, then r'r. */
static void residual_terms(const rgs_subspace *space, const float *expected, int64_t first,
                           int64_t end, float *sums)
{
    const int64_t w = space->width;
    for (int64_t row = first; row < end; row++) {
        const float *x = space->x + row * w, *y = space->y + row * w;
#pragma omp simd
        for (int64_t j = 0; j < w; j++) {
            const float r = y[j] - expected[j] * x[j];
            sums[j] += x[j] * x[j];
            sums[w + j] += x[j] * r;
            sums[2 * w + j] += r * r;
        }
    }
}

rogsure_status rgs_ritz_residuals(rgs_context *context, const rgs_subspace *space, double scale,
                                  double shift, double *residuals)
{
    const int64_t w = space->width;
    RGS_SCRATCH(scratch);
    float *expected = RGS_ALLOC_RAW(&scratch, float, w);
    RGS_TRY(scratch.status);
    for (int64_t j = 0; j < w; j++)
        expected[j] = (float)(scale * (space->values[j] - shift));
    double *sums = NULL;
    RGS_TRY(sum_rows(context, space, residual_terms, expected, 3 * w, &scratch, &sums));
    for (int64_t j = 0; j < w; j++) {
        const double length = sums[j] + FLT_MIN;
        const double value = shift + (expected[j] + sums[w + j] / length) / scale;
        space->values[j] = fmin(value, j > 0 ? space->values[j - 1] : 1);
        residuals[j] = sqrt(sums[2 * w + j] / length) / scale;
    }
    return ROGSURE_OK;
}
