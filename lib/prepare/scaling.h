/* Choosing each view's map from its survey. */
#ifndef RGS_PREPARE_SCALING_H
#define RGS_PREPARE_SCALING_H

#include "prepare/survey.h"

/* The least distance between the values of a feature that has only a few, and otherwise 0. */
double rgs_feature_step(const rgs_view_survey *view, int64_t feature);

/* Sparse, with more features than samples. Standardising it would blow up the rare ones. */
static inline bool rgs_view_is_text(const rgs_view_survey *view)
{
    return rgs_view_is_sparse(view) && view->varying > view->rows.rows;
}

/* A cloud's preparation that only shifts and scales the features: all of a view by one factor, or
 * each to the same spread if `standardised`. */
rogsure_status rgs_undistorted_cloud(rgs_context *context, const rgs_survey *survey,
                                     bool standardised, rgs_arena *arena,
                                     rgs_preparation *preparation);

#endif
