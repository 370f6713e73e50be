/* The outlier rule of robust-ssc within a fit. */
#ifndef RGS_MODEL_OUTLIERS_H
#define RGS_MODEL_OUTLIERS_H

#include "prepare/order.h"
#include "selection/input.h"

/* What the rule found among all working samples. Zeroed if it has not been applied. */
typedef struct rgs_outliers {
    rgs_order order; /* as it was before any left */
    double *norms, *flags;
    double threshold;
    int64_t removed; /* of the caller's rows */
} rgs_outliers;

/* Takes the flagged samples out of `order`, in place, as if they were unusable. */
rogsure_status rgs_remove_outliers(rgs_context *context, const rgs_input *input, rgs_arena *arena,
                                   rgs_order *order, rgs_outliers *outliers);

/* Reports the rule's findings by the caller's rows: those that led to a removal, or else those of
 * the fit, if its form has any. */
rogsure_status rgs_restore_outliers(rgs_context *context, const rgs_order *order,
                                    const rgs_outliers *before);

#endif
