/* The two-step lasso, the outlier rule and the neighbour baseline. Reference values are those of an
 * exact lasso path in double precision. */
#include <sys/resource.h>

#include "core/numbers.h"
#include "fixture.h"
#include "linalg/sparse.h"
#include "support/fitting.h"

enum { STRAYS = 10 };

static dataset *unit_fixture(uint64_t *state)
{
    dataset *set = robust_fixture(0.2, state);
    normalise_rows(set->view);
    return set;
}

/* The fixture, then random directions, then the first of those again. */
static dataset *fixture_with_strays(void)
{
    uint64_t state;
    dataset *inliers = unit_fixture(&state), *set = dataset_create(SAMPLES + STRAYS + 1, 3);
    const rgs_matrix *x = dataset_add_view(set, FEATURES);
    const rgs_matrix strays = fixture_draw(&set->memory, &state, FEATURES, STRAYS);
    memcpy(set->truth, inliers->truth, SAMPLES * sizeof *set->truth);
    memcpy(x->values, inliers->view->values, ENTRIES * sizeof *x->values);
    for (int64_t i = SAMPLES; i < x->rows; i++)
        memcpy(rgs_row(x, i), rgs_row(&strays, (i - SAMPLES) % STRAYS), FEATURES * sizeof(double));
    dataset_free(inliers);
    return set;
}

static const rogsure_sparse *coefficients_of(const rogsure_model *model)
{
    const rogsure_sparse *w;
    assert_ok(rogsure_model_coefficients(model, 0, &w));
    return w;
}

static double total_weight(const rogsure_sparse *w)
{
    double sum = 0;
    for (int64_t e = 0; e < rgs_sparse_entries(w); e++)
        sum += fabs(w->values[e]);
    return sum;
}

/* No correlation with row i's residual exceeds lambda, and those of its support equal it. */
static void assert_optimal(const rgs_matrix *y, const rogsure_sparse *w, int64_t i, double lambda)
{
    const int64_t m = y->columns;
    RGS_SCRATCH(scratch);
    double *residual = RGS_CLONE(&scratch, double, rgs_row(y, i), m);
    for (int64_t e = w->offsets[i]; e < w->offsets[i + 1]; e++) {
        assert_int_not_equal(w->indices[e], i);
        rgs_daxpy(-w->values[e], rgs_row(y, w->indices[e]), residual, m);
    }
    for (int64_t j = 0; j < y->rows; j++)
        if (j != i)
            assert_at_most(fabs(rgs_ddot(rgs_row(y, j), residual, m)), lambda + 2e-5);
    for (int64_t e = w->offsets[i]; e < w->offsets[i + 1]; e++)
        assert_near(rgs_ddot(rgs_row(y, w->indices[e]), residual, m),
                    copysign(lambda, w->values[e]), 2e-5);
}

static void the_two_steps_match_the_exact_path(void **state)
{
    uint64_t seed;
    dataset *set = unit_fixture(&seed);
    rogsure_model *model =
        fit_set(set, "method=robust-ssc robust_noise=0.2 clusters=auto preset=paper");
    const rogsure_sparse *w = coefficients_of(model);
    double sum = 0;
    for (int64_t i = 0; i < SAMPLES; i++) {
        sum += reported(model, "l1_norms", i);
        assert_optimal(set->view, w, i, 0.25 / reported(model, "l1_norms", i));
        for (int64_t e = w->offsets[i]; e < w->offsets[i + 1]; e++)
            assert_int_equal(set->truth[w->indices[e]], set->truth[i]);
    }
    assert_near(reported(model, "l1_norms", 0), 0.662372, 3e-6);
    assert_near(sum, 68.227035, 2e-4);
    assert_near(total_weight(w), 59.782841, 2e-4);
    assert_near(reported(model, "clusters", 0), 3, 0);
    assert_near(agreement(set->truth, labels_of(model), SAMPLES), 1, 0);
    rogsure_model_free(model);
    dataset_free(set);
}

/* From features and from stored products, and with supports that span all features. */
static void every_row_is_optimal(void **state)
{
    const union_shape shapes[] = {{4, 3, 150, {12}, 0.3, 0, 0, 1}, {3, 8, 40, {30}, 0.3, 0, 0, 2}};
    const char *const options[] = {"method=robust-ssc", "method=robust-ssc robust_noise=0.001",
                                   "method=robust-ssc instructions=baseline"};
    for (int64_t s = 0; s < RGS_LENGTH(shapes); s++) {
        dataset *set = dataset_union(shapes[s]);
        normalise_rows(set->view);
        for (int64_t o = 0; o < RGS_LENGTH(options); o++) {
            rogsure_model *model = fit_set(set, options[o]);
            assert_near(reported(model, "converged", 0), 1, 0);
            for (int64_t i = 0; i < set->samples; i += 3)
                assert_optimal(set->view, coefficients_of(model), i,
                               0.25 / reported(model, "l1_norms", i));
            rogsure_model_free(model);
        }
        dataset_free(set);
    }
}

static void the_noise_and_the_clusters_are_estimated(void **state)
{
    const double levels[] = {0.03, 0.14, 0.2};
    for (int64_t l = 0; l < RGS_LENGTH(levels); l++) {
        dataset *set = dataset_union((union_shape){5, 6, 60, {60, 40}, levels[l], 0, 0, 3});
        rogsure_model *model = fit_set(set, "method=robust-ssc clusters=auto");
        assert_near(reported(model, "robust_noise", 0), fmax(levels[l], 0.1), 0.2 * levels[l]);
        assert_near(reported(model, "clusters", 0), 5, 0);
        assert_near(agreement(set->truth, labels_of(model), set->samples), 1, 0);
        rogsure_model_free(model);
        dataset_free(set);
    }
}

static void outliers_are_flagged_and_removed_on_request(void **state)
{
    const char *const options[] = {
        "method=robust-ssc robust_noise=0.2",
        "method=robust-ssc robust_noise=0.2 robust_outliers=remove",
        "method=robust-ssc robust_noise=0.2 robust_outliers=remove robust_form=dantzig"};
    dataset *set = fixture_with_strays();
    for (int64_t o = 0; o < RGS_LENGTH(options); o++) {
        rogsure_model *model = fit_set(set, options[o]);
        assert_near(reported(model, "outlier_threshold", 0), 4.0095, 1e-4);
        for (int64_t i = 0; i < set->samples; i++) {
            const double norm = reported(model, "l1_norms", i);
            assert_true(i < SAMPLES ? norm <= 1.025 : norm >= 8.35);
            assert_near(reported(model, "outliers", i), i >= SAMPLES, 0);
            assert_int_equal(labels_of(model)[i]<0, o> 0 && i >= SAMPLES);
        }
        if (o > 0)
            assert_near(reported(model, "outliers_removed", 0), STRAYS + 1, 0);
        assert_near(reported(model, "unusable", 0), 0, 0);
        assert_near(agreement(set->truth, labels_of(model), SAMPLES), 1, 0);
        rogsure_model_free(model);
    }
    dataset_free(set);
}

/* With fewer samples than features, only the reach tells an outlier. */
static void unreachable_samples_are_outliers_unless_most_are(void **state)
{
    dataset *set = dataset_union((union_shape){3, 3, 15, {200}, 0.1, 0, 0, 4});
    uint64_t seed = 1;
    memcpy(set->view->values, fixture_draw(&set->memory, &seed, 200, 1).values,
           200 * sizeof(double));
    rogsure_model *model = fit_set(set, "method=robust-ssc robust_outliers=remove");
    assert_near(reported(model, "outliers_removed", 0), 1, 0);
    assert_int_equal(labels_of(model)[0], -1);
    rogsure_model_free(model);

    model = fit_set(set, "method=robust-ssc robust_outliers=remove robust_noise=0.01");
    assert_near(reported(model, "outliers_removed", 0), 0, 0);
    assert_true(warns_of(model, "45 of 45 samples cannot be explained"));
    rogsure_model_free(model);
    dataset_free(set);
}

static void samples_in_a_few_features_are_not_outliers(void **state)
{
    dataset *set = dataset_union((union_shape){3, 2, 200, {6}, 0.02, 0, 0, 7});
    rogsure_model *model = fit_set(set, "method=robust-ssc robust_outliers=remove");
    assert_near(reported(model, "outliers_removed", 0), 0, 0);
    rogsure_model_free(model);
    dataset_free(set);
}

static void the_neighbour_graph_has_the_reference_weight(void **state)
{
    uint64_t seed;
    dataset *set = unit_fixture(&seed);
    rogsure_model *model = fit_set(set, "method=knn preset=paper");
    assert_near(total_weight(coefficients_of(model)), 186.689533, 1e-3);
    assert_near(agreement(set->truth, labels_of(model), SAMPLES), 1, 0);
    rogsure_model_free(model);
    dataset_free(set);
}

static void threads_do_not_change_the_coefficients(void **state)
{
    dataset *set = dataset_union((union_shape){4, 4, 120, {16}, 0.2, 0, 0, 5});
    rogsure_model *one = fit_set(set, "method=robust-ssc threads=1");
    rogsure_model *three = fit_set(set, "method=robust-ssc threads=3");
    const rogsure_sparse *a = coefficients_of(one), *b = coefficients_of(three);
    assert_int_equal(rgs_sparse_entries(a), rgs_sparse_entries(b));
    assert_memory_equal(a->values, b->values, (size_t)rgs_sparse_entries(a) * sizeof *a->values);
    rogsure_model_free(one);
    rogsure_model_free(three);
    dataset_free(set);
}

/* Even a byte for each pair would be 400 MB. */
static void twenty_thousand_samples_need_no_square_matrix(void **state)
{
#if defined(__SANITIZE_ADDRESS__) || !defined(__linux__)
    skip(); /* the sanitizer holds freed memory back, and ru_maxrss has other units elsewhere */
#endif
    dataset *set = dataset_union((union_shape){4, 4, 5000, {16}, 0.05, 0, 0, 6});
    assert_at_least(fit_accuracy(set, "method=robust-ssc threads=2"), 0.99);
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    assert_at_most((double)usage.ru_maxrss, 120e3);
    dataset_free(set);
}

static const char *const variants[] = {"method=robust-ssc",
                                       "method=robust-ssc robust_outliers=remove", "method=knn"};

static void one_or_two_samples_are_clustered(void **state)
{
    dataset *set = dataset_union((union_shape){1, 1, 2, {5}, 0.05, 0, 0, 1});
    for (int64_t n = 1; n <= 2; n++)
        for (int64_t v = 0; v < RGS_LENGTH(variants); v++) {
            dataset *few = dataset_rows(set, NULL, n);
            rogsure_model_free(fit_set(few, variants[v]));
            dataset_free(few);
        }
    dataset_free(set);
}

static void the_lassos_can_be_cancelled(void **state)
{
    dataset *set = dataset_union((union_shape){4, 4, 120, {16}, 0.2, 0, 0, 5});
    assert_int_equal(fit_until_solving(set, "method=robust-ssc"), ROGSURE_ERROR_CANCELLED);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twenty_thousand_samples_need_no_square_matrix),
        cmocka_unit_test(the_two_steps_match_the_exact_path),
        cmocka_unit_test(every_row_is_optimal),
        cmocka_unit_test(the_noise_and_the_clusters_are_estimated),
        cmocka_unit_test(outliers_are_flagged_and_removed_on_request),
        cmocka_unit_test(unreachable_samples_are_outliers_unless_most_are),
        cmocka_unit_test(samples_in_a_few_features_are_not_outliers),
        cmocka_unit_test(the_neighbour_graph_has_the_reference_weight),
        cmocka_unit_test(threads_do_not_change_the_coefficients),
        cmocka_unit_test(one_or_two_samples_are_clustered),
        cmocka_unit_test(the_lassos_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
