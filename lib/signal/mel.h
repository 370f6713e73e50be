/* Triangular filters, evenly spaced in mel = 2595 log10(1 + Hz / 700). */
#ifndef RGS_SIGNAL_MEL_H
#define RGS_SIGNAL_MEL_H

#include <rogsure/signal.h>

#include "core/memory.h"

typedef struct rgs_mel_bank {
    int64_t filters;
    double high_frequency;
    int64_t *edges; /* filters + 2 bins: filter f rises from edges[f] and ends at edges[f + 2] */
    float *weights; /* those of each filter in turn */
} rgs_mel_bank;

rogsure_status rgs_mel_bank_create(const rogsure_signal_config *config, int64_t rate,
                                   int64_t fft_size, rgs_arena *memory, rgs_mel_bank *bank);

/* From the fft_size / 2 + 1 bins of `power` to one output per filter. */
void rgs_mel_bank_apply(const rgs_mel_bank *bank, const float *power, double *outputs);

#endif
