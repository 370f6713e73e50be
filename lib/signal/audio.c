/* The audio extractor: from a recording to its event, and on to a fixed number of frames. */
#include "signal/audio.h"

#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "core/options.h"
#include "signal/event.h"

enum { HIGHEST_USUAL_RATE = 64000 };

static const double BACKGROUND_SHARE = 0.1; /* of the frames, the quietest */
static const double NOISE_MARGIN = 1.3;     /* over their amplitude */
static const double FLAT_SHARE = 0.4;       /* of the rate: up to here resampling changes nothing */
static const double STRETCH_LOBES = 3;      /* short, as MFCCs jump at an onset */

static int64_t usual_rate(int64_t sample_rate)
{
    return RGS_MIN(sample_rate, HIGHEST_USUAL_RATE);
}

static rogsure_status check_rate(const rogsure_audio *audio, int64_t sample_rate)
{
    RGS_TRY(rgs_check_count("samples per second", sample_rate, ROGSURE_SIGNAL_MAX_RATE));
    const int64_t lower = RGS_MIN(sample_rate, audio->rate);
    if (sample_rate < audio->rate || (!audio->rate_is_set && usual_rate(sample_rate) > audio->rate))
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "a recording at %" PRId64 " Hz is not comparable with those analysed at "
                        "%" PRId64 " Hz: set the option rate to %" PRId64
                        " for all of them; for a new model also set "
                        "high_frequency to %.0f, above which resampling dulls a sound",
                        sample_rate, audio->rate, lower, FLAT_SHARE * (double)lower);
    if (sample_rate > RGS_MAX_RATE_RATIO * audio->rate)
        return RGS_FAIL(ROGSURE_ERROR_TOO_LARGE,
                        "%" PRId64 " Hz is over %d times the analysis rate of %" PRId64 " Hz",
                        sample_rate, RGS_MAX_RATE_RATIO, audio->rate);
    return ROGSURE_OK;
}

rogsure_status rogsure_audio_create(int64_t sample_rate, const rogsure_signal_config *config,
                                    rogsure_audio **audio)
{
    RGS_REQUIRE_OUTPUT(audio);
    RGS_SCRATCH(memory);
    const int64_t rate = rgs_option_integer(config, RGS_OPT_RATE);
    rogsure_audio fresh = {
        .rate = rate > 0 ? rate : usual_rate(sample_rate),
        .frames = rgs_option_integer(config, RGS_OPT_FRAMES),
        .rate_is_set = rate > 0,
        .detect = rgs_option_is(config, RGS_OPT_DETECT, RGS_DETECT_ON),
        .crop = rgs_option_is(config, RGS_OPT_SPAN, RGS_SPAN_CROP),
        .relative = rgs_option_is(config, RGS_OPT_LEVEL, RGS_LEVEL_RELATIVE),
        .edge = rgs_option_number(config, RGS_OPT_EDGE),
        .cancel = rgs_cancel_from(config),
    };
    RGS_TRY(check_rate(&fresh, sample_rate));
    RGS_TRY(rgs_mfcc_create(config, fresh.rate, &memory, &fresh.mfcc));
    return RGS_PUBLISH(&fresh, &memory, audio);
}

void rogsure_audio_free(rogsure_audio *audio)
{
    if (audio)
        rgs_arena_free(&audio->memory);
}

static int64_t feature_count(const rogsure_audio *audio)
{
    return audio->frames * audio->mfcc.coefficients;
}

rogsure_status rogsure_audio_shape(const rogsure_audio *audio, int64_t *rate, int64_t *coefficients,
                                   int64_t *features)
{
    RGS_REQUIRE(audio);
    rgs_give(rate, audio->rate);
    rgs_give(coefficients, audio->mfcc.coefficients);
    rgs_give(features, feature_count(audio));
    return ROGSURE_OK;
}

rogsure_status rogsure_audio_frame_count(const rogsure_audio *audio, int64_t length,
                                         int64_t sample_rate, int64_t *frames)
{
    RGS_REQUIRE(audio);
    RGS_REQUIRE(frames);
    RGS_TRY(rgs_check_count("samples", length, ROGSURE_SIGNAL_MAX_LENGTH));
    RGS_TRY(check_rate(audio, sample_rate));
    *frames =
        rgs_mfcc_frame_count(&audio->mfcc, rgs_resampled_length(length, sample_rate, audio->rate));
    return ROGSURE_OK;
}

rogsure_status rogsure_audio_mfcc(rogsure_audio *audio, const float *samples, int64_t length,
                                  int64_t channels, int64_t sample_rate, double *mfcc,
                                  int64_t mfcc_length)
{
    RGS_REQUIRE(audio);
    RGS_REQUIRE(samples);
    RGS_REQUIRE(mfcc);
    int64_t frames;
    RGS_TRY(rogsure_audio_frame_count(audio, length, sample_rate, &frames));
    RGS_TRY(rgs_check_length("mfcc", mfcc_length, frames * audio->mfcc.coefficients));
    rgs_recording recording = {.samples = samples, .length = length, .channels = channels};
    RGS_TRY(rgs_recording_survey(&recording));
    RGS_SCRATCH(scratch);
    rgs_sound sound;
    RGS_TRY(
        rgs_sound_create(&recording, sample_rate, audio->rate, audio->cancel, &scratch, &sound));
    return rgs_mfcc_compute(&audio->mfcc, &sound, 0, frames, audio->cancel, mfcc);
}

/* The standard deviation, so that an offset is not taken for sound. */
static double amplitude(const float *samples, int64_t count)
{
    float sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
    for (int64_t i = 0; i < count; i++) {
        const float value = samples[i] - samples[0];
        sum += value;
        squares += value * value;
    }
    const double mean = sum / (double)count;
    return sqrt(fmax(squares / (double)count - mean * mean, 0));
}

/* The event, in frames. */
static rogsure_status find_event(const rogsure_audio *audio, const rgs_sound *sound, int64_t frames,
                                 rogsure_signal_event *event)
{
    *event = (rogsure_signal_event){.end = frames};
    if (!audio->detect)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    double *amplitudes = RGS_ALLOC_RAW(&scratch, double, frames);
    double *envelope = RGS_ALLOC_RAW(&scratch, double, frames);
    RGS_TRY(scratch.status);
    const int64_t window = RGS_MIN(audio->mfcc.window, sound->length);
    for (int64_t i = 0; i < frames; i++) {
        const int64_t start = RGS_MIN(i * audio->mfcc.step, sound->length - window);
        amplitudes[i] = amplitude(sound->samples + start, window);
    }
    /* The median removes clicks, and bursts of under 0.1 s from a long recording. */
    rgs_running_median(amplitudes, frames, 1, RGS_MIN(frames / 16, RGS_MAX_MEDIAN_RADIUS),
                       envelope);
    memcpy(amplitudes, envelope, (size_t)frames * sizeof *envelope);
    const double background =
        rgs_select(amplitudes, frames, (int64_t)(BACKGROUND_SHARE * (double)frames));
    *event = rgs_event_find(envelope, frames, NOISE_MARGIN * background, audio->edge);
    return ROGSURE_OK;
}

/* Narrows or widens the event to `count` of the recording's frames, about its middle. */
static void crop(rogsure_signal_event *event, int64_t count, int64_t frames)
{
    const int64_t start = RGS_MIN((event->start + event->end - count) / 2, frames - count);
    event->start = RGS_MAX(start, 0);
    event->end = RGS_MIN(event->start + count, frames);
}

static void centre_level(double *cepstra, int64_t count, int64_t coefficients)
{
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += cepstra[i * coefficients];
    for (int64_t i = 0; i < count; i++)
        cepstra[i * coefficients] -= sum / (double)count;
}

static rogsure_status describe(rogsure_audio *audio, const rgs_sound *sound,
                               rogsure_signal_event event, double *features)
{
    const int64_t count = event.end - event.start, coefficients = audio->mfcc.coefficients;
    RGS_SCRATCH(scratch);
    double *cepstra = RGS_ALLOC_RAW(&scratch, double, (count * coefficients));
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_mfcc_compute(&audio->mfcc, sound, event.start, count, audio->cancel, cepstra));
    if (audio->relative)
        centre_level(cepstra, count, coefficients);
    return rgs_stretch(cepstra, count, coefficients, STRETCH_LOBES, audio->cancel, features,
                       audio->frames);
}

/* Whether the mean channel never changes. */
static bool is_silent(const rgs_recording *recording)
{
    const float *sample = recording->samples;
    double previous = 0;
    for (int64_t i = 0; i < recording->length; i++) {
        double sum = 0;
        for (int64_t channel = 0; channel < recording->channels; channel++)
            sum += *sample++;
        if (i > 0 && sum != previous)
            return false;
        previous = sum;
    }
    return true;
}

rogsure_status rogsure_audio_features(rogsure_audio *audio, const float *samples, int64_t length,
                                      int64_t channels, int64_t sample_rate, double *features,
                                      int64_t features_length, rogsure_signal_event *event)
{
    RGS_REQUIRE(audio);
    RGS_REQUIRE(samples);
    RGS_REQUIRE(features);
    int64_t frames;
    RGS_TRY(rogsure_audio_frame_count(audio, length, sample_rate, &frames));
    RGS_TRY(rgs_check_length("features", features_length, feature_count(audio)));
    rgs_recording recording = {.samples = samples, .length = length, .channels = channels};
    RGS_TRY(rgs_recording_survey(&recording));
    if (is_silent(&recording))
        return RGS_FAIL(ROGSURE_ERROR_DATA, "the recording is silent%s",
                        channels > 1 && recording.peak > 0 ? ", or its channels cancel" : "");
    RGS_SCRATCH(scratch);
    rgs_sound sound;
    RGS_TRY(
        rgs_sound_create(&recording, sample_rate, audio->rate, audio->cancel, &scratch, &sound));
    rogsure_signal_event span;
    RGS_TRY(find_event(audio, &sound, frames, &span));
    if (audio->crop)
        crop(&span, audio->frames, frames);
    RGS_TRY(describe(audio, &sound, span, features));
    if (event) {
        const int64_t start = span.start * audio->mfcc.step;
        const int64_t end = (span.end - 1) * audio->mfcc.step + audio->mfcc.window;
        *event = (rogsure_signal_event){RGS_MIN(start * sample_rate / audio->rate, length - 1),
                                        RGS_MIN(end * sample_rate / audio->rate, length),
                                        span.found, recording.clipped};
    }
    return ROGSURE_OK;
}
