/* From a magnetometer log, or any series with several axes, to the shape of its event. */
#include <float.h>
#include <string.h>

#include "core/numbers.h"
#include "core/options.h"
#include "linalg/vector.h"
#include "signal/event.h"
#include "signal/resample.h"

enum {
    END_DIVISOR = 10, /* an end is this part of the log */
    SHORTEST_END = 4,
    SAMPLES_PER_RADIUS =
        20, /* of the running median, which removes `radius` bad samples in a row */
    MAX_RADIUS = 4,
};

static const double NOISE_MARGIN = 3;    /* over the median departure of the quiet ends */
static const double RESTLESS_RATIO = 3;  /* of an end's noise to the other's, if it is not quiet */
static const double RETURN_SHARE = 0.25; /* of its peak: how near an event ends to where it began */
static const double SPIKE_MARGIN = 2;    /* over the range of the median-filtered axis */
static const double STRETCH_LOBES = 8;

typedef struct series {
    int64_t length, axes;
    double *values; /* length x axes, in units of the largest magnitude */
    double *smooth; /* the same after a running median */
    double *work;   /* length */
    rgs_cancel cancel;
} series;

/* The first or last samples of the log. */
typedef struct log_end {
    double *level; /* the median of each axis */
    double middle; /* the time at which it holds */
    double noise;  /* the median distance from it */
} log_end;

/* Takes out the samples that would otherwise set the scale. Lesser peaks may be real, and stay. */
static void remove_spikes(const series *track, int64_t axis)
{
    double *values = track->values + axis;
    const double *smooth = track->smooth + axis;
    double low = INFINITY, high = -INFINITY, roughness = 0;
    for (int64_t at = 0; at < track->length * track->axes; at += track->axes) {
        low = RGS_MIN(low, smooth[at]);
        high = RGS_MAX(high, smooth[at]);
        roughness += fabs(values[at] - smooth[at]) / (double)track->length;
    }
    const double limit = SPIKE_MARGIN * (high - low + 2 * roughness);
    for (int64_t at = 0; at < track->length * track->axes; at += track->axes)
        if (fabs(values[at] - smooth[at]) > limit)
            values[at] = smooth[at];
}

/* Measures the noise, and the level unless that is given. */
static void measure_end(const series *track, int64_t first, int64_t count, bool given, log_end *end)
{
    const double *values = track->values + first * track->axes;
    for (int64_t axis = 0; !given && axis < track->axes; axis++) {
        for (int64_t i = 0; i < count; i++)
            track->work[i] = values[i * track->axes + axis];
        end->level[axis] = rgs_median(track->work, count);
    }
    for (int64_t i = 0; i < count; i++)
        track->work[i] = sqrt(rgs_ddistance(values + i * track->axes, end->level, track->axes));
    /* The mean covers a coarse sensor, whose median distance is zero. */
    const double sum = rgs_dsum(track->work, count);
    const double median = rgs_median(track->work, count);
    end->noise = median > 0 ? median : sum / (double)count;
    end->middle = (double)first + 0.5 * (double)(count - 1);
}

/* The ambient field at time i: a line through both ends, which follows a slow drift. */
static void ambient_at(const log_end ends[2], int64_t axes, int64_t i, double *field)
{
    const double span = ends[1].middle - ends[0].middle;
    const double share = span > 0 ? ((double)i - ends[0].middle) / span : 0;
    for (int64_t axis = 0; axis < axes; axis++)
        field[axis] = ends[0].level[axis] + share * (ends[1].level[axis] - ends[0].level[axis]);
}

/* An ongoing activity may also be calm at an end, by chance. But an event returns to the field
 * that it left, unless the log cuts it short after a long quiet. */
static bool is_transient(const series *track, rogsure_signal_event event, double shift)
{
    double peak = 0;
    for (int64_t i = event.start; i < event.end; i++)
        peak = RGS_MAX(peak, track->work[i]);
    return shift <= RETURN_SHARE * peak || 2 * (event.end - event.start) <= track->length;
}

/* Finds the event, and subtracts the ambient field if it is given or an event is found. */
static rogsure_status isolate(const rogsure_signal_config *config, const series *track,
                              const double *ambient, double unit, rogsure_signal_event *event)
{
    const int64_t length = track->length, axes = track->axes;
    RGS_SCRATCH(scratch);
    log_end ends[2] = {{.level = RGS_ALLOC(&scratch, double, axes)},
                       {.level = RGS_ALLOC(&scratch, double, axes)}};
    double *field = RGS_ALLOC(&scratch, double, axes);
    RGS_TRY(scratch.status);
    for (int64_t axis = 0; ambient && axis < axes; axis++)
        ends[0].level[axis] = ends[1].level[axis] = ambient[axis] / unit;
    const int64_t count = RGS_MIN(RGS_MAX(length / END_DIVISOR, SHORTEST_END), length);
    measure_end(track, 0, count, ambient, &ends[0]);
    measure_end(track, length - count, count, ambient, &ends[1]);
    const double shift = sqrt(rgs_ddistance(ends[0].level, ends[1].level, axes));
    const int calmer = ends[1].noise < ends[0].noise;
    if (ends[!calmer].noise > RESTLESS_RATIO * ends[calmer].noise)
        ends[!calmer] = ends[calmer];

    *event = (rogsure_signal_event){.end = length};
    if (rgs_option_is(config, RGS_OPT_DETECT, RGS_DETECT_ON)) {
        for (int64_t i = 0; i < length; i++) {
            ambient_at(ends, axes, i, field);
            track->work[i] = sqrt(rgs_ddistance(track->smooth + i * axes, field, axes));
        }
        const double noise = fmax(0.5 * (ends[0].noise + ends[1].noise), DBL_EPSILON);
        const rogsure_signal_event candidate = rgs_event_find(
            track->work, length, NOISE_MARGIN * noise, rgs_option_number(config, RGS_OPT_EDGE));
        if (is_transient(track, candidate, shift))
            *event = candidate;
    }
    for (int64_t i = event->start; (ambient || event->found) && i < event->end; i++) {
        ambient_at(ends, axes, i, field);
        rgs_daxpy(-1, field, track->values + i * axes, axes);
    }
    return ROGSURE_OK;
}

/* Divides by the largest magnitude, so that zero stays the ambient field. */
static void scale_to_unit(double *values, int64_t count)
{
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = RGS_MAX(largest, fabs(values[i]));
    for (int64_t i = 0; largest > 0 && i < count; i++)
        values[i] /= largest;
}

static rogsure_status describe(const rogsure_signal_config *config, const series *track,
                               rogsure_signal_event event, double unit, double *features)
{
    const int64_t axes = track->axes, points = rgs_option_integer(config, RGS_OPT_POINTS);
    RGS_SCRATCH(scratch);
    double *stretched = RGS_ALLOC_RAW(&scratch, double, (points * axes));
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_stretch(track->values + event.start * axes, event.end - event.start, axes,
                        STRETCH_LOBES, track->cancel, stretched, points));
    for (int64_t axis = 0; axis < axes; axis++)
        for (int64_t i = 0; i < points; i++)
            features[axis * points + i] = stretched[i * axes + axis];
    if (rgs_option_is(config, RGS_OPT_SCALE, RGS_SCALE_NONE))
        rgs_dscale(unit, features, axes * points);
    else if (rgs_option_is(config, RGS_OPT_SCALE, RGS_SCALE_JOINT))
        scale_to_unit(features, axes * points);
    else
        for (int64_t axis = 0; axis < axes; axis++)
            scale_to_unit(features + axis * points, points);
    return ROGSURE_OK;
}

static rogsure_status load(const double *samples, double unit, rgs_arena *memory, series *track)
{
    const int64_t count = track->length * track->axes;
    track->values = RGS_ALLOC_RAW(memory, double, count);
    track->smooth = RGS_ALLOC_RAW(memory, double, count);
    track->work = RGS_ALLOC_RAW(memory, double, track->length);
    RGS_TRY(memory->status);
    for (int64_t i = 0; i < count; i++)
        track->values[i] = samples[i] / unit;
    for (int64_t axis = 0; axis < track->axes; axis++) {
        RGS_TRY(rgs_cancel_poll(track->cancel));
        rgs_running_median(track->values + axis, track->length, track->axes,
                           RGS_MIN(track->length / SAMPLES_PER_RADIUS, MAX_RADIUS),
                           track->smooth + axis);
        remove_spikes(track, axis);
    }
    return ROGSURE_OK;
}

rogsure_status rogsure_series_points(const rogsure_signal_config *config, int64_t *points)
{
    RGS_REQUIRE(points);
    *points = rgs_option_integer(config, RGS_OPT_POINTS);
    return ROGSURE_OK;
}

rogsure_status rogsure_series_features(const double *samples, int64_t length, int64_t axes,
                                       const double *ambient, const rogsure_signal_config *config,
                                       double *features, int64_t features_length,
                                       rogsure_signal_event *event)
{
    RGS_REQUIRE(samples);
    RGS_REQUIRE(features);
    rgs_recording recording = {
        .samples = samples, .is_double = true, .length = length, .channels = axes};
    RGS_TRY(rgs_recording_survey(&recording));
    const int64_t needed = axes * rgs_option_integer(config, RGS_OPT_POINTS);
    RGS_TRY(rgs_check_length("features", features_length, needed));
    double unit = fmax(recording.peak, DBL_MIN);
    for (int64_t axis = 0; ambient && axis < axes; axis++) {
        if (!isfinite(ambient[axis]))
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "the ambient field of axis %" PRId64 " is not finite", axis);
        unit = fmax(unit, fabs(ambient[axis]));
    }
    RGS_SCRATCH(scratch);
    series track = {.length = length, .axes = axes, .cancel = rgs_cancel_from(config)};
    RGS_TRY(load(samples, unit, &scratch, &track));
    rogsure_signal_event span;
    RGS_TRY(isolate(config, &track, ambient, unit, &span));
    RGS_TRY(describe(config, &track, span, unit, features));
    span.clipped = recording.clipped;
    if (event)
        *event = span;
    return ROGSURE_OK;
}
