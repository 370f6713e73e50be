#include "methods/rogsure/rogsure.h"

#include "methods/bisparse.h"

rogsure_status rgs_rogsure(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                           rgs_representation *result)
{
    const rgs_bisparse all_views = {.views = prepared->products,
                                    .rho = rgs_option_number(context->config, RGS_OPT_RHO),
                                    .penalty = prepared->penalty};
    return rgs_solve_bisparse(context, prepared, all_views, arena, result);
}

rogsure_status rgs_jssc(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                        rgs_representation *result)
{
    /* Eq. 8 asks for an exact fit, and this is as near one as is practical. */
    const rgs_penalty nearly_exact = {.gamma = 100, .tolerance = 0.02};
    const rgs_bisparse all_views = {.views = prepared->products,
                                    .rho = rgs_option_number(context->config, RGS_OPT_RHO),
                                    .error_free = true,
                                    .penalty = nearly_exact};
    return rgs_solve_bisparse(context, prepared, all_views, arena, result);
}
