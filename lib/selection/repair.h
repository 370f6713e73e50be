/* The proposal for data with gross errors: the subspaces that remain once those are removed. */
#ifndef RGS_SELECTION_REPAIR_H
#define RGS_SELECTION_REPAIR_H

#include "selection/input.h"

/* Repairs `labels` (see rgs_repair). If the result is suspect, has a tiny cluster, or shows that
 * samples labelled `as_clouds` lie in subspaces, it also clusters L afresh and keeps the better.
 * If `accepted`, the labels have changed and `cleaned` is L, in `arena`. */
rogsure_status rgs_propose_repair(rgs_context *context, const rgs_input *input, bool as_clouds,
                                  int32_t *labels, rgs_arena *arena, rogsure_data *cleaned,
                                  bool *accepted);

#endif
