/* A few samples that stand for all. */
#ifndef RGS_INPUTS_DRAW_H
#define RGS_INPUTS_DRAW_H

#include "core/data.h"

typedef struct rgs_drawn {
    rogsure_data data;
    int64_t labels; /* that differ, among them */
} rgs_drawn;

/* Draws at most `most` samples at random, as evenly from the labels as can be, and so that each
 * half of them has half of every label. `labels` may be NULL. */
rogsure_status rgs_draw_samples(const rogsure_data *data, const int32_t *labels, int64_t most,
                                rgs_arena *arena, rgs_drawn *drawn);

#endif
