/* What an audio extractor holds. */
#ifndef RGS_SIGNAL_AUDIO_H
#define RGS_SIGNAL_AUDIO_H

#include "signal/mfcc.h"

struct rogsure_audio {
    rgs_arena memory;
    int64_t rate, frames;
    bool rate_is_set, detect, crop, relative;
    double edge;
    rgs_cancel cancel;
    rgs_mfcc mfcc;
};

#endif
