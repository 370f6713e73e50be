/* Checking, centring and adding the kernels that a caller has computed. */
#include "m2cc/kernels.h"

#include <float.h>

#include "linalg/centred.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* The error allowed in an entry, against the largest: enough for single precision. */
static const double rounding = 1e-5;

#define REFUSE(problem, ...)                                                                    \
    RGS_FAIL(ROGSURE_ERROR_DATA,                                                                \
             "precomputed kernel %" PRId64 " of view %" PRId64 " (counted from 0) is " problem, \
             __VA_ARGS__)

typedef struct term {
    int64_t view, place;
    rgs_matrix kernel;
    double unit;   /* what the kernel has been divided by */
    double *means; /* of its rows, before centring */
    double trace;  /* after centring */
} term;

static rogsure_status take_symmetric(const rgs_matrix *given, term *t)
{
    const int64_t n = given->rows;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            rgs_row(&t->kernel, i)[j] = rgs_row(given, i)[t->place * n + j];
    t->unit = rgs_unit_of(t->kernel.values, n * n);
    rgs_dscale(1 / t->unit, t->kernel.values, n * n);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < i; j++) {
            double *lower = rgs_row(&t->kernel, i) + j, *upper = rgs_row(&t->kernel, j) + i;
            if (fabs(*lower - *upper) > rounding)
                return REFUSE("not symmetric at row %" PRId64 ", column %" PRId64, t->place,
                              t->view, i, j);
            *lower = *upper = (*lower + *upper) / 2;
        }
    return ROGSURE_OK;
}

static rogsure_status centre(term *t)
{
    const int64_t n = t->kernel.rows;
    double overall = 0;
    for (int64_t i = 0; i < n; i++) {
        t->means[i] = rgs_dsum(rgs_row(&t->kernel, i), n) / (double)n;
        overall += t->means[i] / (double)n;
    }
    t->trace = 0;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++)
            rgs_row(&t->kernel, i)[j] += overall - (t->means[i] + t->means[j]);
        t->trace += rgs_row(&t->kernel, i)[i];
    }
    if (rgs_unit_of(t->kernel.values, n * n) < (double)n * 8 * DBL_EPSILON ||
        rgs_ddot(t->kernel.values, t->kernel.values, n * n) == 0)
        return REFUSE("constant", t->place, t->view);
    return ROGSURE_OK;
}

/* Errors of rounding move an eigenvalue by about sqrt(n) times their size. Spoils the kernel. */
static rogsure_status check_semidefinite(const term *t)
{
    const int64_t n = t->kernel.rows;
    rgs_add_identity(rounding * sqrt((double)n), t->kernel.values, n);
    if (t->trace <= 0 || !rgs_cholesky(n, t->kernel.values))
        return REFUSE("not positive semidefinite: it must hold inner products, not distances",
                      t->place, t->view);
    return ROGSURE_OK;
}

rogsure_status rgs_combine_precomputed(rgs_context *context, const rgs_matrix *given, int64_t view,
                                       bool balanced, const rgs_kernel_sum *sum,
                                       const rgs_matrix *centred, double *means)
{
    const int64_t n = given->rows;
    RGS_SCRATCH(scratch);
    term t = {.view = view,
              .kernel = rgs_matrix_alloc(&scratch, n, n),
              .means = RGS_ALLOC(&scratch, double, n)};
    RGS_TRY(scratch.status);
    for (; t.place < sum->terms; t.place++) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        RGS_TRY(take_symmetric(given, &t));
        RGS_TRY(centre(&t));
        const double weight = balanced ? (double)n / ((double)sum->terms * t.trace) : t.unit;
        sum->weights[t.place] = weight / t.unit;
        rgs_daxpy(weight, t.kernel.values, centred->values, n * n);
        rgs_daxpy(weight, t.means, means, n);
        RGS_TRY(check_semidefinite(&t));
    }
    return ROGSURE_OK;
}
