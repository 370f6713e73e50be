/* Parallel loops on the context's threads. */
#ifndef RGS_CORE_TEAM_H
#define RGS_CORE_TEAM_H

#include "core/context.h"

/* Handles the items first..end-1. `worker` selects scratch space and must not affect the result.
 * A task may fail with RGS_FAIL, but may not start a loop, report or call back. */
typedef rogsure_status (*rgs_task)(void *job, int64_t first, int64_t end, int worker);

/* Runs `task` on 0..count-1 in blocks of `block` items, the same blocks for any number of threads.
 * Between blocks it polls for cancellation and, unless `stage` is NULL, reports progress. */
rogsure_status rgs_parallel(rgs_context *context, const char *stage, int64_t count, int64_t block,
                            rgs_task task, void *job);

void rgs_team_stop(struct rgs_team *team);

#endif
