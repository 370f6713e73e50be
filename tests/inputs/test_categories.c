/* A column of categories is read as indicators, by every call that takes data. */
#include "core/data.h"
#include "inputs/models.h"

enum { WIDTH = 4, EXPANDED = WIDTH + 3 };

static dataset *draw(void)
{
    dataset *set =
        dataset_union((union_shape){CLASSES, 1, N / CLASSES, {WIDTH, WIDTH}, 0.1, .seed = 1});
    paint(set);
    describe(set);
    return set;
}

/* The same samples with the indicators written out. */
static dataset *expanded(const dataset *set)
{
    dataset *copy = dataset_create(N, CLASSES);
    const rgs_matrix *x = dataset_add_view(copy, EXPANDED);
    for (int64_t i = 0; i < N; i++) {
        const double *a = rgs_row(&set->view[0], i);
        const double row[EXPANDED] = {a[0], a[1] == 0, a[1] == 1, a[1] == 2, 0, a[2], a[3]};
        memcpy(rgs_row(x, i), row, sizeof row);
    }
    memcpy(dataset_add_view(copy, WIDTH)->values, set->view[1].values, sizeof(double[N][WIDTH]));
    return copy;
}

static void a_missing_category_has_no_indicator(void **state)
{
    const float values[2][2] = {{1, NAN}, {7, 8}}; /* a column to a row */
    rogsure_data *data;
    assert_ok(rogsure_data_create(2, &data));
    assert_ok(rogsure_data_add_view_f32(data, *values, 2, 1, 2));
    assert_ok(rogsure_data_name_categories(data, 0, 0, colours, 4));
    assert_ok(rogsure_data_name_categories(data, 0, 0, colours, 2));
    double rows[6];
    assert_ok(rgs_data_read(data, 0, 1, rows));
    assert_true(isnan(rows[0]) && isnan(rows[1]) && rows[2] == 8);
    assert_ok(rgs_data_read_rows(data, 0, 0, true, &(rgs_matrix){2, 3, rows}));
    assert_memory_equal(rows, ((double[]){0, 1, 7, 0, 0, 8}), sizeof rows);
    rogsure_data_free(data);
}

static void other_values_than_codes_are_refused(void **state)
{
    dataset *set = draw();
    const double wrong[] = {-1, 0.5, 4, 1e300};
    for (int64_t i = 0; i < RGS_LENGTH(wrong); i++) {
        rogsure_model *fit;
        rgs_row(&set->view[0], 9)[1] = wrong[i];
        assert_refused(rogsure_fit(set->data, NULL, &fit), ROGSURE_ERROR_DATA,
                       "view 'sound', row 9, column 'a1' (counted from 0) is not the code");
    }
    dataset_free(set);
}

static void plain_calls_read_the_indicators(void **state)
{
    dataset *sets[] = {draw(), NULL};
    sets[1] = expanded(sets[0]);
    rogsure_config *config = make_config("clusters=3");
    int32_t labels[2][N];
    double scores[2][2 * N];
    for (int s = 0; s < 2; s++) {
        rogsure_pca *pca;
        assert_ok(rogsure_kmeans(sets[s]->data, config, labels[s], N, NULL));
        assert_ok(rogsure_pca_fit(sets[s]->data, NULL, 2, &pca));
        dataset *other = swapped(sets[s], 0, !s); /* the names put it right */
        assert_ok(rogsure_data_name_view(other->data, 0, "shake"));
        assert_ok(rogsure_pca_project(pca, other->data, NULL, scores[s], RGS_LENGTH(*scores)));
        rogsure_pca_free(pca);
        dataset_free(other);
    }
    assert_memory_equal(labels[0], labels[1], sizeof *labels);
    assert_memory_equal(scores[0], scores[1], sizeof *scores);
    rogsure_config_free(config);
    dataset_free(sets[0]);
    dataset_free(sets[1]);
}

static void a_dictionary_matches_the_codes_of_each_part(void **state)
{
    dataset *set = draw(), *part = draw();
    for (int64_t i = 0; i < N; i++)
        rgs_row(&part->view[0], i)[1] = 2 - rgs_row(&set->view[0], i)[1];
    assert_ok(rogsure_data_name_categories(part->data, 0, 1,
                                           (const char *[]){colours[2], "green", "red"}, 3));
    rogsure_config *config = make_config("clusters=3");
    rogsure_dictionary *dictionary;
    assert_ok(rogsure_dictionary_create(set->data, config, &dictionary, NULL));
    rogsure_sparse *w[2][2];
    const double *values[2];
    int64_t entries[2];
    for (int s = 0; s < 2; s++) {
        assert_ok(rogsure_dictionary_coefficients(dictionary, s ? part->data : set->data, config,
                                                  w[s], 2, NULL));
        assert_ok(rogsure_sparse_shape(w[s][0], NULL, NULL, &entries[s]));
        assert_ok(rogsure_sparse_arrays(w[s][0], NULL, NULL, &values[s]));
    }
    assert_int_equal(entries[0], entries[1]);
    assert_memory_equal(values[0], values[1], (size_t)entries[0] * sizeof(double));
    for (int i = 0; i < 4; i++)
        rogsure_sparse_free(w[i / 2][i % 2]);
    rogsure_dictionary_free(dictionary);
    rogsure_config_free(config);
    dataset_free(set);
    dataset_free(part);
}

static void recovery_keeps_the_callers_columns(void **state)
{
    dataset *set = draw();
    const rgs_matrix *x = &set->view[0];
    for (int64_t i = 0; i < N; i++)
        rgs_row(x, i)[1] = i == 5 ? NAN : (double)set->truth[i];
    const char *const options[] = {"", "preset=paper"};
    for (int64_t o = 0; o < RGS_LENGTH(options); o++) {
        rogsure_config *config = make_config("clusters=3 %s", options[o]);
        rogsure_model *fit;
        rogsure_recovery *recovery;
        double clean[N * WIDTH], errors[N * WIDTH];
        assert_ok(rogsure_fit(set->data, config, &fit));
        assert_ok(rogsure_recover(fit, set->data, NULL, &recovery));
        assert_ok(rogsure_recovery_clean(recovery, 0, clean, RGS_LENGTH(clean)));
        assert_ok(rogsure_recovery_errors(recovery, 0, errors, RGS_LENGTH(errors)));
        for (int64_t e = 0; e < RGS_LENGTH(clean); e++) {
            if (isnan(x->values[e]))
                assert_true(isnan(errors[e]));
            else
                assert_near(clean[e] + errors[e], x->values[e], 1e-12);
            if (e % WIDTH == 1)
                assert_int_equal(clean[e], set->truth[e / WIDTH]);
        }
        rogsure_recovery_free(recovery);
        assert_ok(
            rogsure_data_name_features(set->data, 1, (const char *[]){"b1", "b0", "b2", "b3"}, 4));
        assert_refused(rogsure_recover(fit, set->data, NULL, &recovery), ROGSURE_ERROR_ARGUMENT,
                       "order");
        name_columns(set, 1);
        rogsure_model_free(fit);
        rogsure_config_free(config);
    }
    dataset_free(set);
}

/* Either the category of each view tells the class and its numbers are noise, or the reverse. */
static dataset *telling(bool by_category, double unit, uint64_t seed)
{
    dataset *set = dataset_create(N, CLASSES);
    rgs_random random = rgs_random_stream(seed, 0);
    for (int64_t t = 0; t < 2; t++) {
        const rgs_matrix *x = dataset_add_view(set, 3);
        for (int64_t i = 0; i < N; i++) {
            const int32_t label = set->truth[i] = (int32_t)(i % CLASSES);
            double *row = rgs_row(x, i);
            row[0] = by_category ? label : (double)rgs_random_below(&random, CLASSES);
            for (int j = 1; j < 3; j++)
                row[j] = unit * (rgs_random_normal(&random) + (by_category ? 0 : 8 * (label == j)));
        }
        assert_ok(rogsure_data_name_categories(set->data, t, 0, colours, CLASSES));
    }
    return set;
}

static double svm_accuracy(const dataset *training, const dataset *asked)
{
    double weights[CLASSES * 11], chances[N * CLASSES], right = 0;
    rogsure_config *config = make_config("svm_scaling=overall");
    assert_ok(rogsure_svm_fit(training->data, training->truth, N, CLASSES, config, weights,
                              RGS_LENGTH(weights), NULL));
    assert_ok(rogsure_svm_predict(weights, RGS_LENGTH(weights), CLASSES, asked->data, NULL, chances,
                                  RGS_LENGTH(chances)));
    for (int64_t i = 0; i < N; i++)
        right += chances[i * CLASSES + asked->truth[i]] > 0.5;
    rogsure_config_free(config);
    return right / N;
}

static void neither_categories_nor_numbers_drown_the_other(void **state)
{
    for (int trial = 0; trial < 4; trial++) {
        const double unit = trial / 2 ? 1e5 : 1e-5;
        dataset *training = telling(trial % 2, unit, 1), *asked = telling(trial % 2, unit, 2);
        for (kind k = M2CC; k <= EVENTS; k++) {
            const model m = learn(k, training);
            answers out;
            double accuracy;
            assert_ok(ask(m, asked->data, &out));
            assert_ok(rogsure_accuracy(asked->truth, out.labels, N, &accuracy));
            assert_at_least(accuracy, 0.97);
            release(m);
        }
        assert_at_least(svm_accuracy(training, asked), 0.97);
        dataset_free(training);
        dataset_free(asked);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_category_has_no_indicator),
        cmocka_unit_test(other_values_than_codes_are_refused),
        cmocka_unit_test(plain_calls_read_the_indicators),
        cmocka_unit_test(a_dictionary_matches_the_codes_of_each_part),
        cmocka_unit_test(recovery_keeps_the_callers_columns),
        cmocka_unit_test(neither_categories_nor_numbers_drown_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
