/* The approximate scan. Each sample lies in the cell of its most similar landmark, and looks for
 * atoms only in the cells of the landmarks most like it. Every sample has its own choice of cells:
 * samples that shared their candidates would look like a cluster. */
#ifndef RGS_NEIGHBOURS_CELLS_H
#define RGS_NEIGHBOURS_CELLS_H

#include "linalg/sparse.h"
#include "neighbours/scan.h"

typedef struct rgs_cell_index {
    rgs_products landmarks; /* of the samples with one atom for each cell */
    rgs_score score;
    int64_t clusters; /* expected */
    rgs_places order; /* cell c has the samples at the places start[c]..start[c + 1] - 1 */
    int64_t *start;
    int32_t *cell;    /* of each sample */
    int64_t visits;   /* the cells that a sample looks in */
    int64_t thinning; /* of a large cell, it sees only one part in so many */
} rgs_cell_index;

/* For products of samples in random order with themselves, and without stored Gram matrices.
 * `clusters` is how many are expected. rgs_plan_visits must follow. */
rogsure_status rgs_index_cells(rgs_context *context, const rgs_products *products, rgs_score score,
                               int64_t clusters, rgs_arena *arena, rgs_cell_index *cells);

/* Sets `visits` and `thinning`, so as to reach nearly all the weight of `exact`. That has a matrix
 * for each view of `products`, with the coefficients of evenly spread samples. `cost` gets the
 * number of atoms and landmarks that a sample's scan then meets. */
rogsure_status rgs_plan_visits(const rgs_context *context, const rgs_products *products,
                               const rogsure_sparse *exact, rgs_cell_index *cells, double *cost);

/* As rgs_scan, on the calling thread. It is fastest for many queries from few cells. */
rogsure_status rgs_scan_cells(const rgs_context *context, const rgs_products *products,
                              const rgs_cell_index *cells, rgs_score score,
                              rgs_query *const *queries, int64_t count, float *scratch);

#endif
