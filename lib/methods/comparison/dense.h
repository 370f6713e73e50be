/* The two dense solvers. Both report "dense_iterations", "dense_residual" and convergence. */
#ifndef RGS_METHODS_COMPARISON_DENSE_H
#define RGS_METHODS_COMPARISON_DENSE_H

#include "methods/method.h"

/*     min  sparse |W|_1 + nuclear |W|_* + a (|X - W X - E|^2 / 2 + threshold |E|_1)
 *
 * with a zero diagonal if sparse > 0. Without E, the loss needs only G = X X'. */
typedef struct rgs_squared_problem {
    double sparse, nuclear, a;
    double threshold;    /* 0 holds E at 0 */
    const rgs_matrix *x; /* read only if threshold > 0 */
} rgs_squared_problem;

/* By an ADMM with a fixed penalty. `w` holds G at first. */
rogsure_status rgs_solve_squared(rgs_context *context, rgs_squared_problem problem,
                                 const rgs_matrix *w);

/* Subject to X_t = W_t X_t + E_t, where |E|_21 sums the lengths of the rows:
 *
 *     min  nuclear |W|_* + errors sum_t |E_t|_21                  with one W for all views, or
 *     min  nuclear sum_k |W(k)|_* + errors |[E_0, E_1, ..]|_21    for a tensor with unfoldings W(k)
 */
typedef struct rgs_constrained_problem {
    bool tensor;
    double nuclear, errors;
} rgs_constrained_problem;

/* By an ADMM with a growing penalty. Fills `w` with n x n values, for each view if a tensor. */
rogsure_status rgs_solve_constrained(rgs_context *context, const rgs_products *views,
                                     rgs_constrained_problem problem, double *w);

typedef struct rgs_schedule {
    double mu, tolerance;
    int64_t steps;
} rgs_schedule;

/* `usual`, overridden by the options. */
rgs_schedule rgs_read_schedule(const rogsure_config *config, rgs_schedule usual);

/* Takes steps until one leaves a residual below the tolerance. */
rogsure_status rgs_iterate(rgs_context *context, rgs_schedule schedule,
                           rogsure_status (*step)(void *solver, double *residual), void *solver);

#endif
