/* Building the fitted union of subspaces. */
#ifndef RGS_CLASSIFY_UOS_H
#define RGS_CLASSIFY_UOS_H

#include <rogsure/uos.h>

#include "methods/method.h"

struct rgs_mixture;

/* Describes the clusters of `samples`. Labels may be -1 and clusters empty. The UoS copies the
 * preparation and, for that kind only, the mixture, whose component c must be cluster c.
 * `given` has the same samples as the caller gave them; without it the UoS takes no new data. */
rogsure_status rgs_uos_build(rgs_context *context, const rogsure_data *given,
                             const rgs_preparation *preparation, const rgs_samples *samples,
                             const int32_t *labels, int64_t clusters, rgs_uos_kind kind,
                             const struct rgs_mixture *mixture, rogsure_uos **uos);

/* Fits a subspace to each cluster of `labels`, and gives every sample the nearest of them. */
rogsure_status rgs_nearest_subspaces(rgs_context *context, const rgs_preparation *preparation,
                                     const rgs_samples *samples, const int32_t *labels,
                                     int64_t clusters, int32_t *nearest);

/* One minus the confidence of each prepared sample in the cluster that `labels` gives it. If that
 * is -1 the nearest cluster is used, which costs a factor of their number. */
rogsure_status rgs_uos_outlier_scores(rgs_context *context, const rogsure_uos *uos,
                                      const rgs_samples *samples, const int32_t *labels,
                                      double *scores);

/* Another reference, to be released with rogsure_uos_free. Any thread may call it. */
rogsure_uos *rgs_uos_retain(const rogsure_uos *uos);

#endif
