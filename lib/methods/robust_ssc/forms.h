/* The programs of robust sparse subspace clustering. Samples are rows, so W is the transpose of the
 * papers' B. */
#ifndef RGS_METHODS_ROBUST_SSC_FORMS_H
#define RGS_METHODS_ROBUST_SSC_FORMS_H

#include "methods/comparison/comparison.h"

typedef struct rgs_robust_problem {
    const rgs_prepared *prepared;
    /* One view: the prepared ones side by side, with missing entries filled in, and each row at
     * unit length or zero. */
    rgs_samples y;
    rgs_products products; /* of y */
    bool has_gaps;         /* prepared->data has a view of a sample that is NaN in part */
    double noise;          /* sigma */
} rgs_robust_problem;

/* Fills `w`, samples x samples with a zero diagonal, in `arena`. */
typedef rogsure_status rgs_robust_form(rgs_context *context, const rgs_robust_problem *problem,
                                       rgs_arena *arena, rogsure_sparse *w);

rgs_robust_form rgs_two_step;

/* Makes the `y` of a problem, and its products. */
rogsure_status rgs_join_views(const rgs_context *context, const rgs_samples *samples,
                              rgs_arena *arena, rgs_samples *y, rgs_products *products);

/* Sigma, from the lassos of a few samples. */
rogsure_status rgs_estimate_noise(rgs_context *context, const rgs_products *products,
                                  double *noise);

#endif
