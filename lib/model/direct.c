#include "model/direct.h"

#include <math.h>

#include "core/numbers.h"
#include "methods/robust_ssc/robust_ssc.h"

static const struct {
    rgs_method_name name;
    rgs_representer *represent;
} methods[] = {
    {RGS_METHOD_MSSC, rgs_mssc},   {RGS_METHOD_MLRR, rgs_mlrr},
    {RGS_METHOD_KMSSC, rgs_kmssc}, {RGS_METHOD_KMLRR, rgs_kmlrr},
    {RGS_METHOD_LTMSC, rgs_ltmsc}, {RGS_METHOD_ROBUST_SSC, rgs_robust_ssc},
    {RGS_METHOD_KNN, rgs_knn},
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

/* Gives a symmetric graph the diagonal of |edges| + |edges|', keeping its rows sorted. */
static rogsure_status add_loops(const rogsure_sparse *edges, rgs_arena *arena,
                                rogsure_sparse *graph)
{
    const int64_t n = graph->rows;
    const rogsure_sparse from = *graph;
    *graph = rgs_sparse_alloc(arena, n, n, rgs_sparse_entries(&from) + n);
    RGS_TRY(arena->status);
    int64_t count = 0;
    for (int32_t i = 0; i < n; i++) {
        double loop = 0;
        for (int64_t e = edges->offsets[i]; e < edges->offsets[i + 1]; e++)
            loop += edges->indices[e] == i ? 2 * fabs(edges->values[e]) : 0;
        const int64_t end = from.offsets[i + 1];
        for (int64_t e = from.offsets[i]; e < end; e++) {
            graph->indices[count] = from.indices[e];
            graph->values[count++] = from.values[e];
        }
        if (loop > 0 && end > from.offsets[i]) {
            int64_t place = count++;
            for (; place > graph->offsets[i] && graph->indices[place - 1] > i; place--) {
                graph->indices[place] = graph->indices[place - 1];
                graph->values[place] = graph->values[place - 1];
            }
            graph->indices[place] = i;
            graph->values[place] = loop;
        }
        graph->offsets[i + 1] = count;
    }
    return ROGSURE_OK;
}

/* The published affinity of a low-rank W includes its diagonal, which can decide the result,
 * for better or worse. The refined cut moves samples by their edges, and needs a graph without. */
static rogsure_status embed(rgs_context *context, const rogsure_sparse *edges, int64_t clusters,
                            rgs_candidate *candidate)
{
    rgs_arena *arena = &candidate->memory;
    const rgs_affinity_settings settings =
        rgs_recipe_affinity(context->config, candidate->recipe, edges->rows, clusters);
    const rgs_cut_settings cut = rgs_read_cut(context->config, candidate->recipe->cut, clusters);
    const bool loops = rgs_option_is(context->config, RGS_OPT_PRESET, RGS_PRESET_PAPER) &&
                       settings.kind == RGS_AFFINITY_PLAIN && cut.kind != RGS_CUT_REFINED;
    RGS_SCRATCH(scratch);
    candidate->edges = settings.edges;
    RGS_TRY(rgs_affinity(context, edges, settings, loops ? &scratch : arena, &candidate->affinity));
    if (loops)
        RGS_TRY(add_loops(edges, arena, &candidate->affinity));
    return rgs_embed(context, &candidate->affinity, cut, arena, &candidate->spectrum);
}

static rogsure_status cluster(rgs_context *context, const rgs_survey *survey,
                              const rogsure_data *data, int64_t clusters, rgs_candidate *candidate,
                              rgs_representation *found)
{
    const int geometry = (int)rgs_option_or(context->config, RGS_OPT_GEOMETRY, RGS_GEOMETRY_PLAIN);
    RGS_TRY(rgs_candidate_prepare(context, survey, data, (rgs_geometry)geometry, candidate));
    const rgs_prepared prepared = {&candidate->preparation, &candidate->samples,
                                   &candidate->products, data};
    RGS_TRY(rgs_direct_represent(context, &prepared, &candidate->memory, found));
    candidate->coefficients.w = found->w;
    RGS_TRY(embed(context, &found->edges, clusters, candidate));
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
