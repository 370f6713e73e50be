/* How well a partition explains the rows of tables as Gaussian blobs. */
#ifndef RGS_SELECTION_LIKELIHOOD_H
#define RGS_SELECTION_LIKELIHOOD_H

#include "selection/table.h"

typedef enum rgs_shapes {
    RGS_ONE_SHAPE, /* all clusters have the same covariance */
    RGS_OWN_SHAPES
} rgs_shapes;

/* The mean log-likelihood of a row and its label, as the other rows predict them, up to a constant.
 * Cutting through a Gaussian lowers it: naming the halves costs more than their narrowness gains.
 * The `count` tables have the same rows. It is NaN if those are too few to tell a covariance, or
 * if a blob of the one shape is a single row, which no other predicts. */
rogsure_status rgs_likelihood(rgs_context *context, const rgs_table *tables, int64_t count,
                              const int32_t *labels, int64_t clusters, rgs_shapes shapes,
                              double *likelihood);

#endif
