/* Recognising compact groups that lie far apart. Self-representation can mix them, since a group
 * between two others is a combination of those two. */
#ifndef RGS_SELECTION_BLOBS_H
#define RGS_SELECTION_BLOBS_H

#include "selection/metric.h"

typedef enum rgs_parting { RGS_JOINED, RGS_TOUCHING, RGS_DISTANT } rgs_parting;

typedef struct rgs_blobs {
    rgs_parting parting; /* of the closest two */
    int64_t count;       /* 0 if the samples do not form blobs */
    int32_t *labels;
} rgs_blobs;

/* Looks for exactly `clusters` blobs, or with 0 for as many as there are. The samples are in random
 * order. The labels live in `arena`. */
rogsure_status rgs_find_blobs(rgs_context *context, const rgs_metric *metric, int64_t clusters,
                              rgs_arena *arena, rgs_blobs *blobs);

#endif
