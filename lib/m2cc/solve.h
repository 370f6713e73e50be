/* The eigenproblem, on the kernels' factors. With K = G'G, each view has a matrix T that makes
 * Z = T G satisfy Z'Z = K R^+ K. The stacked Z Z' then has the eigenvalues of A b = lambda R b, and
 * a view's part w of an eigenvector gives it the axis T'w and the training features Z'w. */
#ifndef RGS_M2CC_SOLVE_H
#define RGS_M2CC_SOLVE_H

#include "m2cc/factor.h"
#include "m2cc/plan.h"

typedef struct rgs_m2cc_solution {
    int64_t components;
    double *eigenvalues;
    rgs_matrix *axes;     /* per projection: components x rank */
    rgs_matrix *features; /* per projection: components x n */
} rgs_m2cc_solution;

rogsure_status rgs_solve_m2cc(rgs_context *context, const rgs_m2cc_plan *plan,
                              const rgs_factor *factors, rgs_arena *arena,
                              rgs_m2cc_solution *solution);

#endif
