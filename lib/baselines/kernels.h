/* The inner loops of k-means and agglomeration. */
#ifndef RGS_BASELINES_KERNELS_H
#define RGS_BASELINES_KERNELS_H

#include <stdint.h>

#include "core/isa.h"

RGS_DECLARE_KERNEL(double, rgs_squared_distance, (const double *a, const double *b, int64_t n));

/* For each column of `scores` (rows x count), with offsets[r] added to row r: the two least values
 * and the row of the least. */
RGS_DECLARE_KERNEL(void, rgs_two_least,
                   (const double *scores, const double *offsets, int64_t rows, int64_t count,
                    double *restrict least, double *restrict second, int64_t *restrict row));

/* Turns products -2 c.x into squared distances from c, capped by `caps`, and returns their sum. */
RGS_DECLARE_KERNEL(double, rgs_cap_distances,
                   (double *restrict products, double centre_norm, const double *norms,
                    const double *caps, int64_t count));

#endif
