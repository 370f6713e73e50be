#include "support/check.h"

#include "core/numbers.h"
#include "linalg/vector.h"
#include "prepare/gross.h"
#include "support/errors.h"

/* Applies the view's own rule to it, and returns the share of entries that it removed. */
static double remove_gross(const rgs_matrix *view)
{
    RGS_SCRATCH(scratch);
    rgs_gross_rule rule;
    assert_ok(rgs_gross_detect(view, &scratch, &rule));
    int64_t removed = 0;
    for (int64_t i = 0; i < view->rows; i++)
        removed += rgs_gross_apply(&rule, rgs_row(view, i));
    assert_true(rule.detected == (removed > 0));
    return (double)removed / (double)(view->rows * view->columns);
}

static void finds_errors_in_unions_in_any_units(void **state)
{
    const union_shape shapes[] = {
        {7, 5, 50, {100, 60}, 0, 0.20, 2, 1},  {7, 5, 50, {100, 60}, 0, 0.10, 5, 2},
        {7, 5, 300, {100, 60}, 0, 0.05, 1, 3}, {3, 3, 30, {40, 700}, 0.1, 0.10, 2, 4},
        {4, 2, 200, {12, 20}, 0, 0.03, 10, 5},
    };
    const double units[] = {1, 1e-150, 1e150};
    for (int64_t s = 0; s < RGS_LENGTH(shapes); s++) {
        double removed[3][2];
        for (int64_t u = 0; u < 3; u++) {
            dataset *set = dataset_union(shapes[s]);
            for (int64_t t = 0; t < 2; t++) {
                rgs_dscale(units[u], set->view[t].values, set->samples * set->view[t].columns);
                removed[u][t] = remove_gross(&set->view[t]);
                assert_at_least(removed[u][t], 0.2 * shapes[s].gross_share);
                assert_at_most(removed[u][t], shapes[s].gross_share + 0.02);
                assert_near(removed[u][t], removed[0][t], 1e-4);
            }
            dataset_free(set);
        }
    }
}

static void leaves_clean_unions_alone(void **state)
{
    const union_shape shapes[] = {
        {7, 5, 50, {100, 60}, .seed = 1}, {5, 6, 300, {9}, .seed = 2},
        {7, 1, 50, {60}, .seed = 3},      {5, 5, 10, {30}, 0.5, .seed = 4},
        {1, 1, 1, {1, 50}, .seed = 5},
    };
    for (int64_t s = 0; s < RGS_LENGTH(shapes); s++) {
        dataset *set = dataset_union(shapes[s]);
        for (int64_t t = 0; t < set->views; t++)
            assert_true(remove_gross(&set->view[t]) == 0);
        dataset_free(set);
    }
}

static void leaves_axis_aligned_subspaces_alone(void **state)
{
    rgs_random random = {1};
    for (int64_t dimension = 1; dimension <= 5; dimension++)
        for (int noisy = 0; noisy <= 1; noisy++) {
            dataset *set = dataset_create(800, 20);
            const rgs_matrix *view = dataset_add_view(set, 20 * dimension);
            for (int64_t i = 0; i < view->rows; i++)
                for (int64_t j = 0; j < view->columns; j++)
                    rgs_row(view, i)[j] =
                        rgs_random_normal(&random) * (j / dimension == i / 40 ? 1 : 0.02 * noisy);
            assert_true(remove_gross(view) == 0);
            dataset_free(set);
        }
}

static void sees_past_missing_entries(void **state)
{
    dataset *set = dataset_union((union_shape){7, 5, 50, {60}, .seed = 1});
    const rgs_matrix *view = &set->view[0];
    add_spikes(view, 0.1, 0.5, 1);
    for (int64_t i = 0; i < view->rows; i++)
        for (int64_t j = 0; j < view->columns; j++)
            if (i % 3 == 0 || j == 7)
                rgs_row(view, i)[j] = NAN;
    assert_near(remove_gross(view), 0.1 * 2 / 3, 0.01);
    dataset_free(set);
}

static void tells_spikes_from_real_tails(void **state)
{
    const double shares[] = {0.01, 0.1, 0.2};
    for (int64_t s = 0; s < SUITE_SIZE; s++) {
        dataset *set = real_set_or_skip(suite_names[s], 1);
        for (int64_t t = 0; t < set->views; t++) {
            const rgs_matrix *view = &set->view[t];
            const double share = shares[(s + t) % 3];
            assert_true(remove_gross(view) == 0);
            const double spike = add_spikes(view, share, t % 2 ? 0.5 : 0, 1);
            assert_at_most(remove_gross(view), share + 0.02);
            for (int64_t i = 0; i < view->rows * view->columns; i++)
                assert_true(fabs(view->values[i]) != spike);
        }
        dataset_free(set);
    }
}

static rogsure_status transfer_rule(rgs_archive *archive, void *rule)
{
    return rgs_gross_transfer(archive, rule, 60);
}

static void a_rule_survives_saving(void **state)
{
    dataset *set = dataset_gross(50, 0.1, 5, 1);
    rgs_gross_rule rule, loaded = {0};
    assert_ok(rgs_gross_detect(&set->view[1], &set->memory, &rule));
    char buffer[2048];
    int64_t size;
    assert_ok(
        rgs_save_memory(ROGSURE_SAVED_UOS, transfer_rule, &rule, buffer, sizeof buffer, &size));
    assert_ok(
        rgs_load_memory(ROGSURE_SAVED_UOS, transfer_rule, &loaded, &set->memory, buffer, size));
    assert_true(loaded.detected && loaded.features == 60);
    assert_memory_equal(loaded.low, rule.low, 60 * sizeof(double));
    assert_memory_equal(loaded.high, rule.high, 60 * sizeof(double));
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_errors_in_unions_in_any_units),
        cmocka_unit_test(leaves_clean_unions_alone),
        cmocka_unit_test(leaves_axis_aligned_subspaces_alone),
        cmocka_unit_test(sees_past_missing_entries),
        cmocka_unit_test(tells_spikes_from_real_tails),
        cmocka_unit_test(a_rule_survives_saving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
