/* The approximate search: groups of similar samples, each with a small pool of atoms near it. */
#ifndef RGS_NEIGHBOURS_POOLS_H
#define RGS_NEIGHBOURS_POOLS_H

#include "neighbours/scan.h"

enum { RGS_POOL_SIZE = 576, RGS_LARGEST_GROUP = 3 * RGS_SCAN_BLOCK };

typedef struct rgs_pool {
    int64_t group, size; /* the pool starts with its group */
    const int32_t *samples;
} rgs_pool;

/* Every sample is in the group of exactly one pool. */
typedef struct rgs_pools {
    int64_t count;
    rgs_pool *pool;
} rgs_pools;

/* For products of samples in random order with themselves, in time linear in their number.
 * `clusters` is how many are expected. */
rogsure_status rgs_find_pools(rgs_context *context, const rgs_products *products, rgs_score score,
                              int64_t clusters, rgs_arena *arena, rgs_pools *pools);

#endif
