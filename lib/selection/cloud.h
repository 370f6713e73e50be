/* The graphs that are made from more than a candidate's coefficients. */
#ifndef RGS_SELECTION_CLOUD_H
#define RGS_SELECTION_CLOUD_H

#include "selection/candidate.h"

/* Sets the affinity of a solved candidate to the sum of its coefficients' edges, a few to more
 * distant samples and, unless `cones` is NULL, some by the samples as those are prepared. */
rogsure_status rgs_connect_widely(rgs_context *context, rgs_candidate *candidate,
                                  const rgs_candidate *cones, int64_t clusters);

/* Sets the affinity to one whose components are the clusters of `labels`. */
rogsure_status rgs_connect_within(rgs_context *context, rgs_candidate *candidate,
                                  const int32_t *labels, int64_t clusters);

#endif
