#include "linalg/lapack.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/numbers.h"
#include "linalg/tridiagonal.h"
#include "linalg/vector.h"

/* LAPACK is column-major, so our lower triangle is its upper one. */

/* From this order on, the blocked reduction pays for the threads that BLAS wakes. */
enum { BLOCKED_FROM = 600 };

/* Reflections that are applied together, and the rows of a result between two polls. */
enum { PANEL = 32, ROWS_AT_ONCE = 256 };

/* Workspace, in rows of the matrix. */
enum { WORK_ROWS = 70 };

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

static rogsure_status poll_cancel(const rgs_context *context)
{
    return context ? rgs_progress(context, NULL, 0) : ROGSURE_OK;
}

/* A matrix on its way to tridiagonal form. Its rows become the reflections I - tau v v'. */
typedef struct reduction {
    int n;
    double *matrix, *diagonal, *beside, *tau;
    double *work; /* at least PANEL rows */
} reduction;

/* y -= X' z, for `count` rows X of `length` entries. */
static void subtract_rows(const reduction *r, const double *rows, int count, int length,
                          const double *z, int z_step, double *y)
{
    cblas_dgemv(CblasRowMajor, CblasTrans, count, length, -1, rows, r->n, z, z_step, 1, y, 1);
}

/* Makes row i a reflection v, and finds the w with which it takes A to A - v w' - w v'. The rows
 * that follow v and w hold the `pending` pairs that A has yet to receive. */
static void reflect_row(const reduction *r, int i, int pending, double *w)
{
    const int n = r->n;
    double *v = r->matrix + (int64_t)i * n, *tau = &r->tau[i - 1], overlaps[PANEL];
    const double *pair[] = {v + n, w + n};
    for (int side = 0; side < 2 && pending > 0; side++)
        subtract_rows(r, pair[side], pending, i + 1, pair[!side] + i, n, v);
    LAPACKE_dlarfg_work(i, &v[i - 1], v, 1, tau);
    r->diagonal[i] = v[i];
    r->beside[i - 1] = v[i - 1];
    v[i - 1] = 1;
    cblas_dsymv(CblasRowMajor, CblasLower, i, 1, r->matrix, n, v, 1, 0, w, 1);
    for (int side = 0; side < 2 && pending > 0; side++) {
        cblas_dgemv(CblasRowMajor, CblasNoTrans, pending, i, 1, pair[side], n, v, 1, 0, overlaps,
                    1);
        subtract_rows(r, pair[!side], pending, i, overlaps, 1, w);
    }
    rgs_dscale(*tau, w, i);
    rgs_daxpy(-*tau * rgs_ddot(w, v, i) / 2, v, w, i);
}

/* The result of LAPACK's dsytrd (Dongarra, Hammarling and Sorensen, 1989), which would run for
 * minutes without a chance to cancel. */
static rogsure_status reduce_in_panels(const rgs_context *context, const reduction *r)
{
    const int n = r->n;
    memset(r->work, 0, (size_t)n * PANEL * sizeof *r->work);
    for (int end = n; end > 1; end -= PANEL) {
        const int first = RGS_MAX(end - PANEL, 1);
        for (int i = end - 1; i >= first; i--) {
            RGS_TRY(poll_cancel(context));
            reflect_row(r, i, end - 1 - i, r->work + (int64_t)(i - first) * n);
        }
        cblas_dsyr2k(CblasRowMajor, CblasLower, CblasTrans, first, end - first, -1,
                     r->matrix + (int64_t)first * n, n, r->work, n, 1, r->matrix, n);
    }
    r->diagonal[0] = r->matrix[0];
    return ROGSURE_OK;
}

/* Turns `count` eigenvectors of the tridiagonal matrix into those of the original. */
static rogsure_status reflect_back(const rgs_context *context, const reduction *r, int64_t count,
                                   double *vectors)
{
    const int n = r->n;
    if (n < BLOCKED_FROM)
        RGS_DISPATCH(rgs_isa_supported(), rgs_reflect_back)(n, r->matrix, count, vectors, r->work);
    for (int64_t i = 0; i < count && n >= BLOCKED_FROM; i += ROWS_AT_ONCE) {
        RGS_TRY(poll_cancel(context));
        LAPACKE_dormtr_work(LAPACK_COL_MAJOR, 'L', 'U', 'N', n,
                            (lapack_int)RGS_MIN(ROWS_AT_ONCE, count - i), r->matrix, n, r->tau,
                            vectors + i * n, n, r->work, WORK_ROWS * n);
    }
    return ROGSURE_OK;
}

/* Computes the top `wanted` eigenpairs and returns the top `count` of them. */
static rogsure_status solve(const rgs_context *context, int64_t n, double *matrix,
                            lapack_int wanted, int64_t count, double *values, double *vectors)
{
    const lapack_int order = (lapack_int)n;
    const lapack_int work_size = WORK_ROWS * order, index_size = 10 * order;
    RGS_SCRATCH(scratch);
    double *ascending = RGS_ALLOC_RAW(&scratch, double, n);
    double *basis = RGS_ALLOC_RAW(&scratch, double, vectors ? (wanted) * (n) : 1);
    lapack_int *indices = RGS_ALLOC_RAW(&scratch, lapack_int, index_size);
    lapack_int *support = RGS_ALLOC_RAW(&scratch, lapack_int, 2 * n);
    double *bands = RGS_ALLOC(&scratch, double, 3 * n);
    double *work = RGS_ALLOC_RAW(&scratch, double, work_size);
    RGS_TRY(scratch.status);
    const reduction r = {order, matrix, bands, bands + n, bands + 2 * n, work};
    const double scale = take_out_scale(n, matrix);
    if (n < BLOCKED_FROM)
        RGS_DISPATCH(rgs_isa_supported(), rgs_tridiagonalise)(n, matrix, bands, r.beside, work);
    else
        RGS_TRY(reduce_in_panels(context, &r));
    lapack_int found = 0;
    const lapack_int info =
        LAPACKE_dstevr_work(LAPACK_COL_MAJOR, vectors ? 'V' : 'N', 'I', order, r.diagonal, r.beside,
                            0, 0, order - wanted + 1, order, DBL_MIN, &found, ascending, basis,
                            order, support, work, work_size, indices, index_size);
    if (info != 0 || found != wanted)
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "LAPACK's eigensolver failed (info %d)",
                        (int)info);
    for (int64_t i = 0; i < count; i++) {
        values[i] = scale * ascending[found - 1 - i];
        if (vectors)
            memcpy(vectors + i * n, basis + (found - 1 - i) * n, (size_t)n * sizeof *vectors);
    }
    return vectors ? reflect_back(context, &r, count, vectors) : ROGSURE_OK;
}

rogsure_status rgs_top_eigenpairs(const rgs_context *context, int64_t n, double *matrix,
                                  int64_t count, double *values, double *vectors)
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
        const rogsure_status status =
            solve(context, n, copy, (lapack_int)count, count, values, vectors);
        if (status != ROGSURE_ERROR_NUMERICAL)
            return status;
    }
    return solve(context, n, matrix, (lapack_int)n, count, values, vectors);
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

static void clear_upper_triangle(int64_t n, double *factor)
{
    for (int64_t i = 0; i < n; i++)
        memset(factor + i * n + i + 1, 0, (size_t)(n - i - 1) * sizeof *factor);
}

void rgs_invert_factor(int64_t n, double *factor)
{
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', (lapack_int)n, factor, (lapack_int)n);
    clear_upper_triangle(n, factor);
}

/* With M = inverse(L) known above, the next rows [B C] give L = B M', then N as the inverse factor
 * of C - L L', and become [-N L M, N]. */
rogsure_status rgs_inverse_cholesky(const rgs_context *context, int64_t n, double *matrix,
                                    const char *if_indefinite)
{
    const int order = (int)n;
    for (int done = 0; done < order; done += ROWS_AT_ONCE) {
        RGS_TRY(poll_cancel(context));
        const int count = RGS_MIN(ROWS_AT_ONCE, order - done);
        double *b = matrix + done * n, *c = b + done;
        cblas_dtrmm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, count, done, 1,
                    matrix, order, b, order);
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, count, done, -1, b, order, 1, c,
                    order);
        if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', count, c, order) != 0 ||
            !isfinite(c[(count - 1) * (n + 1)]))
            return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "%s", if_indefinite);
        LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', count, c, order);
        cblas_dtrmm(CblasRowMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, count, done,
                    1, matrix, order, b, order);
        cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, count, done,
                    -1, c, order, b, order);
    }
    clear_upper_triangle(n, matrix);
    return ROGSURE_OK;
}
