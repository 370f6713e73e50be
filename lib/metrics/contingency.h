/* The contingency table of two labellings, kept sparse. */
#ifndef RGS_METRICS_CONTINGENCY_H
#define RGS_METRICS_CONTINGENCY_H

#include "core/memory.h"

typedef struct rgs_partition {
    int64_t groups;
    int32_t *value; /* of each group, ascending */
    int64_t *size;  /* of each group */
    int32_t *group; /* of each sample */
} rgs_partition;

typedef struct rgs_cell {
    int32_t row, column; /* a class and a cluster */
    int64_t count;
} rgs_cell;

typedef struct rgs_contingency {
    rgs_partition classes, clusters;
    int64_t cells;
    rgs_cell *cell; /* those that are not 0 */
} rgs_contingency;

rogsure_status rgs_cross_tabulate(const int32_t *truth, const int32_t *labels, int64_t samples,
                                  rgs_arena *arena, rgs_contingency *table);

#endif
