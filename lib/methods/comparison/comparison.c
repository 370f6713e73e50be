/* Each method as a problem for one of the solvers. */
#include "methods/comparison/comparison.h"

#include <math.h>

#include "core/numbers.h"
#include "core/report.h"
#include "linalg/blas.h"
#include "methods/comparison/dense.h"
#include "methods/comparison/gram.h"
#include "methods/comparison/lasso.h"
#include "methods/comparison/low_rank.h"

/* Bytes per pair of samples. At full rank a solver holds up to 12 matrices, and 10 for each further
 * slice of a tensor; the graph needs less. */
enum { KERNEL_BYTES = 16, DENSE_BYTES = 96, SLICE_BYTES = 80 };

/* Besides `pair_bytes` for each pair of samples, the solvers hold a few copies of the data. */
static rogsure_status check_memory(const rgs_context *context, const rgs_prepared *prepared,
                                   int64_t pair_bytes)
{
    const double n = (double)prepared->samples->count, m = (double)prepared->samples->width;
    const double reduced = RGS_MIN(m, n * (double)prepared->products->views);
    return rgs_check_memory(context, "this dense method",
                            n * ((double)pair_bytes * n + 24 * m + 48 * reduced));
}

static rogsure_status check_explained(const rogsure_sparse *w, const char *remedy)
{
    if (rgs_sparse_entries(w) == 0)
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL,
                        "all coefficients are 0, so no sample explains another: %s", remedy);
    return ROGSURE_OK;
}

rogsure_status rgs_share_edges(const rgs_prepared *prepared, const char *remedy,
                               const rgs_representation *result)
{
    for (int64_t v = 0; v < prepared->products->views; v++)
        result->w[prepared->products->view[v].number] = result->edges;
    return check_explained(&result->edges, remedy);
}

static rogsure_status weigh_loss(rgs_context *context, const rgs_matrix *gram, double *a)
{
    RGS_SCRATCH(scratch);
    rgs_products products;
    RGS_TRY(rgs_products_of_gram(gram, &scratch, &products));
    return rgs_loss_weight(context, &products, a);
}

/* `x` is NULL for a kernel. Destroys `gram`. */
static rogsure_status solve_dense(rgs_context *context, const rgs_matrix *gram, const rgs_matrix *x,
                                  double nuclear, rgs_arena *arena, rogsure_sparse *w)
{
    rgs_squared_problem problem = {.sparse = 1 - nuclear, .nuclear = nuclear, .x = x};
    if (x)
        problem.threshold = rgs_option_number(context->config, RGS_OPT_ENTRY_THRESHOLD);
    RGS_TRY(weigh_loss(context, gram, &problem.a));
    if (problem.sparse > 0 || problem.threshold > 0) {
        RGS_TRY(rgs_solve_squared(context, problem, gram));
    } else { /* the nuclear norm alone has a closed form */
        RGS_SCRATCH(scratch);
        rgs_span span;
        RGS_TRY(x ? rgs_span_of_rows(context, x, &scratch, &span)
                  : rgs_span_of_gram(context, gram, &scratch, &span));
        RGS_TRY(rgs_span_filter(context, &span, 1 / problem.a, gram->values));
        RGS_TRY(rgs_report_convergence(context, "the closed form", true));
    }
    return rgs_sparse_from_dense(gram, arena, w);
}

/* A squared loss on the views side by side. */
static rogsure_status solve_linear(rgs_context *context, const rgs_prepared *prepared,
                                   double nuclear, rgs_arena *arena, rgs_representation *result)
{
    const rgs_samples *samples = prepared->samples;
    const int64_t n = samples->count, m = samples->width;
    RGS_SCRATCH(scratch);
    if (nuclear == 0 && rgs_option_number(context->config, RGS_OPT_ENTRY_THRESHOLD) == 0) {
        const rgs_samples stacked = {n, 1, m, (const int64_t[]){0, m}, samples->values};
        rgs_products products;
        RGS_TRY(rgs_products_create(&stacked, NULL, &scratch, &products));
        RGS_TRY(rgs_products_store(context, &products, 0, &scratch));
        RGS_TRY(rgs_lasso(context, &products, arena, &result->edges));
    } else {
        RGS_TRY(check_memory(context, prepared, DENSE_BYTES));
        const rgs_matrix x = rgs_widen_rows(samples->values, n, m, m, &scratch);
        const rgs_matrix gram = rgs_matrix_alloc(&scratch, n, n);
        RGS_TRY(scratch.status);
        RGS_TRY(rgs_dgram(context, RGS_NT, n, m, x.values, m, gram.values, n));
        RGS_TRY(solve_dense(context, &gram, &x, nuclear, arena, &result->edges));
    }
    return rgs_share_edges(prepared, "raise option 'alpha'", result);
}

/* A squared loss in the feature space of the summed kernels. */
static rogsure_status solve_kernel(rgs_context *context, const rgs_prepared *prepared,
                                   double nuclear, rgs_arena *arena, rgs_representation *result)
{
    const int64_t n = prepared->samples->count;
    RGS_TRY(check_memory(context, prepared, nuclear == 0 ? KERNEL_BYTES : DENSE_BYTES));
    RGS_SCRATCH(scratch);
    const rgs_matrix gram = rgs_matrix_alloc(&scratch, n, n);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_sum_kernels(context, prepared, &gram));
    if (nuclear == 0) {
        rgs_products products;
        RGS_TRY(rgs_products_of_gram(&gram, &scratch, &products));
        RGS_TRY(rgs_lasso(context, &products, arena, &result->edges));
    } else {
        RGS_TRY(solve_dense(context, &gram, NULL, nuclear, arena, &result->edges));
    }
    return rgs_share_edges(prepared, "raise option 'alpha'", result);
}

/* Gives each view in use its slice, and makes the edges of their summed magnitudes. Destroys the
 * first slice. */
static rogsure_status split_tensor(const rgs_products *products, double *tensor, rgs_arena *arena,
                                   rgs_representation *result)
{
    const int64_t n = products->samples;
    for (int64_t v = 0; v < products->views; v++) {
        const rgs_matrix slice = {n, n, tensor + v * n * n};
        RGS_TRY(rgs_sparse_from_dense(&slice, arena, &result->w[products->view[v].number]));
        for (int64_t i = 0; i < n * n; i++)
            tensor[i] = (v > 0 ? tensor[i] : 0) + fabs(slice.values[i]);
    }
    RGS_TRY(rgs_sparse_from_dense(&(rgs_matrix){n, n, tensor}, arena, &result->edges));
    return check_explained(&result->edges, "lower option 'ltmsc_gamma'");
}

static rogsure_status solve_constrained(rgs_context *context, const rgs_prepared *prepared,
                                        rgs_constrained_problem problem, rgs_arena *arena,
                                        rgs_representation *result)
{
    const rgs_products *products = prepared->products;
    const int64_t n = products->samples, slices = problem.tensor ? products->views : 1;
    RGS_TRY(check_memory(context, prepared, DENSE_BYTES + (slices - 1) * SLICE_BYTES));
    RGS_SCRATCH(scratch);
    rgs_matrix *x = RGS_ALLOC(&scratch, rgs_matrix, products->views);
    double *dense = RGS_ALLOC_RAW(&scratch, double, (slices) * (n) * (n));
    for (int64_t v = 0; v < products->views && x; v++)
        x[v] = rgs_widen_rows(products->view[v].samples, n, products->view[v].width,
                              products->stride, &scratch);
    RGS_TRY(scratch.status);
    problem.views = products->views;
    problem.x = x;
    RGS_TRY(rgs_solve_constrained(context, problem, dense));
    if (problem.tensor)
        return split_tensor(products, dense, arena, result);
    RGS_TRY(rgs_sparse_from_dense(&(rgs_matrix){n, n, dense}, arena, &result->edges));
    return rgs_share_edges(prepared, "raise option 'mlrr_lambda'", result);
}

rogsure_status rgs_mssc(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                        rgs_representation *result)
{
    const double nuclear = rgs_option_number(context->config, RGS_OPT_NUCLEAR_SHARE);
    return solve_linear(context, prepared, nuclear, arena, result);
}

rogsure_status rgs_kmssc(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                         rgs_representation *result)
{
    const double nuclear = rgs_option_number(context->config, RGS_OPT_NUCLEAR_SHARE);
    return solve_kernel(context, prepared, nuclear, arena, result);
}

rogsure_status rgs_kmlrr(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                         rgs_representation *result)
{
    return solve_kernel(context, prepared, 1, arena, result);
}

rogsure_status rgs_mlrr(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                        rgs_representation *result)
{
    if (rgs_option_is(context->config, RGS_OPT_MLRR_LOSS, RGS_MLRR_LOSS_SQUARED))
        return solve_linear(context, prepared, 1, arena, result);
    const rgs_constrained_problem problem = {
        .nuclear = 1, .errors = rgs_option_number(context->config, RGS_OPT_MLRR_LAMBDA)};
    return solve_constrained(context, prepared, problem, arena, result);
}

rogsure_status rgs_ltmsc(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                         rgs_representation *result)
{
    const rgs_constrained_problem problem = {
        .tensor = true,
        .nuclear = rgs_option_number(context->config, RGS_OPT_LTMSC_GAMMA),
        .errors = 1};
    return solve_constrained(context, prepared, problem, arena, result);
}
