/* Classical clustering of all views side by side, as given: nothing is standardised or weighted.
 *
 * Each call needs the option `clusters` (k) and complete data (n samples, m features in all), and
 * writes a label from 0 to k - 1 for each sample. `report` may be NULL; otherwise the caller frees
 * it. docs/baselines.md lists the options and the report's entries. */
#ifndef ROGSURE_BASELINES_H
#define ROGSURE_BASELINES_H

#include <rogsure/config.h>
#include <rogsure/data.h>
#include <rogsure/report.h>

ROGSURE_BEGIN_DECLS

/* k-means with greedy k-means++ starts. A step costs at most O(n m k). */
ROGSURE_API rogsure_status rogsure_kmeans(const rogsure_data *data, const rogsure_config *config,
                                          int32_t *labels, int64_t samples,
                                          rogsure_report **report);

/* A Gaussian mixture fitted by EM. A step costs O(n m^2 k), or O(n m k) with covariance=diagonal.
 * Refused if the covariances would exceed the option `memory_limit`. */
ROGSURE_API rogsure_status rogsure_gmm(const rogsure_data *data, const rogsure_config *config,
                                       int32_t *labels, int64_t samples, rogsure_report **report);

/* Agglomerative clustering by Euclidean distance and the option `linkage`. Takes O(n^2 m) time and
 * up to 8 n^2 bytes, and is refused if they exceed the option `memory_limit`. */
ROGSURE_API rogsure_status rogsure_hca(const rogsure_data *data, const rogsure_config *config,
                                       int32_t *labels, int64_t samples, rogsure_report **report);

ROGSURE_END_DECLS

#endif
