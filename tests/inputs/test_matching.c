/* Every kind of model matches new data to what it was fitted on. */
#include "inputs/models.h"

enum { WIDTH = 4 };

static const char *const a_names[] = {"a0", "a1", "a2", "a3"};
static const char *const b_names[] = {"b0", "b1", "b2", "b3"};

static dataset *set;
static model models[KINDS];

static dataset *draw(void)
{
    dataset *drawn =
        dataset_union((union_shape){CLASSES, 1, N / CLASSES, {WIDTH, WIDTH}, 0.1, .seed = 1});
    paint(drawn);
    return drawn;
}

static int set_up(void **state)
{
    set = draw();
    describe(set);
    for (kind k = 0; k < KINDS; k++)
        models[k] = learn(k, set);
    return 0;
}

static int tear_down(void **state)
{
    for (kind k = 0; k < KINDS; k++)
        release(models[k]);
    dataset_free(set);
    return 0;
}

/* These free `other`. */
static void assert_matches(dataset *other)
{
    for (kind k = 0; k < KINDS; k++)
        assert_same_answers(models[k], set->data, other->data);
    dataset_free(other);
}

static void assert_mismatch(dataset *other, const char *words)
{
    answers out;
    rogsure_report *report;
    for (kind k = 0; k < KINDS; k++) {
        assert_refused(ask(models[k], other->data, &out), ROGSURE_ERROR_ARGUMENT, words);
        assert_refused(rogsure_inputs_check(models[k].inputs, other->data, NULL, &report),
                       ROGSURE_ERROR_ARGUMENT, words);
    }
    dataset_free(other);
}

static dataset *described_copy(void)
{
    dataset *copy = draw();
    describe(copy);
    return copy;
}

static void a_loaded_model_tells_its_inputs(void **state)
{
    for (kind k = 0; k < KINDS; k++) {
        const rogsure_inputs *inputs = models[k].inputs;
        const char *name, *settings;
        int64_t views, classes, count;
        assert_ok(rogsure_inputs_shape(inputs, &views, &classes));
        assert_int_equal(views, 2);
        assert_int_equal(classes, k == LABELLED || k == M2CC ? 4 : 0);
        for (int64_t c = 0; c < classes; c++) {
            assert_ok(rogsure_inputs_class(inputs, c, &name));
            assert_string_equal(name, class_names[c]);
        }
        assert_refused(rogsure_inputs_class(inputs, classes, &name), ROGSURE_ERROR_ARGUMENT,
                       "class");
        assert_ok(rogsure_inputs_view(inputs, 0, &name, &settings, &count));
        assert_string_equal(name, "sound");
        assert_string_equal(settings, sound_settings);
        assert_int_equal(count, WIDTH);
        assert_ok(rogsure_inputs_view(inputs, 1, NULL, &settings, NULL));
        assert_null(settings);
        assert_ok(rogsure_inputs_feature(inputs, 0, 1, &name, &count));
        assert_string_equal(name, "a1");
        assert_int_equal(count, 4);
        assert_ok(rogsure_inputs_category(inputs, 0, 1, 2, &name));
        assert_string_equal(name, colours[2]);
        assert_refused(rogsure_inputs_category(inputs, 0, 0, 0, &name), ROGSURE_ERROR_ARGUMENT,
                       "category");
        assert_false(warns(inputs, set->data, ""));
    }
    int64_t counts[3];
    assert_ok(rogsure_uos_features(models[FITTED].uos, 0, &counts[0]));
    assert_ok(rogsure_m2cc_features(models[M2CC].m2cc, 0, &counts[1]));
    assert_ok(rogsure_events_columns(models[EVENTS].events, 0, &counts[2]));
    assert_memory_equal(counts, ((int64_t[]){WIDTH, WIDTH, WIDTH}), sizeof counts);
}

static void without_names_position_decides(void **state)
{
    assert_matches(draw());
}

static void columns_and_categories_may_come_in_any_order(void **state)
{
    dataset *other = dataset_create(N, CLASSES);
    const rgs_matrix *x = dataset_add_view(other, WIDTH + 1), *y = dataset_add_view(other, WIDTH);
    for (int64_t i = 0; i < N; i++) {
        const double *a = rgs_row(&set->view[0], i), *b = rgs_row(&set->view[1], i);
        memcpy(rgs_row(x, i), (double[]){a[3], INFINITY, a[0], a[2], 2 - a[1]}, 5 * sizeof *a);
        memcpy(rgs_row(y, i), (double[]){b[1], b[2], b[3], b[0]}, 4 * sizeof *b);
    }
    rogsure_data *data = other->data;
    assert_ok(
        rogsure_data_name_features(data, 0, (const char *[]){"a3", "z", "a0", "a2", "a1"}, 5));
    assert_ok(rogsure_data_name_features(data, 1, (const char *[]){"b1", "b2", "b3", "b0"}, 4));
    assert_ok(
        rogsure_data_name_categories(data, 0, 4, (const char *[]){colours[2], "green", "red"}, 3));
    assert_true(warns(models[M2CC].inputs, data, "not use 1 of the columns of view 0: 'z'"));
    assert_false(warns(models[M2CC].inputs, data, "worse"));
    assert_matches(other);
}

static void views_pair_by_name_or_by_their_columns(void **state)
{
    dataset *by_name = swapped(set, 0, 1), *by_columns = swapped(set, 0, 1);
    assert_ok(rogsure_data_name_view(by_name->data, 0, "shake"));
    assert_matches(by_name);
    assert_ok(rogsure_data_name_features(by_columns->data, 0, b_names, WIDTH));
    assert_matches(by_columns);

    dataset *more = described_copy();
    dataset_add_view(more, 2);
    assert_ok(rogsure_data_name_view(more->data, 2, "light"));
    assert_true(warns(models[EVENTS].inputs, more->data, "does not use view 'light'"));
    assert_matches(more);
}

static void a_view_may_bear_the_name_of_its_sensor(void **state)
{
    dataset *plain = draw(), *other = swapped(plain, 0, 1);
    memcpy(other->truth, plain->truth, N * sizeof *other->truth);
    assert_ok(rogsure_data_name_view(other->data, 0, "right"));
    assert_same_answers(models[EVENTS], set->data, other->data);
    const model in_order = learn(EVENTS, plain), by_name = learn(EVENTS, other);
    answers expected, found;
    assert_ok(ask(in_order, plain->data, &expected));
    assert_ok(ask(by_name, plain->data, &found));
    assert_memory_equal(found.numbers, expected.numbers, sizeof found.numbers);
    release(in_order);
    release(by_name);
    dataset_free(plain);
    dataset_free(other);
}

static void what_cannot_match_is_refused_by_name(void **state)
{
    dataset *other = described_copy();
    assert_ok(rogsure_data_name_view(other->data, 1, "light"));
    assert_mismatch(other, "no view 'shake'");
    assert_mismatch(dataset_view(set, 0), "1 views, but the model has 2");
    other = described_copy();
    assert_ok(
        rogsure_data_name_features(other->data, 1, (const char *[]){"b0", "b1", "B2", "b3"}, 4));
    assert_mismatch(other, "view 'shake' has no column 'b2'");
    other = described_copy();
    assert_ok(rogsure_data_name_categories(other->data, 0, 1, NULL, 0));
    assert_mismatch(other,
                    "'a1' of view 'sound' holds numbers, but the model was fitted on categories");
    other = described_copy();
    assert_ok(rogsure_data_name_categories(other->data, 1, 3, colours, 2));
    assert_mismatch(other, "'b3' of view 'shake' holds categories");
}

static void settings_must_agree(void **state)
{
    dataset *other = described_copy();
    assert_ok(rogsure_data_describe_view(other->data, 0, "rate=80000\nfeatures=audio"));
    assert_mismatch(other, "made with rate=80000, but the model was fitted with rate=8000:");
    other = described_copy();
    assert_ok(rogsure_data_describe_view(other->data, 0, "rates=2\r\nrate=8000\r\n"));
    assert_refused(rogsure_data_describe_view(other->data, 0, "a=1\nloud\n"),
                   ROGSURE_ERROR_ARGUMENT, "'loud' is not key=value");
    assert_matches(other);
}

static void an_unseen_category_is_missing(void **state)
{
    dataset *unseen = described_copy(), *missing = described_copy();
    const char *const more[] = {colours[0], colours[1], colours[2], colours[3], "pink"};
    assert_ok(rogsure_data_name_categories(unseen->data, 0, 1, more, 5));
    for (int64_t i = 0; i < N; i += 10) {
        rgs_row(&unseen->view[0], i)[1] = i % 20 ? 3 : 4; /* the fit named 3, but never met it */
        rgs_row(&missing->view[0], i)[1] = NAN;
    }
    for (kind k = 0; k < KINDS; k++) {
        assert_same_answers(models[k], unseen->data, missing->data);
        assert_true(warns(models[k].inputs, unseen->data, "in 15 of 150 samples"));
        assert_true(warns(models[k].inputs, unseen->data, "'pink', 'never'"));
    }

    /* A reader cannot tell the sort of a column that is empty. */
    for (int64_t i = 0; i < N; i++)
        rgs_row(&unseen->view[0], i)[1] = rgs_row(&missing->view[0], i)[1] = NAN;
    assert_ok(rogsure_data_name_categories(missing->data, 0, 1, NULL, 0));
    assert_same_answers(models[FITTED], unseen->data, missing->data);
    dataset_free(unseen);
    dataset_free(missing);
}

static void one_sample_has_the_codes_of_the_fit(void **state)
{
    answers batch;
    rogsure_predictor *predictor;
    assert_ok(ask(models[LABELLED], set->data, &batch));
    assert_ok(rogsure_predictor_create(models[LABELLED].uos, NULL, &predictor));
    double row[2 * WIDTH], scores[CLASSES];
    int32_t label;
    for (int64_t i = 0; i < N; i++) {
        for (int64_t j = 0; j < RGS_LENGTH(row); j++)
            row[j] = rgs_row(&set->view[j / WIDTH], i)[j % WIDTH];
        assert_ok(rogsure_predict_one(predictor, row, RGS_LENGTH(row), &label, scores, NULL));
        assert_int_equal(label, batch.labels[i]);
        assert_near(scores[0], batch.numbers[i * CLASSES], 1e-4);
    }
    row[1] = 4;
    assert_refused(rogsure_predict_one(predictor, row, RGS_LENGTH(row), &label, NULL, NULL),
                   ROGSURE_ERROR_DATA, "column 1 (counted from 0) is not the code");
    rogsure_predictor_free(predictor);
}

static void one_view_of_m2cc_is_matched_too(void **state)
{
    double expected[N * CLASSES], found[N * CLASSES];
    dataset *alone = dataset_view(set, 1);
    const rogsure_m2cc *m2cc = models[M2CC].m2cc;
    assert_ok(rogsure_m2cc_transform_view(m2cc, alone->data, NULL, 1, expected, RGS_LENGTH(found)));
    assert_ok(rogsure_m2cc_transform_view(m2cc, set->data, NULL, 1, found, RGS_LENGTH(found)));
    assert_memory_equal(found, expected, sizeof found);
    assert_ok(rogsure_data_name_features(alone->data, 0, a_names, WIDTH));
    assert_refused(
        rogsure_m2cc_transform_view(m2cc, alone->data, NULL, 1, found, RGS_LENGTH(found)),
        ROGSURE_ERROR_ARGUMENT, "no column 'b0'");
    dataset_free(alone);
}

static void repeated_names_pair_in_order_and_sparse_columns_move(void **state)
{
    dataset *fitted = dataset_view(set, 1);
    assert_ok(rogsure_data_name_features(fitted->data, 0, (const char *[]){"x", "y", "x", "z"}, 4));
    const model m = learn(LABELLED, fitted);
    int64_t offsets[N + 1] = {0};
    int32_t indices[N * WIDTH];
    for (int e = 0; e < N * WIDTH; e++) {
        indices[e] = (int32_t[]){1, 4, 3, 0}[e % WIDTH];
        offsets[e / WIDTH + 1] = e + 1;
    }
    rogsure_sparse *sparse;
    rogsure_data *data;
    assert_ok(rogsure_sparse_create(N, 5, offsets, indices, set->view[1].values, &sparse));
    assert_ok(rogsure_data_create(N, &data));
    assert_ok(rogsure_data_add_view_sparse(data, sparse));
    assert_ok(rogsure_data_name_features(data, 0, (const char *[]){"z", "x", "w", "x", "y"}, 5));
    assert_same_answers(m, fitted->data, data);
    assert_refused(rogsure_data_name_categories(data, 0, 0, colours, 2), ROGSURE_ERROR_ARGUMENT,
                   "sparse");
    rogsure_data_free(data);
    rogsure_sparse_free(sparse);
    release(m);
    dataset_free(fitted);
}

static void a_model_of_numbers_without_names_passes_over_categories(void **state)
{
    dataset *numbers = dataset_view(set, 1), *table = dataset_create(N, CLASSES);
    const rgs_matrix *x = dataset_add_view(table, WIDTH + 1);
    for (int64_t i = 0; i < N; i++)
        memcpy(rgs_row(x, i) + 1, rgs_row(&set->view[1], i), WIDTH * sizeof(double));
    const model m = learn(FITTED, numbers);
    answers out;
    assert_refused(ask(m, table->data, &out), ROGSURE_ERROR_ARGUMENT,
                   "5 features, but the model has 4");
    assert_ok(rogsure_data_name_categories(table->data, 0, 0, colours, 2));
    assert_same_answers(m, numbers->data, table->data);
    release(m);
    dataset_free(numbers);
    dataset_free(table);
}

static void bad_names_are_refused(void **state)
{
    dataset *other = draw();
    rogsure_data *data = other->data;
    const rogsure_status argument = ROGSURE_ERROR_ARGUMENT;
    assert_refused(rogsure_data_name_view(data, 2, "x"), argument, "view");
    assert_refused(rogsure_data_name_features(data, 0, a_names, 3), argument, "names");
    assert_refused(rogsure_data_name_categories(data, 0, WIDTH, colours, 2), argument, "feature");
    assert_refused(rogsure_data_name_categories(data, 0, 1, colours, -1), argument, "categories");
    assert_refused(rogsure_data_name_categories(data, 0, 1, (const char *[]){"a", NULL}, 2),
                   argument, "name 1");
    assert_refused(rogsure_data_name_categories(data, 0, 1, (const char *[]){"a", "b", "a"}, 3),
                   argument, "'a' twice");
    rogsure_uos *uos;
    assert_ok(rogsure_data_name_classes(data, class_names, 2));
    assert_refused(rogsure_uos_create(data, other->truth, N, NULL, &uos), argument,
                   "only 2 classes");
    assert_matches(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_model_tells_its_inputs),
        cmocka_unit_test(without_names_position_decides),
        cmocka_unit_test(columns_and_categories_may_come_in_any_order),
        cmocka_unit_test(views_pair_by_name_or_by_their_columns),
        cmocka_unit_test(a_view_may_bear_the_name_of_its_sensor),
        cmocka_unit_test(what_cannot_match_is_refused_by_name),
        cmocka_unit_test(settings_must_agree),
        cmocka_unit_test(an_unseen_category_is_missing),
        cmocka_unit_test(one_sample_has_the_codes_of_the_fit),
        cmocka_unit_test(one_view_of_m2cc_is_matched_too),
        cmocka_unit_test(repeated_names_pair_in_order_and_sparse_columns_move),
        cmocka_unit_test(a_model_of_numbers_without_names_passes_over_categories),
        cmocka_unit_test(bad_names_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
