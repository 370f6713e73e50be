#include "selection/geometry.h"

const rgs_recipe rgs_recipes[RGS_GEOMETRY_COUNT] = {
    [RGS_GEOMETRY_CLOUD] = {.scaling = RGS_SCALING_CLOUD,
                            .penalty = {.gamma = 20,
                                        .tau = 5,
                                        .nonnegative = true,
                                        .tolerance = 0.03,
                                        .scans = 2,
                                        .one_scan_from = 1000},
                            .affinity = RGS_AFFINITY_REFINED,
                            .edges = {0.5, 5, 20},
                            .cut = RGS_CUT_REFINED},
    [RGS_GEOMETRY_SUBSPACES] =
        {.scaling = RGS_SCALING_DAMPED,
         .penalty = {.gamma = 15, .tau = 1, .tolerance = 0.02, .scans = 2, .one_scan_from = 250},
         .affinity = RGS_AFFINITY_PRUNED,
         .edges = {0.8, 6, 12},
         .cut = RGS_CUT_PIVOTED},
    [RGS_GEOMETRY_CONES] = {.scaling = RGS_SCALING_DAMPED,
                            .penalty = {.gamma = 30, .tau = 10, .tolerance = 0.2, .scans = 3},
                            .affinity = RGS_AFFINITY_REFINED,
                            .edges = {0.8, 6, 12},
                            .cut = RGS_CUT_REFINED},
    [RGS_GEOMETRY_FLAT] = {.scaling = RGS_SCALING_DAMPED,
                           .penalty = {.gamma = 200, .tau = 10, .tolerance = 0.1, .scans = 3},
                           .affinity = RGS_AFFINITY_PRUNED,
                           .edges = {0.8, 6, 30},
                           .cut = RGS_CUT_PIVOTED},
    [RGS_GEOMETRY_PLAIN] = {.scaling = RGS_SCALING_UNIT,
                            .penalty = {.gamma = 50, .tolerance = 0.02},
                            .affinity = RGS_AFFINITY_PRUNED,
                            .edges = {0.8, 6, 12},
                            .cut = RGS_CUT_PIVOTED},
};

rgs_affinity_settings rgs_recipe_affinity(const rogsure_config *config, rgs_geometry geometry,
                                          int64_t samples, int64_t clusters)
{
    const rgs_recipe *recipe = &rgs_recipes[geometry];
    const rgs_affinity_settings chosen = {
        .kind = recipe->affinity, .edges = rgs_count_edges(recipe->edges, samples, clusters)};
    return rgs_read_affinity(config, chosen);
}
