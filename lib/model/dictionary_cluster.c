/* Clustering from joined parts. The graph has a node for each atom, then one for each sample, and
 * every node points to the atoms that explain it. So no atom needs to know its place in the data.
 */
#include "core/report.h"
#include "model/dictionary.h"
#include "selection/candidate.h"
#include "selection/cloud.h"

static rogsure_status check_coefficients(const rogsure_dictionary *dictionary,
                                         const rogsure_sparse *const *coefficients, int64_t views,
                                         int64_t samples)
{
    RGS_TRY(rgs_check_length("coefficients", views, dictionary->atoms.views));
    for (int64_t t = 0; t < views; t++) {
        RGS_REQUIRE(coefficients[t]);
        if (coefficients[t]->rows != samples || coefficients[t]->columns != dictionary->atoms.count)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "the coefficients of view %" PRId64 " are %" PRId64 " x %" PRId64
                            ", but there are %" PRId64 " labels and %" PRId64 " atoms",
                            t, coefficients[t]->rows, coefficients[t]->columns, samples,
                            dictionary->atoms.count);
    }
    return ROGSURE_OK;
}

static rogsure_status make_square(const rogsure_sparse *of_atoms, const rogsure_sparse *of_samples,
                                  rgs_arena *arena, rogsure_sparse *square)
{
    RGS_TRY(rgs_sparse_stack((const rogsure_sparse *[]){of_atoms, of_samples}, 2, arena, square));
    square->columns = square->rows;
    return ROGSURE_OK;
}

static rogsure_status fuse(rgs_context *context, const rogsure_dictionary *dictionary,
                           rgs_products products, const rogsure_sparse *const *coefficients,
                           rgs_arena *arena, rogsure_sparse *fused)
{
    RGS_SCRATCH(scratch);
    rgs_coefficients own;
    rogsure_sparse *w = RGS_ALLOC(&scratch, rogsure_sparse, products.views);
    /* A copy, since it comes to point to Gram matrices in `scratch`. */
    products.view = RGS_CLONE(&scratch, rgs_view_products, products.view, products.views);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_find_coefficients(context, &products, rgs_dictionary_request(dictionary), &scratch,
                                  &own));
    for (int64_t t = 0; t < products.views; t++) {
        const int64_t view = products.view[t].number;
        RGS_TRY(make_square(&own.w[view], coefficients[view], &scratch, &w[t]));
    }
    return rgs_fuse(context, w, products.views, rgs_read_fusion(context->config), arena, fused);
}

/* Only atoms have wide edges, which weigh as if all nodes had them. */
static rogsure_status connect(rgs_context *context, const rogsure_dictionary *dictionary,
                              const rgs_products *products, const rogsure_sparse *fused,
                              rgs_arena *arena, rogsure_sparse *graph)
{
    const rgs_recipe *recipe = &rgs_recipes[dictionary->geometry];
    const int64_t atoms = products->atoms, clusters = dictionary->clusters;
    rgs_affinity_settings settings = rgs_recipe_affinity(context->config, recipe, atoms, clusters);
    RGS_SCRATCH(scratch);
    rogsure_sparse among_atoms, wide;
    if (recipe->wide_weight > 0 && settings.kind == RGS_AFFINITY_REFINED) {
        const rogsure_sparse none = rgs_sparse_alloc(&scratch, fused->rows - atoms, atoms, 0);
        RGS_TRY(scratch.status);
        RGS_TRY(rgs_find_wide_edges(context, products, RGS_SCORE_SUM, clusters, &scratch,
                                    &among_atoms));
        RGS_TRY(make_square(&among_atoms, &none, &scratch, &wide));
        settings.wide = &wide;
        settings.wide_weight = recipe->wide_weight * (double)fused->rows / (double)atoms;
    }
    return rgs_affinity(context, fused, settings, arena, graph);
}

static rogsure_status cut_all(rgs_context *context, const rogsure_dictionary *dictionary,
                              const rgs_products *products, const rogsure_sparse *fused,
                              int32_t *labels)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse graph;
    rgs_spectrum spectrum;
    RGS_TRY(connect(context, dictionary, products, fused, &scratch, &graph));
    const rgs_cut_settings cut =
        rgs_read_cut(context->config, rgs_recipes[dictionary->geometry].cut, dictionary->clusters);
    RGS_TRY(rgs_embed(context, &graph, cut, &scratch, &spectrum));
    RGS_TRY(rgs_label(context, &graph, &spectrum, labels));
    return rgs_report_cut(context, &graph, &spectrum, labels);
}

/* Blobs and thin shapes are told by distances, which only the atoms have. If they show either, they
 * are cut alone, and each sample follows the atom that weighs most in it. */
static rogsure_status cut_shapes(rgs_context *context, rgs_candidate *atoms, int64_t clusters,
                                 const rogsure_sparse *fused, int32_t *labels)
{
    atoms->fused = *fused;
    atoms->fused.rows = atoms->fused.columns = atoms->samples.count;
    RGS_TRY(rgs_candidate_embed(context, atoms, clusters));
    if (atoms->parting == RGS_JOINED)
        return ROGSURE_OK;
    RGS_TRY(rgs_label(context, &atoms->affinity, &atoms->spectrum, labels));
    for (int64_t node = atoms->samples.count; node < fused->rows; node++) {
        double most = 0;
        for (int64_t e = fused->offsets[node]; e < fused->offsets[node + 1]; e++)
            if (fused->values[e] > most) {
                most = fused->values[e];
                labels[node] = labels[fused->indices[e]];
            }
    }
    return rgs_report_cut(context, &atoms->affinity, &atoms->spectrum, labels);
}

static rogsure_status label_samples(rgs_context *context, const rogsure_dictionary *dictionary,
                                    const rogsure_sparse *const *coefficients, rgs_candidate *atoms,
                                    int32_t *labels)
{
    rgs_arena *arena = &atoms->memory;
    rogsure_sparse fused;
    RGS_TRY(rgs_products_create(&atoms->samples, NULL, arena, &atoms->products));
    RGS_TRY(fuse(context, dictionary, atoms->products, coefficients, arena, &fused));
    int32_t *all = RGS_ALLOC(arena, int32_t, fused.rows);
    RGS_TRY(arena->status);
    if (dictionary->geometry == RGS_GEOMETRY_CLOUD)
        RGS_TRY(cut_shapes(context, atoms, dictionary->clusters, &fused, all));
    if (atoms->parting == RGS_JOINED)
        RGS_TRY(cut_all(context, dictionary, &atoms->products, &fused, all));
    for (int64_t node = atoms->samples.count; node < fused.rows; node++)
        *labels++ = fused.offsets[node + 1] > fused.offsets[node] ? all[node] : -1;
    return ROGSURE_OK;
}

rogsure_status rogsure_dictionary_cluster(const rogsure_dictionary *dictionary,
                                          const rogsure_sparse *const *coefficients, int64_t views,
                                          const rogsure_config *config, int32_t *labels,
                                          int64_t samples, rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE(dictionary);
    RGS_REQUIRE(coefficients);
    RGS_REQUIRE(labels);
    RGS_TRY(check_coefficients(dictionary, coefficients, views, samples));
    RGS_TRY(rgs_dictionary_check_options(config));

    RGS_CONTEXT(context, config);
    rgs_candidate atoms = {.recipe = &rgs_recipes[dictionary->geometry],
                           .preparation = dictionary->preparation,
                           .samples = dictionary->atoms,
                           .parting = RGS_JOINED};
    const rogsure_status status = label_samples(&context, dictionary, coefficients, &atoms, labels);
    rgs_arena_free(&atoms.memory);
    RGS_TRY(status);
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}
