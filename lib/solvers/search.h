/* The working-set solver, with the search for atoms that the option `search` asks for. */
#ifndef RGS_SOLVERS_SEARCH_H
#define RGS_SOLVERS_SEARCH_H

#include "solvers/working_set.h"

/* Fills w[number] for each view of `products`, and adds to `outcome`, as rgs_scan_and_solve does.
 * `clusters` is how many are expected. Only samples that are `shuffled`, that is in random order,
 * are searched approximately. May store Gram matrices in `products`, from `arena`. */
rogsure_status rgs_search_and_solve(rgs_context *context, rgs_products *products,
                                    rgs_penalty penalty, int64_t clusters, bool shuffled,
                                    rgs_arena *arena, rogsure_sparse *w, rgs_outcome *outcome);

#endif
