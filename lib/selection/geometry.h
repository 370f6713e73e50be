/* The kinds of cluster that a fit can look for, and the settings that suit each. */
#ifndef RGS_SELECTION_GEOMETRY_H
#define RGS_SELECTION_GEOMETRY_H

#include "prepare/prepare.h"
#include "solvers/working_set.h"
#include "spectral/cut.h"
#include "spectral/graph.h"

enum { RGS_GEOMETRY_COUNT = RGS_GEOMETRY_PLAIN + 1 };

/* In fewer features, the sectors of any centred cloud pass for subspaces, and up to twice as many
 * the graph of a single blob has gaps in its spectrum. */
enum { RGS_FEW_FEATURES = 8 };

typedef struct rgs_recipe {
    rgs_penalty penalty;
    rgs_edge_rule edges;
    rgs_scaling scaling;
    rgs_affinity_kind affinity;
    rgs_cut_kind cut;
} rgs_recipe;

extern const rgs_recipe rgs_recipes[RGS_GEOMETRY_COUNT];

/* The option `geometry`, for a call that does not choose one. */
static inline rgs_geometry rgs_read_geometry(const rogsure_config *config)
{
    return (rgs_geometry)rgs_option_or(config, RGS_OPT_GEOMETRY, RGS_GEOMETRY_PLAIN);
}

/* The recipe's settings for so many samples and clusters, where the options leave them open. */
rgs_affinity_settings rgs_recipe_affinity(const rogsure_config *config, rgs_geometry geometry,
                                          int64_t samples, int64_t clusters);

#endif
