#include "m2cc/plan.h"

#include <math.h>

#include "core/numbers.h"
#include "m2cc/kernels.h"
#include "m2cc/krylov.h"

/* The automatic rank fills a factor of FACTOR_ENTRIES, so it is no limit up to n = 5,000. */
enum { EXACT_UP_TO = 1000, LEAST_AUTO_RANK = 1000, FACTOR_ENTRIES = 25000000 };

/* The choices of m2cc_kernels are listed so that their positions are these bits. */
enum { ALL_KINDS = (1 << RGS_KERNEL_KINDS) - 1 };

static rogsure_status check_views(const rogsure_config *config, int64_t views)
{
    if (rgs_option_is(config, RGS_OPT_M2CC_METHOD, RGS_M2CC_METHOD_KCCA) && views != 2)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "kcca needs two views, not %" PRId64, views);
    if (!rgs_option_is(config, RGS_OPT_M2CC_METHOD, RGS_M2CC_METHOD_KPCA) && views < 2)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "correlations need two or more views; m2cc_method=kpca takes one");
    return ROGSURE_OK;
}

static rogsure_status read_kernels(const rogsure_config *config, const rgs_m2cc_plan *plan)
{
    const bool several = rgs_option_is(config, RGS_OPT_M2CC_METHOD, RGS_M2CC_METHOD_M2CC);
    const bool in_turn = rgs_option_is(config, RGS_OPT_M2CC_METHOD, RGS_M2CC_METHOD_KMCCA);
    RGS_TRY(rgs_option_per_view(config, RGS_OPT_M2CC_KERNELS, plan->projections, plan->kinds));
    RGS_TRY(rgs_option_per_view(config, RGS_OPT_M2CC_WIDTH, plan->projections, plan->widths));
    RGS_TRY(rgs_option_per_view(config, RGS_OPT_M2CC_DEGREE, plan->projections, plan->degrees));
    for (int p = 0; p < plan->projections; p++) {
        if (isnan(plan->kinds[p]))
            plan->kinds[p] =
                several ? ALL_KINDS : 1 << (in_turn ? p % RGS_KERNEL_KINDS : RGS_KERNEL_RBF);
        if (isnan(plan->degrees[p]))
            plan->degrees[p] = several ? 2 + p % 3 : 2;
        if (!several && !plan->kpca && __builtin_popcount((unsigned)plan->kinds[p]) > 1)
            return RGS_FAIL(ROGSURE_ERROR_OPTION,
                            "m2cc_kernels gives view %d several kernels, which needs "
                            "m2cc_method=m2cc",
                            p);
    }
    return ROGSURE_OK;
}

static rogsure_status check_precomputed(const rogsure_data *data, const rgs_m2cc_plan *plan)
{
    for (int64_t view = 0; view < data->views; view++) {
        if (plan->kinds[plan->kpca ? 0 : view] != 0)
            continue;
        if (data->view[view].features % data->samples != 0)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "precomputed view %" PRId64 " has %" PRId64
                            " columns, which is no multiple of the %" PRId64 " samples",
                            view, data->view[view].features, data->samples);
        if (plan->pca[view] > 0)
            return RGS_FAIL(ROGSURE_ERROR_OPTION,
                            "m2cc_pca must be 0 for precomputed view %" PRId64, view);
    }
    return ROGSURE_OK;
}

int64_t rgs_planned_rank(const rgs_m2cc_plan *plan, int64_t projection, int64_t width)
{
    const bool linear = plan->kinds[projection] == 1 << RGS_KERNEL_LINEAR;
    return linear ? RGS_MIN(plan->rank, width) : plan->rank;
}

double rgs_kernel_error_unit(const rgs_m2cc_plan *plan)
{
    if (plan->kpca)
        return 0;
    return plan->penalise_axis ? plan->ridge : sqrt(plan->ridge);
}

/* All factors with their whitening, the eigensolver at its largest, the training features twice,
 * and the largest view while it is prepared. */
static double bytes_needed(const rogsure_data *data, const rgs_m2cc_plan *plan)
{
    const double n = (double)data->samples;
    double order = 0, kept = 0, passing = 0;
    for (int64_t p = 0; p < plan->projections; p++) {
        const int64_t width = plan->kpca ? data->features : data->view[p].features;
        const double rank = (double)rgs_planned_rank(plan, p, width);
        const bool square = plan->kinds[p] == 0 || plan->exact;
        order += rank;
        kept += rank * (n + rank + (double)width);
        passing = fmax(passing, 2 * n * ((double)width + (square ? n : 0)));
    }
    const double rows = 2 * fmin((double)plan->components, order) + RGS_KRYLOV_BLOCK;
    const double solving = 2 * order * order + rows * n * (double)plan->projections;
    return sizeof(double) * (kept + fmax(passing, solving));
}

static void choose_route(const rogsure_config *config, rgs_m2cc_plan *plan)
{
    const int64_t n = plan->samples, asked = rgs_option_integer(config, RGS_OPT_M2CC_RANK);
    plan->exact =
        rgs_option_is(config, RGS_OPT_M2CC_ROUTE, RGS_M2CC_ROUTE_EXACT) ||
        (rgs_option_is(config, RGS_OPT_M2CC_ROUTE, RGS_AUTO) && asked < 0 && n <= EXACT_UP_TO);
    const int64_t rank = asked > 0 ? asked : RGS_MAX(LEAST_AUTO_RANK, FACTOR_ENTRIES / n);
    plan->rank = plan->exact ? n : RGS_MIN(rank, n);
}

rogsure_status rgs_plan_m2cc(const rgs_context *context, const rogsure_data *data, rgs_arena *arena,
                             rgs_m2cc_plan *plan)
{
    const rogsure_config *config = context->config;
    RGS_TRY(rgs_data_check(data));
    RGS_TRY(check_views(config, data->views));
    if (data->samples < 2)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "centred kernels need two or more samples");
    const bool kpca = rgs_option_is(config, RGS_OPT_M2CC_METHOD, RGS_M2CC_METHOD_KPCA);
    *plan = (rgs_m2cc_plan){
        .samples = data->samples,
        .projections = kpca ? 1 : data->views,
        .components = rgs_option_integer(config, RGS_OPT_M2CC_COMPONENTS),
        .kpca = kpca,
        .balanced = rgs_option_is(config, RGS_OPT_M2CC_SCALING, RGS_M2CC_SCALING_BALANCED),
        .penalise_axis = rgs_option_is(config, RGS_OPT_M2CC_PENALTY, RGS_M2CC_PENALTY_AXIS),
        .distinct_pairs =
            !kpca && rgs_option_is(config, RGS_OPT_M2CC_PAIRS, RGS_M2CC_PAIRS_DISTINCT),
        .ridge = (double)data->samples * rgs_option_number(config, RGS_OPT_M2CC_KAPPA),
        .pca = RGS_ALLOC(arena, double, data->views),
        .kinds = RGS_ALLOC(arena, double, data->views),
        .widths = RGS_ALLOC(arena, double, data->views),
        .degrees = RGS_ALLOC(arena, double, data->views)};
    RGS_TRY(arena->status);
    RGS_TRY(rgs_option_per_view(config, RGS_OPT_M2CC_PCA, data->views, plan->pca));
    RGS_TRY(read_kernels(config, plan));
    RGS_TRY(check_precomputed(data, plan));
    choose_route(config, plan);
    return rgs_check_memory(context,
                            plan->exact ? "M2CC with m2cc_route=exact" : "M2CC at this m2cc_rank",
                            bytes_needed(data, plan));
}
