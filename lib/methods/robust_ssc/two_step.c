/* The two-step lasso, the outlier rule on its first step, and an estimate of the noise. */
#include <math.h>

#include "core/numbers.h"
#include "core/report.h"
#include "methods/robust_ssc/forms.h"
#include "methods/robust_ssc/lassos.h"

enum { PROBES = 48 };

/* Limits on the correlation that passes for chance, and on the estimate. */
static const double LEAST_CHANCE = 0.15, MOST_CHANCE = 0.45;
static const double LEAST_NOISE = 0.01, MOST_NOISE = 0.25;

/* Bounds the correction for a support that nearly spans the features. */
static const double LEAST_LEFT = 0.25;

static const double PI = 3.14159265358979323846, E = 2.71828182845904523536;

/* A square-root lasso stops where no atom correlates with the residual more than noise would by
 * chance. That residual holds the noise of the sample and of its atoms: sigma^2 (1 + |b|^2).
 * A support takes its share of the dimensions from it, and as much again by being chosen. */
rogsure_status rgs_estimate_noise(rgs_context *context, const rgs_products *products, double *noise)
{
    const double m = (double)products->view->width,
                 chance = 0.8 * sqrt(log((double)products->atoms) / m);
    rgs_first_step found[PROBES];
    const rgs_lassos probes = {.count = RGS_MIN(PROBES, products->samples),
                               .goal = RGS_GOAL_RATIO,
                               .level = fmin(fmax(chance, LEAST_CHANCE), MOST_CHANCE),
                               .first = found};
    RGS_SCRATCH(scratch);
    rogsure_sparse w;
    RGS_TRY(rgs_solve_lassos(context, products, probes, &scratch, &w));
    double levels[PROBES];
    for (int64_t i = 0; i < probes.count; i++) {
        const double left = fmax(1 - (double)found[i].size / m, LEAST_LEFT);
        levels[i] = sqrt(found[i].unexplained / (1 + found[i].squared_length)) / left;
    }
    *noise = fmin(fmax(rgs_median(levels, probes.count), LEAST_NOISE), MOST_NOISE);
    return ROGSURE_OK;
}

/* About the least |b|_1 that explains a random direction. In a few features that bound falls below
 * 1, the norm of a sample that is explained by its twin. */
static double outlier_threshold(int64_t samples, int64_t features)
{
    const double density = fmax((double)(samples - 1) / (double)features, 1);
    const double crowding = density <= E ? density : E * log(density);
    return fmax(sqrt(2 * (double)features / (PI * crowding)), 1);
}

static rogsure_status report_first_steps(rgs_context *context, const rgs_robust_problem *problem,
                                         const rgs_first_step *steps)
{
    const rgs_products *views = problem->prepared->products;
    const int64_t n = problem->y.count;
    int64_t features = 0, unreachable = 0;
    for (int64_t v = 0; v < views->views; v++)
        features += views->view[v].width;
    for (int64_t i = 0; i < n; i++)
        unreachable += steps[i].unreachable;
    const double threshold = outlier_threshold(n, features);
    /* If most samples are out of reach, that tells of sigma and not of them. */
    const bool telling = 2 * unreachable <= n;
    RGS_SCRATCH(scratch);
    double *norms = RGS_ALLOC(&scratch, double, n), *flags = RGS_ALLOC(&scratch, double, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        norms[i] = steps[i].norm;
        flags[i] = steps[i].unreachable ? telling : norms[i] > threshold;
    }
    if (!telling)
        RGS_TRY(rgs_warn(context,
                         "%" PRId64 " of %" PRId64 " samples cannot be explained to within twice "
                         "the noise of %g (option 'robust_noise'), so that marks no outliers",
                         unreachable, n, problem->noise));
    RGS_TRY(rgs_report_number(context, "unreachable", (double)unreachable));
    RGS_TRY(rgs_report_number(context, "outlier_threshold", threshold));
    RGS_TRY(rgs_report_matrix(context, "l1_norms", norms, n, 1));
    return rgs_report_matrix(context, "outliers", flags, n, 1);
}

rogsure_status rgs_two_step(rgs_context *context, const rgs_robust_problem *problem,
                            rgs_arena *arena, rogsure_sparse *w)
{
    RGS_SCRATCH(scratch);
    const rgs_lassos steps = {.count = problem->y.count,
                              .goal = RGS_GOAL_RESIDUAL,
                              .level = 2 * problem->noise,
                              .scale = rgs_option_number(context->config, RGS_OPT_TWO_STEP_LAMBDA),
                              .first = RGS_ALLOC(&scratch, rgs_first_step, problem->y.count)};
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_solve_lassos(context, &problem->products, steps, arena, w));
    return report_first_steps(context, problem, steps.first);
}
