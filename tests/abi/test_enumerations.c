/* Another language can pass any integer where C has an enumeration. */
#include <limits.h>

#include "support/check.h"

/* None is a value of any public enumeration, though the last two have the low byte of one. */
static const int strangers[] = {-1, 99, INT_MAX, INT_MIN, 257};
enum { STRANGERS = sizeof strangers / sizeof *strangers, SAMPLES = 20 };

static void texts_allow_for_them(void **state)
{
    static const char text[] = "feature size: small, large\nbig = large\n";
    rogsure_scenario *scenario;
    assert_ok(rogsure_scenario_parse(text, sizeof text - 1, &scenario));
    for (const int *value = strangers; value < strangers + STRANGERS; value++) {
        assert_string_equal(rogsure_status_text(*value), "unknown status");
        assert_null(rogsure_option_describe(0, *value));
        assert_null(rogsure_scenario_name(scenario, *value, 0));
    }
    rogsure_scenario_free(scenario);
}

static void m2cc_refuses_them(void **state)
{
    dataset *set = dataset_union((union_shape){2, 2, SAMPLES / 2, {5, 4}, .noise = 0.1});
    rogsure_config *config = make_config("m2cc_components=1");
    rogsure_m2cc *m2cc;
    assert_ok(rogsure_m2cc_fit(set->data, set->truth, SAMPLES, config, &m2cc, NULL));
    double features[SAMPLES];
    int32_t labels[SAMPLES];
    for (const int *value = strangers; value < strangers + STRANGERS; value++) {
        assert_refused(rogsure_m2cc_transform(m2cc, set->data, NULL, *value, features, SAMPLES),
                       ROGSURE_ERROR_ARGUMENT, "fusion");
        assert_refused(rogsure_m2cc_classify(m2cc, set->data, NULL, *value, ROGSURE_M2CC_COSINE,
                                             labels, SAMPLES),
                       ROGSURE_ERROR_ARGUMENT, "fusion");
        assert_refused(
            rogsure_m2cc_classify(m2cc, set->data, NULL, ROGSURE_M2CC_SUM, *value, labels, SAMPLES),
            ROGSURE_ERROR_ARGUMENT, "distance");
    }
    rogsure_m2cc_free(m2cc);
    rogsure_config_free(config);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_allow_for_them),
        cmocka_unit_test(m2cc_refuses_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
