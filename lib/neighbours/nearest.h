/* Each sample's most similar atoms. */
#ifndef RGS_NEIGHBOURS_NEAREST_H
#define RGS_NEIGHBOURS_NEAREST_H

#include "linalg/sparse.h"
#include "neighbours/scan.h"

typedef struct rgs_search {
    rgs_score score;
    int64_t samples; /* only the first so many are searched for */
    int64_t count;   /* neighbours of each */
    /* Each block of samples sees only this many consecutive atoms, from a random place. With atoms
     * in random order, that thins out a much wider neighbourhood. */
    int64_t window;
} rgs_search;

/* Row i of `nearest` holds sample i's neighbours and their scores, in no order. */
rogsure_status rgs_nearest(rgs_context *context, const rgs_products *products, rgs_search search,
                           rgs_arena *arena, rogsure_sparse *nearest);

#endif
