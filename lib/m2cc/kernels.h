/* The weighted sum of a view's kernels. Terms that depend on one sample alone are left out where
 * that is more accurate, since centring removes them. */
#ifndef RGS_M2CC_KERNELS_H
#define RGS_M2CC_KERNELS_H

#include "linalg/kernel.h"

enum { RGS_KERNEL_KINDS = RGS_KERNEL_POLYNOMIAL + 1, RGS_TILE_COLUMNS = 192 };

typedef struct rgs_kernel_sum {
    int64_t kinds;   /* a bit for each rgs_kernel_kind; 0 if the kernels are precomputed */
    int64_t terms;   /* the number of weights */
    double *weights; /* by kind, or by place among the precomputed */
    double width;
    int64_t degree;
    double *anchor; /* the mean that the samples have lost, which the polynomial needs */
} rgs_kernel_sum;

/* Centred samples, or rows of a precomputed sum. */
typedef struct rgs_points {
    rgs_matrix x;
    double *squares, *along; /* each row's product with itself, and with the anchor */
    int32_t *index;          /* each row's number among the training samples */
} rgs_points;

static inline bool rgs_has_kernel(const rgs_kernel_sum *sum, rgs_kernel_kind kind)
{
    return (sum->kinds >> kind & 1) != 0;
}

/* Room for the products of the rows `x`, which are numbered in order. Test arena->status. */
rgs_points rgs_points_around(rgs_arena *arena, rgs_matrix x);

/* Computes `squares` and `along`. */
void rgs_points_measure(const rgs_kernel_sum *sum, const rgs_points *points);

/* Borrows up to `count` points. */
rgs_points rgs_points_slice(const rgs_points *points, int64_t first, int64_t count);

rogsure_status rgs_points_gather(const rgs_points *points, const int32_t *rows, int64_t count,
                                 rgs_arena *arena, rgs_points *gathered);

/* Fills `values`, a's rows x b's rows. Workers may call it. */
void rgs_kernel_sum_tile(const rgs_kernel_sum *sum, const rgs_points *a, const rgs_points *b,
                         double *values);

/* Sets a width that is NaN to the mean distance. If `balanced`, weights the kernels so that their
 * centred traces are equal and add up to n. Both means are over the pairs within random groups of
 * at least `group` samples, so they are exact if that is n. */
rogsure_status rgs_calibrate_kernels(rgs_context *context, const rgs_points *points, int64_t group,
                                     bool balanced, rgs_kernel_sum *sum);

/* Checks the precomputed kernels that lie side by side in `given`, weights them, and adds them up
 * as `centred`. `means` gets the row means that the sum had. */
rogsure_status rgs_combine_precomputed(rgs_context *context, const rgs_matrix *given, int64_t view,
                                       bool balanced, const rgs_kernel_sum *sum,
                                       const rgs_matrix *centred, double *means);

#endif
