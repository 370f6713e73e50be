#include "linalg/lapack.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/numbers.h"
#include "linalg/centred.h"
#include "linalg/gate.h"
#include "linalg/tridiagonal.h"
#include "linalg/vector.h"

/* LAPACK is column-major, so our lower triangle is its upper one. */

/* From this order on, the blocked reduction pays for the threads that BLAS wakes. */
enum { BLOCKED_FROM = 600 };

/* Between two polls: the rows that are reduced, and the rows of a result. */
enum { PANEL = 32, ROWS_AT_ONCE = 256 };

/* Workspace, in rows of the matrix. */
enum { WORK_ROWS = 70 };

static rogsure_status poll_cancel(const rgs_context *context)
{
    return context ? rgs_progress(context, NULL, 0) : ROGSURE_OK;
}

/* LAPACK multiplies many small matrices. Where that would start threads each time,
 * we work row by row instead. */
static bool goes_by_rows(void)
{
    return rgs_blas_unthreaded() == RGS_VECTORS_ONLY;
}

/* A matrix on its way to tridiagonal form. Its rows become the reflections I - tau v v'. */
typedef struct reduction {
    int n;
    double *matrix, *diagonal, *beside, *tau;
    double *work; /* at least PANEL rows */
} reduction;

/* The panel step of dsytrd, which LAPACKE does not wrap. `length` is that of `uplo`. */
#define DLATRD_SYMBOL LAPACK_GLOBAL(dlatrd, DLATRD)
void DLATRD_SYMBOL(const char *uplo, const lapack_int *n, const lapack_int *panel, double *a,
                   const lapack_int *lda, double *beside, double *tau, double *w,
                   const lapack_int *ldw, size_t length);

/* dsytrd would run for minutes without a chance to cancel, so it gets only the last panel. */
static rogsure_status reduce_in_panels(const rgs_context *context, const reduction *r)
{
    const lapack_int n = r->n, panel = PANEL;
    lapack_int left = n;
    for (; left > panel; left -= panel) {
        RGS_TRY(poll_cancel(context));
        RGS_BLAS_TURN();
        DLATRD_SYMBOL("U", &left, &panel, r->matrix, &n, r->beside, r->tau, r->work, &n, 1);
        cblas_dsyr2k(CblasColMajor, CblasUpper, CblasNoTrans, left - panel, panel, -1,
                     r->matrix + (int64_t)(left - panel) * n, n, r->work, n, 1, r->matrix, n);
    }
    RGS_BLAS_TURN();
    LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'U', left, r->matrix, n, r->diagonal, r->beside, r->tau,
                        r->work, WORK_ROWS * n);
    for (int64_t i = left; i < n; i++)
        r->diagonal[i] = r->matrix[i * n + i];
    return ROGSURE_OK;
}

/* Turns `count` eigenvectors of the tridiagonal matrix into those of the original. */
static rogsure_status reflect_back(const rgs_context *context, const reduction *r, int64_t count,
                                   double *vectors)
{
    const int n = r->n;
    const int room = goes_by_rows() ? ROWS_AT_ONCE : WORK_ROWS * n; /* too little for blocks */
    if (n < BLOCKED_FROM)
        RGS_DISPATCH(rgs_isa_supported(), rgs_reflect_back)(n, r->matrix, count, vectors, r->work);
    for (int64_t i = 0; i < count && n >= BLOCKED_FROM; i += ROWS_AT_ONCE) {
        RGS_TRY(poll_cancel(context));
        RGS_BLAS_TURN();
        LAPACKE_dormtr_work(LAPACK_COL_MAJOR, 'L', 'U', 'N', n,
                            (lapack_int)RGS_MIN(ROWS_AT_ONCE, count - i), r->matrix, n, r->tau,
                            vectors + i * n, n, r->work, room);
    }
    return ROGSURE_OK;
}

/* The top `count` eigenpairs of the tridiagonal matrix, out of `wanted` that it computes. */
static rogsure_status solve_tridiagonal(const reduction *r, lapack_int wanted, int64_t count,
                                        double *values, double *vectors)
{
    const int64_t n = r->n;
    RGS_SCRATCH(scratch);
    double *diagonal = RGS_CLONE(&scratch, double, r->diagonal, n);
    double *beside = RGS_CLONE(&scratch, double, r->beside, n);
    double *ascending = RGS_ALLOC_RAW(&scratch, double, n);
    double *basis = RGS_ALLOC_RAW(&scratch, double, vectors ? (wanted) * (n) : 1);
    lapack_int *indices = RGS_ALLOC_RAW(&scratch, lapack_int, 10 * n), found = 0;
    lapack_int *support = RGS_ALLOC_RAW(&scratch, lapack_int, 2 * n);
    RGS_TRY(scratch.status);
    RGS_BLAS_TURN();
    const lapack_int info =
        LAPACKE_dstevr_work(LAPACK_COL_MAJOR, vectors ? 'V' : 'N', 'I', r->n, diagonal, beside, 0,
                            0, r->n - wanted + 1, r->n, DBL_MIN, &found, ascending, basis, r->n,
                            support, r->work, WORK_ROWS * r->n, indices, 10 * r->n);
    if (info != 0 || found != wanted)
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "LAPACK's eigensolver failed (info %d)",
                        (int)info);
    for (int64_t i = 0; i < count; i++) {
        values[i] = ascending[found - 1 - i];
        if (vectors)
            memcpy(vectors + i * n, basis + (found - 1 - i) * n, (size_t)n * sizeof *vectors);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_top_eigenpairs(const rgs_context *context, int64_t n, double *matrix,
                                  int64_t count, double *values, double *vectors)
{
    if (count == 0)
        return ROGSURE_OK;
    const double scale = rgs_unit_of(matrix, n * n); /* the reductions want entries of order 1 */
    rgs_dscale(1 / scale, matrix, n * n);
    if (!isfinite(rgs_ddot(matrix, matrix, n * n)))
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "an eigenproblem overflowed: rescale the data");
    RGS_SCRATCH(scratch);
    double *bands = RGS_ALLOC(&scratch, double, 3 * n);
    double *work = RGS_ALLOC_RAW(&scratch, double, (WORK_ROWS) * (n));
    RGS_TRY(scratch.status);
    const reduction r = {(int)n, matrix, bands, bands + n, bands + 2 * n, work};
    if (n < BLOCKED_FROM)
        RGS_DISPATCH(rgs_isa_supported(), rgs_tridiagonalise)(n, matrix, bands, r.beside, work);
    else
        RGS_TRY(reduce_in_panels(context, &r));
    /* Bisection pays off only for a small part of the spectrum, and can fail when that part ends
     * inside a repeated eigenvalue. */
    rogsure_status status = ROGSURE_ERROR_NUMERICAL;
    if (6 * count < n)
        status = solve_tridiagonal(&r, (lapack_int)count, count, values, vectors);
    if (status == ROGSURE_ERROR_NUMERICAL)
        status = solve_tridiagonal(&r, r.n, count, values, vectors);
    RGS_TRY(status);
    rgs_dscale(scale, values, count);
    return vectors ? reflect_back(context, &r, count, vectors) : ROGSURE_OK;
}

/* Replaces x with inverse(L) x, or with inverse(L') x. */
static void substitute(enum CBLAS_TRANSPOSE op, int n, const double *factor, int stride, double *x)
{
    cblas_dtrsv(CblasRowMajor, CblasLower, op, CblasNonUnit, n, factor, stride, x, 1);
}

/* OpenBLAS does not notice a NaN, but any NaN spreads to the last pivot. */
static bool factorise(int n, double *matrix, int stride)
{
    if (goes_by_rows())
        for (int64_t i = 0; i < n; i++) {
            double *row = matrix + i * stride;
            substitute(CblasNoTrans, (int)i, matrix, stride, row);
            row[i] = sqrt(row[i] - rgs_ddot(row, row, i));
            if (row[i] == 0)
                return false;
        }
    else if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, matrix, stride) != 0)
        return false;
    return n == 0 || isfinite(matrix[(int64_t)(n - 1) * (stride + 1)]);
}

static void invert_triangle(int n, double *factor, int stride)
{
    if (goes_by_rows())
        for (int64_t i = 0; i < n; i++) {
            double *row = factor + i * stride;
            row[i] = 1 / row[i];
            cblas_dtrmv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, (int)i, factor, stride,
                        row, 1);
            rgs_dscale(-row[i], row, i);
        }
    else
        LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, factor, stride);
}

bool rgs_cholesky(int64_t n, double *matrix)
{
    RGS_BLAS_TURN();
    return factorise((int)n, matrix, (int)n);
}

void rgs_cholesky_solve(int64_t n, const double *factor, int64_t count, double *rows)
{
    RGS_BLAS_TURN();
    if (goes_by_rows())
        for (int64_t i = 0; i < count; i++) {
            substitute(CblasNoTrans, (int)n, factor, (int)n, rows + i * n);
            substitute(CblasTrans, (int)n, factor, (int)n, rows + i * n);
        }
    else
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
    RGS_BLAS_TURN();
    invert_triangle((int)n, factor, (int)n);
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
        RGS_BLAS_TURN();
        cblas_dtrmm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, count, done, 1,
                    matrix, order, b, order);
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, count, done, -1, b, order, 1, c,
                    order);
        if (!factorise(count, c, order))
            return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "%s", if_indefinite);
        invert_triangle(count, c, order);
        cblas_dtrmm(CblasRowMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, count, done,
                    1, matrix, order, b, order);
        cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, count, done,
                    -1, c, order, b, order);
    }
    clear_upper_triangle(n, matrix);
    return ROGSURE_OK;
}
