/* A scenario fitted to sensors. */
#include "learning.h"

enum { SAMPLES = 200, FEATURES = 3, PIECES = 6, OBJECTS = 3 };

static const char text[] = "feature speed from first: fast > 0\n"
                           "feature weather: wet, dry\n"
                           "feature size from second: small, large\n"
                           "threat = fast and large\nslow = not fast\n";

typedef struct trial {
    dataset *set;
    double values[SAMPLES][FEATURES];
    rogsure_events *events;
    double pieces[SAMPLES][PIECES], objects[SAMPLES][OBJECTS];
    int32_t decisions[SAMPLES];
} trial;

/* Both sensors see speed and size, which are independent. One sample in four is wet. */
static void draw(trial *t)
{
    *t = (trial){.set = dataset_create(SAMPLES, OBJECTS)};
    const rgs_matrix *views[] = {dataset_add_view(t->set, 3), dataset_add_view(t->set, 2)};
    rgs_random random = rgs_random_stream(1, 0);
    for (int i = 0; i < SAMPLES; i++) {
        const double speed = i % 2 ? 3 : -3, large = i / 2 % 2;
        memcpy(t->values[i], (double[]){speed, i / 4 % 4 > 0 || i >= 192, large},
               sizeof *t->values);
        t->set->truth[i] = speed < 0 ? 1 : large > 0 ? 0 : 2;
        for (int r = 0; r < 2; r++)
            for (int64_t j = 0; j < views[r]->columns; j++)
                rgs_row(views[r], i)[j] =
                    (j == r ? speed : 6 * large) + 0.5 * rgs_random_normal(&random);
    }
}

static rogsure_status fit(trial *t, const char *scenario_text)
{
    rogsure_scenario *scenario;
    RGS_TRY(rogsure_scenario_parse(scenario_text, (int64_t)strlen(scenario_text), &scenario));
    const rogsure_status status = rogsure_events_fit(scenario, t->set->data, *t->values,
                                                     SAMPLES * FEATURES, NULL, &t->events, NULL);
    rogsure_scenario_free(scenario);
    return status;
}

static void predict(trial *t)
{
    assert_ok(rogsure_events_predict(t->events, t->set->data, NULL, *t->pieces, SAMPLES * PIECES,
                                     *t->objects, SAMPLES * OBJECTS, t->decisions, SAMPLES));
}

static void finish(const trial *t)
{
    rogsure_events_free(t->events);
    dataset_free(t->set);
}

static void objects_are_found_with_whichever_sensors_work(void **state)
{
    trial t;
    draw(&t);
    assert_ok(fit(&t, text));
    switch_off(t.set, 0, 0, 3);
    switch_off(t.set, 1, 0, 5);
    predict(&t);
    for (int i = 0; i < SAMPLES; i++) {
        const bool blind = i % 15 == 0;
        assert_int_equal(t.decisions[i], blind ? -1 : t.set->truth[i]);
        assert_int_equal(isnan(t.objects[i][0]) != 0, blind);
        assert_near(t.pieces[i][2], 0.24, 1e-12);
    }
    finish(&t);
}

static double fitted_rho(trial *t)
{
    double rho = NAN;
    assert_ok(fit(t, text));
    assert_ok(rogsure_events_rho(t->events, &rho));
    rogsure_events_free(t->events);
    return rho;
}

static void rho_is_the_mean_correlation_of_the_features(void **state)
{
    trial t;
    draw(&t);
    assert_near(fitted_rho(&t), 0, 1e-9);
    for (int i = 0; i < SAMPLES; i++)
        t.values[i][2] = t.values[i][0] < 0;
    assert_near(fitted_rho(&t), 1.0 / 3, 1e-9);
    dataset_free(t.set);
}

static void a_loaded_model_predicts_the_same(void **state)
{
    trial t, before;
    draw(&t);
    assert_ok(fit(&t, text));
    switch_off(t.set, 0, 0, 3);
    predict(&t);
    before = t;
    char bytes[8192];
    int64_t size;
    assert_ok(rogsure_events_save_memory(t.events, bytes, sizeof bytes, &size));
    rogsure_events_free(t.events);
    assert_ok(rogsure_events_load_memory(bytes, size, &t.events));
    predict(&t);
    assert_memory_equal(t.objects, before.objects, sizeof t.objects);
    finish(&t);
}

static void unusable_training_data_is_refused(void **state)
{
    trial t;
    draw(&t);
    assert_refused(fit(&t, "feature f from one: a, b\no = a"), ROGSURE_ERROR_ARGUMENT,
                   "2 views, but the scenario has 1 sensors");
    assert_refused(
        fit(&t, "sensors s, t\nfeature f: a > 0\nfeature g: b, c\nfeature h: d, e\no = a"),
        ROGSURE_ERROR_DATA, "nothing to learn");
    t.values[7][2] = 2;
    assert_refused(fit(&t, text), ROGSURE_ERROR_DATA, "'size' in row 7");
    for (int i = 0; i < SAMPLES; i++)
        t.values[i][2] = NAN;
    assert_refused(fit(&t, text), ROGSURE_ERROR_DATA, "no sample has a value of 'size'");
    finish(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_are_found_with_whichever_sensors_work),
        cmocka_unit_test(rho_is_the_mean_correlation_of_the_features),
        cmocka_unit_test(a_loaded_model_predicts_the_same),
        cmocka_unit_test(unusable_training_data_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
