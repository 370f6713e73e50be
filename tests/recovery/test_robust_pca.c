#include "support/check.h"

#include "core/numbers.h"
#include "linalg/vector.h"
#include "recovery/robust_pca.h"
#include "support/errors.h"

static const rgs_gross_rule no_rule = {0};

/* Turns the set's first view into L. */
static rgs_robust_pca split(dataset *set)
{
    rgs_robust_pca pca;
    assert_ok(rgs_robust_pca_split(&set->view[0], &no_rule, &set->memory, &pca));
    return pca;
}

static void assert_unchanged_by_split(dataset *set)
{
    dataset *before = dataset_rows(set, NULL, set->samples);
    split(set);
    assert_memory_equal(set->view[0].values, before->view[0].values,
                        (size_t)(set->samples * set->view[0].columns) * sizeof(double));
    dataset_free(before);
    dataset_free(set);
}

static void finds_the_rank_and_the_errors_in_any_units(void **state)
{
    const union_shape shapes[] = {
        {1, 5, 300, {100}, 0, 0.05, 1, 1},  {1, 5, 50, {60}, 0, 0.10, 5, 2},
        {1, 20, 200, {100}, 0, 0.05, 2, 3}, {1, 1, 30, {500}, 0, 0.05, 0.1, 4},
        {1, 3, 40, {40}, 0, 0.002, 100, 5},
    };
    const double units[] = {1, 1e-150, 1e150};
    for (int64_t s = 0; s < RGS_LENGTH(shapes); s++)
        for (int64_t u = 0; u < RGS_LENGTH(units); u++) {
            dataset *set = dataset_union(shapes[s]);
            const int64_t size = set->samples * set->view[0].columns;
            rgs_dscale(units[u], set->view[0].values, size);
            rgs_dscale(units[u], set->clean[0].values, size);
            const rgs_robust_pca pca = split(set);
            assert_true(pca.is_low_rank && pca.converged);
            assert_int_equal(pca.rank, shapes[s].dimension);
            assert_at_most(relative_error(&set->view[0], &set->clean[0]), 1e-5);
            dataset_free(set);
        }
}

static void copes_with_uneven_samples_and_features(void **state)
{
    dataset *set = dataset_union((union_shape){1, 4, 120, {80}, 0, 0.05, 2, 1});
    for (int64_t i = 0; i < 120; i++)
        for (int64_t j = 0; j < 80; j++) {
            const double unit = pow(10, (double)(i % 3)) * pow(10, (double)(j % 4));
            rgs_row(&set->view[0], i)[j] *= unit;
            rgs_row(&set->clean[0], i)[j] *= unit;
        }
    assert_int_equal(split(set).rank, 4);
    assert_at_most(relative_error(&set->view[0], &set->clean[0]), 1e-5);
    dataset_free(set);
}

static void removes_errors_down_to_the_noise(void **state)
{
    dataset *set = dataset_union((union_shape){1, 5, 100, {60}, 0.05, 0.1, 2, 1});
    assert_int_equal(split(set).rank, 5);
    assert_at_most(relative_error(&set->view[0], &set->clean[0]), 0.06);
    dataset_free(set);
}

static void leaves_clean_clusters_of_any_size_alone(void **state)
{
    for (int64_t n = 1; n <= 40; n++)
        for (uint64_t seed = 0; seed < 12; seed++) {
            const int64_t features[] = {1, 9, 30, 100}, m = features[seed % 4];
            const double noise = seed < 8 ? 0 : 0.1;
            assert_unchanged_by_split(
                dataset_union((union_shape){1, RGS_MIN(m, 5), n, {m}, noise, .seed = seed}));
        }
}

/* Trimming alone reaches an exact fit here that leaves out entries of the smaller groups. */
static void leaves_merged_subspaces_alone(void **state)
{
    for (uint64_t seed = 0; seed < 40; seed++)
        assert_unchanged_by_split(dataset_union((union_shape){3, 1, 11, {60}, .seed = seed}));
}

static void leaves_sparse_counts_and_constants_alone(void **state)
{
    const double densities[] = {0, 0.02, 0.1, 0.3, 1};
    rgs_random random = {1};
    for (int64_t d = 0; d < RGS_LENGTH(densities); d++) {
        dataset *set = dataset_create(60, 1);
        const rgs_matrix *view = dataset_add_view(set, 200);
        for (int64_t i = 0; i < view->rows * view->columns; i++)
            view->values[i] = floor(densities[d] / (1 - rgs_random_uniform(&random)));
        assert_unchanged_by_split(set);
    }
}

static void completes_what_can_be_inferred(void **state)
{
    dataset *set = dataset_union((union_shape){1, 4, 80, {50}, 0, 0.03, 2, 1});
    const rgs_matrix *x = &set->view[0];
    rgs_random random = {1};
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < x->columns; j++)
            if (i == 3 || j == 7 || rgs_random_uniform(&random) < 0.25)
                rgs_row(x, i)[j] = NAN;
    split(set);
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < x->columns; j++)
            if (i == 3 || j == 7)
                assert_true(isnan(rgs_row(x, i)[j]));
            else
                assert_near(rgs_row(x, i)[j], rgs_row(&set->clean[0], i)[j], 1e-5);
    dataset_free(set);
}

static void a_foreign_sample_strays_and_harms_no_other(void **state)
{
    dataset *set = dataset_union((union_shape){1, 5, 50, {60}, 0, 0.1, 2, 1});
    dataset *foreign = dataset_union((union_shape){1, 5, 1, {60}, .seed = 2});
    memcpy(set->view[0].values, foreign->view[0].values, 60 * sizeof(double));
    memcpy(set->clean[0].values, foreign->view[0].values, 60 * sizeof(double));
    dataset *raw = dataset_rows(set, NULL, 2);
    const rgs_robust_pca pca = split(set);
    assert_at_most(relative_error(&set->view[0], &set->clean[0]), 1e-5);
    assert_true(rgs_lines_is_stray(&pca.samples, 0) && !rgs_lines_is_stray(&pca.samples, 1));
    double misfit[2];
    assert_ok(rgs_robust_pca_misfit(&pca, &raw->view[0], &no_rule, misfit));
    assert_at_least(misfit[0], 0.05);
    assert_at_most(misfit[1], 1e-6);
    dataset_free(raw);
    dataset_free(foreign);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_rank_and_the_errors_in_any_units),
        cmocka_unit_test(copes_with_uneven_samples_and_features),
        cmocka_unit_test(removes_errors_down_to_the_noise),
        cmocka_unit_test(leaves_clean_clusters_of_any_size_alone),
        cmocka_unit_test(leaves_merged_subspaces_alone),
        cmocka_unit_test(leaves_sparse_counts_and_constants_alone),
        cmocka_unit_test(completes_what_can_be_inferred),
        cmocka_unit_test(a_foreign_sample_strays_and_harms_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
