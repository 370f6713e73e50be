/* Agglomerative clustering in linear time: the rows of a table are cut into small cells, and those
 * are merged. */
#ifndef RGS_SELECTION_LINKAGE_H
#define RGS_SELECTION_LINKAGE_H

#include "core/context.h"
#include "core/matrix.h"

/* Outliers and large clusters use up cells, so there are many more of them than clusters. */
enum { RGS_CELLS_PER_CLUSTER = 3 };

typedef struct rgs_cells {
    int64_t rows;
    int32_t *cell; /* per row */
    rgs_matrix centres;
    double *sizes;
    double variance; /* a row's mean squared distance from the centre of its cell */
} rgs_cells;

/* Several cells for each of so many `clusters`, however small or far out one of them is. */
rogsure_status rgs_cells_create(rgs_context *context, const rgs_matrix *x, int64_t clusters,
                                rgs_arena *arena, rgs_cells *cells);

/* Makes `cell` the owner of the rows that are nearer to row `seed` than `nearest` says, and returns
 * the new sum of that. The n rows are stored as m `columns`. `distances` has room for n. */
RGS_DECLARE_KERNEL(float, rgs_claim_rows,
                   (const float *columns, int64_t n, int64_t m, int64_t seed, int32_t cell,
                    float *distances, float *nearest, int32_t *owner));

typedef enum rgs_merging {
    RGS_MERGE_BY_VARIANCE, /* Ward's rule, which leans to equal sizes as k-means does */
    RGS_MERGE_BY_DISTANCE  /* the closest centres, whatever the sizes */
} rgs_merging;

/* Merges the cells down to `clusters` groups, if there are as many, and labels the rows. A group of
 * mere outliers joins its nearest. `costs` is NULL, or has room for a value per cell: entry g
 * receives the cost of the merge that left g groups. */
rogsure_status rgs_merge_cells(const rgs_context *context, const rgs_cells *cells, rgs_merging rule,
                               int64_t clusters, int32_t *labels, double *costs);

#endif
