/* The working-set method on one block of samples, on one thread. */
#ifndef RGS_SOLVERS_BLOCK_SOLVER_H
#define RGS_SOLVERS_BLOCK_SOLVER_H

#include "neighbours/scan.h"
#include "solvers/group_lasso.h"
#include "solvers/working_set.h"

typedef struct rgs_block_solver {
    rgs_penalty penalty;
    rgs_isa isa;
    rgs_query query[RGS_SCAN_BLOCK]; /* each sample's set and coefficients */
    float lambda[RGS_SCAN_BLOCK];
    rgs_group_lasso problem;
    float *gathered; /* the features of a set's atoms in one view */
    float *scan_scratch, *lasso_scratch;
} rgs_block_solver;

/* For `products`, or any selection of them. Test arena->status before use. */
void rgs_block_solver_init(rgs_block_solver *solver, const rgs_products *products,
                           rgs_penalty penalty, rgs_isa isa, rgs_arena *arena);

/* Leaves the results for the samples first..end-1 in solver->query, and adds to `outcome`. */
void rgs_solve_block(rgs_block_solver *solver, const rgs_products *products, int64_t first,
                     int64_t end, rgs_outcome *outcome);

#endif
