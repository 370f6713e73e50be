#include "solvers/search.h"

/* The sizes were measured. Stored Gram matrices keep the exact search cheap for longer in wide
 * views, and pools miss neighbours in thinly sampled clusters. */
static bool should_approximate(const rogsure_config *config, const rgs_products *products,
                               int64_t cluster_size)
{
    const int64_t n = products->atoms;
    const bool wide = products->stride > 500 * products->views;
    if (rgs_option_is(config, RGS_OPT_SEARCH, RGS_AUTO))
        return n > 8000 || (n > (wide ? 4000 : 1500) && cluster_size >= 150);
    return rgs_option_is(config, RGS_OPT_SEARCH, RGS_SEARCH_APPROXIMATE) && n > RGS_POOL_SIZE;
}

rogsure_status rgs_search_and_solve(rgs_context *context, rgs_products *products,
                                    rgs_penalty penalty, int64_t clusters, bool shuffled,
                                    rgs_arena *arena, rogsure_sparse *w, rgs_outcome *outcome)
{
    if (!shuffled || !should_approximate(context->config, products, products->atoms / clusters)) {
        RGS_TRY(rgs_products_store(context, products, arena));
        return rgs_working_set(context, products, NULL, penalty, arena, w, outcome);
    }
    RGS_SCRATCH(scratch);
    rgs_pools pools;
    RGS_TRY(rgs_find_pools(context, products, rgs_similarity(penalty), clusters, &scratch, &pools));
    outcome->approximate = true;
    return rgs_working_set(context, products, &pools, penalty, arena, w, outcome);
}
