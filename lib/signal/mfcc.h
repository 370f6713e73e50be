/* Mel-frequency cepstral coefficients of the frames of a sound. */
#ifndef RGS_SIGNAL_MFCC_H
#define RGS_SIGNAL_MFCC_H

#include <kiss_fftr.h>

#include "signal/mel.h"
#include "signal/resample.h"

typedef struct rgs_mfcc {
    int64_t window, step, fft_size; /* in samples */
    int64_t coefficients;
    float preemphasis;
    double lifter;
    double floor;    /* of a filter's output, as a share of the largest */
    bool log_energy; /* in place of coefficient 0 */
    float *taper;    /* window */
    rgs_mel_bank bank;
    double *cosines; /* filters x coefficients: the orthonormal DCT-II, liftered */
    kiss_fftr_cfg fft;
    float *frame, *power; /* scratch */
    kiss_fft_cpx *spectrum;
} rgs_mfcc;

rogsure_status rgs_mfcc_create(const rogsure_signal_config *config, int64_t rate, rgs_arena *memory,
                               rgs_mfcc *mfcc);

/* Frames that cover `length` samples; the last is padded with zeros. */
int64_t rgs_mfcc_frame_count(const rgs_mfcc *mfcc, int64_t length);

/* Fills count x coefficients for the frames from `first` on. */
rogsure_status rgs_mfcc_compute(rgs_mfcc *mfcc, const rgs_sound *sound, int64_t first,
                                int64_t count, rgs_cancel cancel, double *cepstra);

#endif
