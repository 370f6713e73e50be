/* The samples as one small table, on which simple partitions are cheap to find: the views side by
 * side, centred, and reduced to their leading principal axes. */
#ifndef RGS_SELECTION_TABLE_H
#define RGS_SELECTION_TABLE_H

#include "core/matrix.h"
#include "selection/input.h"

typedef struct rgs_table {
    rgs_preparation cloud;  /* an undistorted one, which the table follows */
    rgs_preparation joined; /* the same without its lift and unit length */
    float *axes;            /* x.columns of them; NULL if the table keeps all features */
    rgs_matrix x;           /* rows drawn evenly from the caller's, so with their duplicates */
    double *hidden;         /* per row: its squared length outside the axes */
    /* A feature with only a few values, such as yes and no, counts as blurred evenly over its step.
     * This is the covariance of that blur among the columns; without values if there is none. */
    rgs_matrix blur;
    int32_t *sample; /* per row: which sample of the input it is */
} rgs_table;

/* Whether standardising the features would give another table than the `raw` one. */
bool rgs_spreads_differ(const rgs_survey *survey, const rgs_table *raw);

/* A table with enough rows and columns to show so many `clusters`, in `arena`. Every view has the
 * same variance, or if `standardised` every feature. */
rogsure_status rgs_table_create(rgs_context *context, const rgs_input *input, bool standardised,
                                int64_t clusters, rgs_arena *arena, rgs_table *table);

/* From a table of all features, one in which the clusters of `labels` are round: each direction in
 * which they spread more than in the median one is shrunk. There is none unless `changed`. */
rogsure_status rgs_table_round(rgs_context *context, const rgs_input *input, const rgs_table *table,
                               const int32_t *labels, rgs_arena *arena, rgs_table *round,
                               bool *changed);

/* Any samples of the input as rows of that table. */
rogsure_status rgs_table_project(rgs_context *context, const rgs_table *table,
                                 const rgs_input *input, const int32_t *samples, int64_t count,
                                 rgs_arena *arena, rgs_matrix *x);

/* The mean and the size of each cluster of rows, in `arena`. */
rogsure_status rgs_cluster_means(const rgs_matrix *x, const int32_t *labels, int64_t clusters,
                                 rgs_arena *arena, rgs_matrix *means, double **sizes);

/* Each row less the mean of its cluster, in `arena`. */
rogsure_status rgs_cluster_offsets(const rgs_matrix *x, const int32_t *labels, int64_t clusters,
                                   rgs_arena *arena, rgs_matrix *offsets);

#endif
