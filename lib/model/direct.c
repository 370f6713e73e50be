#include "model/direct.h"

#include "core/numbers.h"

static const struct {
    const char *name;
    rgs_representer *represent;
} methods[] = {
    {"mssc", rgs_mssc},   {"mlrr", rgs_mlrr},   {"kmssc", rgs_kmssc},
    {"kmlrr", rgs_kmlrr}, {"ltmsc", rgs_ltmsc},
};

rgs_representer *rgs_direct_method(const rogsure_config *config)
{
    for (int64_t i = 0; i < RGS_LENGTH(methods); i++)
        if (rgs_option_is(config, RGS_OPT_METHOD, methods[i].name))
            return methods[i].represent;
    return NULL;
}

rogsure_status rgs_direct_represent(rgs_context *context, const rgs_prepared *prepared,
                                    rgs_arena *arena, rgs_representation *result)
{
    const int64_t n = prepared->samples->count, views = prepared->samples->views;
    *result = (rgs_representation){.w = RGS_ALLOC(arena, rogsure_sparse, views),
                                   .edges = rgs_sparse_alloc(arena, n, n, 0)};
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        result->w[t] = result->edges;
    if (n == 1)
        return ROGSURE_OK;
    return rgs_direct_method(context->config)(context, prepared, arena, result);
}

static rogsure_status cluster(rgs_context *context, const rgs_survey *survey,
                              const rogsure_data *data, int64_t clusters, rgs_candidate *candidate,
                              rgs_representation *found)
{
    const int geometry = (int)rgs_option_or(context->config, RGS_OPT_GEOMETRY, RGS_PLAIN);
    RGS_TRY(rgs_candidate_prepare(context, survey, data, (rgs_geometry)geometry, candidate));
    const rgs_prepared prepared = {&candidate->preparation, &candidate->samples,
                                   &candidate->products};
    RGS_TRY(rgs_direct_represent(context, &prepared, &candidate->memory, found));
    candidate->coefficients.w = found->w;
    candidate->fused = found->edges;
    RGS_TRY(rgs_candidate_embed_edges(context, candidate, clusters, &candidate->fused, NULL));
    RGS_TRY(rgs_candidate_label(context, candidate));
    return rgs_candidate_report(context, candidate);
}

rogsure_status rgs_direct_cluster(rgs_context *context, const rgs_survey *survey,
                                  const rogsure_data *data, int64_t clusters, rgs_arena *arena,
                                  rgs_candidate *candidate, rgs_representation *found)
{
    const rogsure_status status = cluster(context, survey, data, clusters, candidate, found);
    rgs_arena_move(arena, &candidate->memory);
    return status;
}
