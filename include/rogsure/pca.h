/* Principal component analysis of all views side by side. The data must be complete. */
#ifndef ROGSURE_PCA_H
#define ROGSURE_PCA_H

#include <rogsure/config.h>
#include <rogsure/data.h>

ROGSURE_BEGIN_DECLS

/* Immutable. */
typedef struct rogsure_pca rogsure_pca;

/* `components` is at most the smaller of the numbers of samples and features. The method is exact,
 * or approximate (option `seed`) when `components` is far below both: see docs/baselines.md. */
ROGSURE_API rogsure_status rogsure_pca_fit(const rogsure_data *data, const rogsure_config *config,
                                           int64_t components, rogsure_pca **pca);
ROGSURE_API void rogsure_pca_free(rogsure_pca *pca);

/* Either output may be NULL. */
ROGSURE_API rogsure_status rogsure_pca_shape(const rogsure_pca *pca, int64_t *components,
                                             int64_t *features);

/* Borrows the mean (features), the axes (components x features) and the variances along them
 * (components, descending, with divisor n - 1). Any output may be NULL. The axes are orthonormal,
 * each with its largest entry positive; those beyond the rank of the data are zero. */
ROGSURE_API rogsure_status rogsure_pca_arrays(const rogsure_pca *pca, const double **mean,
                                              const double **axes, const double **variances);

/* Fills `scores` (samples x components, `length` in all) with the coordinates of any samples that
 * have the fitted number of features. Named ones are matched as in inputs.h. */
ROGSURE_API rogsure_status rogsure_pca_project(const rogsure_pca *pca, const rogsure_data *data,
                                               const rogsure_config *config, double *scores,
                                               int64_t length);

ROGSURE_END_DECLS

#endif
