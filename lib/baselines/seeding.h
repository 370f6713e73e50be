/* Greedy k-means++: each centre is the best of a few samples drawn by squared distance. */
#ifndef RGS_BASELINES_SEEDING_H
#define RGS_BASELINES_SEEDING_H

#include "core/context.h"
#include "core/matrix.h"

/* Fills `centres` with rows of `x`, whose squared lengths are `norms`. Each `run` draws anew. */
rogsure_status rgs_seed_centres(rgs_context *context, const rgs_matrix *x, const double *norms,
                                int64_t run, const rgs_matrix *centres);

#endif
