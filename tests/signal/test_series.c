/* The features of a series with several axes. */
#include "signals.h"

enum { AXES = 3, POINTS = 100, FEATURES = AXES * POINTS, LONGEST = 4000 };

static const double earth[AXES] = {20, -5, 45};
static double samples[LONGEST][AXES], features[FEATURES], other[FEATURES];
static rogsure_signal_event event;

/* A pass whose distance from the ambient field is a bell, at 5 % of its peak 1.73 widths out. */
static void record(double middle, double width, double noise)
{
    rgs_random random = {0};
    for (int i = 0; i < LONGEST; i++) {
        const double x = (i - middle) / width;
        const double field[AXES] = {0.6 * sin(2 * x), 0.6 * cos(2 * x), 0.8};
        for (int axis = 0; axis < AXES; axis++)
            samples[i][axis] =
                earth[axis] + exp(-x * x) * field[axis] + noise * rgs_random_normal(&random);
    }
}

static rogsure_status extract(const char *options, int64_t length, const double *ambient,
                              double *row)
{
    rogsure_signal_config *config = signal_config(options);
    const rogsure_status status =
        rogsure_series_features(*samples, length, AXES, ambient, config, row, FEATURES, &event);
    rogsure_signal_config_free(config);
    return relay(status);
}

static double largest(const double *values, int64_t count)
{
    static const double zeros[FEATURES];
    return largest_difference(values, zeros, count);
}

static void test_a_pass_is_found_and_scaled(void **state)
{
    record(150, 20, 0.002);
    assert_ok(extract("", 400, NULL, features));
    assert_true(event.found);
    assert_near((double)event.start, 116, 1);
    assert_near((double)event.end, 185, 1);
    assert_near(largest(features, FEATURES), 1, 0);
    assert_near(features[POINTS + 50], 0.75, 0.02);
    assert_ok(extract("scale=axis", 400, NULL, other));
    for (int axis = 0; axis < AXES; axis++)
        assert_near(largest(other + axis * POINTS, POINTS), 1, 0);
    assert_ok(extract("scale=none", 400, earth, other));
    assert_near(other[2 * POINTS + 50], 0.8, 0.01);
}

static void test_speed_position_drift_and_units_do_not_matter(void **state)
{
    record(150, 20, 0);
    assert_ok(extract("", 400, NULL, features));
    static const double units[] = {1, 1e-300, 1e300};
    for (int64_t u = 0; u < RGS_LENGTH(units); u++) {
        record(2500, 200, 0.002);
        for (int i = 0; i < LONGEST; i++)
            for (int axis = 0; axis < AXES; axis++)
                samples[i][axis] = units[u] * (samples[i][axis] + 0.1 * i / LONGEST);
        assert_ok(extract("", LONGEST, NULL, other));
        assert_at_most(largest_difference(features, other, FEATURES), 0.03);
    }
}

static void test_spikes_move_neither_the_event_nor_the_scale(void **state)
{
    record(150, 20, 0.002);
    assert_ok(extract("", 400, NULL, features));
    const rogsure_signal_event clean = event;
    samples[0][0] = samples[140][2] = samples[399][1] = 1e4;
    for (int i = 300; i < 304; i++)
        samples[i][1] = -1e3;
    assert_ok(extract("", 400, NULL, other));
    assert_int_equal(event.start, clean.start);
    assert_int_equal(event.end, clean.end);
    assert_at_most(largest_difference(features, other, FEATURES), 0.06);
}

static void test_a_log_may_begin_within_its_event(void **state)
{
    record(10, 20, 0.002);
    assert_ok(extract("", 400, earth, features));
    assert_ok(extract("", 400, NULL, other));
    assert_int_equal(event.start, 0);
    assert_near((double)event.end, 45, 1);
    assert_at_most(largest_difference(features, other, FEATURES), 0.01);
}

static void test_a_log_without_an_event_keeps_its_field(void **state)
{
    static const int64_t lengths[] = {1, 2, 7, 40, LONGEST};
    record(-1000, 1, 0.01);
    for (int64_t l = 0; l < RGS_LENGTH(lengths); l++) {
        assert_ok(extract("", lengths[l], NULL, features));
        assert_false(event.found);
        assert_int_equal(event.end - event.start, lengths[l]);
        assert_near(features[0], earth[0] / earth[2], 0.01);
    }
    record(-1000, 1, 0);
    assert_ok(extract("", 400, earth, features));
    assert_near(largest(features, FEATURES), 0, 0);
    memset(samples, 0, sizeof samples);
    assert_ok(extract("", 400, NULL, features));
    assert_near(largest(features, FEATURES), 0, 0);
}

static void test_a_coarse_sensors_flicker_is_no_event(void **state)
{
    record(-1000, 1, 0.25);
    for (int i = 0; i < LONGEST; i++)
        for (int axis = 0; axis < AXES; axis++)
            samples[i][axis] = round(samples[i][axis]);
    assert_ok(extract("", LONGEST, NULL, features));
    assert_false(event.found);
}

static void test_an_ongoing_activity_is_resampled_whole_without_aliasing(void **state)
{
    for (int i = 0; i < LONGEST; i++) {
        const double turn = 2 * M_PI * (i + 0.5) / LONGEST;
        samples[i][0] = cos(20 * turn);
        samples[i][1] = cos(80 * turn); /* would fold onto the first */
        samples[i][2] = 3;
    }
    assert_ok(extract("scale=none", LONGEST, NULL, features));
    assert_false(event.found);
    for (int i = 0; i < POINTS; i++) {
        assert_near(features[i], cos(40 * M_PI * (i + 0.5) / POINTS), 1e-3);
        assert_near(features[POINTS + i], 0, 1e-3);
        assert_near(features[2 * POINTS + i], 3, 1e-12);
    }
}

static void test_unusable_logs_are_refused(void **state)
{
    record(150, 20, 0);
    assert_refused(extract("", 0, NULL, features), ROGSURE_ERROR_ARGUMENT, "samples is 0");
    assert_refused(extract("", INT64_MAX, NULL, features), ROGSURE_ERROR_TOO_LARGE, "limit");
    assert_refused(extract("points=9", 400, NULL, features), ROGSURE_ERROR_ARGUMENT, "length 27");
    assert_refused(extract("", 400, (double[]){0, NAN, 0}, features), ROGSURE_ERROR_DATA,
                   "ambient field of axis 1");
    samples[17][2] = NAN;
    assert_refused(extract("", 400, NULL, features), ROGSURE_ERROR_DATA,
                   "sample 17 of axis 2 is NaN");
}

static rogsure_status run(const rogsure_signal_config *config)
{
    return relay(rogsure_series_features(*samples, 400, AXES, NULL, config, other, FEATURES, NULL));
}

static void test_each_stage_can_be_cancelled(void **state)
{
    record(150, 20, 0);
    rogsure_signal_config *config = signal_config("");
    for (int64_t first = 0; first < 5; first++) {
        int64_t polls = first;
        assert_ok(relay(rogsure_signal_config_on_cancel(config, stop_after, &polls)));
        assert_refused(run(config), ROGSURE_ERROR_CANCELLED, "cancelled");
    }
    rogsure_signal_config_free(config);
}

static void test_numbers_set_options(void **state)
{
    rogsure_signal_config *config = signal_config("");
    assert_ok(relay(rogsure_signal_config_set_int(config, "points", 7)));
    assert_ok(relay(rogsure_signal_config_set_double(config, "edge", 0.5)));
    assert_refused(relay(rogsure_signal_config_set_double(config, "points", 7.5)),
                   ROGSURE_ERROR_OPTION, "points");
    int64_t points;
    assert_ok(relay(rogsure_series_points(config, &points)));
    assert_int_equal(points, 7);
    rogsure_signal_config_free(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_pass_is_found_and_scaled),
        cmocka_unit_test(test_speed_position_drift_and_units_do_not_matter),
        cmocka_unit_test(test_spikes_move_neither_the_event_nor_the_scale),
        cmocka_unit_test(test_a_log_may_begin_within_its_event),
        cmocka_unit_test(test_a_log_without_an_event_keeps_its_field),
        cmocka_unit_test(test_a_coarse_sensors_flicker_is_no_event),
        cmocka_unit_test(test_an_ongoing_activity_is_resampled_whole_without_aliasing),
        cmocka_unit_test(test_unusable_logs_are_refused),
        cmocka_unit_test(test_numbers_set_options),
        cmocka_unit_test(test_each_stage_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
