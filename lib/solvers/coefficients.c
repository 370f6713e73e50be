/* RoGSuRe and JSSC solve all views jointly. RoSuRe solves each alone, with rho = 0. */
#include "solvers/coefficients.h"

#include "core/report.h"
#include "solvers/admm.h"
#include "solvers/search.h"

/* While their number is unknown, the search prepares for this many. */
enum { ASSUMED_CLUSTERS = 40 };

rogsure_status rgs_check_sparse_method(const rogsure_config *config)
{
    if (!rgs_option_is(config, RGS_OPT_METHOD, RGS_METHOD_ROGSURE) &&
        !rgs_option_is(config, RGS_OPT_METHOD, RGS_METHOD_ROSURE) &&
        !rgs_option_is(config, RGS_OPT_METHOD, RGS_METHOD_JSSC))
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "coefficients need a method that cuts a graph, and a dictionary needs "
                        "option 'method' to be rogsure, rosure or jssc");
    return ROGSURE_OK;
}

static rgs_penalty read_penalty(const rogsure_config *config, rgs_penalty chosen)
{
    if (rgs_option_is(config, RGS_OPT_METHOD,
                      RGS_METHOD_JSSC)) /* as near an exact fit as is practical */
        chosen = (rgs_penalty){.gamma = 100, .tolerance = 0.02};
    const bool alone = rgs_option_is(config, RGS_OPT_METHOD, RGS_METHOD_ROSURE);
    return (rgs_penalty){
        .gamma = rgs_option_or(config, RGS_OPT_GAMMA, chosen.gamma),
        .rho = alone ? 0 : rgs_option_number(config, RGS_OPT_RHO),
        .tau = rgs_option_or(config, RGS_OPT_TAU, chosen.tau),
        .nonnegative = rgs_option_or(config, RGS_OPT_NONNEGATIVE, chosen.nonnegative) > 0,
        .tolerance = rgs_option_or(config, RGS_OPT_TOLERANCE, chosen.tolerance),
        .scans = (int64_t)rgs_option_or(config, RGS_OPT_SCANS, (double)chosen.scans),
    };
}

static rogsure_status solve_dense(rgs_context *context, const rgs_products *products,
                                  rgs_arena *arena, const rgs_coefficients *result)
{
    if (!products->self)
        return RGS_FAIL(ROGSURE_ERROR_OPTION, "solver=admm cannot take a separate dictionary");
    const int64_t views = products->views, n = products->samples;
    RGS_SCRATCH(scratch);
    rgs_matrix *x = RGS_ALLOC(&scratch, rgs_matrix, views);
    rgs_matrix *errors = RGS_ALLOC(&scratch, rgs_matrix, views);
    rogsure_sparse *w = RGS_ALLOC(&scratch, rogsure_sparse, views);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < views; t++) {
        const rgs_view_products *view = &products->view[t];
        x[t] = rgs_matrix_alloc(&scratch, n, view->width);
        RGS_TRY(scratch.status);
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = 0; j < view->width; j++)
                rgs_row(&x[t], i)[j] = view->samples[i * products->stride + j];
    }
    const rgs_admm_settings settings = {
        result->penalty.rho, rgs_option_is(context->config, RGS_OPT_METHOD, RGS_METHOD_JSSC)};
    RGS_TRY(rgs_admm(context, x, views, settings, arena, w, errors));
    for (int64_t t = 0; t < views; t++) {
        result->w[products->view[t].number] = w[t];
        result->errors[products->view[t].number] = errors[t];
    }
    return ROGSURE_OK;
}

rogsure_status rgs_find_coefficients(rgs_context *context, rgs_products *products,
                                     rgs_request request, rgs_arena *arena,
                                     rgs_coefficients *result)
{
    const int64_t views = request.views;
    const int64_t clusters = request.clusters > 0 ? request.clusters : ASSUMED_CLUSTERS;
    const int64_t cluster_size = products->atoms / clusters;
    if (request.penalty.one_scan_from > 0 && cluster_size >= request.penalty.one_scan_from)
        request.penalty.scans = 1;
    const bool dense = rgs_option_is(context->config, RGS_OPT_SOLVER, RGS_SOLVER_ADMM);
    *result = (rgs_coefficients){.w = RGS_ALLOC(arena, rogsure_sparse, views),
                                 .errors = dense ? RGS_ALLOC(arena, rgs_matrix, views) : NULL,
                                 .penalty = read_penalty(context->config, request.penalty)};
    const rogsure_sparse empty = rgs_sparse_alloc(arena, products->samples, products->atoms, 0);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        result->w[t] = empty;
    if (products->self && products->samples == 1)
        return ROGSURE_OK;

    const bool alone = rgs_option_is(context->config, RGS_OPT_METHOD, RGS_METHOD_ROSURE);
    for (int64_t t = 0; t < (alone ? products->views : 1); t++) {
        rgs_products part = alone ? rgs_products_of_view(products, t) : *products;
        RGS_TRY(dense ? solve_dense(context, &part, arena, result)
                      : rgs_search_and_solve(context, &part, result->penalty, clusters,
                                             request.shuffled, arena, result->w, &result->outcome));
    }
    result->approximate = result->outcome.approximate;
    return ROGSURE_OK;
}

rogsure_status rgs_report_coefficients(rgs_context *context, const rgs_coefficients *result)
{
    if (result->errors)
        return ROGSURE_OK;
    RGS_TRY(rgs_report_text(context, "search", result->approximate ? "approximate" : "exact"));
    RGS_TRY(rgs_report_number(context, "gamma", result->penalty.gamma));
    RGS_TRY(rgs_report_number(context, "tau", result->penalty.tau));
    RGS_TRY(rgs_report_number(context, "nonnegative", result->penalty.nonnegative));
    RGS_TRY(rgs_report_number(context, "tolerance", result->penalty.tolerance));
    RGS_TRY(rgs_report_number(context, "scans", (double)result->penalty.scans));
    RGS_TRY(rgs_report_number(context, "mean_scans",
                              (double)result->outcome.scans / (double)result->w->rows));
    return rgs_report_convergence(context, "the working-set solver", !result->outcome.stalled);
}
