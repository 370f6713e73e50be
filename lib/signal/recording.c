#include "signal/recording.h"

#include <math.h>

#include "core/options.h"

enum { FLAT_TOP = 3 }; /* equal values in a row that count as clipping */

static inline double value_at(const rgs_recording *recording, int64_t index, int64_t channel)
{
    const int64_t at = index * recording->channels + channel;
    return recording->is_double ? ((const double *)recording->samples)[at]
                                : ((const float *)recording->samples)[at];
}

/* An extreme of a channel so far, and the values in flat tops at it. */
typedef struct extreme {
    double value;
    int64_t last, run, clipped;
} extreme;

static inline void reach(extreme *top, double value, int64_t index)
{
    if (value != top->value)
        *top = (extreme){.value = value};
    top->run = top->last == index - 1 ? top->run + 1 : 1;
    top->last = index;
    top->clipped += top->run == FLAT_TOP ? FLAT_TOP : top->run > FLAT_TOP;
}

static rogsure_status survey_channel(rgs_recording *recording, int64_t channel)
{
    extreme low = {.value = INFINITY}, high = {.value = -INFINITY};
    for (int64_t i = 0; i < recording->length; i++) {
        const double value = value_at(recording, i, channel);
        if (value > low.value && value < high.value)
            continue;
        if (!isfinite(value))
            return RGS_FAIL(ROGSURE_ERROR_DATA, "sample %" PRId64 " of %s %" PRId64 " is %s", i,
                            recording->is_double ? "axis" : "channel", channel,
                            isnan(value) ? "NaN" : "infinite");
        if (value <= low.value)
            reach(&low, value, i);
        if (value >= high.value)
            reach(&high, value, i);
    }
    recording->peak = fmax(recording->peak, fmax(-low.value, high.value));
    if (low.value < high.value)
        recording->clipped += low.clipped + high.clipped;
    return ROGSURE_OK;
}

rogsure_status rgs_recording_survey(rgs_recording *recording)
{
    RGS_TRY(rgs_check_count("samples", recording->length, ROGSURE_SIGNAL_MAX_LENGTH));
    RGS_TRY(rgs_check_count(recording->is_double ? "axes" : "channels", recording->channels,
                            ROGSURE_SIGNAL_MAX_CHANNELS));
    for (int64_t channel = 0; channel < recording->channels; channel++)
        RGS_TRY(survey_channel(recording, channel));
    return ROGSURE_OK;
}

rgs_cancel rgs_cancel_from(const rogsure_signal_config *config)
{
    return config ? (rgs_cancel){config->cancel, config->cancel_user} : (rgs_cancel){0};
}

rogsure_status rgs_cancel_poll(rgs_cancel cancel)
{
    if (cancel.callback && cancel.callback(cancel.user))
        return RGS_FAIL(ROGSURE_ERROR_CANCELLED, "cancelled by the caller");
    return ROGSURE_OK;
}
