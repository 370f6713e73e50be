/* The principal subspace of one cluster in one view. */
#ifndef RGS_CLASSIFY_SUBSPACE_H
#define RGS_CLASSIFY_SUBSPACE_H

#include "core/isa.h"
#include "core/memory.h"

#include <stdbool.h>

/* Single precision cannot tell a variance below this share of a row's squared length from 0. */
#define RGS_NEGLIGIBLE_VARIANCE 1e-6

enum { RGS_AUTO_DIMENSION = -1 };

typedef struct rgs_subspace {
    /* Given: */
    bool affine;       /* whether to fit a centre */
    int64_t members;   /* reduced by the outliers that the fit drops */
    int64_t width;     /* of a row */
    int64_t dimension; /* or RGS_AUTO_DIMENSION; replaced by the one fitted */
    /* Found: */
    float *axes;      /* the centre if affine, then `dimension` orthonormal rows */
    double *variance; /* along each of those directions */
    double spread;    /* the members' mean squared distance from the centre */
} rgs_subspace;

/* Fits `rows` (members x width, with members >= 1), which it destroys, in time linear in their
 * size. The results come from `arena`. Workers may call it. */
RGS_DECLARE_KERNEL(rogsure_status, rgs_fit_subspace,
                   (float *rows, rgs_arena *arena, rgs_subspace *subspace));

#endif
