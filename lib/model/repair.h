/* Mending a clustering of data with gross errors, by the subspaces that it reveals. */
#ifndef RGS_MODEL_REPAIR_H
#define RGS_MODEL_REPAIR_H

#include "core/context.h"
#include "core/data.h"

/* Recovers each cluster's subspace in each view, moves every sample to the cluster that explains it
 * best, and repeats while labels move. Label -1 stays, and no cluster is emptied.
 *
 * If the clusters are low-rank plus sparse, sets *accepted and fills `clean` with each view's L, in
 * `arena` and in the units and row order of `data`; a view that a sample lacks stays NaN. Otherwise
 * `labels` and `clean` are left as they were. */
rogsure_status rgs_repair(rgs_context *context, const rogsure_data *data, int64_t clusters,
                          int32_t *labels, rgs_arena *arena, rgs_matrix *clean, bool *accepted);

#endif
