/* Real data, against single runs of a double-precision prototype with a dense spectral step. */
#include <stdio.h>

#include "core/numbers.h"
#include "support/fitting.h"

static const struct {
    const char *options;
    double accuracy[2];
} expected[] = {
    {"method=mssc", {0.762, 0.657}},
    {"method=mssc nuclear_share=0.5", {0.814, 0.657}},
    {"method=kmssc", {0.790, 0.515}},
    {"method=kmlrr", {0.719, 0.805}},
    {"method=mlrr", {0.690, 0.343}},
    {"method=ltmsc", {0.833, 0.669}},
    {"method=mlrr mlrr_loss=squared", {0.724, 0.763}},
    {"method=mlrr mlrr_loss=squared alpha=2", {0.833, 0.787}},
};

static void compare(const char *name, int column)
{
    dataset *set = real_set_or_skip(name, 1);
    for (int64_t i = 0; i < RGS_LENGTH(expected); i++) {
        char options[100];
        (void)snprintf(options, sizeof options, "preset=paper %s", expected[i].options);
        const double accuracy = fit_accuracy(set, options);
        if (fabs(accuracy - expected[i].accuracy[column]) > 0.05)
            fail_msg("'%s' gives %.3f, not %.3f", options, accuracy, expected[i].accuracy[column]);
    }
    dataset_free(set);
}

static void msrc_is_within_five_points(void **state)
{
    compare("msrc_v1", 0);
}

static void three_sources_is_within_five_points(void **state)
{
    compare("3sources", 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(msrc_is_within_five_points),
        cmocka_unit_test(three_sources_is_within_five_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
