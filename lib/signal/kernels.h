/* The loops that run once per audio sample, per instruction set. */
#ifndef RGS_SIGNAL_KERNELS_H
#define RGS_SIGNAL_KERNELS_H

#include <stdint.h>

#include "core/isa.h"

#define RGS_TAPS_PER_FACTOR 64

/* output[i] = taps . input[i factor ...], with RGS_TAPS_PER_FACTOR x factor taps. */
RGS_DECLARE_KERNEL(void, rgs_decimate,
                   (const float *input, const float *taps, int64_t factor, float *output,
                    int64_t count));

#endif
