/* A caller's samples, and what audio and series both need of them. */
#ifndef RGS_SIGNAL_RECORDING_H
#define RGS_SIGNAL_RECORDING_H

#include <stdbool.h>

#include <rogsure/signal.h>

#include "core/memory.h"

typedef struct rgs_recording {
    const void *samples; /* length x channels */
    bool is_double;
    int64_t length, channels;
    double peak;     /* the largest magnitude; this and the next are set by the survey */
    int64_t clipped; /* as in rogsure_signal_event */
} rgs_recording;

/* Refuses sizes beyond the limits and values that are not finite. */
rogsure_status rgs_recording_survey(rgs_recording *recording);

typedef struct rgs_cancel {
    rogsure_cancel_callback callback;
    void *user;
} rgs_cancel;

rgs_cancel rgs_cancel_from(const rogsure_signal_config *config);
rogsure_status rgs_cancel_poll(rgs_cancel cancel);

#endif
