/* The graph's proposal: choosing a geometry, building its graph and cutting it. */
#ifndef RGS_SELECTION_GRAPHS_H
#define RGS_SELECTION_GRAPHS_H

#include "selection/candidate.h"
#include "selection/evidence.h"

/* Starts zeroed. Each candidate is taken only as far as a decision needs, and no step twice. */
typedef struct rgs_graphs {
    rgs_evidence evidence;
    rgs_geometry usual; /* unless the subspaces or the cones fit better */
    bool may_choose;
    rgs_candidate candidate[RGS_GEOMETRY_COUNT];
} rgs_graphs;

rogsure_status rgs_graphs_open(rgs_context *context, const rgs_input *input, rgs_graphs *graphs);
void rgs_graphs_close(rgs_graphs *graphs);

/* Estimates the number of clusters, given that of the clearly separated `groups`, or 0. */
rogsure_status rgs_graphs_count(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                                int64_t groups, int64_t *clusters);

/* Gives the labelled candidate of the geometry that the options name, or that fits best. */
rogsure_status rgs_graphs_cut(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                              rgs_candidate **best);

/* Gives a solved cloud that is prepared as `preparation` is. */
rogsure_status rgs_graphs_cloud(rgs_context *context, const rgs_input *input, rgs_graphs *graphs,
                                const rgs_preparation *preparation, rgs_candidate **cloud);

#endif
