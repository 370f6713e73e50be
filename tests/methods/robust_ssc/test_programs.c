/* The Dantzig and affine forms. Reference objectives are those of an exact linear program. */
#include <stdio.h>

#include "core/random.h"
#include "fixture.h"
#include "methods/robust_ssc/programs.h"
#include "support/fitting.h"

static const char *const forms[] = {
    "method=robust-ssc robust_form=affine",
    "method=robust-ssc robust_form=dantzig robust_gaps=shared",
    "method=robust-ssc robust_form=dantzig robust_gaps=per-sample",
};

static double magnitude(const double *values, int64_t count)
{
    double sum = 0;
    for (int64_t e = 0; e < count; e++)
        sum += fabs(values[e]);
    return sum;
}

/* Fills `residual` with y_i - Y b, and returns the sum of b. */
static double explain(const rgs_matrix *y, const rogsure_sparse *w, int64_t i, double *residual)
{
    double sum = 0;
    memcpy(residual, rgs_row(y, i), (size_t)y->columns * sizeof *residual);
    for (int64_t e = w->offsets[i]; e < w->offsets[i + 1]; e++) {
        assert_int_not_equal(w->indices[e], i);
        rgs_daxpy(-w->values[e], rgs_row(y, w->indices[e]), residual, y->columns);
        sum += w->values[e];
    }
    return sum;
}

static rogsure_sparse *coefficients(const dataset *set, const char *options)
{
    rogsure_config *config = make_config("%s", options);
    rogsure_sparse *w;
    assert_ok(rogsure_coefficients(set->data, NULL, config, &w, 1, NULL));
    rogsure_config_free(config);
    return w;
}

static dataset *with_gaps(double share)
{
    uint64_t state;
    dataset *set = robust_fixture(0, &state);
    const rgs_matrix chance = fixture_draw(&set->memory, &state, FEATURES, SAMPLES);
    for (int64_t e = 0; e < ENTRIES; e++)
        if ((chance.values[e] + 1) / 2 < share)
            set->view[0].values[e] = NAN;
    return set;
}

static void the_dantzig_selector_is_optimal(void **state)
{
    uint64_t draws;
    dataset *set = robust_fixture(0.2, &draws);
    float y[ENTRIES]; /* not at unit length, which only the form itself allows */
    for (int64_t e = 0; e < ENTRIES; e++)
        y[e] = (float)set->view[0].values[e];
    const rgs_robust_problem problem = {.y = {SAMPLES, 1, FEATURES, NULL, y}, .noise = 0.2};
    RGS_CONTEXT(context, NULL);
    rogsure_sparse w;
    assert_ok(rgs_dantzig(&context, &problem, &set->memory, &w));
    double lambda;
    assert_ok(rogsure_report_number(context.report, "robust_lambda", &lambda));
    assert_near(lambda, 0.163169, 1e-6);
    assert_near(magnitude(w.values, rgs_sparse_entries(&w)), 83.6359, 1e-4);

    rogsure_model *model =
        fit_set(set, "method=robust-ssc robust_form=dantzig robust_noise=0.2 clusters=auto");
    assert_true(reported(model, "clusters", 0) == 3);
    assert_true(agreement(set->truth, labels_of(model), SAMPLES) == 1);
    rogsure_model_free(model);
    dataset_free(set);
}

/* The total l1 loss on the caller's rows. Each sample's coefficients must sum to 1. */
static double affine_loss(const dataset *set, const rogsure_sparse *w)
{
    double loss = 0, residual[FEATURES];
    for (int64_t i = 0; i < SAMPLES; i++) {
        assert_near(explain(&set->view[0], w, i, residual), 1, 1e-5);
        loss += magnitude(residual, FEATURES);
    }
    return loss;
}

static void the_affine_variant_is_optimal(void **state)
{
    uint64_t draws;
    dataset *set = robust_fixture(0.2, &draws);
    normalise_rows(&set->view[0]);
    rogsure_sparse *w = coefficients(set, forms[0]);
    assert_near(affine_loss(set, w) + 0.5 * magnitude(w->values, rgs_sparse_entries(w)), 152.547,
                1e-3);
    rogsure_model *model = fit_set(set, "method=robust-ssc robust_form=affine clusters=auto");
    assert_true(reported(model, "clusters", 0) == 3);
    assert_true(agreement(set->truth, labels_of(model), SAMPLES) == 1);
    rogsure_model_free(model);
    rogsure_sparse_free(w);
    dataset_free(set);
}

static void affine_subspaces_are_not_bent(void **state)
{
    uint64_t draws;
    dataset *set = robust_fixture(0, &draws);
    for (int64_t e = 0; e < ENTRIES; e++)
        set->view[0].values[e] += 0.1;
    rogsure_sparse *w =
        coefficients(set, "method=robust-ssc robust_form=affine affine_lambda=0.01");
    assert_at_most(affine_loss(set, w), 1e-3);
    rogsure_sparse_free(w);
    dataset_free(set);
}

/* Each sample is a convex combination of other planes' samples too, at the same objective. */
static void affine_ties_go_to_near_samples(void **state)
{
    dataset *set = dataset_union((union_shape){4, 2, 100, {5}, 0, 0, 0, 1});
    rgs_random random = rgs_random_stream(1, 0);
    for (int64_t i = 0; i < set->samples; i++)
        rgs_dscale(1 + rgs_random_uniform(&random), rgs_row(&set->view[0], i), 5);
    assert_at_least(fit_accuracy(set, forms[0]), 0.95);
    dataset_free(set);
}

static void missing_entries_are_corrected_for(void **state)
{
    const char *const options[] = {"method=robust-ssc", forms[1], forms[2]};
    const char *const chosen[] = {"per-sample", "shared", "per-sample"};
    for (int64_t percent = 10; percent <= 50; percent += 20) {
        dataset *set = with_gaps((double)percent / 100);
        for (int64_t f = 0; f < RGS_LENGTH(options); f++) {
            rogsure_model *model = fit_set(set, options[f]);
            assert_string_equal(rogsure_report_text(report_of(model), "robust_gaps"), chosen[f]);
            assert_near(reported(model, "missing_share", 0), (double)percent / 100, 0.02);
            assert_true(reported(model, "converged", 0) == 1);
            assert_at_least(agreement(set->truth, labels_of(model), SAMPLES), 0.95);
            rogsure_model_free(model);
        }
        dataset_free(set);
    }
}

static void a_view_reduced_by_pca_stays_filled(void **state)
{
    dataset *set = with_gaps(0.1);
    rogsure_model *model = fit_set(set, "method=robust-ssc pca=20");
    assert_true(reported(model, "missing_share", 0) == 0 && reported(model, "converged", 0) == 1);
    assert_at_least(agreement(set->truth, labels_of(model), SAMPLES), 0.95);
    rogsure_model_free(model);
    dataset_free(set);
}

/* Entries of 0 and 1 make many bends coincide, and in few features many samples repeat. */
static void ties_and_tiny_problems_are_solved(void **state)
{
    const int64_t shapes[][2] = {{2, 30}, {3, 1}, {60, 1}, {60, 4}, {60, 30}, {8, 300}};
    rgs_random random = rgs_random_stream(1, 0);
    for (int64_t c = 0; c < 2 * RGS_LENGTH(shapes); c++) {
        const int64_t n = shapes[c / 2][0], m = shapes[c / 2][1];
        dataset *set = dataset_create(n, 2);
        double *x = dataset_add_view(set, m)->values;
        for (int64_t e = 0; e < n * m; e++)
            x[e] = c % 2 && e % 7 == 6 ? NAN : (double)rgs_random_below(&random, 2) * 1e150;
        x[0] = x[m] = 1e150;
        for (int64_t f = 0; f < RGS_LENGTH(forms); f++) {
            char options[128];
            (void)snprintf(options, sizeof options, "%s preset=paper dantzig_lambda=0.02",
                           forms[f]);
            rogsure_model *model = fit_set(set, options);
            assert_true(reported(model, "converged", 0) == 1);
            rogsure_model_free(model);
        }
        dataset_free(set);
    }
}

static void threads_change_nothing(void **state)
{
    dataset *set = with_gaps(0.2);
    for (int64_t f = 0; f < RGS_LENGTH(forms); f++) {
        rogsure_sparse *w[2];
        for (int run = 0; run < 2; run++) {
            char options[128];
            (void)snprintf(options, sizeof options, "%s threads=%d", forms[f], 1 + 2 * run);
            w[run] = coefficients(set, options);
        }
        assert_int_equal(rgs_sparse_entries(w[0]), rgs_sparse_entries(w[1]));
        assert_memory_equal(w[0]->values, w[1]->values,
                            (size_t)rgs_sparse_entries(w[0]) * sizeof(double));
        rogsure_sparse_free(w[0]);
        rogsure_sparse_free(w[1]);
    }
    dataset_free(set);
}

static void every_failure_is_reported(void **state)
{
    dataset *whole = with_gaps(0.2);
    for (int64_t f = 0; f < RGS_LENGTH(forms); f++) {
        assert_int_equal(fit_until_solving(whole, forms[f]), ROGSURE_ERROR_CANCELLED);
        rogsure_config *config = make_config("%s memory_limit=100000", forms[f]);
        rogsure_sparse *w;
        assert_refused(rogsure_coefficients(whole->data, NULL, config, &w, 1, NULL),
                       ROGSURE_ERROR_TOO_LARGE, "this form of robust-ssc needs");
        rogsure_config_free(config);
    }
    rogsure_model *model = fit_set(whole, "method=robust-ssc simplex_steps=3");
    assert_true(reported(model, "converged", 0) == 0 && warns_of(model, "the simplex method"));
    rogsure_model_free(model);
    dataset_free(whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_dantzig_selector_is_optimal),
        cmocka_unit_test(the_affine_variant_is_optimal),
        cmocka_unit_test(affine_subspaces_are_not_bent),
        cmocka_unit_test(affine_ties_go_to_near_samples),
        cmocka_unit_test(missing_entries_are_corrected_for),
        cmocka_unit_test(a_view_reduced_by_pca_stays_filled),
        cmocka_unit_test(ties_and_tiny_problems_are_solved),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(every_failure_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
