/* One sample's lasso over a few atoms, by a primal active-set method.
 *
 * On a support with Gram matrix G = L L', products g with the sample and signs s, let u = L^-1 g
 * and v = L^-1 s. The lasso there has b = L'^-1 (u - lambda v), and its squared residual is 1 -
 * |u|^2 + lambda^2 |v|^2. So a goal for the residual gives lambda in closed form, and costs no more
 * than a fixed lambda. Unlike a path, the method can go on from any point when atoms arrive. */
#ifndef RGS_METHODS_ROBUST_SSC_ACTIVE_SET_H
#define RGS_METHODS_ROBUST_SSC_ACTIVE_SET_H

#include "neighbours/products.h"

/* The most atoms in a support, and in a working set. */
enum { RGS_MOST_ACTIVE = 256, RGS_MOST_WORKING = 640 };

/* A goal for the residual never takes lambda below this. */
#define RGS_LEAST_LAMBDA 1e-5

typedef enum rgs_goal {
    RGS_GOAL_RESIDUAL, /* the least |b|_1 with a residual of this length */
    RGS_GOAL_LAMBDA,   /* the lasso at this lambda */
    RGS_GOAL_RATIO     /* lambda is this multiple of the residual's length: the square-root lasso */
} rgs_goal;

typedef struct rgs_lasso_point {
    int32_t sample;
    rgs_goal goal;
    double level; /* of the goal */
    int64_t size;
    int32_t members[RGS_MOST_ACTIVE];
    double weights[RGS_MOST_ACTIVE];
    double lambda;
    double unexplained; /* the squared residual of least squares on the members */
    bool full;          /* an atom was turned away for lack of room */
} rgs_lasso_point;

/* A worker's space. The caller sets `panel`, `count` and `atoms`. */
typedef struct rgs_active_set {
    float *panel;  /* scratch space for rgs_multiply_rows */
    int64_t count; /* of the atoms: the point's members in their order, then others */
    int32_t atoms[RGS_MOST_WORKING + 1];

    int64_t stride; /* of `gram`, whose last row is that of the sample */
    bool known[RGS_MOST_WORKING + 1];
    float gram[(RGS_MOST_WORKING + 1) * (RGS_MOST_WORKING + RGS_PADDING)];
    float correlations[RGS_MOST_WORKING]; /* with the residual */
    int32_t place[RGS_MOST_ACTIVE];       /* of each member among the atoms */
    double sign[RGS_MOST_ACTIVE], u[RGS_MOST_ACTIVE], v[RGS_MOST_ACTIVE];
    double reciprocal[RGS_MOST_ACTIVE];                         /* of L's diagonal */
    double factor[RGS_MOST_ACTIVE * (RGS_MOST_ACTIVE + 1) / 2]; /* L, packed by rows */
} rgs_active_set;

/* Takes a point that is empty, or optimal on its own members, to the optimum over the set's atoms.
 * `products` has one view, of rows of unit length. Returns false if no atom could improve it. */
RGS_DECLARE_KERNEL(bool, rgs_improve_lasso,
                   (const rgs_products *products, rgs_active_set *set, rgs_lasso_point *point));

#endif
