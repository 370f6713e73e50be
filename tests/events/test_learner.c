/* Event probabilities with sensors working and missing. */
#include "events/learning.h"

#include "core/numbers.h"

enum { CLASSES = 3 };

/* Five sensors: two independent ones, a copy of the second, one of pure noise and one column. */
static dataset *five_sensors(int64_t samples, uint64_t seed)
{
    dataset *set = dataset_create(samples, CLASSES);
    const int64_t columns[] = {6, 6, 6, 4, 1};
    rgs_random random = rgs_random_stream(seed, 0);
    for (int32_t i = 0; i < samples; i++)
        set->truth[i] = i % CLASSES;
    for (int64_t r = 0; r < RGS_LENGTH(columns); r++) {
        const rgs_matrix *x = dataset_add_view(set, columns[r]);
        for (int64_t i = 0; i < samples; i++)
            for (int64_t j = 0; j < x->columns; j++)
                rgs_row(x, i)[j] =
                    r == 2 ? -3 * rgs_row(&set->view[1], i)[5 - j]
                           : rgs_random_normal(&random) + 1.8 * (r != 3 && j == set->truth[i]);
    }
    return set;
}

static void every_set_of_working_sensors_is_calibrated(void **state)
{
    dataset *training = five_sensors(900, 1), *test = five_sensors(3000, 2);
    SCOPED rogsure_events *model = NULL;
    assert_ok(learn_class(training, 0, &model));
    for (unsigned dead = 1; dead < 31; dead += 2) {
        const marks found = examine(model, test, dead);
        assert_near(found.confidence, found.accuracy, 0.045);
        if (!(dead & 2))
            assert_at_least(found.accuracy, 0.8);
    }
    assert_true(examine(model, test, 0).loss == examine(model, test, 30).loss);
    dataset_free(training);
    dataset_free(test);
}

static void each_kind_of_space_recovers_several_features(void **state)
{
    const char *const options[] = {"hidden_space=global", "hidden_projection=random",
                                   "svm_gain=1 hidden_hinge=10 hidden_ridge=0"};
    dataset *training = five_sensors(300, 1), *test = five_sensors(600, 2);
    const char *text = "sensors a, b, c, d, e\nfeature class from a: c0, c1, c2\n"
                       "feature last from b: no, yes\nfirst = c0";
    double values[300][2];
    for (int64_t i = 0; i < 300; i++) {
        values[i][0] = i % 7 ? (double)training->truth[i] : NAN;
        values[i][1] = training->truth[i] == 2;
    }
    for (int64_t o = 0; o < RGS_LENGTH(options); o++) {
        SCOPED rogsure_events *model = NULL;
        assert_ok(learn(training, text, *values, 2, options[o], &model));
        assert_at_least(examine(model, test, 0).accuracy, 0.78);
        assert_at_least(examine(model, test, 1).accuracy, 0.78);
    }
    dataset_free(training);
    dataset_free(test);
}

static void gaps_constants_and_rare_events_do_no_harm(void **state)
{
    dataset *training = five_sensors(600, 1), *test = five_sensors(600, 2);
    training->classes = test->classes = CLASSES + 2; /* one with one sample, one with none */
    training->truth[7] = CLASSES;
    switch_off(training, 0, 0, 5);
    switch_off(training, 1, 1, 4);
    for (int64_t i = 0; i < 600; i++) {
        rgs_row(&training->view[0], i)[5] = NAN;
        rgs_row(&training->view[2], i)[i % 6] = i % 5 ? rgs_row(&training->view[2], i)[i % 6] : NAN;
        rgs_row(&training->view[4], i)[0] = 0.1;
        rgs_row(&training->view[1], i)[4] *= 1e9;
        rgs_row(&test->view[1], i)[4] *= 1e9;
    }
    SCOPED rogsure_events *model = NULL;
    assert_ok(learn_class(training, 0, &model));
    assert_at_least(examine(model, test, 0).accuracy, 0.78);
    assert_at_least(examine(model, test, 1 | 4).accuracy, 0.78);
    assert_near(examine(model, test, 15).loss, log(CLASSES), 0.02);
    assert_ok(learn_class(training, 4, &model));
    assert_near(examine(model, test, 0).loss, log(CLASSES), 0.02);
    dataset_free(training);
    dataset_free(test);
}

static void a_rare_event_is_recovered(void **state)
{
    dataset *sets[2];
    for (int s = 0; s < 2; s++) {
        sets[s] = dataset_create(1500, 2);
        const rgs_matrix *own = dataset_add_view(sets[s], 1), *other = dataset_add_view(sets[s], 1);
        rgs_random random = rgs_random_stream(5, (uint64_t)s);
        for (int64_t i = 0; i < 1500; i++) {
            sets[s]->truth[i] = i % 20 == 0;
            own->values[i] = 2 * sets[s]->truth[i] + rgs_random_normal(&random);
            other->values[i] = 2 * sets[s]->truth[i] + rgs_random_normal(&random);
        }
    }
    SCOPED rogsure_events *model = NULL;
    assert_ok(learn_class(sets[0], 0, &model));
    assert_at_most(examine(model, sets[1], 1).loss, 0.14); /* the prior alone gives 0.199 */
    dataset_free(sets[0]);
    dataset_free(sets[1]);
}

static void one_sample_for_each_event_is_enough(void **state)
{
    for (int64_t samples = 1; samples <= CLASSES; samples++) {
        dataset *set = five_sensors(samples, 1);
        SCOPED rogsure_events *model = NULL;
        assert_ok(learn_class(set, 0, &model));
        assert_at_least(examine(model, set, 0).accuracy, 0.99);
        assert_at_least(examine(model, set, 1).accuracy, 0.99);
        dataset_free(set);
    }
}

static void bad_input_is_refused(void **state)
{
    dataset *set = five_sensors(30, 1), *one = dataset_view(set, 0);
    SCOPED rogsure_events *model = NULL;
    SCOPED rogsure_events *unused = NULL;
    double p[30 * CLASSES];
    assert_ok(learn_class(set, 0, &model));
    assert_refused(predict_pieces(model, one, p, RGS_LENGTH(p)), ROGSURE_ERROR_ARGUMENT,
                   "the model has 5");
    assert_refused(learn_class(set, 5, &unused), ROGSURE_ERROR_DATA, "'s5' is not among");
    for (int64_t r = 0; r < set->views; r++)
        switch_off(set, r, 17, 30);
    assert_ok(predict_pieces(model, set, p, RGS_LENGTH(p)));
    assert_true(isnan(p[17 * CLASSES]) && !isnan(p[0]));
    switch_off(set, 2, 0, 1);
    assert_refused(learn_class(set, 0, &unused), ROGSURE_ERROR_DATA, "sensor 2");
    set->truth[3] = CLASSES;
    assert_refused(learn_class(set, 0, &unused), ROGSURE_ERROR_DATA, "'class' in row 3");
    dataset_free(set);
    dataset_free(one);
}

static void a_saved_learner_predicts_the_same(void **state)
{
    dataset *set = five_sensors(60, 1);
    SCOPED rogsure_events *model = NULL;
    SCOPED rogsure_events *loaded = NULL;
    uint8_t bytes[4096];
    int64_t size;
    assert_ok(learn_class(set, 0, &model));
    assert_ok(rogsure_events_save_memory(model, bytes, sizeof bytes, &size));
    assert_ok(rogsure_events_load_memory(bytes, size, &loaded));
    for (unsigned dead = 0; dead < 4; dead++)
        assert_true(examine(model, set, dead).loss == examine(loaded, set, dead).loss);
    dataset_free(set);
}

static void recovery_rivals_a_classifier_of_the_surviving_sensors(void **state)
{
    const char *const names[] = {"utd_mhad", "dsa_features_derived"};
    for (int64_t s = 0; s < RGS_LENGTH(names); s++) {
        dataset *set = real_set_or_skip(names[s], 1);
        const marks direct = without_sensor(set, 2, true),
                    recovered = without_sensor(set, 2, false);
        print_message("%s: %.3f recovered, %.3f direct\n", names[s], recovered.accuracy,
                      direct.accuracy);
        assert_at_least(recovered.accuracy, direct.accuracy - 0.03);
        assert_near(recovered.confidence, recovered.accuracy, 0.05);
        dataset_free(set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_of_working_sensors_is_calibrated),
        cmocka_unit_test(each_kind_of_space_recovers_several_features),
        cmocka_unit_test(gaps_constants_and_rare_events_do_no_harm),
        cmocka_unit_test(a_rare_event_is_recovered),
        cmocka_unit_test(one_sample_for_each_event_is_enough),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(a_saved_learner_predicts_the_same),
        cmocka_unit_test(recovery_rivals_a_classifier_of_the_surviving_sensors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
