/* Single linkage without a matrix of distances, by Prim's spanning tree (Muellner, 2011). */
#ifndef RGS_BASELINES_SPANNING_H
#define RGS_BASELINES_SPANNING_H

#include "core/context.h"
#include "core/matrix.h"

/* Orders the samples as the tree reaches them, so that every cluster is a run of that order.
 * gaps[p] is the squared distance at which places p and p + 1 come into one cluster. */
rogsure_status rgs_spanning_order(const rgs_context *context, const rgs_matrix *x, int32_t *order,
                                  double *gaps);

#endif
