/* Preparation must not take signal for damage. These tests ask what it keeps, not for labels. */
#include "core/numbers.h"
#include "core/random.h"
#include "prepare/noise.h"
#include "support/fitting.h"

/* A class of `large` samples and `others` of `small` each, in a view of normal noise. */
static dataset *lopsided(int64_t large, int64_t others, int64_t small, int64_t features,
                         rgs_random *random)
{
    dataset *set = dataset_create(large + others * small, others + 1);
    const rgs_matrix *x = dataset_add_view(set, features);
    for (int64_t i = large; i < set->samples; i++)
        set->truth[i] = (int32_t)(1 + (i - large) / small);
    for (int64_t e = 0; e < x->rows * features; e++)
        x->values[e] = rgs_random_normal(random);
    return set;
}

/* Class c gains `size` in feature c - 1. */
static dataset *with_faults(dataset *set, double size)
{
    for (int64_t i = 0; i < set->samples; i++)
        if (set->truth[i] > 0)
            rgs_row(&set->view[0], i)[set->truth[i] - 1] += size;
    return set;
}

static rgs_survey survey_of(dataset *set)
{
    RGS_CONTEXT(context, NULL);
    rgs_survey survey;
    assert_ok(rgs_survey_take(&context, set->data, false, true, &set->memory, &survey));
    assert_ok(rgs_switch_off_noise(&context, set->data, &survey));
    return survey;
}

/* The fit sets nothing aside, and recovery changes nothing. Frees `set`. */
static void check_untouched(dataset *set)
{
    rogsure_model *model = fit_set(set, "");
    assert_near(reported(model, "gross_share", 0), 0, 0);
    rogsure_recovery *recovery;
    assert_ok(rogsure_recover(model, set->data, NULL, &recovery));
    const int64_t size = set->samples * set->view[0].columns;
    double *clean = RGS_ALLOC(&set->memory, double, size);
    assert_ok(rogsure_recovery_clean(recovery, 0, clean, size));
    assert_memory_equal(clean, set->view[0].values, (size_t)size * sizeof *clean);
    rogsure_recovery_free(recovery);
    rogsure_model_free(model);
    dataset_free(set);
}

static const int32_t *predictions(const rogsure_uos *uos, dataset *set)
{
    int32_t *labels = RGS_ALLOC(&set->memory, int32_t, set->samples);
    rogsure_predictor *predictor;
    assert_ok(rogsure_predictor_create(uos, NULL, &predictor));
    assert_ok(rogsure_predict(predictor, set->data, labels, NULL, set->samples));
    rogsure_predictor_free(predictor);
    return labels;
}

/* Learns the classes of `known`, and returns the accuracy on `fresh`. */
static double taught_accuracy(const dataset *known, dataset *fresh)
{
    rogsure_uos *uos;
    assert_ok(rogsure_uos_create(known->data, known->truth, known->samples, NULL, &uos));
    const double accuracy = agreement(fresh->truth, predictions(uos, fresh), fresh->samples);
    rogsure_uos_free(uos);
    return accuracy;
}

static void far_groups_are_no_errors(void **state)
{
    const int64_t widths[] = {2, 4, 12}, sizes[] = {10, 50};
    const double distances[] = {10, 1000};
    rgs_random random = {1};
    for (int run = 0; run < 12; run++) {
        const int64_t m = widths[run % 3];
        check_untouched(
            with_faults(lopsided(1000, m, sizes[run / 3 % 2], m, &random), distances[run / 6]));
    }
}

static void a_far_group_counts_in_the_moments_and_a_wild_row_does_not(void **state)
{
    for (int64_t small = 1; small <= 10; small += 9) {
        dataset *set = with_faults(lopsided(990, 1, small, 3, &(rgs_random){1}), 1000);
        const double *deviation = survey_of(set).view[0].moments.deviation;
        assert_near(deviation[0] / deviation[1], small == 1 ? 1 : 100,
                    0.1 * (double)(small * small));
        dataset_free(set);
    }
}

/* Amplified rows would pass for a low rank, whose completion leaves the scale to them. */
static void amplified_rows_set_no_scale(void **state)
{
    rgs_random random = {1};
    for (int gaps = 0; gaps < 2; gaps++) {
        dataset *set = lopsided(1000, 0, 0, 20, &random);
        const rgs_matrix *x = &set->view[0];
        for (int64_t e = 0; e < x->rows * x->columns; e++) {
            const double gain = e / x->columns % 100 ? 1 : 1000;
            x->values[e] = gaps && e % 31 == 0 ? NAN : gain * (50 + x->values[e]);
        }
        const rgs_view_survey *view = survey_of(set).view;
        assert_near(view->moments.deviation[0] / view->intake.gain, 1, gaps ? 0.5 : 0.1);
        dataset_free(set);
    }
}

static void amounts_are_no_errors(void **state)
{
    const int64_t widths[] = {5, 10, 50};
    const double shares[] = {0.05, 0.2, 1};
    rgs_random random = {1};
    for (int run = 0; run < 9; run++) {
        dataset *set = lopsided(200, 2, 200, widths[run % 3], &random);
        const rgs_matrix *x = &set->view[0];
        for (int64_t e = 0; e < x->rows * x->columns; e++)
            x->values[e] =
                rgs_random_uniform(&random) < shares[run / 3] ? exp(3 + x->values[e]) : 0;
        check_untouched(set);
    }
}

/* Returns the share of all entries that it marks. */
static double put_marks(const rgs_matrix *x, int64_t first, int64_t end, double share, double mark,
                        rgs_random *random)
{
    double count = 0;
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = first; j < end; j++)
            if (rgs_random_uniform(random) < share) {
                rgs_row(x, i)[j] = mark;
                count++;
            }
    return count / (double)(x->rows * x->columns);
}

static void a_repeated_far_value_is_missing(void **state)
{
    const double marks[] = {-9999, 999}, shares[] = {0.01, 0.05, 0.33};
    rgs_random random = {1};
    for (int run = 0; run < 12; run++) {
        dataset *set = with_faults(lopsided(200, 2, 200, 10, &random), 12);
        dataset *fresh = dataset_rows(set, NULL, set->samples);
        const double marked =
            put_marks(&set->view[0], 2, run < 6 ? 3 : 6, shares[run % 3], marks[run % 2], &random);
        assert_near(survey_of(set).view[0].gross_share, marked, 1e-12);
        /* New samples have it in other features too. */
        put_marks(&fresh->view[0], 2, 10, 0.2, marks[run % 2], &random);
        assert_at_least(taught_accuracy(set, fresh), 0.99);
        dataset_free(fresh);
        dataset_free(set);
    }
}

static void other_repeated_values_are_data(void **state)
{
    rgs_random random = {1};
    for (int64_t small = 10; small <= 200; small += 95) {
        dataset *set = with_faults(lopsided(500, 1, small, 5, &random), 6);
        for (int64_t i = 0; i < set->samples; i++) {
            double *row = rgs_row(&set->view[0], i);
            row[1] = set->truth[i] ? 999 : row[1];
            row[2] = rgs_random_uniform(&random) < 0.05 ? 1000 : 1;
            row[3] = rgs_random_uniform(&random) < 0.2 ? 0 : 100 + row[3];
        }
        check_untouched(set);
    }
}

/* Adds a view of two groups, which have nothing to do with the classes. */
static dataset *with_other_sensor(dataset *set, rgs_random *random)
{
    const rgs_matrix *x = dataset_add_view(set, 6);
    for (int64_t e = 0; e < x->rows * x->columns; e++)
        x->values[e] = rgs_random_normal(random) + (double)(e / x->columns % 2 * 4);
    return dataset_shuffle(set, rgs_random_bits(random));
}

static void a_view_with_groups_of_its_own_stays_on(void **state)
{
    const int64_t widths[] = {1, 3, 50}, sizes[] = {300, 30};
    rgs_random random = {1};
    for (int run = 0; run < 6; run++) {
        dataset *set = with_faults(lopsided(300, 1, sizes[run % 2], widths[run % 3], &random), 12);
        set = with_other_sensor(set, &random);
        assert_true(survey_of(set).view[0].weight == 1);
        dataset_free(set);
    }
}

static void noise_of_any_shape_is_switched_off(void **state)
{
    const int64_t widths[] = {1, 2, 5, 40};
    rgs_random random = {1};
    for (int run = 0; run < 16; run++) {
        dataset *set = lopsided(400, 0, 0, widths[run % 4], &random);
        const rgs_matrix *x = &set->view[0];
        for (int64_t e = 0; e < x->rows * x->columns; e++) {
            const double normal = x->values[e], uniform = rgs_random_uniform(&random);
            x->values[e] = (double[]){normal, uniform, round(normal), exp(normal)}[run / 4];
        }
        set = with_other_sensor(set, &random);
        assert_true(survey_of(set).view[0].weight == 0);
        dataset_free(set);
    }
}

/* The classes touch, so that without labels the view looks like noise. */
static void a_view_that_tells_the_classes_stays_on(void **state)
{
    rgs_random random = {1};
    for (int squares = 0; squares < 2; squares++) {
        dataset *set = lopsided(300, 1, 300, 2, &random);
        for (int64_t i = 0; i < set->samples; i++) {
            const double *row = rgs_row(&set->view[0], i);
            set->truth[i] = (squares ? row[0] * row[1] : row[0]) > 0;
        }
        set = with_other_sensor(set, &random);
        assert_true(survey_of(set).view[0].weight == 0);
        assert_at_least(taught_accuracy(set, set), 0.75);
        dataset_free(set);
    }
}

typedef enum entries { COUNTS, YES_OR_NO, READINGS } entries;

/* Class 0 is all zeros. Each of the two others is high in every second feature. */
static dataset *with_idle_class(entries kind, int64_t features)
{
    rgs_random random = {1};
    dataset *set = lopsided(100, 2, 100, features, &random);
    for (int64_t i = 0; i < set->samples; i++)
        for (int64_t j = 0; j < features; j++) {
            double *x = rgs_row(&set->view[0], i) + j;
            const double level = fabs(*x + (j % 2 == set->truth[i] % 2 ? 8 : 0));
            const double values[] = {round(level), level > 2, level};
            *x = set->truth[i] ? values[kind] : 0;
        }
    return set;
}

static void rows_of_zeros_are_data_in_counts(void **state)
{
    for (int run = 0; run < 6; run++) {
        const entries kind = (entries)(run % 3);
        dataset *set = with_idle_class(kind, run < 3 ? 20 : 30);
        rogsure_model *model = fit_set(set, "");
        rogsure_uos *uos;
        assert_ok(rogsure_model_uos(model, &uos));
        assert_near(reported(model, "unusable", 0), kind == READINGS ? 100 : 0, 0);
        assert_int_equal(predictions(uos, set)[0], labels_of(model)[0]);
        if (kind != READINGS)
            assert_at_least(taught_accuracy(set, set), 0.99);
        rogsure_uos_free(uos);
        rogsure_model_free(model);
        dataset_free(set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_groups_are_no_errors),
        cmocka_unit_test(a_far_group_counts_in_the_moments_and_a_wild_row_does_not),
        cmocka_unit_test(amplified_rows_set_no_scale),
        cmocka_unit_test(amounts_are_no_errors),
        cmocka_unit_test(a_repeated_far_value_is_missing),
        cmocka_unit_test(other_repeated_values_are_data),
        cmocka_unit_test(a_view_with_groups_of_its_own_stays_on),
        cmocka_unit_test(noise_of_any_shape_is_switched_off),
        cmocka_unit_test(a_view_that_tells_the_classes_stays_on),
        cmocka_unit_test(rows_of_zeros_are_data_in_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
