/* The summed kernel of the prepared views. */
#ifndef RGS_METHODS_COMPARISON_GRAM_H
#define RGS_METHODS_COMPARISON_GRAM_H

#include "methods/comparison/comparison.h"

/* Fills `sum`, which is n x n and zero, with the sum of each view's weight times its kernel matrix.
 * Reports "kernel" and "kernel_width". */
rogsure_status rgs_sum_kernels(rgs_context *context, const rgs_prepared *prepared,
                               const rgs_matrix *sum);

#endif
