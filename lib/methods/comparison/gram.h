/* Prepared views in double precision, and their summed kernel. */
#ifndef RGS_METHODS_COMPARISON_GRAM_H
#define RGS_METHODS_COMPARISON_GRAM_H

#include "methods/comparison/comparison.h"

/* Samples x width, from rows that are `stride` apart. Test arena->status before use. */
rgs_matrix rgs_widen_rows(const float *rows, int64_t samples, int64_t width, int64_t stride,
                          rgs_arena *arena);

/* Fills `sum`, which is n x n and zero, with the sum of each view's weight times its kernel matrix.
 * Reports "kernel" and "kernel_width". */
rogsure_status rgs_sum_kernels(rgs_context *context, const rgs_prepared *prepared,
                               const rgs_matrix *sum);

#endif
