#include "model/geometry.h"

/* clang-format off */
const rgs_recipe rgs_recipes[RGS_GEOMETRY_COUNT] = {
    [RGS_CLOUD] = {
        "cloud", RGS_SCALING_CLOUD, {.gamma = 20, .tau = 5, .nonnegative = true},
        RGS_AFFINITY_REFINED, 0.5, 5, 20, 0.1, RGS_CUT_REFINED},
    [RGS_SUBSPACES] = {
        "subspaces", RGS_SCALING_DAMPED, {.gamma = 15, .tau = 1},
        RGS_AFFINITY_PRUNED, 0.8, 6, 12, 0, RGS_CUT_PIVOTED},
    [RGS_CONES] = {
        "cones", RGS_SCALING_DAMPED, {.gamma = 30, .tau = 10, .scans = 4},
        RGS_AFFINITY_REFINED, 0.8, 6, 12, 0, RGS_CUT_REFINED},
    [RGS_FLAT] = {
        "flat", RGS_SCALING_DAMPED, {.gamma = 200, .tau = 10, .scans = 4},
        RGS_AFFINITY_PRUNED, 0.8, 6, 30, 0, RGS_CUT_PIVOTED},
    [RGS_PLAIN] = {
        "plain", RGS_SCALING_UNIT, {.gamma = 50},
        RGS_AFFINITY_PRUNED, 0.8, 6, 12, 0, RGS_CUT_PIVOTED},
};
/* clang-format on */
