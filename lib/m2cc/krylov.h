/* The largest eigenpairs of a symmetric operator, by block Lanczos with full reorthogonalisation.
 * The basis grows until they converge, at worst to the whole space, so there is no step limit. */
#ifndef RGS_M2CC_KRYLOV_H
#define RGS_M2CC_KRYLOV_H

#include "core/context.h"
#include "core/matrix.h"

enum { RGS_KRYLOV_BLOCK = 48 };

typedef struct rgs_operator {
    int64_t order;
    /* Multiplies up to RGS_KRYLOV_BLOCK rows. */
    rogsure_status (*apply)(rgs_context *context, const void *self, const rgs_matrix *rows,
                            double *images);
    const void *self;
} rgs_operator;

/* Fills the rows of `vectors`, no more than the order, and as many `values`, descending. */
rogsure_status rgs_krylov_eigenpairs(rgs_context *context, const rgs_operator *matrix,
                                     double *values, const rgs_matrix *vectors);

#endif
