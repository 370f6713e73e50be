/* The features of a recording. */
#include <stdlib.h>

#include "signals.h"

enum { RATE = 8000, FEATURES = 2900, LONGEST = 10 * 16000 };

static float samples[LONGEST];
static double features[FEATURES], other[FEATURES];
static rogsure_signal_event event;

/* Fills `samples` with a buzz from `start` to `end` seconds, over faint noise. */
static int64_t record(int64_t rate, double seconds, double start, double end, double pitch)
{
    rgs_random random = {0};
    const int64_t length = llround(seconds * (double)rate);
    for (int64_t i = 0; i < length; i++) {
        const double time = (double)i / (double)rate;
        double value = 1e-3 * rgs_random_normal(&random);
        for (int h = 1; time >= start && time < end && h * pitch < 3300; h++)
            value += sin(2 * M_PI * h * pitch * (time - start) + h * h) / h;
        samples[i] = (float)value;
    }
    return length;
}

static rogsure_status extract(const char *options, int64_t length, int64_t channels, int64_t rate,
                              double *row)
{
    rogsure_audio *audio;
    RGS_TRY(create_audio(options, rate, &audio));
    const rogsure_status status =
        rogsure_audio_features(audio, samples, length, channels, rate, row, FEATURES, &event);
    rogsure_audio_free(audio);
    return relay(status);
}

static double distance(const double *a, const double *b)
{
    double sum = 0;
    for (int64_t i = 0; i < FEATURES; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(sum);
}

static void test_the_event_is_found_despite_a_click_and_an_offset(void **state)
{
    const int64_t length = record(16000, 10, 4, 6, 200);
    for (int64_t i = 0; i < length; i++)
        samples[i] += 5;
    samples[16000] = 1000;
    assert_ok(extract("rate=8000", length, 1, 16000, features));
    assert_true(event.found);
    assert_near((double)event.start / 16000, 4, 0.03);
    assert_near((double)event.end / 16000, 6, 0.03);
}

static void test_the_source_matters_more_than_length_position_or_rate(void **state)
{
    assert_ok(extract("", record(RATE, 1, 0.1, 0.9, 200), 1, RATE, features));
    assert_ok(extract("", record(RATE, 1, 0.1, 0.9, 260), 1, RATE, other));
    const double between_sources = distance(features, other);
    assert_ok(extract("", record(RATE, 10, 6, 8, 200), 1, RATE, other));
    assert_at_most(distance(features, other), 0.3 * between_sources);
    assert_ok(extract("rate=8000", record(44100, 1, 0.1, 0.9, 200), 1, 44100, other));
    assert_at_most(distance(features, other), 0.3 * between_sources);
}

static void test_gain_does_not_matter(void **state)
{
    const int64_t length = record(RATE, 1, 0.3, 0.7, 200);
    assert_ok(extract("", length, 1, RATE, features));
    for (int64_t i = 0; i < length; i++)
        samples[i] *= 3e30F;
    assert_ok(extract("", length, 1, RATE, other));
    assert_at_most(largest_difference(features, other, FEATURES), 0.01);
}

static void test_a_steady_sound_is_used_whole(void **state)
{
    assert_ok(extract("", record(RATE, 2, 0, 0, 200), 1, RATE, features));
    assert_false(event.found);
    assert_int_equal(event.start, 0);
    assert_int_equal(event.end, 2 * RATE);
}

static void test_the_papers_preset_takes_consecutive_frames(void **state)
{
    assert_ok(extract("preset=paper", record(RATE, 4, 1, 3, 200), 1, RATE, features));
    assert_near((double)(event.start + event.end), 4 * RATE, 200);
    assert_int_equal(event.end - event.start, 115 * 80 + 200);
    rogsure_audio *audio;
    assert_ok(create_audio("", RATE, &audio));
    assert_ok(relay(rogsure_audio_mfcc(audio, samples + event.start, event.end - event.start, 1,
                                       RATE, other, FEATURES)));
    /* The first frame lacks the sample before it. */
    assert_at_most(largest_difference(features + 25, other + 25, FEATURES - 25), 1e-6);
    rogsure_audio_free(audio);
}

static void test_a_recording_shorter_than_a_window_repeats_its_frame(void **state)
{
    assert_ok(extract("", record(RATE, 0.005, 0, 1, 400), 1, RATE, features));
    assert_at_most(largest_difference(features, features + 25, FEATURES - 25), 1e-9);
    assert_at_least(fabs(features[1]), 1);
    assert_int_equal(event.end, 40);
}

static void test_channels_are_averaged(void **state)
{
    const int64_t length = record(RATE, 1, 0.3, 0.7, 200);
    assert_ok(extract("level=cepstrum", length, 1, RATE, features));
    for (int64_t i = length - 1; i >= 0; i--) {
        samples[2 * i + 1] = 2 * samples[i];
        samples[2 * i] = 0;
    }
    assert_ok(extract("level=cepstrum", length, 2, RATE, other));
    assert_at_most(largest_difference(features, other, FEATURES), 1e-9);
    for (int64_t i = 0; i < length; i++)
        samples[2 * i] = -samples[2 * i + 1];
    assert_refused(extract("", length, 2, RATE, other), ROGSURE_ERROR_DATA, "channels cancel");
}

static void test_clipping_is_counted(void **state)
{
    const int64_t length = record(RATE, 1, 0.3, 0.7, 200);
    assert_ok(extract("", length, 1, RATE, features));
    assert_int_equal(event.clipped, 0);
    for (int64_t i = 0; i < 5; i++) {
        samples[3000 + i] = 4;
        samples[4000 + i % 3] = -4;
        samples[5000 + i % 2] = 4;
    }
    assert_ok(extract("", length, 1, RATE, features));
    assert_int_equal(event.clipped, 8);
}

static void test_unusable_recordings_are_refused(void **state)
{
    memset(samples, 0, sizeof samples);
    assert_refused(extract("", RATE, 1, RATE, features), ROGSURE_ERROR_DATA, "silent");
    samples[7] = NAN;
    assert_refused(extract("", RATE, 2, RATE, features), ROGSURE_ERROR_DATA,
                   "sample 3 of channel 1 is NaN");
    samples[0] = -INFINITY;
    assert_refused(extract("", RATE, 1, RATE, features), ROGSURE_ERROR_DATA, "is infinite");
    assert_refused(extract("", 0, 1, RATE, features), ROGSURE_ERROR_ARGUMENT, "samples is 0");
    assert_refused(extract("", INT64_MAX, 1, RATE, features), ROGSURE_ERROR_TOO_LARGE, "samples");
    assert_refused(extract("", 9, 2000, RATE, features), ROGSURE_ERROR_TOO_LARGE, "channels");
    assert_refused(extract("", 9, 1, 0, features), ROGSURE_ERROR_ARGUMENT, "per second is 0");
    assert_refused(extract("rate=100", 9, 1, 44100, features), ROGSURE_ERROR_TOO_LARGE, "256");
    assert_refused(extract("frames=9", 9, 1, RATE, features), ROGSURE_ERROR_ARGUMENT, "length 225");
    assert_refused(extract("", 9, 1, RATE, NULL), ROGSURE_ERROR_ARGUMENT, "features is NULL");
}

static void test_rates_that_would_not_be_comparable_are_refused(void **state)
{
    rogsure_audio *audio;
    int64_t frames;
    assert_refused(create_audio("rate=16000", RATE, &audio), ROGSURE_ERROR_DATA, "rate to 8000");
    assert_ok(create_audio("", RATE, &audio));
    assert_refused(relay(rogsure_audio_frame_count(audio, 9, 16000, &frames)), ROGSURE_ERROR_DATA,
                   "rate to 8000");
    rogsure_audio_free(audio);
    assert_ok(create_audio("", 192000, &audio));
    assert_ok(relay(rogsure_audio_frame_count(audio, 96000, 96000, &frames)));
    rogsure_audio_free(audio);
}

static void test_an_extractor_remembers_nothing(void **state)
{
    rogsure_audio *audio;
    assert_ok(create_audio("", RATE, &audio));
    record(RATE, 1, 0, 1, 200);
    assert_ok(relay(rogsure_audio_features(audio, samples, RATE, 1, RATE, other, FEATURES, NULL)));
    assert_ok(relay(rogsure_audio_features(audio, samples, 90, 1, RATE, other, FEATURES, NULL)));
    rogsure_audio_free(audio);
    assert_ok(extract("", 90, 1, RATE, features));
    assert_memory_equal(features, other, sizeof features);
}

/* Every call in turn, on a recording at `rate`. */
static rogsure_status run_all(int64_t rate, int64_t polls)
{
    rogsure_signal_config *config;
    rogsure_audio *audio = NULL;
    rogsure_status status = rogsure_signal_config_create(&config);
    status = status ? status : rogsure_signal_config_set(config, "rate", "8000");
    status = status ? status : rogsure_signal_config_on_cancel(config, stop_after, &polls);
    status = status ? status : rogsure_audio_create(rate, config, &audio);
    status = status ? status
                    : rogsure_audio_features(audio, samples, 900, 1, rate, other, FEATURES, NULL);
    status = status ? status : rogsure_audio_mfcc(audio, samples, 100, 1, rate, other, 25);
    rogsure_audio_free(audio);
    rogsure_signal_config_free(config);
    return relay(status);
}

static void test_each_stage_can_be_cancelled(void **state)
{
    record(RATE, 1, 0, 1, 200);
    int64_t rates[] = {RATE, 12000, 12001};
    for (int64_t r = 0; r < RGS_LENGTH(rates); r++) {
        for (int64_t polls = 0; polls < 3; polls++)
            assert_refused(run_all(rates[r], polls), ROGSURE_ERROR_CANCELLED, "cancelled");
    }
}

/* Reads one of the Free Spoken Digit Dataset's files: 16-bit mono after a header of 44 bytes. */
static int64_t read_digit(const char *speaker, int digit, int take)
{
    const char *folder = getenv("ROGSURE_DATA_DIR");
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/fsdd_wav/%d_%s_%d.wav", folder ? folder : "", digit,
                   speaker, take);
    FILE *file = fopen(path, "rb");
    if (!file)
        return 0;
    static int16_t words[LONGEST];
    const int64_t length = (int64_t)fread(words, sizeof *words, LONGEST, file) - 22;
    (void)fclose(file);
    for (int64_t i = 0; i < length; i++)
        samples[i] = words[22 + i];
    return length;
}

static void test_the_nearest_recording_has_the_same_speaker_and_digit(void **state)
{
    static const char *const speakers[] = {"george",  "jackson", "lucas",
                                           "nicolas", "theo",    "yweweler"};
    enum { COUNT = 300 };
    static double rows[COUNT][FEATURES];
    for (int i = 0; i < COUNT; i++) {
        const int64_t length = read_digit(speakers[i / 50], i / 5 % 10, i % 5);
        if (length == 0) {
            print_message("fsdd_wav is not under ROGSURE_DATA_DIR\n");
            skip();
        }
        assert_ok(extract("", length, 1, RATE, rows[i]));
    }
    double speaker = 0, digit = 0;
    for (int i = 0; i < COUNT; i++) {
        int nearest = 0;
        double least = INFINITY;
        for (int j = 0; j < COUNT; j++) {
            const double apart = distance(rows[i], rows[j]);
            if (j != i && apart < least) {
                least = apart;
                nearest = j;
            }
        }
        speaker += nearest / 50 == i / 50;
        digit += nearest / 5 % 10 == i / 5 % 10;
    }
    print_message("same speaker %.3f, same digit %.3f\n", speaker / COUNT, digit / COUNT);
    assert_at_least(speaker / COUNT, 0.97);
    assert_at_least(digit / COUNT, 0.95);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_event_is_found_despite_a_click_and_an_offset),
        cmocka_unit_test(test_the_source_matters_more_than_length_position_or_rate),
        cmocka_unit_test(test_gain_does_not_matter),
        cmocka_unit_test(test_a_steady_sound_is_used_whole),
        cmocka_unit_test(test_the_papers_preset_takes_consecutive_frames),
        cmocka_unit_test(test_a_recording_shorter_than_a_window_repeats_its_frame),
        cmocka_unit_test(test_channels_are_averaged),
        cmocka_unit_test(test_clipping_is_counted),
        cmocka_unit_test(test_unusable_recordings_are_refused),
        cmocka_unit_test(test_rates_that_would_not_be_comparable_are_refused),
        cmocka_unit_test(test_an_extractor_remembers_nothing),
        cmocka_unit_test(test_each_stage_can_be_cancelled),
        cmocka_unit_test(test_the_nearest_recording_has_the_same_speaker_and_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
