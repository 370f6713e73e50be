/* Choosing the geometry, and the number of clusters, without labels. */
#ifndef RGS_SELECTION_CHOOSE_H
#define RGS_SELECTION_CHOOSE_H

#include "selection/candidate.h"

/* Clusters `data`, which is in random order, by the geometry that the options name or that suits it
 * best. 0 clusters estimates their number. The labelled winner lives in `arena`. */
rogsure_status rgs_choose_and_cluster(rgs_context *context, const rgs_survey *survey,
                                      const rogsure_data *data, int64_t clusters, rgs_arena *arena,
                                      rgs_candidate *winner);

#endif
