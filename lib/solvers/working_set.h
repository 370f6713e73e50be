/* The default solver. Each sample x is explained, on its own, by the atoms A:
 *
 *     min  sum_t |x_t - A_t w_t|^2 / 2 + lambda (sum_a |w_a|_2 + rho |w|_1 + tau |w|^2 / 2)
 *
 * with lambda = max_a |c_a|_2 / (gamma (1 + rho sqrt T)), where c_a holds atom a's correlations
 * with x in the T views. Scans for the worst violators of optimality alternate with solves on the
 * few atoms found so far. */
#ifndef RGS_SOLVERS_WORKING_SET_H
#define RGS_SOLVERS_WORKING_SET_H

#include "linalg/sparse.h"
#include "neighbours/pools.h"

typedef struct rgs_penalty {
    double gamma, rho, tau;
    bool nonnegative;
    double tolerance;      /* for violations of optimality, relative to lambda */
    int64_t scans;         /* at most; 0 for as many as it takes */
    int64_t one_scan_from; /* in clusters this large, the first scan finds enough; 0 for never */
    double lambda;         /* for all samples alike; 0 derives each sample's from gamma */
} rgs_penalty;

/* How alike two samples are, for a penalty that does or does not care about sign. */
static inline rgs_score rgs_similarity(rgs_penalty penalty)
{
    return penalty.nonnegative ? RGS_SCORE_SUM : RGS_SCORE_SIGNED;
}

typedef struct rgs_outcome {
    int64_t scans;    /* summed over the samples */
    bool stalled;     /* some sample met a limit before the tolerance */
    bool approximate; /* not every sample saw every atom */
} rgs_outcome;

/* Fills w[number] for each view of `products`; they share one pattern, with unsorted rows. Adds to
 * `outcome`. With `pools`, a sample is explained from its own pool only. */
rogsure_status rgs_working_set(rgs_context *context, const rgs_products *products,
                               const rgs_pools *pools, rgs_penalty penalty, rgs_arena *arena,
                               rogsure_sparse *w, rgs_outcome *outcome);

#endif
