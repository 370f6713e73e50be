/* Bad sensors and careless input must not cost the default fit its accuracy. Each promise has
 * one real case here, and its whole sweep in bench/promises.py. */
#include <stdio.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/vector.h"
#include "support/fitting.h"

enum { SEEDS = 5 };

/* Returns the damaged set, and may free the one given. The first samples stay the same ones. */
typedef dataset *(*damage)(dataset *set, rgs_random *random);

static dataset *with_noise_view(dataset *set, rgs_random *random, int64_t features, double scale)
{
    const rgs_matrix *view = dataset_add_view(set, features);
    for (int64_t e = 0; e < set->samples * features; e++)
        view->values[e] =
            scale * (features == 10 ? rgs_random_uniform(random) : rgs_random_normal(random));
    return set;
}

static dataset *add_narrow_noise(dataset *set, rgs_random *random)
{
    return with_noise_view(set, random, 3, 1e6);
}

static dataset *add_uniform_noise(dataset *set, rgs_random *random)
{
    return with_noise_view(set, random, 10, 1e-6);
}

static dataset *add_wide_noise(dataset *set, rgs_random *random)
{
    return with_noise_view(set, random, 100, 1);
}

static dataset *add_constant_view(dataset *set, rgs_random *random)
{
    const rgs_matrix *view = dataset_add_view(set, 5);
    for (int64_t e = 0; e < set->samples * 5; e++)
        view->values[e] = (double)(e % 5) + 0.1;
    return set;
}

static dataset *hide_entries(dataset *set, rgs_random *random)
{
    for (const rgs_matrix *view = set->view; view < set->view + set->views; view++)
        for (int64_t e = 0; e < view->rows * view->columns; e++)
            if (rgs_random_uniform(random) < 0.2)
                view->values[e] = NAN;
    return set;
}

static dataset *hide_views(dataset *set, rgs_random *random)
{
    for (const rgs_matrix *view = set->view; view < set->view + set->views; view++)
        for (int64_t i = 0; i < view->rows; i++)
            if (rgs_random_uniform(random) < 0.3)
                rgs_dscale(NAN, rgs_row(view, i), view->columns);
    return set;
}

/* Appends half as many samples again, drawn from the set, and scales those. */
static dataset *with_copies(dataset *set, rgs_random *random, double scale)
{
    const int64_t n = set->samples, longer = n + n / 2;
    int32_t *rows = RGS_ALLOC(&set->memory, int32_t, longer);
    for (int64_t i = 0; i < longer; i++)
        rows[i] = (int32_t)(i < n ? i : rgs_random_below(random, n));
    dataset *extended = dataset_rows(set, rows, longer);
    for (const rgs_matrix *view = extended->view; view < extended->view + set->views; view++)
        rgs_dscale(scale, rgs_row(view, n), (longer - n) * view->columns);
    dataset_free(set);
    return extended;
}

static dataset *add_duplicates(dataset *set, rgs_random *random)
{
    return with_copies(set, random, 1);
}

static dataset *add_zero_samples(dataset *set, rgs_random *random)
{
    return with_copies(set, random, 0);
}

static dataset *add_constant_features(dataset *set, rgs_random *random)
{
    dataset *wider = dataset_create(set->samples, set->classes);
    memcpy(wider->truth, set->truth, (size_t)set->samples * sizeof *set->truth);
    for (const rgs_matrix *view = set->view; view < set->view + set->views; view++) {
        const rgs_matrix *out = dataset_add_view(wider, view->columns + 2);
        for (int64_t i = 0; i < view->rows; i++) {
            rgs_row(out, i)[0] = -1234.5;
            memcpy(rgs_row(out, i) + 1, rgs_row(view, i), (size_t)view->columns * sizeof(double));
        }
    }
    dataset_free(set);
    return wider;
}

static dataset *change_units(dataset *set, rgs_random *random)
{
    for (const rgs_matrix *view = set->view; view < set->view + set->views; view++)
        rgs_dscale(rgs_random_below(random, 2) ? 1e150 : 1e-150, view->values,
                   view->rows * view->columns);
    return set;
}

/* As when an amplifier's gain jumps. */
static dataset *amplify_a_few_samples(dataset *set, rgs_random *random)
{
    for (const rgs_matrix *view = set->view; view < set->view + set->views; view++)
        for (int64_t i = 0; i < view->rows; i += 100)
            rgs_dscale(1000, rgs_row(view, i), view->columns);
    return set;
}

/* Over the original samples. Views that the damage added must have been switched off. */
static double accuracy_after(const char *name, uint64_t seed, damage harm)
{
    dataset *set = real_set_or_skip(name, seed);
    const int64_t n = set->samples, views = set->views;
    rgs_random random = rgs_random_stream(seed, 7);
    set = harm ? harm(set, &random) : set;
    char options[32];
    (void)snprintf(options, sizeof options, "seed=%d", (int)seed);
    rogsure_model *model = fit_set(set, options);
    for (int64_t t = 0; t < set->views; t++)
        assert_true(reported(model, "view_weights", t) == (t < views));
    const double accuracy = agreement(set->truth, labels_of(model), n);
    rogsure_model_free(model);
    dataset_free(set);
    return accuracy;
}

static double mean_after(const char *name, int seeds, damage harm)
{
    double mean = 0;
    for (int seed = 0; seed < seeds; seed++)
        mean += accuracy_after(name, (uint64_t)seed, harm) / seeds;
    return mean;
}

static void check_costs(const char *name, int seeds, const damage *harms, int64_t kinds,
                        double allowed)
{
    const double sound = mean_after(name, seeds, NULL);
    for (int64_t kind = 0; kind < kinds; kind++) {
        const double harmed = mean_after(name, seeds, harms[kind]);
        print_message("%s, damage %d: %.3f, from %.3f\n", name, (int)kind, harmed, sound);
        assert_at_least(harmed, sound - allowed);
    }
}

static const damage dead_sensors[] = {add_narrow_noise, add_uniform_noise, add_wide_noise,
                                      add_constant_view};
static const damage carelessness[] = {add_duplicates, add_zero_samples, add_constant_features,
                                      change_units};

static void a_dead_sensor_costs_nothing(void **state)
{
    check_costs("handwritten", 1, dead_sensors, RGS_LENGTH(dead_sensors), 0.02);
}

static void missing_data_costs_little(void **state)
{
    const damage gaps[] = {hide_entries, hide_views};
    check_costs("handwritten", 1, gaps, RGS_LENGTH(gaps), 0.05);
}

static void a_few_wild_samples_spoil_no_others(void **state)
{
    check_costs("msrc_v1", SEEDS, (const damage[]){amplify_a_few_samples}, 1, 0.04);
}

static void occluded_tracks_are_completed(void **state)
{
    assert_at_least(mean_after("hopkins_oc1R2RC", SEEDS, NULL), 0.95);
}

static void careless_input_costs_nothing(void **state)
{
    check_costs("handwritten", 1, carelessness, RGS_LENGTH(carelessness), 0.02);
}

static dataset *generated(uint64_t seed)
{
    return dataset_union((union_shape){5, 4, 40, {30, 20}, 0.05, 0, 0, seed});
}

static void check_labels_stay(const damage *harms, int64_t kinds)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        for (int64_t kind = 0; kind < kinds; kind++) {
            dataset *set = generated(seed);
            const size_t bytes = (size_t)set->samples * sizeof(int32_t);
            rogsure_model *before = fit_set(set, "");
            set = harms[kind](set, &(rgs_random){seed});
            rogsure_model *after = fit_set(set, "");
            assert_memory_equal(labels_of(before), labels_of(after), bytes);
            for (int64_t t = 0; t < set->views; t++)
                assert_true(reported(after, "view_weights", t) == (t < 2));
            rogsure_model_free(before);
            rogsure_model_free(after);
            dataset_free(set);
        }
}

static void generated_labels_stay_exactly(void **state)
{
    check_labels_stay(dead_sensors, RGS_LENGTH(dead_sensors));
    check_labels_stay(carelessness, RGS_LENGTH(carelessness));
}

static void samples_with_nothing_usable_are_counted(void **state)
{
    dataset *set = hide_views(generated(0), &(rgs_random){1});
    add_wide_noise(set, &(rgs_random){2});
    rogsure_model *model = fit_set(set, "");
    int64_t blank = 0;
    for (int64_t i = 0; i < set->samples; i++) {
        const bool is_blank =
            isnan(rgs_row(&set->view[0], i)[0]) && isnan(rgs_row(&set->view[1], i)[0]);
        assert_int_equal(labels_of(model)[i] == -1, is_blank);
        blank += is_blank;
    }
    assert_true(blank > 0 && reported(model, "unusable", 0) == (double)blank);
    assert_true(warns_of(model, "nothing usable"));
    assert_at_least(agreement(set->truth, labels_of(model), set->samples),
                    0.98 - (double)blank / (double)set->samples);
    rogsure_model_free(model);
    dataset_free(set);
}

/* On clusters that overlap, where the least disturbance would move labels. */
static void order_and_threads_change_nothing(void **state)
{
    dataset *set = dataset_union((union_shape){6, 5, 120, {8, 140}, 3, 0, 0, 0});
    rogsure_model *first = fit_set(set, "threads=1");
    memcpy(set->truth, labels_of(first), (size_t)set->samples * sizeof *set->truth);
    set = dataset_shuffle(set, 9);
    assert_true(fit_accuracy(set, "threads=1") == 1);
    assert_true(fit_accuracy(set, "threads=3") == 1);
    rogsure_model_free(first);
    dataset_free(set);
}

static void estimates_the_number_of_subspaces(void **state)
{
    for (int64_t k = 2; k <= 40; k += 1 + k / 3) {
        dataset *set = dataset_union((union_shape){k,
                                                   3 + k % 4,
                                                   30 + k % 3 * 10,
                                                   {40, k % 2 * 30},
                                                   0.1 * (double)(k % 3),
                                                   0,
                                                   0,
                                                   (uint64_t)k});
        rogsure_model *model = fit_set(set, "clusters=auto");
        assert_near(reported(model, "clusters", 0), (double)k, 0);
        assert_null(rogsure_report_warning(report_of(model), 0));
        rogsure_model_free(model);
        dataset_free(set);
    }
}

static void warns_when_there_is_nothing_to_find(void **state)
{
    dataset *set = with_noise_view(dataset_create(400, 5), &(rgs_random){3}, 20, 1);
    rogsure_model *model = fit_set(set, "");
    assert_true(warns_of(model, "gap"));
    rogsure_model_free(model);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_labels_stay_exactly),
        cmocka_unit_test(samples_with_nothing_usable_are_counted),
        cmocka_unit_test(order_and_threads_change_nothing),
        cmocka_unit_test(estimates_the_number_of_subspaces),
        cmocka_unit_test(warns_when_there_is_nothing_to_find),
        cmocka_unit_test(a_few_wild_samples_spoil_no_others),
        cmocka_unit_test(occluded_tracks_are_completed),
        cmocka_unit_test(a_dead_sensor_costs_nothing),
        cmocka_unit_test(missing_data_costs_little),
        cmocka_unit_test(careless_input_costs_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
