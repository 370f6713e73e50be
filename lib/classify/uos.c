/* The UoS handle: its lifetime and shape. */
#include "classify/layout.h"

rogsure_status rgs_uos_publish(const rogsure_uos *uos, rgs_arena *arena, rogsure_uos **handle)
{
    RGS_TRY(RGS_PUBLISH(uos, arena, handle));
    atomic_init(&(*handle)->references, 1);
    return ROGSURE_OK;
}

rogsure_uos *rgs_uos_retain(const rogsure_uos *uos)
{
    rogsure_uos *shared = (rogsure_uos *)uos; /* the count is all that ever changes */
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void rogsure_uos_free(rogsure_uos *uos)
{
    if (uos && atomic_fetch_sub(&uos->references, 1) == 1)
        rgs_arena_free(&uos->memory);
}

rogsure_status rogsure_uos_shape(const rogsure_uos *uos, int64_t *views, int64_t *clusters)
{
    RGS_REQUIRE(uos);
    rgs_give(views, uos->preparation.views);
    rgs_give(clusters, uos->clusters);
    return ROGSURE_OK;
}

rogsure_status rogsure_uos_features(const rogsure_uos *uos, int64_t view, int64_t *features)
{
    RGS_REQUIRE(uos);
    RGS_REQUIRE(features);
    return rogsure_inputs_view(&uos->inputs, view, NULL, NULL, features);
}

rogsure_status rogsure_uos_inputs(const rogsure_uos *uos, const rogsure_inputs **inputs)
{
    RGS_REQUIRE_OUTPUT(inputs);
    RGS_REQUIRE(uos);
    *inputs = &uos->inputs;
    return ROGSURE_OK;
}

rogsure_status rogsure_uos_basis(const rogsure_uos *uos, int64_t cluster, int64_t view,
                                 const float **basis, int64_t *dimension, int64_t *width)
{
    RGS_REQUIRE(uos);
    RGS_TRY(rgs_check_index("cluster", cluster, uos->clusters));
    RGS_TRY(rgs_check_index("view", view, uos->preparation.views));
    const int64_t length = rgs_uos_view_width(uos, view);
    const rgs_flat *flat = uos->kind == RGS_UOS_SUBSPACES ? &uos->view[view].flat[cluster] : NULL;
    if (basis)
        *basis = flat ? uos->view[view].axes + (flat->first + uos->affine) * length : NULL;
    rgs_give(dimension, flat ? flat->dimension : 0);
    rgs_give(width, length);
    return ROGSURE_OK;
}
