/* From each view's coefficients to one graph. All matrices are n x n, and results have positive
 * values and no diagonal. Rows never repeat a column, but only the affinity's are sorted. */
#ifndef RGS_SPECTRAL_GRAPH_H
#define RGS_SPECTRAL_GRAPH_H

#include "core/context.h"
#include "linalg/sparse.h"

/* The option `fusion`, with "auto" resolved from the preset and the method. */
rgs_fusion rgs_read_fusion(const rogsure_config *config);

/* `coefficients` is an array of `views` matrices. */
rogsure_status rgs_fuse(rgs_context *context, const rogsure_sparse *coefficients, int64_t views,
                        rgs_fusion fusion, rgs_arena *arena, rogsure_sparse *fused);

typedef struct rgs_affinity_settings {
    rgs_affinity_kind kind;
    int64_t edges; /* kept per row, unless plain */
} rgs_affinity_settings;

/* A sample keeps `share` of the mean size of a cluster as edges, within two limits. */
typedef struct rgs_edge_rule {
    double share;
    int64_t fewest, most;
} rgs_edge_rule;

/* `clusters` is 0 if unknown. */
int64_t rgs_count_edges(rgs_edge_rule rule, int64_t samples, int64_t clusters);

/* `chosen`, overridden by the options `affinity` and `edges` unless they are "auto". */
rgs_affinity_settings rgs_read_affinity(const rogsure_config *config, rgs_affinity_settings chosen);

/* The F of the affinity F + F'. Unless the kind is plain, its rows sum to 1. */
rogsure_status rgs_directed_edges(rgs_context *context, const rogsure_sparse *fused,
                                  rgs_affinity_settings settings, rgs_arena *arena,
                                  rogsure_sparse *directed);

/* The plain affinity with its diagonal, at the samples that have an edge. */
rogsure_status rgs_affinity_with_loops(rgs_context *context, const rogsure_sparse *fused,
                                       rgs_arena *arena, rogsure_sparse *affinity);

rogsure_status rgs_affinity(rgs_context *context, const rogsure_sparse *fused,
                            rgs_affinity_settings settings, rgs_arena *arena,
                            rogsure_sparse *affinity);

#endif
