/* Lassos of many samples over all the others, with nothing of size samples x samples. */
#ifndef RGS_METHODS_ROBUST_SSC_LASSOS_H
#define RGS_METHODS_ROBUST_SSC_LASSOS_H

#include "linalg/sparse.h"
#include "methods/robust_ssc/active_set.h"

/* What a sample's first lasso found. */
typedef struct rgs_first_step {
    double norm, squared_length; /* |b|_1 and |b|_2^2 */
    double unexplained;          /* as in rgs_lasso_point */
    int64_t size;
    bool unreachable; /* the goal was not met, by all atoms or by as many as a support holds */
} rgs_first_step;

typedef struct rgs_lassos {
    int64_t count; /* of the samples to solve for, spread evenly over all */
    rgs_goal goal; /* of the first lasso: not RGS_GOAL_LAMBDA */
    double level;
    double scale;          /* unless 0, a second lasso follows, at lambda = scale / norm */
    rgs_first_step *first; /* out: `count` of them */
} rgs_lassos;

/* `products` has one view, of rows of unit length or zero. Row i of `w` gets the weights of the
 * last lasso of the i-th sample solved for. */
rogsure_status rgs_solve_lassos(rgs_context *context, const rgs_products *products,
                                rgs_lassos lassos, rgs_arena *arena, rogsure_sparse *w);

#endif
