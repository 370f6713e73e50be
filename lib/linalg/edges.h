/* Operations on the edges of square matrices. They read magnitudes and skip zeros and the diagonal.
 * Rows need not be sorted but may not repeat a column, and come out unsorted unless stated. */
#ifndef RGS_LINALG_EDGES_H
#define RGS_LINALG_EDGES_H

#include <math.h>

#include "linalg/sparse.h"

/* The weight of entry `e`, which lies in `row`. */
static inline double rgs_edge_weight(const rogsure_sparse *matrix, int64_t row, int64_t e)
{
    return matrix->indices[e] == row ? 0 : fabs(matrix->values[e]);
}

rogsure_status rgs_add_edges(rgs_context *context, const rogsure_sparse *terms, int64_t count,
                             rgs_arena *arena, rogsure_sparse *sum);

/* |M| + |M|', with sorted rows. */
rogsure_status rgs_symmetrise(rgs_context *context, const rogsure_sparse *matrix, rgs_arena *arena,
                              rogsure_sparse *symmetric);

/* The `most` heaviest edges of each row, scaled to sum `total`. */
rogsure_status rgs_strongest_edges(rgs_context *context, const rogsure_sparse *matrix, int64_t most,
                                   double total, rgs_arena *arena, rogsure_sparse *strongest);

#endif
