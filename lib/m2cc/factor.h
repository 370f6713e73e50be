/* K ~ G'G by randomly pivoted Cholesky (Chen, Epperly, Tropp and Webber), a block of pivots at a
 * time. Only the pivots' rows of K are ever computed. */
#ifndef RGS_M2CC_FACTOR_H
#define RGS_M2CC_FACTOR_H

#include "m2cc/kernels.h"

typedef struct rgs_factor {
    rgs_matrix g;    /* rank x n, less `means`: the factor of the centred kernel */
    double *means;   /* rank */
    int32_t *pivots; /* rank */
    double error;    /* an estimate, on the high side, of the largest eigenvalue of K - G'G */
} rgs_factor;

/* Stops at the rank `most`, when the trace of K - G'G is below `tolerance`, or when only rounding
 * is left. Refuses a kernel too large or small to work with, naming `view`. */
rogsure_status rgs_factor_kernel(rgs_context *context, const rgs_kernel_sum *sum,
                                 const rgs_points *points, int64_t view, int64_t most,
                                 double tolerance, rgs_arena *arena, rgs_factor *factor);

/* Turns `axes` (rank x d), which apply to a column of G, into coefficients that apply to a sample's
 * kernel values at the pivots. */
void rgs_axes_to_coefficients(const rgs_factor *factor, const rgs_matrix *axes);

#endif
