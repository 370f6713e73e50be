#include "model/candidate.h"

#include <math.h>

#include "core/numbers.h"
#include "core/report.h"
#include "neighbours/absent.h"
#include "neighbours/nearest.h"

enum { WIDE_EDGES = 12 };

rogsure_status rgs_candidate_solve(rgs_context *context, const rgs_survey *survey,
                                   const rogsure_data *data, rgs_geometry geometry,
                                   int64_t clusters, rgs_candidate *candidate)
{
    rgs_arena *arena = &candidate->memory;
    const rgs_recipe *recipe = candidate->recipe = &rgs_recipes[geometry];
    RGS_TRY(rgs_preparation_fit(context, survey, recipe->scaling, arena, &candidate->preparation));
    RGS_TRY(rgs_prepare_all(context, &candidate->preparation, data, arena, &candidate->samples));
    RGS_TRY(rgs_products_create(&candidate->samples, NULL, arena, &candidate->products));
    if (!survey->literal)
        RGS_TRY(rgs_fill_absent_views(context, &candidate->products,
                                      rgs_similarity(recipe->penalty), &candidate->samples));
    const rgs_request request = {data->views, recipe->penalty, true, clusters};
    RGS_TRY(rgs_find_coefficients(context, &candidate->products, request, arena,
                                  &candidate->coefficients));

    /* A view that is switched off has no say: it would empty a product. */
    const int64_t views = candidate->products.views;
    rogsure_sparse *used = RGS_ALLOC(arena, rogsure_sparse, views);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        used[t] = candidate->coefficients.w[candidate->products.view[t].number];
    return rgs_fuse(used, views, rgs_read_fusion(context->config), arena, &candidate->fused);
}

/* A few edges drawn from each sample's n / k nearest, weighted by how much nearer they are than the
 * last of those. They hold together a cluster whose close neighbourhoods fall apart. */
static rogsure_status find_wide_edges(rgs_context *context, const rgs_products *products,
                                      int64_t clusters, rgs_arena *arena, rogsure_sparse *wide)
{
    const int64_t n = products->samples, size = n / clusters;
    const int64_t edges = RGS_MAX(2, RGS_MIN(size, WIDE_EDGES));
    const rgs_search search = {RGS_SCORE_SUM, n, edges + 1, n * edges / size};
    RGS_TRY(rgs_nearest(context, products, search, arena, wide));
    for (int64_t i = 0; i < n; i++) {
        double last = INFINITY;
        for (int64_t e = wide->offsets[i]; e < wide->offsets[i + 1]; e++)
            last = fmin(last, wide->values[e]);
        for (int64_t e = wide->offsets[i]; e < wide->offsets[i + 1]; e++)
            wide->values[e] -= last;
    }
    return ROGSURE_OK;
}

static rgs_affinity_settings choose_affinity(const rgs_context *context, const rgs_recipe *recipe,
                                             int64_t samples, int64_t clusters)
{
    const rgs_affinity_settings chosen = {
        .kind = recipe->affinity, .edges = rgs_count_edges(recipe->edges, samples, clusters)};
    return rgs_read_affinity(context->config, chosen);
}

rogsure_status rgs_candidate_connect(rgs_context *context, rgs_candidate *candidate,
                                     const rgs_recipe *recipe, int64_t clusters,
                                     rogsure_sparse *affinity)
{
    rgs_affinity_settings settings =
        choose_affinity(context, recipe, candidate->samples.count, clusters);
    RGS_SCRATCH(scratch);
    rogsure_sparse wide;
    if (recipe->wide_weight > 0 && clusters > 0 && settings.kind == RGS_AFFINITY_REFINED) {
        RGS_TRY(find_wide_edges(context, &candidate->products, clusters, &scratch, &wide));
        settings.wide = &wide;
        settings.wide_weight = recipe->wide_weight;
    }
    return rgs_affinity(context, &candidate->fused, settings, &candidate->memory, affinity);
}

rogsure_status rgs_candidate_embed(rgs_context *context, rgs_candidate *candidate, int64_t clusters)
{
    const rgs_recipe *recipe = candidate->recipe;
    candidate->edges = choose_affinity(context, recipe, candidate->samples.count, clusters).edges;
    RGS_TRY(rgs_candidate_connect(context, candidate, recipe, clusters, &candidate->affinity));
    return rgs_embed(context, &candidate->affinity,
                     rgs_read_cut(context->config, recipe->cut, clusters), &candidate->memory,
                     &candidate->spectrum);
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
    RGS_TRY(rgs_report_coefficients(context, &candidate->coefficients));
    if (!rgs_option_is(context->config, RGS_OPT_AFFINITY, "plain"))
        RGS_TRY(rgs_report_number(context, "edges", (double)candidate->edges));
    return rgs_report_cut(context, &candidate->affinity, &candidate->spectrum, candidate->labels);
}
