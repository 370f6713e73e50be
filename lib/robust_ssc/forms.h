/* The programs of robust sparse subspace clustering. Samples are rows, so W is the transpose of the
 * papers' B. */
#ifndef RGS_ROBUST_SSC_FORMS_H
#define RGS_ROBUST_SSC_FORMS_H

#include "comparison/comparison.h"

typedef struct rgs_robust_problem {
    const rgs_prepared *prepared;
    /* One view: the prepared ones side by side, with missing entries filled in, and each row at
     * unit length or zero. */
    rgs_samples y;
    bool has_gaps; /* prepared->data has a view of a sample that is NaN in part */
    double noise;  /* sigma */
} rgs_robust_problem;

/* Fills `w`, samples x samples with a zero diagonal, in `arena`. */
typedef rogsure_status rgs_robust_form(rgs_context *context, const rgs_robust_problem *problem,
                                       rgs_arena *arena, rogsure_sparse *w);

#endif
