#include "methods/rosure/rosure.h"

#include "methods/bisparse.h"

rogsure_status rgs_rosure(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                          rgs_representation *result)
{
    for (int64_t t = 0; t < prepared->products->views; t++) {
        /* For one view the group norm of eq. 10 is |W|_1, so rho = 0 gives eq. 4. */
        rgs_products view = rgs_products_of_view(prepared->products, t);
        const rgs_bisparse alone = {.views = &view, .rho = 0, .penalty = prepared->penalty};
        RGS_TRY(rgs_solve_bisparse(context, prepared, alone, arena, result));
    }
    return ROGSURE_OK;
}
