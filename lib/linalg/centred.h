/* Data moved to the origin and to unit size, so that squares neither overflow nor cancel. */
#ifndef RGS_LINALG_CENTRED_H
#define RGS_LINALG_CENTRED_H

#include "core/matrix.h"

/* A row of the original is mean + unit * (a row of x). */
typedef struct rgs_centred {
    rgs_matrix x;
    double *mean;
    double unit; /* a power of two, so scaling is exact */
} rgs_centred;

/* A power of two near the largest magnitude among the values, with a finite inverse; 1 if all are
 * zero. */
double rgs_unit_of(const double *values, int64_t count);

/* Centres `x` in place. The mean comes from `arena`. */
rogsure_status rgs_centre(rgs_matrix x, rgs_arena *arena, rgs_centred *centred);

/* The same on a copy. */
rogsure_status rgs_centre_copy(const rgs_matrix *x, rgs_arena *arena, rgs_centred *centred);

/* Takes `count` rows back to the original's units, in place. */
void rgs_uncentre(const rgs_centred *centred, double *rows, int64_t count);

#endif
