#include "linalg/lapack.h"

#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/numbers.h"
#include "linalg/tridiagonal.h"
#include "linalg/vector.h"

/* LAPACK is column-major, so our lower triangle is its upper one. */

/* From this order on, LAPACK's blocked reduction pays for the threads that it wakes. */
enum { BLOCKED_FROM = 600 };

static rogsure_status check_finite(int64_t n, const double *matrix)
{
    for (int64_t i = 0; i < n * n; i++)
        if (!isfinite(matrix[i]))
            return RGS_FAIL(ROGSURE_ERROR_NUMERICAL,
                            "an eigenproblem overflowed: rescale the data");
    return ROGSURE_OK;
}

/* Divides the lower triangle by a power of two that takes it below 2, and returns that. */
static double take_out_scale(int64_t n, double *matrix)
{
    double largest = DBL_MIN;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j <= i; j++)
            largest = RGS_MAX(largest, fabs(matrix[i * n + j]));
    const double scale = ldexp(1, ilogb(largest));
    for (int64_t i = 0; i < n; i++)
        rgs_dscale(1 / scale, matrix + i * n, i + 1);
    return scale;
}

/* Computes the top `wanted` eigenpairs and returns the top `count` of them. */
static rogsure_status solve(int64_t n, double *matrix, lapack_int wanted, int64_t count,
                            double *values, double *vectors)
{
    const lapack_int order = (lapack_int)n;
    const lapack_int work_size = 70 * order, index_size = 10 * order;
    RGS_SCRATCH(scratch);
    double *ascending = RGS_ALLOC_RAW(&scratch, double, n);
    double *basis = RGS_ALLOC_RAW(&scratch, double, vectors ? wanted *n : 1);
    double *work = RGS_ALLOC_RAW(&scratch, double, work_size);
    lapack_int *indices = RGS_ALLOC_RAW(&scratch, lapack_int, index_size);
    lapack_int *support = RGS_ALLOC_RAW(&scratch, lapack_int, 2 * n);
    double *diagonal = RGS_ALLOC(&scratch, double, n), *beside = RGS_ALLOC(&scratch, double, n);
    RGS_TRY(scratch.status);
    const rgs_isa isa = rgs_isa_supported();
    const double scale = take_out_scale(n, matrix);
    const char job = vectors ? 'V' : 'N';
    const lapack_int from = order - wanted + 1;
    lapack_int found = 0, info;
    if (n < BLOCKED_FROM) {
        RGS_DISPATCH(isa, rgs_tridiagonalise)(n, matrix, diagonal, beside, work);
        info = LAPACKE_dstevr_work(LAPACK_COL_MAJOR, job, 'I', order, diagonal, beside, 0, 0, from,
                                   order, DBL_MIN, &found, ascending, basis, order, support, work,
                                   work_size, indices, index_size);
    } else {
        info = LAPACKE_dsyevr_work(LAPACK_COL_MAJOR, job, 'I', 'U', order, matrix, order, 0, 0,
                                   from, order, DBL_MIN, &found, ascending, basis, order, support,
                                   work, work_size, indices, index_size);
    }
    if (info != 0 || found != wanted)
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "LAPACK's eigensolver failed (info %d)",
                        (int)info);
    for (int64_t i = 0; i < count; i++) {
        values[i] = scale * ascending[found - 1 - i];
        if (vectors)
            memcpy(vectors + i * n, basis + (found - 1 - i) * n, (size_t)n * sizeof *vectors);
        if (vectors && n < BLOCKED_FROM)
            RGS_DISPATCH(isa, rgs_reflect_back)(n, matrix, vectors + i * n);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_top_eigenpairs(int64_t n, double *matrix, int64_t count, double *values,
                                  double *vectors)
{
    if (count == 0)
        return ROGSURE_OK;
    RGS_TRY(check_finite(n, matrix));
    /* Bisection pays off only for a small part of the spectrum. It can fail when that part ends
     * inside a repeated eigenvalue, so it works on a copy. */
    if (6 * count < n) {
        RGS_SCRATCH(scratch);
        double *copy = RGS_CLONE(&scratch, double, matrix, (n) * (n));
        RGS_TRY(scratch.status);
        const rogsure_status status = solve(n, copy, (lapack_int)count, count, values, vectors);
        if (status != ROGSURE_ERROR_NUMERICAL)
            return status;
    }
    return solve(n, matrix, (lapack_int)n, count, values, vectors);
}

/* OpenBLAS does not notice a NaN, but any NaN spreads to the last pivot. */
bool rgs_cholesky(int64_t n, double *matrix)
{
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (lapack_int)n, matrix, (lapack_int)n) == 0 &&
           (n == 0 || isfinite(matrix[n * n - 1]));
}

void rgs_cholesky_solve(int64_t n, const double *factor, int64_t count, double *rows)
{
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'U', (lapack_int)n, (lapack_int)count, factor,
                        (lapack_int)n, rows, (lapack_int)n);
}

void rgs_invert_factor(int64_t n, double *factor)
{
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', (lapack_int)n, factor, (lapack_int)n);
    for (int64_t i = 0; i < n; i++)
        memset(factor + i * n + i + 1, 0, (size_t)(n - i - 1) * sizeof *factor);
}
