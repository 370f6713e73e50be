/* k-means: greedy k-means++ seeding (Arthur and Vassilvitskii, 2007), then Lloyd's iteration. */
#ifndef RGS_BASELINES_KMEANS_H
#define RGS_BASELINES_KMEANS_H

#include "core/context.h"
#include "linalg/centred.h"

typedef struct rgs_kmeans_settings {
    int64_t clusters;      /* 1..rows */
    int64_t restarts;      /* at least 1; the run of least inertia is kept */
    int64_t iterations;    /* the limit for each run, at least 1 */
    const double *initial; /* centroids to start the first run from, or NULL */
} rgs_kmeans_settings;

typedef struct rgs_kmeans_result {
    double inertia; /* the sum of squared distances to the centroids */
    int64_t iterations;
    bool converged;
} rgs_kmeans_result;

/* Clusters the rows of a finite `x`, leaving the report alone. A cluster stays empty only if there
 * are too few distinct rows. `centroids` (clusters x columns) and `result` may be NULL. */
rogsure_status rgs_kmeans(rgs_context *context, const rgs_matrix *x, rgs_kmeans_settings settings,
                          int32_t *labels, double *centroids, rgs_kmeans_result *result);

/* The same for data that is centred already. The other arguments stay in the original's units. */
rogsure_status rgs_kmeans_centred(rgs_context *context, const rgs_centred *data,
                                  rgs_kmeans_settings settings, int32_t *labels, double *centroids,
                                  rgs_kmeans_result *result);

#endif
