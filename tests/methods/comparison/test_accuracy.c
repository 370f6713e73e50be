/* Real data, against single runs of a double-precision prototype with a dense spectral step.
 * Each method has one case here, and more in bench/promises.py. */
#include <stdio.h>

#include "core/numbers.h"
#include "support/fitting.h"

static const struct {
    const char *options;
    double accuracy;
} expected[] = {
    {"method=mssc", 0.762}, {"method=kmssc", 0.790}, {"method=kmlrr", 0.719},
    {"method=mlrr", 0.690}, {"method=ltmsc", 0.833},
};

static void msrc_is_within_five_points(void **state)
{
    dataset *set = real_set_or_skip("msrc_v1", 1);
    for (int64_t i = 0; i < RGS_LENGTH(expected); i++) {
        char options[100];
        (void)snprintf(options, sizeof options, "preset=paper %s", expected[i].options);
        const double accuracy = fit_accuracy(set, options);
        if (fabs(accuracy - expected[i].accuracy) > 0.05)
            fail_msg("'%s' gives %.3f, not %.3f", options, accuracy, expected[i].accuracy);
    }
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(msrc_is_within_five_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
