/* Kernel functions, computed from inner products so that one matrix product serves them all. */
#ifndef RGS_LINALG_KERNEL_H
#define RGS_LINALG_KERNEL_H

#include "core/context.h"
#include "core/matrix.h"

/* The numbers are saved in files. */
/* Linear is x'z, RBF exp(-|x - z|^2 / (2 width^2)), and polynomial (x'z + 1)^degree. */
typedef struct rgs_kernel {
    rgs_kernel_kind kind;
    double width; /* above 0 */
    int64_t degree;
} rgs_kernel;

/* Replaces the products x'z_j with k(x, z_j). `own` is |x|^2, and `others` has each |z_j|^2. */
void rgs_kernel_row(rgs_kernel kernel, double own, const double *others, int64_t count,
                    double *products);

/* Replaces the Gram matrix of some samples with their kernel matrix. */
rogsure_status rgs_kernel_matrix(rgs_context *context, rgs_kernel kernel, const rgs_matrix *gram);

/* The mean distance between distinct samples, from their Gram matrix: the usual width of an RBF
 * kernel. It is 0 for fewer than two samples. */
rogsure_status rgs_mean_distance(rgs_context *context, const rgs_matrix *gram, double *mean);

#endif
