/* Separating clustered data into its clean part and its gross errors: X = L + E. */
#ifndef ROGSURE_RECOVERY_H
#define ROGSURE_RECOVERY_H

#include <rogsure/model.h>

ROGSURE_BEGIN_DECLS

/* L and E of every view. Immutable, and independent of the model and the data. */
typedef struct rogsure_recovery rogsure_recovery;

/* `data` must be what `model` was fitted on. Splits each cluster of each view into a low-rank part
 * and sparse errors, in about samples x features x rank^2 operations a pass, and keeps two doubles
 * per entry. A model fitted by the ADMM gives that solver's own E.
 *
 * Entries that are not gross are left as they are: L = X and E = 0. So are samples labelled -1.
 * For a missing entry E is NaN, and L is completed from the cluster's subspace, or stays NaN if the
 * sample lacks the whole view. A category is never gross, and a missing one gets the commonest
 * of its cluster. */
ROGSURE_API rogsure_status rogsure_recover(const rogsure_model *model, const rogsure_data *data,
                                           const rogsure_config *config,
                                           rogsure_recovery **recovery);
ROGSURE_API void rogsure_recovery_free(rogsure_recovery *recovery);

/* Copy L and E of one view, in the caller's units. `length` is samples x the view's features. */
ROGSURE_API rogsure_status rogsure_recovery_clean(const rogsure_recovery *recovery, int64_t view,
                                                  double *clean, int64_t length);
ROGSURE_API rogsure_status rogsure_recovery_errors(const rogsure_recovery *recovery, int64_t view,
                                                   double *errors, int64_t length);

/* The share of gross entries in each view, and the rank found for each cluster in each view. */
ROGSURE_API rogsure_status rogsure_recovery_report(const rogsure_recovery *recovery,
                                                   const rogsure_report **report);

ROGSURE_END_DECLS

#endif
