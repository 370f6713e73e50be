#include "methods/comparison/lasso.h"

#include <math.h>

#include "core/report.h"
#include "neighbours/nearest.h"
#include "solvers/working_set.h"

static const double TOLERANCE = 0.002;

/* A sample with no larger product is at right angles to all others, up to rounding. No weight would
 * explain it, so it has no say. */
static const double LEAST_SHARE = 1e-5;

rogsure_status rgs_loss_weight(rgs_context *context, const rgs_products *products, double *a)
{
    const int64_t n = products->samples;
    RGS_SCRATCH(scratch);
    rogsure_sparse nearest; /* holds squared products */
    RGS_TRY(rgs_nearest(context, products, (rgs_search){RGS_SCORE_SIGNED, n, 1, n}, &scratch,
                        &nearest));
    double most = 0, least = INFINITY;
    for (int64_t e = 0; e < rgs_sparse_entries(&nearest); e++)
        most = fmax(most, sqrt(nearest.values[e]));
    for (int64_t e = 0; e < rgs_sparse_entries(&nearest); e++)
        if (sqrt(nearest.values[e]) > LEAST_SHARE * most)
            least = fmin(least, sqrt(nearest.values[e]));
    if (most == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "no sample can explain another: all their products or kernel values are 0");
    *a = rgs_option_number(context->config, RGS_OPT_ALPHA) / least;
    return rgs_report_number(context, "loss_weight", *a);
}

rogsure_status rgs_lasso(rgs_context *context, const rgs_products *products, rgs_arena *arena,
                         rogsure_sparse *w)
{
    double a;
    RGS_TRY(rgs_loss_weight(context, products, &a));
    const rgs_penalty penalty = {
        .lambda = 1 / a,
        .tolerance = rgs_option_or(context->config, RGS_OPT_TOLERANCE, TOLERANCE),
        .scans = (int64_t)rgs_option_or(context->config, RGS_OPT_SCANS, 0)};
    rgs_outcome outcome = {0};
    const rgs_inner_solver solver = rgs_working_set_solver(&penalty, products);
    const rgs_scope all = {products->samples, NULL, "coefficients"};
    RGS_TRY(rgs_scan_and_solve(context, products, &solver, all, arena, w, &outcome));
    RGS_TRY(rgs_report_number(context, "tolerance", penalty.tolerance));
    RGS_TRY(rgs_report_number(context, "mean_scans", (double)outcome.scans / (double)w->rows));
    return rgs_report_convergence(context, "the working-set solver", !outcome.stalled);
}
