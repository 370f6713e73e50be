#include "methods/comparison/low_rank.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* Relative to the largest eigenvalue. */
static const double LEAST_VALUE = 1e-13;

rogsure_status rgs_span_of_gram(const rgs_context *context, const rgs_matrix *gram,
                                rgs_arena *arena, rgs_span *span)
{
    const int64_t n = gram->rows;
    *span =
        (rgs_span){{0, n, RGS_ALLOC_RAW(arena, double, (n) * (n))}, RGS_ALLOC(arena, double, n)};
    RGS_TRY(arena->status);
    RGS_TRY(rgs_top_eigenpairs(context, n, gram->values, n, span->values, span->q.values));
    while (span->q.rows < n && span->values[span->q.rows] > LEAST_VALUE * span->values[0])
        span->q.rows++;
    return ROGSURE_OK;
}

/* The span of X X' if X is wide, and of X' X if it is tall. */
static rogsure_status span_of_shorter_side(rgs_context *context, const rgs_matrix *x,
                                           rgs_arena *arena, rgs_span *span)
{
    const int64_t order = RGS_MIN(x->rows, x->columns);
    RGS_SCRATCH(scratch);
    const rgs_matrix gram = {order, order, RGS_ALLOC_RAW(&scratch, double, (order) * (order))};
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_dgram(context, order == x->rows ? RGS_NT : RGS_TN, order,
                      RGS_MAX(x->rows, x->columns), x->values, x->columns, gram.values, order));
    return rgs_span_of_gram(context, &gram, arena, span);
}

rogsure_status rgs_span_of_rows(rgs_context *context, const rgs_matrix *x, rgs_arena *arena,
                                rgs_span *span)
{
    const int64_t n = x->rows, m = x->columns;
    RGS_TRY(span_of_shorter_side(context, x, arena, span));
    if (n <= m)
        return ROGSURE_OK;
    const rgs_matrix right = span->q;
    span->q = rgs_matrix_alloc(arena, right.rows, n);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_dgemm_parallel(context, RGS_NT, right.rows, n, m, 1, right.values, m, x->values, m,
                               0, span->q.values, n));
    for (int64_t c = 0; c < right.rows; c++)
        rgs_dnormalise(rgs_row(&span->q, c), n);
    return ROGSURE_OK;
}

rogsure_status rgs_span_filter(rgs_context *context, const rgs_span *span, double threshold,
                               double *filter)
{
    const int64_t n = span->q.columns;
    int64_t kept = 0;
    for (; kept < span->q.rows && span->values[kept] > threshold; kept++)
        rgs_dscale(sqrt(1 - threshold / span->values[kept]), rgs_row(&span->q, kept), n);
    if (kept > 0)
        return rgs_dgram(context, RGS_TN, n, kept, span->q.values, n, filter, n);
    memset(filter, 0, (size_t)(n * n) * sizeof *filter);
    return ROGSURE_OK;
}

rogsure_status rgs_shrink_singular_values(rgs_context *context, const rgs_matrix *matrix,
                                          double threshold, double *out)
{
    const int64_t n = matrix->rows, m = matrix->columns, order = RGS_MIN(n, m);
    const double *values = matrix->values;
    if (rgs_ddot(values, values, n * m) <= threshold * threshold) {
        memset(out, 0, (size_t)(n * m) * sizeof *out);
        return ROGSURE_OK;
    }
    RGS_SCRATCH(scratch);
    rgs_span span;
    RGS_TRY(span_of_shorter_side(context, matrix, &scratch, &span));
    double *filter = RGS_ALLOC_RAW(&scratch, double, (order) * (order));
    RGS_TRY(scratch.status);
    for (int64_t c = 0; c < span.q.rows; c++)
        span.values[c] = sqrt(span.values[c]);
    RGS_TRY(rgs_span_filter(context, &span, threshold, filter));
    if (n <= m)
        return rgs_dgemm_parallel(context, RGS_NN, n, m, n, 1, filter, n, values, m, 0, out, m);
    return rgs_dgemm_parallel(context, RGS_NN, n, m, m, 1, values, m, filter, m, 0, out, m);
}

void rgs_swap_axes(const double *from, int64_t a, int64_t b, int64_t length, double *to)
{
    for (int64_t i = 0; i < a; i++)
        for (int64_t j = 0; j < b; j++)
            memcpy(to + (j * a + i) * length, from + (i * b + j) * length,
                   (size_t)length * sizeof *to);
}
