/* Clusters of any shape, such as rings: single linkage, with each distance taken relative to the
 * spacing of the rows around its ends (the local scaling of Zelnik-Manor and Perona). */
#ifndef RGS_SELECTION_CHAINS_H
#define RGS_SELECTION_CHAINS_H

#include "selection/linkage.h"
#include "selection/table.h"

typedef struct rgs_chains {
    int64_t clusters; /* 0 if there is no such partition */
    rgs_matrix rows;  /* of the table, but for the stragglers */
    int32_t *labels;
    /* The shortest link between two clusters over the longest that one of them needs, both squared.
     * It is near 1 without gaps. */
    double gap;
} rgs_chains;

/* Whether the rows lie along curves or sheets, which alone can show such gaps. */
bool rgs_is_thin(const rgs_table *table, const rgs_cells *cells);

/* The partition with the widest gap, among those of `fewest` to `most` clusters. */
rogsure_status rgs_find_chains(rgs_context *context, const rgs_table *table, int64_t fewest,
                               int64_t most, rgs_arena *arena, rgs_chains *chains);

/* Gives each row the label of the nearest in the chains. */
rogsure_status rgs_assign_to_chains(rgs_context *context, const rgs_chains *chains,
                                    const rgs_matrix *x, int32_t *labels);

#endif
