/* Comparing a clustering with known classes.
 *
 * `truth` and `labels` hold one value per sample. The values need not be consecutive, and the
 * numbers of classes and clusters may differ; each is limited to ROGSURE_MAX_CLUSTERS. In `labels`,
 * -1 means "no cluster": it is never matched to a class, and otherwise counts as one more cluster.
 * Calls cost O(n log k). Matching adds O(k^3) and refuses more than 1e8 class-cluster pairs. */
#ifndef ROGSURE_METRICS_H
#define ROGSURE_METRICS_H

#include <rogsure/base.h>

ROGSURE_BEGIN_DECLS

/* The share of samples, 0 to 1, that are right under the best one-to-one matching. */
ROGSURE_API rogsure_status rogsure_accuracy(const int32_t *truth, const int32_t *labels,
                                            int64_t samples, double *accuracy);

/* Mutual information over the arithmetic mean of the two entropies, 0 to 1. */
ROGSURE_API rogsure_status rogsure_nmi(const int32_t *truth, const int32_t *labels, int64_t samples,
                                       double *nmi);

/* The adjusted Rand index: 1 for equal partitions, about 0 for unrelated ones. */
ROGSURE_API rogsure_status rogsure_ari(const int32_t *truth, const int32_t *labels, int64_t samples,
                                       double *ari);

/* Counts the distinct values and, unless `values` is NULL, writes them there in ascending order.
 * The two calls below list classes and clusters in that order. */
ROGSURE_API rogsure_status rogsure_distinct_labels(const int32_t *labels, int64_t samples,
                                                   int32_t *values, int64_t capacity,
                                                   int64_t *count);

/* Fills `counts` (classes x clusters) with the number of samples of each class in each cluster. */
ROGSURE_API rogsure_status rogsure_confusion(const int32_t *truth, const int32_t *labels,
                                             int64_t samples, int64_t *counts, int64_t classes,
                                             int64_t clusters);

/* The matching behind the accuracy: for each cluster its class, a value of `truth`, or -1. */
ROGSURE_API rogsure_status rogsure_matching(const int32_t *truth, const int32_t *labels,
                                            int64_t samples, int32_t *matched, int64_t clusters);

ROGSURE_END_DECLS

#endif
