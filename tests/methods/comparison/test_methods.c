/* What a fit offers with any other method, it offers with these. */
#include <stdio.h>

#include "core/numbers.h"
#include "linalg/sparse.h"
#include "linalg/vector.h"
#include "support/errors.h"
#include "support/fitting.h"

/* Only the first needs nothing n x n. */
static const char *const methods[] = {
    "mssc",
    "mlrr",
    "kmssc",
    "kmlrr",
    "ltmsc",
    "mlrr mlrr_loss=squared",
    "mssc nuclear_share=0.5 entry_threshold=0.05 dense_tolerance=0.01"};

/* Valid until the next call. */
static const char *with(const char *method, const char *more)
{
    static char options[200];
    (void)snprintf(options, sizeof options, "method=%s %s", method, more);
    return options;
}

static dataset *small_union(void)
{
    return dataset_union((union_shape){3, 2, 16, {20, 15}, 0.02, 0, 0, 1});
}

static void all_find(const dataset *set, const char *options, double least)
{
    for (int64_t m = 0; m < RGS_LENGTH(methods); m++) {
        const double accuracy = fit_accuracy(set, with(methods[m], options));
        if (accuracy < least)
            fail_msg("'%s' gives %.3f", with(methods[m], options), accuracy);
    }
}

static void the_fixture_is_clustered_without_error(void **state)
{
    dataset *set = dataset_shuffle(dataset_noisy_fixture(), 1);
    all_find(set, "", 1);
    all_find(set, "preset=paper", 1);
    all_find(set, "clusters=auto", 1);
    assert_true(fit_accuracy(set, "method=kmssc kernel=polynomial") == 1);
    dataset_free(set);
}

static void units_and_weights_do_no_harm(void **state)
{
    dataset *set = dataset_shuffle(dataset_noisy_fixture(), 1);
    rgs_dscale(1e150, set->view[0].values, set->samples * set->view[0].columns);
    rgs_dscale(1e-150, set->view[1].values, set->samples * set->view[1].columns);
    all_find(set, "view_weights=2,0.5", 0.95);
    dataset_free(set);
}

static void gaps_and_absent_views_are_filled(void **state)
{
    dataset *set = dataset_shuffle(dataset_noisy_fixture(), 1);
    for (int64_t i = 0; i < set->samples; i += 6) {
        rgs_row(&set->view[0], i + 1)[i % 20] = NAN;
        for (int64_t j = 0; j < set->view[1].columns; j++)
            rgs_row(&set->view[1], i)[j] = NAN;
    }
    all_find(set, "", 0.95);
    dataset_free(set);
}

static void duplicates_agree_and_zeros_have_no_label(void **state)
{
    dataset *set = small_union();
    for (const rgs_matrix *x = set->view; x < set->view + set->views; x++) {
        memcpy(rgs_row(x, 1), rgs_row(x, 0), (size_t)x->columns * sizeof(double));
        memset(rgs_row(x, 2), 0, (size_t)x->columns * sizeof(double));
    }
    for (int64_t m = 0; m < RGS_LENGTH(methods); m++)
        for (int paper = 0; paper < 2; paper++) {
            rogsure_model *model = fit_set(set, with(methods[m], paper ? "preset=paper" : ""));
            assert_int_equal(labels_of(model)[0], labels_of(model)[1]);
            assert_int_equal(labels_of(model)[2], -1);
            rogsure_model_free(model);
        }
    dataset_free(set);
}

static void a_view_that_is_off_has_no_coefficients(void **state)
{
    dataset *set = small_union();
    for (int64_t m = 0; m < RGS_LENGTH(methods); m++) {
        rogsure_model *model = fit_set(set, with(methods[m], "view_weights=0,1"));
        for (int64_t t = 0; t < 2; t++) {
            const rogsure_sparse *w;
            assert_ok(rogsure_model_coefficients(model, t, &w));
            assert_int_equal(rgs_sparse_entries(w) > 0, t);
        }
        rogsure_model_free(model);
    }
    dataset_free(set);
}

static void the_plain_affinity_is_the_published_one(void **state)
{
    dataset *set = small_union();
    const int64_t n = set->samples;
    rogsure_model *model = fit_set(set, "method=ltmsc preset=paper");
    const rogsure_sparse *w[2], *affinity;
    assert_ok(rogsure_model_affinity(model, &affinity));
    assert_int_equal(rgs_sparse_entries(affinity), n * n);
    for (int64_t t = 0; t < 2; t++) {
        assert_ok(rogsure_model_coefficients(model, t, &w[t]));
        assert_int_equal(rgs_sparse_entries(w[t]), n * n);
    }
    for (int64_t e = 0; e < n * n; e++) {
        const int64_t mirror = e % n * n + e / n;
        double sum = 0;
        for (int64_t t = 0; t < 2; t++)
            sum += fabs(w[t]->values[e]) + fabs(w[t]->values[mirror]);
        assert_near(affinity->values[e], sum, 1e-6);
    }
    rogsure_model_free(model);
    dataset_free(set);
}

static void gross_errors_are_recovered(void **state)
{
    dataset *set = dataset_gross_fixture();
    rogsure_model *model = fit_set(set, "method=mssc");
    rogsure_recovery *recovery;
    double error;
    assert_ok(rogsure_recover(model, set->data, NULL, &recovery));
    assert_ok(recovery_error(recovery, set, &error));
    assert_at_most(error, 0.01);
    rogsure_recovery_free(recovery);
    rogsure_model_free(model);
    dataset_free(set);
}

/* With so few samples, it can be cheapest to call them all errors. */
static void uses_every_cluster_or_explains(const dataset *set, const char *method, int clusters)
{
    rogsure_config *config = make_config("method=%s clusters=%d", method, clusters);
    rogsure_model *model;
    const rogsure_status status = rogsure_fit(set->data, config, &model);
    rogsure_config_free(config);
    if (status != ROGSURE_OK && (strcmp(method, "mlrr") == 0 || strcmp(method, "ltmsc") == 0)) {
        assert_refused(status, ROGSURE_ERROR_NUMERICAL, "all coefficients are 0");
        return;
    }
    assert_ok(status);
    unsigned used = 0;
    for (int64_t s = 0; s < set->samples; s++)
        used |= 1U << (labels_of(model)[s] + 1);
    assert_int_equal(used, (2U << clusters) - 2);
    rogsure_model_free(model);
}

static void tiny_inputs_get_every_cluster(void **state)
{
    for (int n = 1; n <= 5; n++)
        for (int64_t features = 1; features <= 14; features += 13) {
            dataset *set =
                dataset_union((union_shape){n, 1, 1, {features}, 0.5, 0, 0, (uint64_t)n});
            for (int clusters = 1; clusters <= n; clusters++)
                for (int64_t m = 0; m < RGS_LENGTH(methods); m++)
                    uses_every_cluster_or_explains(set, methods[m], clusters);
            dataset_free(set);
        }
}

static void equal_samples_are_one_cluster(void **state)
{
    dataset *set = small_union(), *equal = dataset_rows(set, (const int32_t[10]){0}, 10);
    equal->classes = 1;
    for (int64_t m = 0; m < RGS_LENGTH(methods); m++) {
        rogsure_model *model = fit_set(equal, with(methods[m], "preset=paper"));
        assert_memory_equal(labels_of(model), (const int32_t[10]){0}, 10 * sizeof(int32_t));
        rogsure_model_free(model);
    }
    dataset_free(equal);
    dataset_free(set);
}

static void threads_do_not_change_the_coefficients(void **state)
{
    dataset *set = dataset_union((union_shape){3, 2, 40, {12, 10}, 0.02, 0, 0, 1});
    for (int64_t m = 0; m < 5; m++) {
        rogsure_model *one = fit_set(set, with(methods[m], "threads=1"));
        rogsure_model *three = fit_set(set, with(methods[m], "threads=3"));
        const rogsure_sparse *a, *b;
        assert_ok(rogsure_model_coefficients(one, 1, &a));
        assert_ok(rogsure_model_coefficients(three, 1, &b));
        assert_int_equal(rgs_sparse_entries(a), rgs_sparse_entries(b));
        assert_memory_equal(a->values, b->values, (size_t)rgs_sparse_entries(a) * sizeof(double));
        rogsure_model_free(one);
        rogsure_model_free(three);
    }
    dataset_free(set);
}

static void ends(const dataset *set, const char *options, rogsure_status status, const char *words)
{
    rogsure_config *config = make_config("%s", options);
    rogsure_model *model;
    assert_refused(rogsure_fit(set->data, config, &model), status, words);
    rogsure_model_free(model);
    rogsure_config_free(config);
}

static void refusals_name_their_cause(void **state)
{
    dataset *set = small_union();
    for (int64_t m = 0; m < RGS_LENGTH(methods); m++)
        ends(set, with(methods[m], "memory_limit=30000"),
             m == 0 ? ROGSURE_OK : ROGSURE_ERROR_TOO_LARGE,
             m == 0 ? "" : "this dense method needs");
    ends(set, "method=mssc alpha=0.01", ROGSURE_ERROR_NUMERICAL, "raise option 'alpha'");
    ends(set, "method=kmlrr alpha=0.001", ROGSURE_ERROR_NUMERICAL, "raise option 'alpha'");
    ends(set, "method=mlrr mlrr_lambda=0.001", ROGSURE_ERROR_NUMERICAL, "'mlrr_lambda'");
    ends(set, "method=ltmsc ltmsc_gamma=1000", ROGSURE_ERROR_NUMERICAL, "'ltmsc_gamma'");
    ends(set, "method=kmssc kernel_width=1e-6", ROGSURE_ERROR_DATA, "kernel values are 0");
    ends(set, "method=kmssc kernel_width=1,2,3", ROGSURE_ERROR_OPTION, "3 values");

    rogsure_config *config = make_config("method=mssc");
    rogsure_sparse *w[2];
    assert_refused(rogsure_coefficients(set->data, set->data, config, w, 2, NULL),
                   ROGSURE_ERROR_OPTION, "a dictionary needs");
    rogsure_config_free(config);

    rogsure_model *model = fit_set(set, "method=mlrr dense_iterations=20");
    assert_true(reported(model, "converged", 0) == 0 && warns_of(model, "the dense solver"));
    rogsure_model_free(model);
    dataset_free(set);
}

static void the_dense_loops_can_be_cancelled(void **state)
{
    const char *const endless[] = {"method=mlrr", "method=ltmsc", "method=kmssc nuclear_share=0.5"};
    dataset *set = small_union();
    for (int64_t m = 0; m < RGS_LENGTH(endless); m++)
        assert_int_equal(fit_until_solving(set, endless[m]), ROGSURE_ERROR_CANCELLED);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fixture_is_clustered_without_error),
        cmocka_unit_test(units_and_weights_do_no_harm),
        cmocka_unit_test(gaps_and_absent_views_are_filled),
        cmocka_unit_test(duplicates_agree_and_zeros_have_no_label),
        cmocka_unit_test(a_view_that_is_off_has_no_coefficients),
        cmocka_unit_test(the_plain_affinity_is_the_published_one),
        cmocka_unit_test(gross_errors_are_recovered),
        cmocka_unit_test(tiny_inputs_get_every_cluster),
        cmocka_unit_test(equal_samples_are_one_cluster),
        cmocka_unit_test(threads_do_not_change_the_coefficients),
        cmocka_unit_test(refusals_name_their_cause),
        cmocka_unit_test(the_dense_loops_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
