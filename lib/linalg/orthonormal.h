/* Gram-Schmidt, for a few long rows. */
#ifndef RGS_LINALG_ORTHONORMAL_H
#define RGS_LINALG_ORTHONORMAL_H

#include "core/isa.h"
#include "core/matrix.h"

/* Makes the rows orthonormal, in order. One that depends on those before it becomes 0. */
RGS_DECLARE_KERNEL(void, rgs_orthonormalise, (const rgs_matrix *rows));

#endif
