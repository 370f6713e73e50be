/* The inner loop of resampling, per instruction set. */
#ifndef RGS_SIGNAL_KERNELS_H
#define RGS_SIGNAL_KERNELS_H

#include <stdint.h>

#include "core/isa.h"

#define RGS_TAP_LANES 16

/* Gives `phases` samples for every `advance` that it takes. */
typedef struct rgs_polyphase {
    int64_t phases, advance;
    int64_t rows, width; /* the width is a multiple of RGS_TAP_LANES */
    float *table;        /* (rows + 1) x width: row r is the taps r / rows past an input sample */
    float *taps;         /* scratch: those of one phase, blended from two rows */
} rgs_polyphase;

/* output[i] = the taps of phase i % phases . input[i advance / phases ...] */
RGS_DECLARE_KERNEL(void, rgs_polyphase_apply,
                   (const rgs_polyphase *filter, const float *input, float *output, int64_t count));

#endif
