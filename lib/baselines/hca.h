/* Agglomerative clustering by the nearest-neighbour chain (Murtagh, 1983). */
#ifndef RGS_BASELINES_HCA_H
#define RGS_BASELINES_HCA_H

#include "core/context.h"
#include "linalg/centred.h"

/* Reports the whole tree, and numbers the clusters in order of their first samples. */
rogsure_status rgs_hca(rgs_context *context, const rgs_centred *data, int64_t clusters,
                       int32_t *labels);

#endif
