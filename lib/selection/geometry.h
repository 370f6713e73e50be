/* The kinds of cluster that a fit can look for, and the settings that suit each. */
#ifndef RGS_SELECTION_GEOMETRY_H
#define RGS_SELECTION_GEOMETRY_H

#include "prepare/prepare.h"
#include "solvers/working_set.h"
#include "spectral/cut.h"
#include "spectral/graph.h"

enum { RGS_GEOMETRY_COUNT = RGS_GEOMETRY_PLAIN + 1 };

typedef struct rgs_recipe {
    const char *name;
    rgs_penalty penalty;
    rgs_edge_rule edges;
    double wide_weight;
    rgs_scaling scaling;
    rgs_affinity_kind affinity;
    rgs_cut_kind cut;
} rgs_recipe;

extern const rgs_recipe rgs_recipes[RGS_GEOMETRY_COUNT];

/* The recipe's settings for so many samples and clusters, where the options leave them open. */
rgs_affinity_settings rgs_recipe_affinity(const rogsure_config *config, const rgs_recipe *recipe,
                                          int64_t samples, int64_t clusters);

#endif
