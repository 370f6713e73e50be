/* The fitted union of subspaces (UoS), which classifies new samples: see docs/classification.md. */
#ifndef ROGSURE_UOS_H
#define ROGSURE_UOS_H

#include <rogsure/config.h>
#include <rogsure/data.h>

ROGSURE_BEGIN_DECLS

/* A description of each cluster, with the preparation of the views. It is immutable, and
 * outlives whatever it was made from. rogsure_model_uos gives the one of a fit. */
typedef struct rogsure_uos rogsure_uos;

/* Fits a UoS to known labels, one for each of the `samples`. Classes are numbered from 0, and a
 * sample labelled -1 belongs to none. A number that no sample has is never predicted. */
ROGSURE_API rogsure_status rogsure_uos_create(const rogsure_data *data, const int32_t *labels,
                                              int64_t samples, const rogsure_config *config,
                                              rogsure_uos **uos);
ROGSURE_API void rogsure_uos_free(rogsure_uos *uos);

/* Either output may be NULL. */
ROGSURE_API rogsure_status rogsure_uos_shape(const rogsure_uos *uos, int64_t *views,
                                             int64_t *clusters);

/* The number of features that new data must have in `view`. */
ROGSURE_API rogsure_status rogsure_uos_features(const rogsure_uos *uos, int64_t view,
                                                int64_t *features);

/* The subspace of one cluster in one view: `dimension` orthonormal rows of length `width`, in
 * prepared coordinates, strongest first. They live as long as the UoS. The dimension is 0 for the
 * methods that fit no subspaces. Any output may be NULL. */
ROGSURE_API rogsure_status rogsure_uos_basis(const rogsure_uos *uos, int64_t cluster, int64_t view,
                                             const float **basis, int64_t *dimension,
                                             int64_t *width);

/* Files are portable between machines: see docs/format.md. A failed save leaves an older file at
 * `path` whole. Loading refuses a damaged file with ROGSURE_ERROR_FORMAT. */
ROGSURE_API rogsure_status rogsure_uos_save(const rogsure_uos *uos, const char *path);
ROGSURE_API rogsure_status rogsure_uos_load(const char *path, rogsure_uos **uos);

/* The same bytes in memory. Saving sets *size to their number; pass a NULL buffer to learn it. */
ROGSURE_API rogsure_status rogsure_uos_save_memory(const rogsure_uos *uos, void *buffer,
                                                   int64_t capacity, int64_t *size);
ROGSURE_API rogsure_status rogsure_uos_load_memory(const void *buffer, int64_t size,
                                                   rogsure_uos **uos);

/* A UoS with options and scratch space, for one thread at a time. The UoS and the config may be
 * freed once it exists; it keeps the config's callbacks. */
typedef struct rogsure_predictor rogsure_predictor;

ROGSURE_API rogsure_status rogsure_predictor_create(const rogsure_uos *uos,
                                                    const rogsure_config *config,
                                                    rogsure_predictor **predictor);
ROGSURE_API void rogsure_predictor_free(rogsure_predictor *predictor);

/* Labels `data`, which has the views of the fit and `samples` samples, in time linear in those.
 * `scores` is samples x clusters, or NULL. A sample goes to the cluster with the highest score.
 * A missing view is left out of its scores. It gets -1 if it has nothing usable, or if its
 * confidence is below the option min_confidence. */
ROGSURE_API rogsure_status rogsure_predict(rogsure_predictor *predictor, const rogsure_data *data,
                                           int32_t *labels, double *scores, int64_t samples);

/* The same, with a confidence for each sample, or NULL. It runs from 0 to 1: about 0.5 or more for
 * a sample as close to its cluster as the training samples were, and near 0 for an outlier. */
ROGSURE_API rogsure_status rogsure_predict_with_confidence(rogsure_predictor *predictor,
                                                           const rogsure_data *data,
                                                           int32_t *labels, double *scores,
                                                           double *confidence, int64_t samples);

/* One sample, for real-time loops: no allocation, thread or callback. `features` has the views one
 * after another, `count` values in all, with the order and the category codes of the fit.
 * `scores` (one per cluster) and `confidence` may be NULL. */
ROGSURE_API rogsure_status rogsure_predict_one(rogsure_predictor *predictor, const double *features,
                                               int64_t count, int32_t *label, double *scores,
                                               double *confidence);

ROGSURE_END_DECLS

#endif
