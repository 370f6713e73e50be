#include "linalg/ritz.h"

#include <float.h>

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* Products over the rows are split into slabs that depend on the size alone, and added in order.
 * Single precision is trusted with CHUNK rows at a time. */
enum { MOST_SLABS = 32, LEAST_SLAB = 2048, CHUNK = 512 };

rogsure_status rgs_deflate(const rgs_subspace *space)
{
    const rgs_adjacency *matrix = space->matrix;
    const int64_t w = space->width;
    RGS_SCRATCH(scratch);
    double *overlaps = RGS_ALLOC(&scratch, double, (matrix->components) * (w));
    RGS_TRY(scratch.status);
    for (int64_t row = 0; row < matrix->rows; row++)
        for (int64_t j = 0; j < w; j++)
            overlaps[matrix->component[row] * w + j] +=
                matrix->stationary[row] * space->x[row * w + j];
    for (int64_t row = 0; row < matrix->rows; row++)
        for (int64_t j = 0; j < w; j++)
            space->x[row * w + j] -=
                matrix->stationary[row] * (float)overlaps[matrix->component[row] * w + j];
    return ROGSURE_OK;
}

typedef struct slabs {
    const rgs_subspace *space;
    int64_t height;
    rgs_matrix sums; /* a row for each slab: x'x, then x'y */
} slabs;

static rogsure_status multiply_slab(void *job, int64_t first, int64_t end, int worker)
{
    const slabs *s = job;
    const int64_t w = s->space->width;
    double *sums = rgs_row(&s->sums, first / s->height);
    RGS_SCRATCH(scratch);
    float *chunk = RGS_ALLOC_RAW(&scratch, float, s->sums.columns);
    RGS_TRY(scratch.status);
    for (int64_t row = first; row < end; row += CHUNK) {
        const float *x = s->space->x + row * w, *y = s->space->y + row * w;
        rgs_sgemm(RGS_TN, w, w, RGS_MIN(CHUNK, end - row), 1, x, w, x, w, 0, chunk, w);
        rgs_sgemm(RGS_TN, w, w, RGS_MIN(CHUNK, end - row), 1, x, w, y, w, 0, chunk + w * w, w);
        for (int64_t i = 0; i < s->sums.columns; i++)
            sums[i] += chunk[i];
    }
    return ROGSURE_OK;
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
    const int64_t n = space->matrix->rows, w = space->width, area = w * w;
    const int64_t height = RGS_MAX(LEAST_SLAB, rgs_ceil_div(n, MOST_SLABS));
    RGS_SCRATCH(scratch);
    slabs job = {space, height, rgs_matrix_alloc(&scratch, rgs_ceil_div(n, height), 2 * area)};
    double *inverse = RGS_ALLOC_RAW(&scratch, double, area);
    float *rotation = RGS_ALLOC_RAW(&scratch, float, area);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_parallel(context, NULL, n, height, multiply_slab, &job));
    double *gram = job.sums.values, *projected = gram + area, *work = gram;
    for (int64_t s = 1; s < job.sums.rows; s++)
        rgs_daxpy(1, rgs_row(&job.sums, s), gram, 2 * area);
    /* With x'x = L L', the eigenvectors Q of L^-1 x'y L^-T give the Ritz vectors x L^-T Q. */
    RGS_TRY(invert_gram(w, gram, inverse));
    rgs_dgemm(RGS_NN, w, w, w, 1, inverse, w, projected, w, 0, work, w);
    rgs_dgemm(RGS_NT, w, w, w, 1, work, w, inverse, w, 0, projected, w);
    RGS_TRY(rgs_top_eigenpairs(context, w, projected, w, space->values, work));
    rgs_dgemm(RGS_TT, w, w, w, 1, inverse, w, work, w, 0, projected, w);
    rgs_narrow(projected, rotation, area);
    rgs_swap_blocks(space);
    return rgs_sgemm_parallel(context, RGS_NN, n, w, w, 1, space->y, w, rotation, w, 0, space->x,
                              w);
}

rogsure_status rgs_ritz_residuals(const rgs_subspace *space, double scale, double shift,
                                  double *residuals)
{
    const int64_t w = space->width;
    RGS_SCRATCH(scratch);
    /* For each column, with r = y - scale (value - shift) x: x'x, x'r and r'r. */
    double *xx = RGS_ALLOC(&scratch, double, 3 * w);
    RGS_TRY(scratch.status);
    double *xr = xx + w, *rr = xr + w;
    for (int64_t row = 0; row < space->matrix->rows; row++)
#pragma omp simd
        for (int64_t j = 0; j < w; j++) {
            const double x = space->x[row * w + j];
            const double r = space->y[row * w + j] - scale * (space->values[j] - shift) * x;
            xx[j] += x * x;
            xr[j] += x * r;
            rr[j] += r * r;
        }
    for (int64_t j = 0; j < w; j++) {
        const double length = xx[j] + FLT_MIN, value = space->values[j] + xr[j] / length / scale;
        space->values[j] = fmin(value, j > 0 ? space->values[j - 1] : 1);
        residuals[j] = sqrt(rr[j] / length) / scale;
    }
    return ROGSURE_OK;
}
