#include "model/model.h"

#include <string.h>

#include "classify/uos.h"

void rogsure_model_free(rogsure_model *model)
{
    if (!model)
        return;
    rogsure_report_free(model->report);
    rogsure_uos_free(model->uos);
    rgs_arena_free(&model->memory);
}

rogsure_status rogsure_model_shape(const rogsure_model *model, int64_t *samples, int64_t *views,
                                   int64_t *clusters)
{
    RGS_REQUIRE(model);
    rgs_give(samples, model->samples);
    rgs_give(views, model->views);
    rgs_give(clusters, model->clusters);
    return ROGSURE_OK;
}

rogsure_status rogsure_model_labels(const rogsure_model *model, int32_t *labels, int64_t samples)
{
    RGS_REQUIRE(model);
    RGS_REQUIRE(labels);
    RGS_TRY(rgs_check_length("labels", samples, model->samples));
    memcpy(labels, model->labels, (size_t)samples * sizeof *labels);
    return ROGSURE_OK;
}

static rogsure_status check_graph(const rogsure_model *model)
{
    if (!model->coefficients)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "this model's method has no coefficients and no affinity");
    return ROGSURE_OK;
}

rogsure_status rogsure_model_coefficients(const rogsure_model *model, int64_t view,
                                          const rogsure_sparse **coefficients)
{
    RGS_REQUIRE_OUTPUT(coefficients);
    RGS_REQUIRE(model);
    RGS_TRY(check_graph(model));
    RGS_TRY(rgs_check_index("view", view, model->views));
    *coefficients = &model->coefficients[view];
    return ROGSURE_OK;
}

rogsure_status rogsure_model_affinity(const rogsure_model *model, const rogsure_sparse **affinity)
{
    RGS_REQUIRE_OUTPUT(affinity);
    RGS_REQUIRE(model);
    RGS_TRY(check_graph(model));
    *affinity = &model->affinity;
    return ROGSURE_OK;
}

rogsure_status rogsure_model_report(const rogsure_model *model, const rogsure_report **report)
{
    RGS_REQUIRE_OUTPUT(report);
    RGS_REQUIRE(model);
    *report = model->report;
    return ROGSURE_OK;
}

rogsure_status rogsure_model_uos(const rogsure_model *model, rogsure_uos **uos)
{
    RGS_REQUIRE_OUTPUT(uos);
    RGS_REQUIRE(model);
    *uos = rgs_uos_retain(model->uos);
    return ROGSURE_OK;
}
