/* Improving a partition on the graph itself.
 *
 * The score is the sum over clusters of within / volume^(1/3), where `volume` is the weight of the
 * cluster's edges and `within` the part that stays inside. The normalised cut, with the power 1,
 * pays as much for a detached handful of samples as for a whole class; this score does not.
 *
 * In a noisy graph, up to the share `noise` of the weight is taken to fall at random, and what it
 * adds to `within` does not count. Otherwise one cluster of nearly all samples would win. */
#ifndef RGS_SPECTRAL_REFINE_H
#define RGS_SPECTRAL_REFINE_H

#include "core/context.h"
#include "linalg/sparse.h"

/* Merges the `groups` of `labels` greedily down to `clusters`, then moves single samples, in
 * `order`, while that raises the score. Labels stay below `groups`. Whole components may have label
 * -1 and keep it. */
rogsure_status rgs_refine(rgs_context *context, const rogsure_sparse *graph, const int32_t *order,
                          double noise, int64_t groups, int64_t clusters, int32_t *labels,
                          double *score);

#endif
