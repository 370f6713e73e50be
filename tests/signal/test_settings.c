/* The text that says how features are made. */
#include <string.h>

#include "signals.h"

typedef struct settings {
    char text[ROGSURE_SIGNAL_SETTINGS_SIZE];
} settings;

static settings of_audio(const char *options, int64_t rate)
{
    settings made;
    rogsure_signal_config *config = signal_config(options);
    assert_ok(relay(rogsure_audio_settings(rate, config, made.text, sizeof made.text)));
    rogsure_signal_config_free(config);
    return made;
}

static void test_auto_is_written_as_what_it_came_to(void **state)
{
    assert_string_equal(of_audio("", 8000).text,
                        "features=audio\ndetect=on\nedge=0.05\nrate=8000\nwindow=0.025\nstep=0.01\n"
                        "taper=hamming\npreemphasis=0.97\nfilters=40\nlow_frequency=0\n"
                        "high_frequency=4000\ndynamic_range=80\ncoefficients=25\nlifter=50\n"
                        "level=relative\nframes=116\nspan=stretch\n");
}

static void test_the_same_features_have_the_same_text(void **state)
{
    const settings usual = of_audio("", 8000);
    assert_string_equal(of_audio("rate=8000", 44100).text, usual.text);
    assert_string_equal(of_audio("high_frequency=4e3 lifter=50 points=7", 8000).text, usual.text);
    assert_string_equal(of_audio("preset=paper level=relative span=stretch", 8000).text,
                        usual.text);
    assert_string_equal(of_audio("", 96000).text, of_audio("", 88200).text);
    assert_string_equal(of_audio("detect=off edge=0.5", 8000).text,
                        of_audio("detect=off", 8000).text);
}

static void test_other_features_have_another_text(void **state)
{
    assert_non_null(strstr(of_audio("", 16000).text, "\nrate=16000\n"));
    assert_non_null(strstr(of_audio("preset=paper", 8000).text, "\nspan=crop\n"));
    assert_non_null(strstr(of_audio("dynamic_range=inf", 8000).text, "\ndynamic_range=inf\n"));
}

static void test_a_series_lists_its_axes(void **state)
{
    const char *const names[] = {"X", "two\nlines"};
    const char expected[] =
        "features=series\ndetect=on\nedge=0.05\npoints=100\nscale=joint\naxes=x,two lines\n";
    char text[sizeof expected];
    assert_ok(relay(rogsure_series_settings(names, 2, NULL, text, sizeof text)));
    assert_string_equal(text, expected);
    for (int64_t size = -1; size < (int64_t)sizeof text; size++)
        assert_refused(relay(rogsure_series_settings(names, 2, NULL, text, size)),
                       ROGSURE_ERROR_ARGUMENT, "are needed");
    assert_ok(relay(rogsure_series_settings(NULL, 2, NULL, text, sizeof text)));
    assert_null(strstr(text, "axes"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_auto_is_written_as_what_it_came_to),
        cmocka_unit_test(test_the_same_features_have_the_same_text),
        cmocka_unit_test(test_other_features_have_another_text),
        cmocka_unit_test(test_a_series_lists_its_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
