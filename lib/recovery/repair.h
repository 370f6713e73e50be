/* Mending a clustering of data with gross errors, by the subspaces that it reveals. */
#ifndef RGS_RECOVERY_REPAIR_H
#define RGS_RECOVERY_REPAIR_H

#include "core/context.h"
#include "prepare/survey.h"

/* So many clusters are tried before all, so that declining is cheap. */
enum { RGS_TRIAL_CLUSTERS = 3 };

/* Whether a repair is worth its cost: the survey found gross errors, or a small block of some
 * cluster is low-rank but for gaps, errors or strangers. `data` is in random order. */
rogsure_status rgs_repair_is_due(const rogsure_data *data, const rgs_survey *survey,
                                 int64_t clusters, const int32_t *labels, bool *due);

typedef struct rgs_repaired {
    bool accepted;    /* the clusters are low-rank plus sparse; else the labels are as they were */
    bool suspect;     /* most samples lie in subspaces, but one may join several */
    double mean_rank; /* over the samples; lower for a better partition */
    rgs_matrix
        *clean; /* if either flag is set: each view's L, in the units and order of the data */
} rgs_repaired;

/* Recovers each cluster's subspace in each view, moves every sample to the cluster that explains it
 * best, and repeats while labels move. Label -1 stays, no cluster is emptied, and in L a view that
 * a sample lacks stays NaN. L lives in `arena`. */
rogsure_status rgs_repair(rgs_context *context, const rogsure_data *data, int64_t clusters,
                          int32_t *labels, rgs_arena *arena, rgs_repaired *result);

#endif
