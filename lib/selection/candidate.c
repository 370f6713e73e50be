#include "selection/candidate.h"

#include "core/report.h"
#include "methods/bisparse.h"
#include "neighbours/absent.h"

rogsure_status rgs_candidate_prepare(rgs_context *context, const rgs_input *input,
                                     rgs_geometry geometry, const rgs_preparation *preparation,
                                     rgs_candidate *candidate)
{
    rgs_arena *arena = &candidate->memory;
    const rgs_recipe *recipe = &rgs_recipes[candidate->geometry = geometry];
    RGS_TRY(preparation ? rgs_preparation_copy(preparation, arena, &candidate->preparation)
                        : rgs_preparation_fit(context, input->survey, recipe->scaling, arena,
                                              &candidate->preparation));
    RGS_TRY(rgs_prepare_all(context, &candidate->preparation, &input->data, arena,
                            &candidate->samples));
    RGS_TRY(rgs_products_create(&candidate->samples, NULL, arena, &candidate->products));
    if (input->survey->literal)
        return ROGSURE_OK;
    return rgs_fill_absent_views(context, &candidate->products, rgs_similarity(recipe->penalty),
                                 &candidate->samples);
}

rogsure_status rgs_candidate_solve(rgs_context *context, const rgs_input *input,
                                   rgs_candidate *candidate)
{
    rgs_arena *arena = &candidate->memory;
    const rgs_recipe *recipe = &rgs_recipes[candidate->geometry];
    const rgs_prepared prepared = {
        &candidate->preparation,    &candidate->samples,         &candidate->products, &input->data,
        .penalty = recipe->penalty, .clusters = input->clusters, .shuffled = true};
    RGS_TRY(rgs_represent(context, &prepared, arena, &candidate->found));
    if (!rgs_read_method(context->config)->bisparse)
        return ROGSURE_OK;

    /* A view that is switched off has no say: it would empty a product. */
    const int64_t views = candidate->products.views;
    rogsure_sparse *used = RGS_ALLOC(arena, rogsure_sparse, views);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        used[t] = candidate->found.w[candidate->products.view[t].number];
    return rgs_fuse(context, used, views, rgs_read_fusion(context->config), arena,
                    &candidate->found.edges);
}

static void choose_settings(const rgs_context *context, rgs_candidate *candidate, int64_t clusters)
{
    candidate->settings = rgs_recipe_affinity(context->config, candidate->geometry,
                                              candidate->samples.count, clusters);
}

static rgs_cut_settings read_cut(const rgs_context *context, const rgs_candidate *candidate,
                                 int64_t clusters)
{
    rgs_cut_settings cut =
        rgs_read_cut(context->config, rgs_recipes[candidate->geometry].cut, clusters);
    cut.families = candidate->geometry == RGS_GEOMETRY_CLOUD;
    return cut;
}

rogsure_status rgs_candidate_edges(rgs_context *context, rgs_candidate *candidate, int64_t clusters,
                                   rgs_arena *arena, rogsure_sparse *directed)
{
    choose_settings(context, candidate, clusters);
    return rgs_directed_edges(context, &candidate->found.edges, candidate->settings, arena,
                              directed);
}

rogsure_status rgs_candidate_connect(rgs_context *context, rgs_candidate *candidate,
                                     int64_t clusters)
{
    choose_settings(context, candidate, clusters);
    rgs_arena *arena = &candidate->memory;
    const rogsure_sparse *edges = &candidate->found.edges;
    /* The published affinity of a low-rank W includes its diagonal, which can decide the result.
     * The refined cut moves samples by their edges, and needs a graph without. */
    if (rgs_read_method(context->config)->bisparse ||
        !rgs_option_is(context->config, RGS_OPT_PRESET, RGS_PRESET_PAPER) ||
        candidate->settings.kind != RGS_AFFINITY_PLAIN ||
        read_cut(context, candidate, 0).kind == RGS_CUT_REFINED)
        return rgs_affinity(context, edges, candidate->settings, arena, &candidate->affinity);
    return rgs_affinity_with_loops(context, edges, arena, &candidate->affinity);
}

rogsure_status rgs_candidate_embed(rgs_context *context, rgs_candidate *candidate, int64_t clusters)
{
    return rgs_embed(context, &candidate->affinity, read_cut(context, candidate, clusters),
                     &candidate->memory, &candidate->spectrum);
}

rogsure_status rgs_candidate_label(rgs_context *context, rgs_candidate *candidate)
{
    candidate->labels = RGS_ALLOC(&candidate->memory, int32_t, candidate->samples.count);
    RGS_TRY(candidate->memory.status);
    return rgs_label(context, &candidate->affinity, &candidate->spectrum, candidate->labels);
}

static rogsure_status report_cloud(rgs_context *context, const rgs_preparation *preparation)
{
    const int64_t views = preparation->views;
    RGS_SCRATCH(scratch);
    double *root = RGS_ALLOC(&scratch, double, views);
    double *standardised = RGS_ALLOC(&scratch, double, views);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < views; t++) {
        root[t] = preparation->view[t].root;
        standardised[t] = preparation->view[t].standardised;
    }
    RGS_TRY(rgs_report_matrix(context, "root", root, 1, views));
    return rgs_report_matrix(context, "standardise", standardised, 1, views);
}

rogsure_status rgs_candidate_report(rgs_context *context, const rgs_candidate *candidate)
{
    RGS_TRY(rgs_report_representation(context, &candidate->found));
    RGS_TRY(rgs_report_choice(context, RGS_OPT_GEOMETRY, candidate->geometry));
    if (candidate->geometry == RGS_GEOMETRY_CLOUD)
        RGS_TRY(report_cloud(context, &candidate->preparation));
    if (!rgs_option_is(context->config, RGS_OPT_AFFINITY, RGS_AFFINITY_PLAIN))
        RGS_TRY(rgs_report_number(context, "edges", (double)candidate->settings.edges));
    return rgs_report_cut(context, &candidate->affinity, &candidate->spectrum, candidate->labels);
}
