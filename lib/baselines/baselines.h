/* The classical clustering methods, as the fit calls them. */
#ifndef RGS_BASELINES_BASELINES_H
#define RGS_BASELINES_BASELINES_H

#include "baselines/gmm.h"

/* Clusters the rows of a finite `x`, which it spoils, by kmeans, gmm or hca, and reports. Only gmm
 * fills `mixture`, from `arena`. */
rogsure_status rgs_baseline(rgs_context *context, rgs_method_name chosen, const rgs_matrix *x,
                            int64_t clusters, rgs_arena *arena, int32_t *labels,
                            rgs_mixture *mixture);

#endif
