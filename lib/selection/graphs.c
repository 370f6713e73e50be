#include "selection/graphs.h"

#include "selection/cloud.h"

/* A gap (see rgs_spectrum) below this leaves no doubt about a graph. */
static const double CLEAR_GAP = 0.35;

/* A rival geometry or graph must take the gap or the noise to this share: one that only ties has
 * had luck. */
static const double ADVANTAGE = 0.8;

/* Cones cost a second solve. They are tried if a cloud's own edges show more noise than this, and
 * its clusters are too thinly sampled for a near neighbour under every light. */
static const double NOISY = 0.1;
enum { THINLY_SAMPLED = 250 };

rogsure_status rgs_graphs_open(rgs_context *context, const rgs_input *input, rgs_graphs *graphs)
{
    const rogsure_config *config = context->config;
    graphs->usual = rgs_read_geometry(config);
    graphs->may_choose =
        rgs_fit_adapts(config) && rgs_option_is(config, RGS_OPT_GEOMETRY, RGS_AUTO);
    if (graphs->may_choose || graphs->usual == RGS_GEOMETRY_CLOUD)
        RGS_TRY(rgs_gather_evidence(context, input->survey, &graphs->evidence));
    if (graphs->may_choose)
        graphs->usual = graphs->evidence.flat ? RGS_GEOMETRY_FLAT : RGS_GEOMETRY_CLOUD;
    return ROGSURE_OK;
}

void rgs_graphs_close(rgs_graphs *graphs)
{
    for (int geometry = 0; geometry < RGS_GEOMETRY_COUNT; geometry++)
        rgs_candidate_clear(&graphs->candidate[geometry]);
}

static rogsure_status solve(rgs_context *context, const rgs_input *input, rgs_geometry geometry,
                            const rgs_preparation *preparation, rgs_candidate *candidate)
{
    if (!candidate->samples.values)
        RGS_TRY(rgs_candidate_prepare(context, input, geometry, preparation, candidate));
    return candidate->found.w ? ROGSURE_OK : rgs_candidate_solve(context, input, candidate);
}

static bool may_add_edges(const rgs_context *context, const rgs_input *input)
{
    return input->clusters > 0 && rgs_fit_adapts(context->config) &&
           rgs_option_is(context->config, RGS_OPT_AFFINITY, RGS_AUTO);
}

static rogsure_status embed_cloud(rgs_context *context, const rgs_input *input, rgs_graphs *graphs)
{
    rgs_candidate *cloud = &graphs->candidate[RGS_GEOMETRY_CLOUD];
    rgs_candidate *cones = graphs->evidence.wide ? &graphs->candidate[RGS_GEOMETRY_CONES] : NULL;
    if (cones)
        RGS_TRY(rgs_candidate_prepare(context, input, RGS_GEOMETRY_CONES, NULL, cones));
    RGS_TRY(rgs_connect_widely(context, cloud, cones, input->clusters));
    return rgs_candidate_embed(context, cloud, input->clusters);
}

/* The graph of a densely sampled plane is a thin ring, easier to cut across than to cut off. Wide
 * edges mend that, but harm crowded subspaces, so they must earn their place. */
static rogsure_status widen_subspaces(rgs_context *context, int64_t clusters,
                                      rgs_candidate *subspaces)
{
    const rogsure_sparse narrow = subspaces->affinity;
    const rgs_spectrum before = subspaces->spectrum;
    if (before.gap < CLEAR_GAP || subspaces->samples.width < RGS_FEW_FEATURES)
        return ROGSURE_OK;
    RGS_TRY(rgs_connect_widely(context, subspaces, NULL, clusters));
    RGS_TRY(rgs_candidate_embed(context, subspaces, clusters));
    if (subspaces->spectrum.gap > ADVANTAGE * before.gap) {
        subspaces->affinity = narrow;
        subspaces->spectrum = before;
    }
    return ROGSURE_OK;
}

static rogsure_status embed(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                            rgs_geometry geometry)
{
    rgs_candidate *candidate = &graphs->candidate[geometry];
    RGS_TRY(solve(context, input, geometry, NULL, candidate));
    if (geometry == RGS_GEOMETRY_CLOUD && may_add_edges(context, input))
        return embed_cloud(context, input, graphs);
    RGS_TRY(rgs_candidate_connect(context, candidate, input->clusters));
    RGS_TRY(rgs_candidate_embed(context, candidate, input->clusters));
    if (geometry == RGS_GEOMETRY_SUBSPACES && may_add_edges(context, input))
        return widen_subspaces(context, input->clusters, candidate);
    return ROGSURE_OK;
}

rogsure_status rgs_graphs_count(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                                int64_t groups, int64_t *clusters)
{
    const rgs_spectrum *usual = &graphs->candidate[graphs->usual].spectrum;
    const rgs_spectrum *subspaces = &graphs->candidate[RGS_GEOMETRY_SUBSPACES].spectrum;
    RGS_TRY(embed(context, input, graphs, graphs->usual));
    /* If the graph counts more, the groups may be families of clusters. */
    const bool by_groups =
        groups > 0 && (groups >= usual->clusters || input->data.features <= 2 * RGS_FEW_FEATURES);
    *clusters = by_groups ? groups : usual->clusters;
    if (!graphs->may_choose || !graphs->evidence.two_sided)
        return ROGSURE_OK;
    RGS_TRY(embed(context, input, graphs, RGS_GEOMETRY_SUBSPACES));
    /* Samples of unit length on a line form two groups. */
    const bool lines = subspaces->clusters > 1 && *clusters == 2 * subspaces->clusters;
    if ((!by_groups || lines) &&
        subspaces->evidence >= fmin(1 / CLEAR_GAP, ADVANTAGE * usual->evidence))
        *clusters = subspaces->clusters;
    return ROGSURE_OK;
}

/* Graphs are only comparable if built alike, so the usual one is built as the `rival`'s is. */
static rogsure_status connect_like(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                                   rgs_geometry rival, rgs_arena *arena, rogsure_sparse *graph)
{
    rgs_candidate *usual = &graphs->candidate[graphs->usual];
    RGS_TRY(solve(context, input, graphs->usual, NULL, usual));
    const rgs_affinity_settings settings =
        rgs_recipe_affinity(context->config, rival, input->data.samples, input->clusters);
    return rgs_affinity(context, &usual->found.edges, settings, arena, graph);
}

static rogsure_status try_subspaces(rgs_context *context, const rgs_input *input,
                                    rgs_graphs *graphs, bool *better)
{
    const rgs_candidate *subspaces = &graphs->candidate[RGS_GEOMETRY_SUBSPACES];
    RGS_TRY(embed(context, input, graphs, RGS_GEOMETRY_SUBSPACES));
    *better = subspaces->spectrum.gap < CLEAR_GAP;
    if (*better || subspaces->samples.width < RGS_FEW_FEATURES)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rogsure_sparse graph;
    rgs_spectrum usual;
    RGS_TRY(connect_like(context, input, graphs, RGS_GEOMETRY_SUBSPACES, &scratch, &graph));
    RGS_TRY(rgs_embed(context, &graph, subspaces->spectrum.settings, &scratch, &usual));
    *better = rgs_mean_gap(&subspaces->spectrum) < rgs_mean_gap(&usual);
    return ROGSURE_OK;
}

/* The cloud is labelled. */
static rogsure_status try_cones(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                                bool *better)
{
    const int64_t k = input->clusters;
    rgs_candidate *cones = &graphs->candidate[RGS_GEOMETRY_CONES];
    if (input->data.samples > THINLY_SAMPLED * k)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rogsure_sparse graph;
    double cloud_noise, cone_noise;
    RGS_TRY(connect_like(context, input, graphs, RGS_GEOMETRY_CONES, &scratch, &graph));
    RGS_TRY(rgs_graph_noise(&graph, graphs->candidate[RGS_GEOMETRY_CLOUD].labels, k, &cloud_noise));
    if (cloud_noise <= NOISY)
        return ROGSURE_OK;
    RGS_TRY(embed(context, input, graphs, RGS_GEOMETRY_CONES));
    RGS_TRY(rgs_candidate_label(context, cones));
    RGS_TRY(rgs_graph_noise(&cones->affinity, cones->labels, k, &cone_noise));
    *better = cone_noise < ADVANTAGE * cloud_noise && cone_noise <= NOISY;
    return ROGSURE_OK;
}

rogsure_status rgs_graphs_cut(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                              rgs_candidate **best)
{
    const rgs_evidence *evidence = &graphs->evidence;
    bool subspaces = false, cones = false;
    if (graphs->may_choose && evidence->two_sided)
        RGS_TRY(try_subspaces(context, input, graphs, &subspaces));
    if (!subspaces)
        RGS_TRY(embed(context, input, graphs, graphs->usual));
    *best = &graphs->candidate[subspaces ? RGS_GEOMETRY_SUBSPACES : graphs->usual];
    RGS_TRY(rgs_candidate_label(context, *best));
    if (graphs->may_choose && evidence->wide && !evidence->two_sided && !evidence->flat)
        RGS_TRY(try_cones(context, input, graphs, &cones));
    if (cones)
        *best = &graphs->candidate[RGS_GEOMETRY_CONES];
    return ROGSURE_OK;
}

rogsure_status rgs_graphs_cloud(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                                const rgs_preparation *preparation, rgs_candidate **cloud)
{
    *cloud = &graphs->candidate[RGS_GEOMETRY_CLOUD];
    for (int64_t t = 0; t < (*cloud)->preparation.views; t++) {
        const rgs_view_map *map = &(*cloud)->preparation.view[t];
        const rgs_view_map *wanted = &preparation->view[t];
        if (map->root || map->unit_first || map->standardised != wanted->standardised ||
            map->weight != wanted->weight)
            rgs_candidate_clear(*cloud);
    }
    return solve(context, input, RGS_GEOMETRY_CLOUD, preparation, *cloud);
}
