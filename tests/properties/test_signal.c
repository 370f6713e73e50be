/* The signal library, on recordings that repeat the values of a view. */
#include <stdlib.h>

#include <rogsure/signal.h>

#include "properties/trial.h"

OWNABLE(signal_config)
OWNABLE(audio)

/* Hands this library's message to the checks. */
static rogsure_status relay(rogsure_status status)
{
    return status == ROGSURE_OK ? status : RGS_FAIL(status, "%s", rogsure_signal_last_error());
}

static rogsure_status configure(trial *t, const char *groups, rogsure_signal_config **config)
{
    char text[TEXT_SIZE] = "", *rest = text;
    if (!t->given->ordinary)
        draw_options(&t->random, rogsure_signal_option_describe, groups, text);
    MUST(t, relay(rogsure_signal_config_create(config)));
    for (char *value; (value = strsep(&rest, " "));) {
        const char *name = strsep(&value, "=");
        if (*name)
            MUST(t, relay(rogsure_signal_config_set(*config, name, value)));
    }
    return ROGSURE_OK;
}

/* Loud in its middle third. */
static double *record(trial *t, int64_t length, int64_t channels)
{
    const rgs_matrix *view = &t->given->set->view[0];
    double *samples = OUTPUT(t, double, (length) * (channels));
    for (int64_t e = 0; e < length * channels; e++)
        samples[e] = view->values[e % (view->rows * view->columns)] *
                     (3 * (e / channels) / length == 1 ? 1 : 0.01);
    return samples;
}

static void see_event(trial *t, rogsure_signal_event event, int64_t length)
{
    EXPECT(t, 0 <= event.start && event.start < event.end && event.end <= length);
    see_bytes(t, &event, sizeof event);
}

static rogsure_status sound(trial *t)
{
    static const int64_t rates[] = {8000, 11025, 44100, 96000, 100, 1};
    const int64_t rate = rates[rgs_random_below(&t->random, t->given->ordinary ? 4 : 6)];
    const int64_t length = t->n * t->n, size = length * t->views;
    OWNED(signal_config, config);
    OWNED(audio, audio);
    RGS_TRY(configure(t, "general audio", &config));
    RGS_TRY(relay(rogsure_audio_create(rate, config, &audio)));
    const double *recording = record(t, length, t->views);
    float *samples = OUTPUT(t, float, size);
    for (int64_t e = 0; e < size; e++)
        samples[e] = (float)recording[e];

    int64_t frames;
    rogsure_signal_event event;
    int64_t coefficients, count;
    assert_ok(rogsure_audio_shape(audio, NULL, &coefficients, &count));
    double *features = OUTPUT(t, double, count), *again = OUTPUT(t, double, count);
    RGS_TRY(relay(
        rogsure_audio_features(audio, samples, length, t->views, rate, features, count, &event)));
    SEE_FINITE(t, features, count);
    see_event(t, event, length);
    MUST(t, relay(rogsure_audio_frame_count(audio, length, rate, &frames)));
    const int64_t all = frames * coefficients;
    double *mfcc = OUTPUT(t, double, all);
    MUST(t, relay(rogsure_audio_mfcc(audio, samples, length, t->views, rate, mfcc, all)));
    SEE_FINITE(t, mfcc, all);
    MUST(t,
         relay(rogsure_audio_features(audio, samples, length, t->views, rate, again, count, NULL)));
    EXPECT(t, memcmp(features, again, (size_t)count * sizeof *again) == 0);
    return ROGSURE_OK;
}

static rogsure_status series(trial *t)
{
    OWNED(signal_config, config);
    RGS_TRY(configure(t, "general series", &config));
    int64_t points;
    assert_ok(rogsure_series_points(config, &points));
    const int64_t length = t->n * t->k, count = t->views * points;
    const double *samples = record(t, length, t->views);
    const double *ambient = rgs_random_below(&t->random, 2) ? samples : NULL;
    double *features = OUTPUT(t, double, count);
    rogsure_signal_event event;
    RGS_TRY(relay(rogsure_series_features(samples, length, t->views, ambient, config, features,
                                          count, &event)));
    const double most = t->given->ordinary ? 1 : DBL_MAX;
    see_within(t, features, count, -most, most, "features");
    see_event(t, event, length);
    return ROGSURE_OK;
}

int main(void)
{
    static const subject subjects[] = {
        {"sound", sound, "general", "", 60},
        {"series", series, "general", "", 200},
    };
    return try_subjects(subjects, sizeof subjects / sizeof *subjects);
}
