/* One sample's problem on its working set, from the set's Gram matrices H_t and correlations c_t:
 *
 *     min  sum_t (w_t' H_t w_t / 2 - c_t' w_t) + lambda (sum_a |w_a|_2 + rho |w|_1 + tau |w|^2 / 2)
 */
#ifndef RGS_SOLVERS_GROUP_LASSO_H
#define RGS_SOLVERS_GROUP_LASSO_H

#include <stdbool.h>
#include <stdint.h>

#include "core/isa.h"

typedef struct rgs_group_lasso {
    int64_t views, size;
    int64_t stride; /* of every array's rows: a multiple of RGS_LANES, with zeros past `size` */
    float *gram;    /* views x size x stride */
    float *target;  /* views x stride */
    float *weights; /* views x stride; the start, and the result */
    float lambda, rho, tau;
    bool nonnegative;
    float tolerance; /* for the violation of the optimality conditions */
} rgs_group_lasso;

static inline int64_t rgs_group_lasso_scratch(int64_t views, int64_t stride)
{
    return (2 * views + 2) * stride;
}

/* Returns whether it converged. */
RGS_DECLARE_KERNEL(bool, rgs_group_lasso_solve, (const rgs_group_lasso *problem, float *scratch));

#endif
