#include "selection/likelihood.h"

#include <float.h>
#include <string.h>

#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* A scatter matrix S, the number of independent rows behind it, and once it is factored, the
 * inverse of its Cholesky factor. */
typedef struct shape {
    rgs_matrix matrix;
    double rows;
} shape;

/* The table's blur counts as scatter, and so does `rounding`, or a constant column would be
 * certain.
 */
static void factor(const rgs_table *table, double rounding, shape *s)
{
    const int64_t m = s->matrix.rows;
    if (table->blur.values)
        rgs_daxpy(s->rows, table->blur.values, s->matrix.values, m * m);
    rgs_add_identity(s->rows * rounding, s->matrix.values, m);
    if (rgs_cholesky(m, s->matrix.values))
        rgs_invert_factor(m, s->matrix.values);
    else
        s->rows = NAN;
}

/* The sum over the `members` of one cluster, given as offsets from their mean. Without a member,
 * the rest predict it by a Student's t, in which it has the density (1 - h)^((rows - 1) / 2) over
 * the root of det S, where h is its leverage. `whitened` has room for the members. */
static double predict_members(const rgs_matrix *members, const shape *s, double *whitened)
{
    const int64_t n = members->rows, m = members->columns;
    const double inflation = (double)n / fmax((double)n - 1, 1);
    double each = (double)m / 2 * log((s->rows - (double)m / 2 - 1) / inflation), sum = 0;
    for (int64_t j = 0; j < m; j++)
        each += log(rgs_row(&s->matrix, j)[j]);
    rgs_dgemm(RGS_NT, n, m, m, 1, members->values, m, s->matrix.values, m, 0, whitened, m);
    for (const double *row = whitened; row < whitened + n * m; row += m)
        sum += each + (s->rows - 1) / 2 * log(fmax(1 - inflation * rgs_ddot(row, row, m), DBL_MIN));
    return sum;
}

static rogsure_status add_table(rgs_context *context, const rgs_table *table, const int32_t *labels,
                                int64_t clusters, rgs_shapes shapes, double *sum)
{
    const int64_t n = table->x.rows, m = table->x.columns;
    RGS_SCRATCH(scratch);
    rgs_matrix offsets, members = rgs_matrix_alloc(&scratch, n, m);
    double *whitened = RGS_ALLOC_RAW(&scratch, double, (n) * (m));
    shape pooled = {rgs_matrix_alloc(&scratch, m, m), (double)(n - clusters)};
    shape own = {.matrix = rgs_matrix_alloc(&scratch, m, m)};
    RGS_TRY(rgs_cluster_offsets(&table->x, labels, clusters, &scratch, &offsets));
    RGS_TRY(rgs_dgram(context, RGS_TN, m, n, offsets.values, m, pooled.matrix.values, m));
    const double rounding =
        FLT_EPSILON * rgs_ddot(table->x.values, table->x.values, n * m) / (double)(n * m);
    if (shapes == RGS_ONE_SHAPE)
        factor(table, rounding, &pooled);
    for (int32_t c = 0; c < clusters; c++) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        members.rows = 0;
        for (int64_t i = 0; i < n; i++)
            if (labels[i] == c)
                memcpy(rgs_row(&members, members.rows++), rgs_row(&offsets, i),
                       (size_t)m * sizeof(double));
        if (members.rows == 0)
            continue;
        /* Wild rows would each take a blob, and pay nothing for lying far out. */
        if (shapes == RGS_ONE_SHAPE && members.rows == 1)
            *sum = NAN;
        if (shapes == RGS_OWN_SHAPES) {
            /* A small cluster leans on the pooled shape, as on so many more members. */
            const double borrowed = 2 * (double)(m + 1);
            RGS_TRY(rgs_dgram(context, RGS_TN, m, members.rows, members.values, m,
                              own.matrix.values, m));
            rgs_daxpy(borrowed / pooled.rows, pooled.matrix.values, own.matrix.values, m * m);
            own.rows = (double)members.rows - 1 + borrowed;
            factor(table, rounding, &own);
        }
        *sum += predict_members(&members, shapes == RGS_OWN_SHAPES ? &own : &pooled, whitened) +
                (double)members.rows * log((double)members.rows / (double)n);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_likelihood(rgs_context *context, const rgs_table *tables, int64_t count,
                              const int32_t *labels, int64_t clusters, rgs_shapes shapes,
                              double *likelihood)
{
    double sum = tables->x.rows - clusters > tables->x.columns ? 0 : NAN;
    for (int64_t t = 0; t < count && !isnan(sum); t++)
        RGS_TRY(add_table(context, &tables[t], labels, clusters, shapes, &sum));
    *likelihood = sum / (double)(count * tables->x.rows);
    return ROGSURE_OK;
}
