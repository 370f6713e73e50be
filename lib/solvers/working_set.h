/* The default solver. Each sample x is explained, on its own, by the atoms A:
 *
 *     min  sum_t |x_t - A_t w_t|^2 / 2 + lambda (sum_a |w_a|_2 + rho |w|_1 + tau |w|^2 / 2)
 *
 * with lambda = max_a |c_a|_2 / (gamma (1 + rho sqrt T)), where c_a holds atom a's correlations
 * with x in the T views. Scans for the worst violators of optimality alternate with solves on the
 * few atoms found so far. */
#ifndef RGS_SOLVERS_WORKING_SET_H
#define RGS_SOLVERS_WORKING_SET_H

#include "solvers/driver.h"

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

/* This problem's part in rgs_scan_and_solve. It borrows `penalty`. */
rgs_inner_solver rgs_working_set_solver(const rgs_penalty *penalty, const rgs_products *products);

#endif
