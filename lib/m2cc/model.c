#include "m2cc/model.h"

int64_t rgs_m2cc_width(const rogsure_m2cc *m2cc, int64_t projection)
{
    int64_t width = 0;
    for (int64_t v = 0; v < rgs_m2cc_span(m2cc); v++)
        width += rgs_m2cc_view_width(&m2cc->view[projection + v]);
    return width;
}

rogsure_status rgs_m2cc_fused_width(const rogsure_m2cc *m2cc, rogsure_m2cc_fusion fusion,
                                    int64_t *width)
{
    if (fusion != ROGSURE_M2CC_SUM && fusion != ROGSURE_M2CC_STACK)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "there is no fusion %d", (int)fusion);
    *width = m2cc->components * (fusion == ROGSURE_M2CC_STACK ? m2cc->projections : 1);
    return ROGSURE_OK;
}

void rogsure_m2cc_free(rogsure_m2cc *m2cc)
{
    if (m2cc)
        rgs_arena_free(&m2cc->memory);
}

rogsure_status rogsure_m2cc_shape(const rogsure_m2cc *m2cc, int64_t *views, int64_t *projections,
                                  int64_t *components, int64_t *labelled)
{
    RGS_REQUIRE(m2cc);
    rgs_give(views, m2cc->views);
    rgs_give(projections, m2cc->projections);
    rgs_give(components, m2cc->components);
    rgs_give(labelled, m2cc->known.rows);
    return ROGSURE_OK;
}

rogsure_status rogsure_m2cc_features(const rogsure_m2cc *m2cc, int64_t view, int64_t *features)
{
    RGS_REQUIRE(m2cc);
    RGS_REQUIRE(features);
    return rogsure_inputs_view(&m2cc->inputs, view, NULL, NULL, features);
}

rogsure_status rogsure_m2cc_inputs(const rogsure_m2cc *m2cc, const rogsure_inputs **inputs)
{
    RGS_REQUIRE_OUTPUT(inputs);
    RGS_REQUIRE(m2cc);
    *inputs = &m2cc->inputs;
    return ROGSURE_OK;
}

rogsure_status rogsure_m2cc_arrays(const rogsure_m2cc *m2cc, const double **eigenvalues,
                                   const double **correlations)
{
    RGS_REQUIRE(m2cc);
    if (eigenvalues)
        *eigenvalues = m2cc->eigenvalues;
    if (correlations)
        *correlations = m2cc->correlations;
    return ROGSURE_OK;
}
