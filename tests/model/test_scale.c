/* The approximate search, which large fits use. */
#include <stdio.h>

#include "core/numbers.h"
#include "linalg/sparse.h"
#include "support/fitting.h"

static void finds_a_hundred_subspaces(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* slow there, and the smaller fits take the same paths */
#endif
    dataset *set = dataset_union((union_shape){100, 6, 200, {60, 40}, 0.5, 0, 0, 0});
    rogsure_model *model = fit_set(set, "search=approximate");
    assert_string_equal(rogsure_report_text(report_of(model), "search"), "approximate");
    assert_at_least(agreement(set->truth, labels_of(model), set->samples), 0.99);
    rogsure_model_free(model);
    dataset_free(set);
}

static void keeps_a_cluster_of_a_quarter_percent(void **state)
{
    dataset *even = dataset_union((union_shape){10, 6, 11000, {60, 40}, 0.5, 0, 0, 1});
    int32_t *rows = RGS_ALLOC(&even->memory, int32_t, even->samples);
    int64_t count = 0;
    for (int32_t i = 0, small = 0; i < even->samples; i++)
        if (even->truth[i] != 0 || small++ < 247)
            rows[count++] = i;
    dataset *set = dataset_rows(even, rows, count);
    assert_at_least(fit_accuracy(set, ""), 0.9998);
    dataset_free(set);
    dataset_free(even);
}

/* The share of the exact fit's coefficients, by weight, that the approximate fit has too. */
static double recall(const dataset *set)
{
    rogsure_model *exact = fit_set(set, "geometry=subspaces search=exact");
    rogsure_model *approximate = fit_set(set, "geometry=subspaces search=approximate");
    assert_string_equal(rogsure_report_text(report_of(approximate), "search"), "approximate");
    const rogsure_sparse *all, *some;
    assert_ok(rogsure_model_coefficients(exact, 0, &all));
    assert_ok(rogsure_model_coefficients(approximate, 0, &some));
    double found = 0, total = 0;
    for (int64_t i = 0; i < all->rows; i++)
        for (int64_t e = all->offsets[i]; e < all->offsets[i + 1]; e++) {
            total += fabs(all->values[e]);
            for (int64_t f = some->offsets[i]; f < some->offsets[i + 1]; f++)
                found += some->indices[f] == all->indices[e] ? fabs(all->values[e]) : 0;
        }
    rogsure_model_free(exact);
    rogsure_model_free(approximate);
    return found / total;
}

static void looks_as_far_as_the_data_needs(void **state)
{
    const union_shape shapes[] = {{10, 6, 400, {60}, 0.3, 0, 0, 3},
                                  {10, 10, 400, {200}, 1.4, 0, 0, 4},
                                  {50, 10, 80, {50}, 0.05, 0, 0, 5}};
    for (int i = 0; i < RGS_LENGTH(shapes); i++) {
        dataset *set = dataset_union(shapes[i]);
        assert_at_least(recall(set), 0.85);
        dataset_free(set);
    }
}

static void stays_exact_where_neighbours_are_strewn(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* slow there, and the smaller fits take the same paths */
#endif
    dataset *set = dataset_union((union_shape){100, 10, 85, {50}, 0.05, 0, 0, 6});
    rogsure_model *model = fit_set(set, "");
    assert_string_equal(rogsure_report_text(report_of(model), "search"), "exact");
    assert_at_least(agreement(set->truth, labels_of(model), set->samples), 0.98);
    rogsure_model_free(model);
    dataset_free(set);
}

static void does_not_depend_on_threads(void **state)
{
    dataset *set = dataset_union((union_shape){4, 5, 800, {10, 12}, 2, 0, 0, 2});
    rogsure_model *one = fit_set(set, "search=approximate threads=1");
    rogsure_model *three = fit_set(set, "search=approximate threads=3");
    assert_memory_equal(labels_of(one), labels_of(three), (size_t)set->samples * sizeof(int32_t));
    rogsure_model_free(one);
    rogsure_model_free(three);
    dataset_free(set);
}

static void loses_little_on_real_data(void **state)
{
    const char *const names[] = {"pendigits", "mocap86_01", "dsa_features_derived", "handwritten"};
    for (int i = 0; i < RGS_LENGTH(names); i++) {
        dataset *set = real_set_or_skip(names[i], 0);
        double exact = 0, approximate = 0;
        for (int seed = 0; seed < 3; seed++) {
            char options[64];
            (void)snprintf(options, sizeof options, "seed=%d search=exact", seed);
            exact += fit_accuracy(set, options) / 3;
            (void)snprintf(options, sizeof options, "seed=%d search=approximate", seed);
            approximate += fit_accuracy(set, options) / 3;
        }
        print_message("%s: %.3f, exact %.3f\n", names[i], approximate, exact);
        assert_at_least(approximate, exact - 0.02);
        dataset_free(set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_hundred_subspaces),
        cmocka_unit_test(keeps_a_cluster_of_a_quarter_percent),
        cmocka_unit_test(looks_as_far_as_the_data_needs),
        cmocka_unit_test(stays_exact_where_neighbours_are_strewn),
        cmocka_unit_test(does_not_depend_on_threads),
        cmocka_unit_test(loses_little_on_real_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
