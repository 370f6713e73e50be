/* The main job: cluster unlabelled samples seen by several sensors. */
#ifndef ROGSURE_MODEL_H
#define ROGSURE_MODEL_H

#include <rogsure/config.h>
#include <rogsure/data.h>
#include <rogsure/report.h>
#include <rogsure/sparse.h>

ROGSURE_BEGIN_DECLS

/* One finished fit. Immutable, and independent of the data and config that it came from. */
typedef struct rogsure_model rogsure_model;
struct rogsure_uos;

/* Prepares the views, represents each sample by others, cuts the resulting graph and fits a
 * subspace to each cluster. The option `method` selects another algorithm for the same job. */
ROGSURE_API rogsure_status rogsure_fit(const rogsure_data *data, const rogsure_config *config,
                                       rogsure_model **model);
ROGSURE_API void rogsure_model_free(rogsure_model *model);

/* Any output may be NULL. */
ROGSURE_API rogsure_status rogsure_model_shape(const rogsure_model *model, int64_t *samples,
                                               int64_t *views, int64_t *clusters);

/* Copies one label per sample. Clusters are numbered from 0; a sample with nothing usable gets -1.
 */
ROGSURE_API rogsure_status rogsure_model_labels(const rogsure_model *model, int32_t *labels,
                                                int64_t samples);

/* W of one view, samples x samples: row j holds the samples that explain sample j, as prepared.
 * Views that were solved jointly share one pattern, so some stored entries are 0.
 * Like the affinity it exists only for methods that build a graph. */
ROGSURE_API rogsure_status rogsure_model_coefficients(const rogsure_model *model, int64_t view,
                                                      const rogsure_sparse **coefficients);

/* The symmetric graph that was cut, samples x samples. Of equal samples only the first has edges.
 */
ROGSURE_API rogsure_status rogsure_model_affinity(const rogsure_model *model,
                                                  const rogsure_sparse **affinity);

/* Convergence, warnings, the view weights and every choice that the fit made. */
ROGSURE_API rogsure_status rogsure_model_report(const rogsure_model *model,
                                                const rogsure_report **report);

/* The fitted union of subspaces (uos.h). It outlives the model: free it with rogsure_uos_free. */
ROGSURE_API rogsure_status rogsure_model_uos(const rogsure_model *model, struct rogsure_uos **uos);

ROGSURE_END_DECLS

#endif
