/* The radar and telescope example. The figures are those of an independent prototype. */
#include "sky.h"
#include "support/check.h"
#include "trial.h"

static void test_the_kinds_have_their_shares(void **state)
{
    enum { COUNT = 4000 };
    sky seen = sky_watch(COUNT, 1);
    double share[NEITHER + 1] = {0};
    for (int i = 0; i < COUNT; i++)
        share[seen.kind[i]] += 1.0 / COUNT;
    assert_float_equal(share[DANGEROUS], 0.31, 0.025);
    assert_float_equal(share[SAFE], 0.19, 0.025);
    assert_float_equal(share[NEITHER], 0.50, 0.025);
    sky_free(&seen);
}

static void test_fusion_beats_either_sensor_and_recovery_helps(void **state)
{
    double percent[SETTINGS];
    sky_trials(2, NULL, percent);
    assert_true(percent[FUSED] >= 75);
    assert_true(percent[FUSED] >= percent[RADAR_ALONE] + 8);
    assert_true(percent[FUSED] >= percent[TELESCOPE_ALONE] + 8);
    assert_true(percent[TELESCOPE_DEAD] >= percent[RADAR_ALONE] + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_kinds_have_their_shares),
        cmocka_unit_test(test_fusion_beats_either_sensor_and_recovery_helps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
