/* The SVM, its calibration and its public calls. */
#include "events/learning.h"

#include "core/numbers.h"

static const char plain[] = "svm_scaling=none svm_gain=1 svm_c=1 svm_tolerance=1e-9";

typedef struct fitted {
    dataset *set;
    const char *options;
    double weights[64], objective;
} fitted;

static int64_t weight_count(const dataset *set)
{
    return set->classes * (set->data->features + 1);
}

static rogsure_status fit_with(fitted *fit, const rogsure_config *config)
{
    const dataset *set = fit->set;
    rogsure_report *report;
    RGS_TRY(rogsure_svm_fit(set->data, set->truth, set->samples, set->classes, config, fit->weights,
                            weight_count(set), &report));
    assert_ok(rogsure_report_number(report, "svm_objective", &fit->objective));
    rogsure_report_free(report);
    return ROGSURE_OK;
}

static rogsure_status fit_svm(fitted *fit)
{
    rogsure_config *config = make_config("%s", fit->options);
    const rogsure_status status = fit_with(fit, config);
    rogsure_config_free(config);
    return status;
}

/* The probabilities live as long as `set`. */
static const double *predict(const fitted *fit, dataset *set)
{
    const rgs_matrix p = rgs_matrix_alloc(&set->memory, set->samples, set->classes);
    assert_ok(rogsure_svm_predict(fit->weights, weight_count(set), set->classes, set->data, NULL,
                                  p.values, p.rows * p.columns));
    return p.values;
}

static dataset *reference_set(void)
{
    dataset *set = dataset_create(30, 3);
    uint64_t state = 1;
    const rgs_matrix *x = dataset_add_view(set, 4),
                     drawn = fixture_draw(&set->memory, &state, 4, 30);
    memcpy(x->values, drawn.values, sizeof(double[30][4]));
    for (int32_t i = 0; i < 30; i++) {
        set->truth[i] = i % 3;
        rgs_row(x, i)[i % 3] += 1;
    }
    return set;
}

static void reaches_the_reference_with_each_instruction_set(void **state)
{
    fitted fit = {.set = reference_set()};
    const char *const sets[] = {"baseline", "avx2", "avx512"};
    for (int64_t s = 0; s < RGS_LENGTH(sets); s++) {
        rogsure_config *config = make_config("%s instructions=%s", plain, sets[s]);
        assert_ok(fit_with(&fit, config));
        rogsure_config_free(config);
        assert_near(fit.objective, 13.331499, 1e-6);
        const double *p = predict(&fit, fit.set);
        assert_near(p[0], 0.5616, 1e-4);
        assert_near(p[1], 0.1348, 1e-4);
        assert_near(p[2], 0.3036, 1e-4);
    }
    dataset_free(fit.set);
}

/* Two classes at -1 and 1 in the first column. The second is noise in other units. */
static dataset *two_gaussians(int64_t samples, double rare, double unit, double other_unit,
                              double *best_loss)
{
    dataset *set = dataset_create(samples, 2);
    const rgs_matrix *x = dataset_add_view(set, 2);
    rgs_random random = rgs_random_stream(3, (uint64_t)samples);
    *best_loss = 0;
    for (int64_t i = 0; i < samples; i++) {
        set->truth[i] = rgs_random_uniform(&random) < rare;
        const double sign = 2 * set->truth[i] - 1, value = sign + rgs_random_normal(&random);
        rgs_row(x, i)[0] = unit * (value + 100);
        rgs_row(x, i)[1] = other_unit * rgs_random_normal(&random);
        *best_loss += log1p(exp(-sign * (2 * value + log(rare / (1 - rare))))) / (double)samples;
    }
    return set;
}

static void comes_close_to_the_true_posterior(void **state)
{
    const double cases[][3] = {{0.5, 1, 1}, {0.05, 1, 1}, {0.3, 1e-3, 1e6}, {0.3, 1e-150, 1e150}};
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++) {
        double best;
        fitted fit = {.set = two_gaussians(1000, cases[c][0], cases[c][1], cases[c][2], &best),
                      .options = ""};
        dataset *test = two_gaussians(3000, cases[c][0], cases[c][1], cases[c][2], &best);
        assert_ok(fit_svm(&fit));
        assert_at_most(mark(predict(&fit, test), 2, test).loss, best + 0.015);
        dataset_free(fit.set);
        dataset_free(test);
    }
}

static void bad_input_is_refused(void **state)
{
    fitted fit = {.set = reference_set(), .options = plain};
    dataset *set = fit.set;
    assert_refused(rogsure_svm_fit(set->data, set->truth, 30, 3, NULL, fit.weights, 12, NULL),
                   ROGSURE_ERROR_ARGUMENT, "weights");
    set->view->values[9] = 1e200;
    assert_refused(fit_svm(&fit), ROGSURE_ERROR_DATA, "too large");
    set->view->values[9] = NAN;
    assert_refused(fit_svm(&fit), ROGSURE_ERROR_DATA, "row 2, column 1");
    set->view->values[9] = 0;
    set->truth[4] = 3;
    assert_refused(fit_svm(&fit), ROGSURE_ERROR_DATA, "row 4");
    memset(set->truth, -1, sizeof(int32_t[30]));
    assert_refused(fit_svm(&fit), ROGSURE_ERROR_DATA, "no sample has a label");
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reaches_the_reference_with_each_instruction_set),
        cmocka_unit_test(comes_close_to_the_true_posterior),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
