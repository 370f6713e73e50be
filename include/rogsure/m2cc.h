/* Multi-kernel multi-view canonical correlations (M2CC), with KMCCA, KCCA and KPCA: features on
 * which the views agree. See docs/m2cc.md, and the options whose names begin with m2cc_. */
#ifndef ROGSURE_M2CC_H
#define ROGSURE_M2CC_H

#include <rogsure/config.h>
#include <rogsure/data.h>
#include <rogsure/report.h>

ROGSURE_BEGIN_DECLS

/* A projection for each view, with that view's preparation and kernels. It is immutable, and
 * outlives whatever it was made from. */
typedef struct rogsure_m2cc rogsure_m2cc;

/* How the views' features are joined. KPCA has one projection for all views, so both agree. */
typedef enum rogsure_m2cc_fusion {
    ROGSURE_M2CC_SUM = 0,  /* `components` per sample */
    ROGSURE_M2CC_STACK = 1 /* `projections` x `components` per sample, view after view */
} rogsure_m2cc_fusion;

typedef enum rogsure_m2cc_distance {
    ROGSURE_M2CC_EUCLIDEAN = 0,
    ROGSURE_M2CC_COSINE = 1
} rogsure_m2cc_distance;

/* Fits complete data of two or more `samples`. `labels`, one for each, may be NULL. They never
 * affect the projections: the model keeps the features of every sample whose label is not -1, for
 * rogsure_m2cc_classify.
 *
 * A view whose m2cc_kernels is `precomputed` holds one or more symmetric, positive semidefinite
 * samples x samples kernels side by side. For new samples it holds their kernel values against the
 * training samples, in the same order.
 *
 * A view whose kernel has rank r takes time n r^2 and memory n r. The low-rank route limits r, and
 * warns if that matters. */
ROGSURE_API rogsure_status rogsure_m2cc_fit(const rogsure_data *data, const int32_t *labels,
                                            int64_t samples, const rogsure_config *config,
                                            rogsure_m2cc **m2cc, rogsure_report **report);
ROGSURE_API void rogsure_m2cc_free(rogsure_m2cc *m2cc);

/* `projections` equals `views`, or is 1 for KPCA. `components` is below the option
 * m2cc_components if the kernels' rank is. `labelled` counts the samples kept for classification.
 * Any output may be NULL. */
ROGSURE_API rogsure_status rogsure_m2cc_shape(const rogsure_m2cc *m2cc, int64_t *views,
                                              int64_t *projections, int64_t *components,
                                              int64_t *labelled);

/* The number of features that new data must have in `view`. */
ROGSURE_API rogsure_status rogsure_m2cc_features(const rogsure_m2cc *m2cc, int64_t view,
                                                 int64_t *features);

/* Borrows the eigenvalues (components, descending) and the correlations between the views'
 * features on the training samples (components x projections x projections). Either output may be
 * NULL. */
ROGSURE_API rogsure_status rogsure_m2cc_arrays(const rogsure_m2cc *m2cc, const double **eigenvalues,
                                               const double **correlations);

/* Fills `features`, a row per sample and `length` in all, for any samples that have the views of
 * the fit. The rows can be a view of rogsure_fit. */
ROGSURE_API rogsure_status rogsure_m2cc_transform(const rogsure_m2cc *m2cc,
                                                  const rogsure_data *data,
                                                  const rogsure_config *config,
                                                  rogsure_m2cc_fusion fusion, double *features,
                                                  int64_t length);

/* The features (samples x components) of `view` alone, which is the only view in `data`. */
ROGSURE_API rogsure_status rogsure_m2cc_transform_view(const rogsure_m2cc *m2cc,
                                                       const rogsure_data *data,
                                                       const rogsure_config *config, int64_t view,
                                                       double *features, int64_t length);

/* Gives each of the `samples` the label of the nearest labelled training sample. A tie goes to the
 * first of those, and a zero vector is at cosine distance 1 from everything. */
ROGSURE_API rogsure_status rogsure_m2cc_classify(const rogsure_m2cc *m2cc, const rogsure_data *data,
                                                 const rogsure_config *config,
                                                 rogsure_m2cc_fusion fusion,
                                                 rogsure_m2cc_distance distance, int32_t *labels,
                                                 int64_t samples);

/* As for a UoS: see uos.h and docs/format.md. */
ROGSURE_API rogsure_status rogsure_m2cc_save(const rogsure_m2cc *m2cc, const char *path);
ROGSURE_API rogsure_status rogsure_m2cc_load(const char *path, rogsure_m2cc **m2cc);
ROGSURE_API rogsure_status rogsure_m2cc_save_memory(const rogsure_m2cc *m2cc, void *buffer,
                                                    int64_t capacity, int64_t *size);
ROGSURE_API rogsure_status rogsure_m2cc_load_memory(const void *buffer, int64_t size,
                                                    rogsure_m2cc **m2cc);

ROGSURE_END_DECLS

#endif
