/* MFCCs against their definition, and the resampling before them. */
#include "signals.h"

enum { RATE = 8000, WINDOW = 200, STEP = 80, FFT = 256, FILTERS = 26, KEPT = 13 };

static double edge_bin(int64_t index)
{
    const double mel = 2595 * log10(1 + 0.5 * RATE / 700) * (double)index / (FILTERS + 1);
    return floor((FFT + 1) * 700 * (pow(10, mel / 2595) - 1) / RATE);
}

static double power_by_dft(const float *samples, int64_t length, int64_t start, int64_t bin)
{
    double real = 0, imaginary = 0;
    for (int64_t at = start; at < RGS_MIN(start + WINDOW, length); at++) {
        const double i = (double)(at - start), before = at > 0 ? samples[at - 1] : 0;
        const double value =
            (samples[at] - 0.97 * before) * (0.54 - 0.46 * cos(2 * M_PI * i / (WINDOW - 1)));
        real += value * cos(2 * M_PI * i * (double)bin / FFT);
        imaginary += value * sin(2 * M_PI * i * (double)bin / FFT);
    }
    return (real * real + imaginary * imaginary) / FFT;
}

static void define_frame(const float *samples, int64_t length, int64_t start, double *cepstrum)
{
    memset(cepstrum, 0, KEPT * sizeof *cepstrum);
    for (int64_t f = 0; f < FILTERS; f++) {
        const double low = edge_bin(f), top = edge_bin(f + 1), high = edge_bin(f + 2);
        double output = 0;
        for (int64_t bin = (int64_t)low; bin < (int64_t)high; bin++)
            output += fmin(((double)bin - low) / (top - low), (high - (double)bin) / (high - top)) *
                      power_by_dft(samples, length, start, bin);
        for (int c = 0; c < KEPT; c++)
            cepstrum[c] += log(output) * cos(M_PI * c * ((double)f + 0.5) / FILTERS) *
                           sqrt((c ? 2.0 : 1.0) / FILTERS) * (1 + 11 * sin(M_PI * c / 22));
    }
}

static void test_mfccs_follow_their_definition_at_any_length_and_gain(void **state)
{
    static const struct {
        int64_t length, frames;
        double gain;
    } cases[] = {{1, 1, 1}, {50, 1, 1}, {200, 1, 1e30}, {201, 2, 1e-30}, {900, 10, 32768}};
    rogsure_audio *audio;
    assert_ok(create_audio("filters=26 coefficients=13 lifter=22", RATE, &audio));
    rgs_random random = {0};
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++) {
        const int64_t length = cases[c].length;
        float samples[900];
        for (int64_t i = 0; i < length; i++)
            samples[i] =
                (float)(cases[c].gain * (sin(0.3 * (double)i) + rgs_random_normal(&random)));
        int64_t frames;
        assert_ok(relay(rogsure_audio_frame_count(audio, length, RATE, &frames)));
        assert_int_equal(frames, cases[c].frames);
        double mfcc[10 * KEPT], expected[KEPT];
        assert_ok(relay(rogsure_audio_mfcc(audio, samples, length, 1, RATE, mfcc, frames * KEPT)));
        for (int64_t i = 0; i < frames; i++) {
            define_frame(samples, length, i * STEP, expected);
            assert_at_most(largest_difference(mfcc + i * KEPT, expected, KEPT), 1e-3);
        }
    }
    rogsure_audio_free(audio);
}

enum { FRAMES = 119 }; /* in 1.2 s, which is more than one block of the resampler */

/* The log energy of each frame of a tone that swells, recorded at `rate`. */
static void hear_tone(int64_t rate, double hertz, double *energies)
{
    RGS_SCRATCH(scratch);
    const int64_t length = rate * 6 / 5;
    float *samples = RGS_ALLOC(&scratch, float, length);
    assert_ok(scratch.status);
    for (int64_t i = 0; i < length; i++) {
        const double time = (double)i / (double)rate;
        samples[i] = (float)((1.2 + sin(40 * time)) * sin(2 * M_PI * hertz * time));
    }
    rogsure_audio *audio;
    assert_ok(create_audio("rate=8000 coefficients=1 level=energy", rate, &audio));
    assert_ok(relay(rogsure_audio_mfcc(audio, samples, length, 1, rate, energies, FRAMES)));
    rogsure_audio_free(audio);
}

/* A whole factor, two ratios of small numbers, and one of large ones. */
static const int64_t rates[] = {24000, 12000, 44100, 22051};

static void test_resampling_keeps_the_band_and_the_timing(void **state)
{
    double native[FRAMES], resampled[FRAMES];
    hear_tone(RATE, 3100, native);
    for (int64_t r = 0; r < RGS_LENGTH(rates); r++) {
        hear_tone(rates[r], 3100, resampled);
        assert_at_most(largest_difference(native + 1, resampled + 1, FRAMES - 3), 1e-3);
    }
}

static void test_resampling_lets_nothing_alias(void **state)
{
    double native[FRAMES], resampled[FRAMES];
    hear_tone(RATE, 3800, native);
    for (int64_t r = 0; r < RGS_LENGTH(rates); r++) {
        hear_tone(rates[r], RATE - 3800, resampled);
        for (int64_t i = 1; i < FRAMES - 2; i++)
            assert_at_most(10 * (resampled[i] - native[i]) / M_LN10, -70);
    }
}

static void test_silence_has_finite_mfccs(void **state)
{
    rogsure_audio *audio;
    assert_ok(create_audio("coefficients=3 level=energy", RATE, &audio));
    const float samples[WINDOW] = {0};
    double mfcc[3];
    assert_ok(relay(rogsure_audio_mfcc(audio, samples, WINDOW, 1, RATE, mfcc, 3)));
    assert_at_most(largest_difference(mfcc, (double[]){-52 * M_LN2, 0, 0}, 3), 1e-9);
    rogsure_audio_free(audio);
}

static void test_defaults_adapt_to_the_sample_rate(void **state)
{
    static const int64_t cases[][2] = {{192000, 64000}, {44100, 44100}, {8000, 8000}};
    rogsure_audio *audio;
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++) {
        assert_ok(create_audio("", cases[c][0], &audio));
        int64_t rate, features;
        assert_ok(rogsure_audio_shape(audio, &rate, NULL, &features));
        assert_int_equal(rate, cases[c][1]);
        assert_int_equal(features, 2900);
        rogsure_audio_free(audio);
    }
    assert_ok(create_audio("", 1000, &audio)); /* 17 bins */
    int64_t coefficients;
    assert_ok(rogsure_audio_shape(audio, NULL, &coefficients, NULL));
    assert_in_range(coefficients, 10, 15);
    rogsure_audio_free(audio);
}

static void test_options_that_cannot_hold_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"high_frequency=5000", "half the analysis rate (4000)"},
        {"low_frequency=4000", "must be below"},
        {"filters=10 coefficients=11", "only 10 filters"},
        {"window=0.0001", "come to 1 and 80 samples"},
        {"low_frequency=100 high_frequency=101", "too coarse"},
    };
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++) {
        rogsure_audio *audio;
        assert_refused(create_audio(cases[c][0], RATE, &audio), ROGSURE_ERROR_OPTION, cases[c][1]);
        assert_null(audio);
    }
}

static void test_options_and_errors_are_apart_from_the_cores(void **state)
{
    rogsure_signal_config *config = signal_config("");
    for (int64_t i = 0; i < rogsure_signal_option_count(); i++)
        assert_ok(relay(rogsure_signal_config_set(
            config, rogsure_signal_option_describe(i, ROGSURE_OPTION_NAME),
            rogsure_signal_option_describe(i, ROGSURE_OPTION_PAPER))));
    rgs_set_error("the core's");
    assert_int_equal(rogsure_signal_config_set(config, "clusters", "3"), ROGSURE_ERROR_OPTION);
    assert_string_equal(rogsure_signal_last_error(), "there is no option named 'clusters'");
    assert_string_equal(rogsure_last_error(), "the core's");
    rogsure_signal_config_free(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_mfccs_follow_their_definition_at_any_length_and_gain),
        cmocka_unit_test(test_resampling_keeps_the_band_and_the_timing),
        cmocka_unit_test(test_resampling_lets_nothing_alias),
        cmocka_unit_test(test_silence_has_finite_mfccs),
        cmocka_unit_test(test_defaults_adapt_to_the_sample_rate),
        cmocka_unit_test(test_options_that_cannot_hold_are_refused),
        cmocka_unit_test(test_options_and_errors_are_apart_from_the_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
