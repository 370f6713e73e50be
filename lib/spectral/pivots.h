/* A start for k-means on eigenvectors that needs no restarts (Damle, Minden and Ying, 2019). */
#ifndef RGS_SPECTRAL_PIVOTS_H
#define RGS_SPECTRAL_PIVOTS_H

#include "linalg/eigen.h"

/* Pivoted QR on the top left `rows` x m corner of the vectors: m times, takes the row farthest from
 * the span of those before it. Different clusters have nearly orthogonal rows, so each gets one of
 * the m x m orthonormal `directions`. */
RGS_DECLARE_KERNEL(rogsure_status, rgs_pivot_directions,
                   (rgs_context * context, const rgs_eigenpairs *pairs, int64_t rows, int64_t m,
                    double *directions));

#endif
