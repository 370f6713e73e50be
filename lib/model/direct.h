/* The route of a method that turns prepared views into a graph, with no choice of geometry and no
 * repair. To add one, write an rgs_representer and list it in direct.c. */
#ifndef RGS_MODEL_DIRECT_H
#define RGS_MODEL_DIRECT_H

#include "methods/comparison/comparison.h"
#include "selection/candidate.h"

/* That of the option `method`, or NULL if the method takes another route. */
rgs_representer *rgs_direct_method(const rogsure_config *config);

/* Runs that method on prepared views, of any number of samples. */
rogsure_status rgs_direct_represent(rgs_context *context, const rgs_prepared *prepared,
                                    rgs_arena *arena, rgs_representation *result);

/* Prepares, represents, cuts and reports. 0 clusters estimates their number. `candidate` starts
 * zeroed, and all of it and of `found` lies in `arena`. */
rogsure_status rgs_direct_cluster(rgs_context *context, const rgs_survey *survey,
                                  const rogsure_data *data, int64_t clusters, rgs_arena *arena,
                                  rgs_candidate *candidate, rgs_representation *found);

#endif
