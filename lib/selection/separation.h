/* The one score by which partitions are judged. Two clusters have a separation of s if their means
 * lie s times the sum of their standard deviations apart, along the line that joins them. Of two
 * such Gaussians, the share Phi(-s) falls on the wrong side: 2% at 2, and 0.1% at 3. The halves of
 * one Gaussian have 1.3, and those of a uniform bar 1.7. A partition has that of its closest pair.
 *
 * Clusters that are not described by means get the same scale by the calls below. */
#ifndef RGS_SELECTION_SEPARATION_H
#define RGS_SELECTION_SEPARATION_H

#include "baselines/gmm.h"
#include "selection/table.h"

/* What no cut through one lump of any shape reaches. */
#define RGS_ONE_LUMP 1.8

/* From here a partition is beyond doubt, and no more are tried. */
#define RGS_CLEAR_SEPARATION 3.0

/* Whether a group is too small to be a cluster, beside those of the `usual` size. */
bool rgs_are_outliers(double size, double usual);

typedef struct rgs_centres {
    rgs_matrix means;
    rgs_matrix deviations; /* entry (a, b): of cluster a, along the line to cluster b */
    double *sizes;
    double separation;
} rgs_centres;

/* Of the clusters of a table's rows, in `arena`. A cluster of outliers, or an empty one, gives 0.
 */
rogsure_status rgs_measure_centres(rgs_context *context, const rgs_table *table,
                                   const int32_t *labels, int64_t clusters, rgs_arena *arena,
                                   rgs_centres *centres);

/* Gives each row the likelier of its two nearest clusters, by its place on the line between them.
 */
rogsure_status rgs_assign_to_centres(rgs_context *context, const rgs_centres *centres,
                                     const rgs_matrix *x, int32_t *labels);

/* Gives each row its likeliest component. The separation is the one with the same share of rows on
 * the wrong side, in the component that has the most. */
rogsure_status rgs_assign_to_mixture(const rgs_context *context, const rgs_mixture *mixture,
                                     const rgs_matrix *x, int32_t *labels, double *separation);

/* Of labels whose evidence, such as the edges of a graph, contradicts them in this share. */
double rgs_separation_by_consent(double contradicted);

/* The same for the cut of a graph, or more if its spectrum has a `gap` (see rgs_spectrum). That is
 * about the share of the last eigenvector's variance that lies within the clusters. */
double rgs_separation_by_graph(double noise, double gap);

/* Of chains of neighbours with this gap: see rgs_chains. */
double rgs_separation_by_gap(double gap);

#endif
