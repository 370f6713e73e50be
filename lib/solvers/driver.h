/* The driver of every lasso. Each sample alternates between a scan for atoms that would improve it,
 * shared with other samples as one matrix product, and a solve on the few atoms found so far. */
#ifndef RGS_SOLVERS_DRIVER_H
#define RGS_SOLVERS_DRIVER_H

#include "neighbours/cells.h"

typedef struct rgs_outcome {
    int64_t scans;    /* summed over the samples */
    bool stalled;     /* some sample met a limit before the tolerance */
    bool approximate; /* not every sample saw every atom */
} rgs_outcome;

/* A sample under way. The query's members and weights are its solution so far. */
typedef struct rgs_slot {
    rgs_query query;
    int64_t row;   /* of the result */
    int64_t scans; /* made so far */
    bool stalled;
    void *state; /* the inner solver's */
} rgs_slot;

typedef struct rgs_inner_solver {
    const void *settings;
    rgs_score score;
    int64_t most_members, most_wanted; /* of a query */
    size_t state_size;                 /* of a slot */
    /* Makes one thread's workspace. The driver tests arena->status. */
    void *(*equip)(const void *settings, const rgs_products *products, rgs_isa isa,
                   rgs_arena *arena);
    /* Takes the hits of the last scan, if there was one. Returns whether it has set the query's
     * `wanted`, `floor` and `margin` for another. */
    bool (*advance)(void *workspace, rgs_slot *slot);
} rgs_inner_solver;

/* The samples to solve for, and where they look. */
typedef struct rgs_scope {
    int64_t count;               /* spread evenly over all samples */
    const rgs_cell_index *cells; /* NULL to scan all atoms; otherwise `count` must be all samples */
    const char *stage;           /* for reports of progress; may be NULL */
} rgs_scope;

/* Fills w[t] for the t-th view of `products`, with a row for each sample of the scope. The views
 * share one pattern, with unsorted rows. Adds to `outcome`. */
rogsure_status rgs_scan_and_solve(rgs_context *context, const rgs_products *products,
                                  const rgs_inner_solver *solver, rgs_scope scope, rgs_arena *arena,
                                  rogsure_sparse *w, rgs_outcome *outcome);

#endif
