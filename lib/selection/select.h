/* What a fit decides by itself: docs/defaults.md explains it. */
#ifndef RGS_SELECTION_SELECT_H
#define RGS_SELECTION_SELECT_H

#include "selection/candidate.h"

typedef struct rgs_selection {
    rgs_candidate graph; /* with the labels of the winning proposal */
    rgs_proposal_kind proposal;
    double separation;
} rgs_selection;

/* Chooses the geometry, the number of clusters if that is unknown, and the partition. The result
 * lives in `arena`. */
rogsure_status rgs_select_partition(rgs_context *context, const rgs_input *input, rgs_arena *arena,
                                    rgs_selection *selection);

#endif
