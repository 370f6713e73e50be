#include "selection/candidate.h"

#include "core/numbers.h"
#include "core/report.h"
#include "neighbours/absent.h"
#include "selection/cloud.h"

/* A thin cloud needs no wide edges if its short ones alone give this rise (see rgs_spectrum). */
static const double CLEAR_RISE = 3;

/* Many clusters in many features are not taken for thin shapes, which saves a graph. */
enum { MOST_SHAPES = 6, SHAPE_FEATURES = 10 };

/* Wide edges are kept for subspaces if they take the gap to this share of what it was. In
 * a few features they would do so for any data, by joining sectors of directions. */
static const double WIDE_GAIN = 0.85;
enum { WIDE_FROM_FEATURES = 8 };

rogsure_status rgs_candidate_prepare(rgs_context *context, const rgs_survey *survey,
                                     const rogsure_data *data, rgs_geometry geometry,
                                     rgs_candidate *candidate)
{
    rgs_arena *arena = &candidate->memory;
    const rgs_recipe *recipe = candidate->recipe = &rgs_recipes[geometry];
    RGS_TRY(rgs_preparation_fit(context, survey, recipe->scaling, arena, &candidate->preparation));
    RGS_TRY(rgs_prepare_all(context, &candidate->preparation, data, arena, &candidate->samples));
    RGS_TRY(rgs_products_create(&candidate->samples, NULL, arena, &candidate->products));
    if (!survey->literal)
        RGS_TRY(rgs_fill_absent_views(context, &candidate->products,
                                      rgs_similarity(recipe->penalty), &candidate->samples));
    return ROGSURE_OK;
}

rogsure_status rgs_candidate_solve(rgs_context *context, const rgs_survey *survey,
                                   const rogsure_data *data, rgs_geometry geometry,
                                   int64_t clusters, rgs_candidate *candidate)
{
    rgs_arena *arena = &candidate->memory;
    RGS_TRY(rgs_candidate_prepare(context, survey, data, geometry, candidate));
    const rgs_request request = {data->views, rgs_recipes[geometry].penalty, true, clusters};
    RGS_TRY(rgs_find_coefficients(context, &candidate->products, request, arena,
                                  &candidate->coefficients));

    /* A view that is switched off has no say: it would empty a product. */
    const int64_t views = candidate->products.views;
    rogsure_sparse *used = RGS_ALLOC(arena, rogsure_sparse, views);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        used[t] = candidate->coefficients.w[candidate->products.view[t].number];
    return rgs_fuse(context, used, views, rgs_read_fusion(context->config), arena,
                    &candidate->fused);
}

rogsure_status rgs_candidate_connect(rgs_context *context, rgs_candidate *candidate,
                                     const rgs_recipe *recipe, int64_t clusters,
                                     rogsure_sparse *affinity)
{
    return rgs_affinity(
        context, &candidate->fused,
        rgs_recipe_affinity(context->config, recipe, candidate->samples.count, clusters),
        &candidate->memory, affinity);
}

/* Makes the candidate's graph of `near` and of `wide`, which may be NULL, and embeds it. */
static rogsure_status embed_edges(rgs_context *context, rgs_candidate *candidate, int64_t clusters,
                                  const rogsure_sparse *near, const rogsure_sparse *wide)
{
    const rgs_recipe *recipe = candidate->recipe;
    rgs_affinity_settings settings =
        rgs_recipe_affinity(context->config, recipe, near->rows, clusters);
    settings.wide = wide;
    settings.wide_weight = recipe->wide_weight;
    candidate->edges = settings.edges;
    RGS_TRY(rgs_affinity(context, near, settings, &candidate->memory, &candidate->affinity));
    rgs_cut_settings cut = rgs_read_cut(context->config, recipe->cut, clusters);
    /* Only a thin cloud, or one of blobs, has its coefficients altered. */
    cut.families = recipe->scaling == RGS_SCALING_CLOUD && near == &candidate->fused;
    return rgs_embed(context, &candidate->affinity, cut, &candidate->memory, &candidate->spectrum);
}

static rogsure_status embed_widened(rgs_context *context, rgs_candidate *candidate,
                                    int64_t clusters)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse wide;
    RGS_TRY(rgs_find_wide_edges(context, &candidate->products,
                                rgs_similarity(candidate->recipe->penalty), clusters, &scratch,
                                &wide));
    return embed_edges(context, candidate, clusters, &candidate->fused, &wide);
}

/* The graph for thin shapes if it shows the clusters clearly, and otherwise the general one. */
static rogsure_status embed_shapes(rgs_context *context, rgs_candidate *candidate,
                                   const rgs_metric *metric, int64_t clusters)
{
    const rogsure_sparse *fused = &candidate->fused;
    RGS_SCRATCH(scratch);
    rogsure_sparse faded;
    bool thin = false;
    if (clusters <= MOST_SHAPES || candidate->samples.width <= SHAPE_FEATURES)
        RGS_TRY(rgs_fade_long_edges(context, metric, fused, &scratch, &faded, &thin));
    if (thin || clusters == 0) {
        RGS_TRY(embed_edges(context, candidate, clusters, thin ? &faded : fused, NULL));
        /* A graph that crumbles into many pieces shows small rises by chance. */
        if (clusters > 0 && candidate->spectrum.rise > RGS_MAX(CLEAR_RISE, (double)clusters))
            candidate->parting = RGS_DISTANT;
        if (clusters == 0 || candidate->parting == RGS_DISTANT)
            return ROGSURE_OK;
    }
    return embed_widened(context, candidate, clusters);
}

/* Blobs prevail, unless the graph estimates more clusters: blobs may be families of those. */
static rogsure_status embed_cloud(rgs_context *context, rgs_candidate *candidate, int64_t clusters)
{
    const rgs_metric metric = {&candidate->preparation, &candidate->products};
    RGS_SCRATCH(scratch);
    rgs_blobs blobs;
    candidate->parting = RGS_JOINED;
    RGS_TRY(rgs_find_blobs(context, &metric, clusters, &scratch, &blobs));
    if (blobs.count == 0 || clusters == 0)
        RGS_TRY(embed_shapes(context, candidate, &metric, clusters));
    if (blobs.count == 0 || (clusters == 0 && blobs.count < candidate->spectrum.clusters))
        return ROGSURE_OK;
    candidate->parting = blobs.parting;
    rogsure_sparse inside, ties;
    RGS_TRY(rgs_confine_edges(context, &blobs, &candidate->fused, &scratch, &inside, &ties));
    return embed_edges(context, candidate, blobs.count, &inside, &ties);
}

rogsure_status rgs_candidate_embed(rgs_context *context, rgs_candidate *candidate, int64_t clusters)
{
    const rgs_recipe *recipe = candidate->recipe;
    const rgs_affinity_kind kind =
        rgs_recipe_affinity(context->config, recipe, candidate->samples.count, clusters).kind;
    if (recipe->scaling == RGS_SCALING_CLOUD && kind == RGS_AFFINITY_REFINED)
        return embed_cloud(context, candidate, clusters);
    RGS_TRY(embed_edges(context, candidate, clusters, &candidate->fused, NULL));
    if (recipe->wide_weight == 0 || kind != recipe->affinity || clusters == 0 ||
        candidate->samples.width < WIDE_FROM_FEATURES || candidate->spectrum.gap < RGS_CLEAR_GAP)
        return ROGSURE_OK;

    /* The graph of a densely sampled plane is a thin ring, easier to cut across than to cut off.
     * Wide edges mend that, but harm crowded subspaces, so they must earn their place. */
    const rogsure_sparse narrow = candidate->affinity;
    const rgs_spectrum before = candidate->spectrum;
    RGS_TRY(embed_widened(context, candidate, clusters));
    if (candidate->spectrum.gap > WIDE_GAIN * before.gap) {
        candidate->affinity = narrow;
        candidate->spectrum = before;
    }
    return ROGSURE_OK;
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
    RGS_TRY(rgs_report_text(context, "geometry", candidate->recipe->name));
    if (candidate->recipe->scaling == RGS_SCALING_CLOUD)
        RGS_TRY(report_cloud(context, &candidate->preparation));
    if (!rgs_option_is(context->config, RGS_OPT_AFFINITY, RGS_AFFINITY_PLAIN))
        RGS_TRY(rgs_report_number(context, "edges", (double)candidate->edges));
    return rgs_report_cut(context, &candidate->affinity, &candidate->spectrum, candidate->labels);
}
