/* A quick look at the top of a matrix's spectrum. */
#ifndef RGS_RECOVERY_ROBUST_PCA_SKETCH_H
#define RGS_RECOVERY_ROBUST_PCA_SKETCH_H

#include "core/matrix.h"

enum { RGS_MAX_SKETCH = 12 };

/* Estimates, by randomised subspace iteration, the leading right singular vectors of `a` as the
 * rows of `vectors`, at most RGS_MAX_SKETCH, and the squares of their singular values. */
rogsure_status rgs_sketch(const rgs_matrix *a, uint64_t seed, const rgs_matrix *vectors,
                          double *squares);

#endif
