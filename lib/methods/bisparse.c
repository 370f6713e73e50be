#include "methods/bisparse.h"

#include "core/report.h"
#include "solvers/admm.h"
#include "solvers/search.h"

/* While their number is unknown, the search prepares for this many. */
enum { ASSUMED_CLUSTERS = 40 };

rogsure_status rgs_check_bisparse(const rogsure_config *config)
{
    if (!rgs_read_method(config)->bisparse)
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "coefficients need a method that cuts a graph, and a dictionary needs "
                        "option 'method' to be rogsure, rosure or jssc");
    return ROGSURE_OK;
}

static rogsure_status solve_by_admm(rgs_context *context, rgs_bisparse problem, rgs_arena *arena,
                                    const rgs_representation *result)
{
    const rgs_products *products = problem.views;
    if (!products->self)
        return RGS_FAIL(ROGSURE_ERROR_OPTION, "solver=admm cannot take a separate dictionary");
    const int64_t views = products->views, n = products->samples;
    RGS_SCRATCH(scratch);
    rgs_matrix *x = RGS_ALLOC(&scratch, rgs_matrix, views);
    rgs_matrix *errors = RGS_ALLOC(&scratch, rgs_matrix, views);
    rogsure_sparse *w = RGS_ALLOC(&scratch, rogsure_sparse, views);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < views; t++)
        x[t] = rgs_widen_rows(products->view[t].samples, n, products->view[t].width,
                              products->stride, &scratch);
    RGS_TRY(scratch.status);
    const rgs_admm_settings settings = {problem.rho, problem.error_free};
    RGS_TRY(rgs_admm(context, x, views, settings, arena, w, errors));
    for (int64_t t = 0; t < views; t++) {
        result->w[products->view[t].number] = w[t];
        result->errors[products->view[t].number] = errors[t];
    }
    return ROGSURE_OK;
}

static rgs_penalty read_penalty(const rogsure_config *config, rgs_penalty chosen, double rho)
{
    return (rgs_penalty){
        .gamma = rgs_option_or(config, RGS_OPT_GAMMA, chosen.gamma),
        .rho = rho,
        .tau = rgs_option_or(config, RGS_OPT_TAU, chosen.tau),
        .nonnegative = rgs_option_or(config, RGS_OPT_NONNEGATIVE, chosen.nonnegative) > 0,
        .tolerance = rgs_option_or(config, RGS_OPT_TOLERANCE, chosen.tolerance),
        .scans = (int64_t)rgs_option_or(config, RGS_OPT_SCANS, (double)chosen.scans),
    };
}

rogsure_status rgs_solve_bisparse(rgs_context *context, const rgs_prepared *prepared,
                                  rgs_bisparse problem, rgs_arena *arena,
                                  rgs_representation *result)
{
    if (rgs_option_is(context->config, RGS_OPT_SOLVER, RGS_SOLVER_ADMM)) {
        if (!result->errors)
            result->errors = RGS_ALLOC(arena, rgs_matrix, prepared->samples->views);
        RGS_TRY(arena->status);
        return solve_by_admm(context, problem, arena, result);
    }
    const int64_t clusters = prepared->clusters > 0 ? prepared->clusters : ASSUMED_CLUSTERS;
    const int64_t one_scan_from = problem.penalty.one_scan_from;
    if (one_scan_from > 0 && problem.views->atoms / clusters >= one_scan_from)
        problem.penalty.scans = 1;
    result->penalty = read_penalty(context->config, problem.penalty, problem.rho);
    return rgs_search_and_solve(context, problem.views, result->penalty, clusters,
                                prepared->shuffled, arena, result->w, &result->outcome);
}

rogsure_status rgs_report_representation(rgs_context *context, const rgs_representation *result)
{
    if (!rgs_read_method(context->config)->bisparse ||
        rgs_option_is(context->config, RGS_OPT_SOLVER, RGS_SOLVER_ADMM))
        return ROGSURE_OK;
    const rgs_outcome *outcome = &result->outcome;
    RGS_TRY(rgs_report_choice(context, RGS_OPT_SEARCH,
                              outcome->approximate ? RGS_SEARCH_APPROXIMATE : RGS_SEARCH_EXACT));
    RGS_TRY(rgs_report_number(context, "gamma", result->penalty.gamma));
    RGS_TRY(rgs_report_number(context, "tau", result->penalty.tau));
    RGS_TRY(rgs_report_number(context, "nonnegative", result->penalty.nonnegative));
    RGS_TRY(rgs_report_number(context, "tolerance", result->penalty.tolerance));
    RGS_TRY(rgs_report_number(context, "scans", (double)result->penalty.scans));
    RGS_TRY(
        rgs_report_number(context, "mean_scans", (double)outcome->scans / (double)result->w->rows));
    return rgs_report_convergence(context, "the working-set solver", !outcome->stalled);
}
