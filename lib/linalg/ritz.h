/* The dense steps of subspace iteration, on tall blocks of vectors. */
#ifndef RGS_LINALG_RITZ_H
#define RGS_LINALG_RITZ_H

#include "linalg/adjacency.h"

typedef struct rgs_subspace {
    const rgs_adjacency *matrix;
    int64_t width;
    float *x, *y;   /* blocks of matrix->rows x width: the basis, and a function of N times it */
    double *values; /* a Ritz value for each column, descending */
} rgs_subspace;

static inline void rgs_swap_blocks(rgs_subspace *space)
{
    float *x = space->x;
    space->x = space->y;
    space->y = x;
}

/* Removes the components' own eigenvectors from x. */
rogsure_status rgs_deflate(const rgs_subspace *space);

/* Given y = N x, replaces x with the Ritz vectors of its span, sets their values, and spoils y. */
rogsure_status rgs_rayleigh_ritz(rgs_context *context, rgs_subspace *space);

/* Given y = scale (N - shift I) x, corrects the values for rounding and gives each column's
 * residual |N x - value x| / |x|. */
rogsure_status rgs_ritz_residuals(const rgs_subspace *space, double scale, double shift,
                                  double *residuals);

#endif
