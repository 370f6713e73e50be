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

static bool is_lasso(rgs_squared_problem problem)
{
    return problem.nuclear == 0 && problem.threshold == 0;
}

/* problem.x is NULL for a kernel. Destroys `gram`. */
static rogsure_status solve_dense(rgs_context *context, rgs_squared_problem problem,
                                  const rgs_matrix *gram, rgs_arena *arena, rogsure_sparse *w)
{
    RGS_SCRATCH(scratch);
    rgs_products products;
    RGS_TRY(rgs_products_of_gram(gram, &scratch, &products));
    if (is_lasso(problem))
        return rgs_lasso(context, &products, arena, w);
    RGS_TRY(rgs_loss_weight(context, &products, &problem.a));
    rgs_arena_free(&scratch);
    if (problem.sparse > 0 || problem.threshold > 0) {
        RGS_TRY(rgs_solve_squared(context, problem, gram));
    } else { /* the nuclear norm alone has a closed form */
        rgs_span span;
        RGS_TRY(problem.x ? rgs_span_of_rows(context, problem.x, &scratch, &span)
                          : rgs_span_of_gram(context, gram, &scratch, &span));
        RGS_TRY(rgs_span_filter(context, &span, 1 / problem.a, gram->values));
        RGS_TRY(rgs_report_convergence(context, "the closed form", true));
    }
    return rgs_sparse_from_dense(gram, arena, w);
}

/* The loss is on the views side by side, or in the feature space of their summed kernels. */
rogsure_status rgs_squared_loss(rgs_context *context, const rgs_prepared *prepared,
                                rgs_arena *arena, rgs_representation *result)
{
    const rogsure_config *config = context->config;
    const rgs_method_name name = rgs_read_method(config)->name;
    const bool kernel = name == RGS_METHOD_KMSSC || name == RGS_METHOD_KMLRR;
    const bool low_rank = name == RGS_METHOD_MLRR || name == RGS_METHOD_KMLRR;
    const double nuclear = low_rank ? 1 : rgs_option_number(config, RGS_OPT_NUCLEAR_SHARE);
    rgs_squared_problem problem = {
        .sparse = 1 - nuclear,
        .nuclear = nuclear,
        .threshold = kernel ? 0 : rgs_option_number(config, RGS_OPT_ENTRY_THRESHOLD)};
    const rgs_samples *samples = prepared->samples;
    const int64_t n = samples->count, m = samples->width;
    RGS_SCRATCH(scratch);
    if (is_lasso(problem) && !kernel) {
        const rgs_samples stacked = {n, 1, m, (const int64_t[]){0, m}, samples->values};
        rgs_products products;
        RGS_TRY(rgs_products_create(&stacked, NULL, &scratch, &products));
        RGS_TRY(rgs_products_store(context, &products, 0, &scratch));
        RGS_TRY(rgs_lasso(context, &products, arena, &result->edges));
    } else {
        RGS_TRY(check_memory(context, prepared, is_lasso(problem) ? KERNEL_BYTES : DENSE_BYTES));
        const rgs_matrix x = rgs_widen_rows(samples->values, kernel ? 0 : n, m, m, &scratch);
        const rgs_matrix gram = rgs_matrix_alloc(&scratch, n, n);
        RGS_TRY(scratch.status);
        problem.x = kernel ? NULL : &x;
        RGS_TRY(kernel ? rgs_sum_kernels(context, prepared, &gram)
                       : rgs_dgram(context, RGS_NT, n, m, x.values, m, gram.values, n));
        RGS_TRY(solve_dense(context, problem, &gram, arena, &result->edges));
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
    double *dense = RGS_ALLOC_RAW(&scratch, double, (slices) * (n) * (n));
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_solve_constrained(context, products, problem, dense));
    if (problem.tensor)
        return split_tensor(products, dense, arena, result);
    RGS_TRY(rgs_sparse_from_dense(&(rgs_matrix){n, n, dense}, arena, &result->edges));
    return rgs_share_edges(prepared, "raise option 'mlrr_lambda'", result);
}

rogsure_status rgs_mlrr(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                        rgs_representation *result)
{
    if (rgs_option_is(context->config, RGS_OPT_MLRR_LOSS, RGS_MLRR_LOSS_SQUARED))
        return rgs_squared_loss(context, prepared, arena, result);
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
