#include "support/check.h"

static rogsure_data *view_of(const double *values, int64_t samples, int64_t features)
{
    rogsure_data *data;
    assert_ok(rogsure_data_create(samples, &data));
    assert_ok(rogsure_data_add_view_f64(data, values, features, features, 1));
    return data;
}

/* Fits the first of two sets and projects the second. */
static rogsure_status fit_and_project(void *argument)
{
    rogsure_data **sets = argument;
    rogsure_pca *pca;
    RGS_TRY(rogsure_pca_fit(sets[0], NULL, 3, &pca));
    const double *mean, *axes, *variances;
    int64_t components, features;
    assert_ok(rogsure_pca_shape(pca, &components, &features));
    assert_true(components == 3 && features == 8);
    assert_ok(rogsure_pca_arrays(pca, &mean, &axes, &variances));
    assert_near(mean[7], 0.13899794182, 1e-10);
    assert_near(axes[9], -0.171458465474, 1e-10);
    assert_near(variances[2], 0.369967924404, 1e-10);
    double scores[6];
    const rogsure_status status = rogsure_pca_project(pca, sets[1], NULL, scores, 6);
    rogsure_pca_free(pca);
    RGS_TRY(status);
    assert_near(scores[5], 0.12767907765, 1e-10);
    return ROGSURE_OK;
}

static void matches_scikit_learn_and_survives_failed_allocations(void **state)
{
    RGS_SCRATCH(arena);
    const rgs_matrix x = fixture_draw(&arena, &(uint64_t){3}, 8, 52);
    rogsure_data *sets[] = {view_of(x.values, 50, 8), view_of(rgs_row(&x, 50), 2, 8)};
    fail_each_allocation(fit_and_project, (void *)sets);
    rogsure_data_free(sets[0]);
    rogsure_data_free(sets[1]);
}

/* Repeating every sample keeps the mean and the axes, and makes the data tall enough to stream. */
static void tall_data_agrees_with_short(void **state)
{
    RGS_SCRATCH(arena);
    const int64_t samples[] = {101, 2121}, m = 40;
    const rgs_matrix x = fixture_draw(&arena, &(uint64_t){5}, m, samples[1]);
    for (int64_t i = 0; i < x.rows * m; i++)
        x.values[i] =
            i < samples[0] * m ? 1e120 * (x.values[i] + 1e4) : x.values[i - samples[0] * m];
    rogsure_pca *pca[2];
    const double *mean[2], *axes[2], *variances[2];
    for (int s = 0; s < 2; s++) {
        rogsure_data *data = view_of(x.values, samples[s], m);
        assert_ok(rogsure_pca_fit(data, NULL, 4, &pca[s]));
        assert_ok(rogsure_pca_arrays(pca[s], &mean[s], &axes[s], &variances[s]));
        rogsure_data_free(data);
    }
    for (int64_t i = 0; i < 4 * m; i++)
        assert_near(axes[1][i], axes[0][i], 1e-9);
    assert_near(mean[1][9] / mean[0][9], 1, 1e-13);
    assert_near(variances[1][3] * 2120 / 21, variances[0][3] * 100, 1e232);
    rogsure_pca_free(pca[0]);
    rogsure_pca_free(pca[1]);
}

/* Two components of the floats, and of the same values as doubles. */
static void assert_precisions_agree(const float *floats, const rgs_matrix *x)
{
    const int64_t m = x->columns;
    for (int64_t i = 0; i < x->rows * m; i++)
        x->values[i] = floats[i];
    rogsure_data *data[2] = {view_of(x->values, x->rows, m)};
    assert_ok(rogsure_data_create(x->rows, &data[1]));
    assert_ok(rogsure_data_add_view_f32(data[1], floats, m, m, 1));
    RGS_SCRATCH(arena);
    const rgs_matrix scores = rgs_matrix_alloc(&arena, 2, 2 * x->rows);
    double variance[2];
    for (int s = 0; s < 2; s++) {
        rogsure_pca *pca;
        const double *variances;
        assert_ok(rogsure_pca_fit(data[s], NULL, 2, &pca));
        assert_ok(rogsure_pca_arrays(pca, NULL, NULL, &variances));
        assert_ok(rogsure_pca_project(pca, data[s], NULL, rgs_row(&scores, s), scores.columns));
        variance[s] = variances[1];
        rogsure_pca_free(pca);
        rogsure_data_free(data[s]);
    }
    assert_near(variance[1] / variance[0], 1, 1e-6);
    double squares = 0;
    for (int64_t i = 1; i < scores.columns; i += 2)
        squares += pow(rgs_row(&scores, 1)[i] - scores.values[i], 2);
    assert_near(sqrt(squares / (double)x->rows / variance[0]), 0, 1e-5);
}

/* The last two cases are beyond single precision: a weak second axis, and squares that overflow. */
static void floats_agree_with_doubles(void **state)
{
    const struct {
        double unit, offset, shared, outlier;
    } cases[] = {{1e30, 1e4, 0, 1}, {1e-30, 1e4, 0, 1}, {1, 0, 3e3, 1}, {1, 0, 0, 1e25}};
    const int64_t n = 12001, m = 40;
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        RGS_SCRATCH(arena);
        const rgs_matrix x = fixture_draw(&arena, &(uint64_t){5}, m, n);
        float *floats = RGS_ALLOC(&arena, float, (n) * (m));
        for (int64_t i = 0; i < n * m; i++)
            floats[i] = (float)(cases[c].unit * (x.values[i] + cases[c].offset +
                                                 cases[c].shared * x.values[i - i % m]));
        floats[m] *= (float)cases[c].outlier;
        floats[2 * m + 1] *= (float)cases[c].outlier;
        assert_precisions_agree(floats, &x);
    }
}

/* Only the last sample, which no preview sees, makes the second axis weak. */
static void many_features_keep_a_weak_axis(void **state)
{
    RGS_SCRATCH(arena);
    const rgs_matrix x = rgs_matrix_alloc(&arena, 2101, 200);
    for (int64_t i = 0; i < 2100; i++) {
        rgs_row(&x, i)[0] = i % 4 < 2 ? 1.1 : -1.1;
        rgs_row(&x, i)[i % 4 < 2 ? 1 : 2] = i % 2 ? 0.1 : -0.1;
    }
    rogsure_data *data = view_of(x.values, x.rows, x.columns);
    for (int weak = 0; weak < 2; weak++) {
        rgs_row(&x, 2100)[199] = weak * 1e5;
        rogsure_pca *pca;
        const double *variances;
        assert_ok(rogsure_pca_fit(data, NULL, 2, &pca));
        assert_ok(rogsure_pca_arrays(pca, NULL, NULL, &variances));
        assert_near(variances[weak], 1.21, weak ? 1e-8 : 1e-5);
        rogsure_pca_free(pca);
    }
    rogsure_data_free(data);
}

static void tall_data_names_a_bad_entry(void **state)
{
    RGS_SCRATCH(arena);
    const rgs_matrix x = fixture_draw(&arena, &(uint64_t){5}, 8, 2100);
    rogsure_data *data = view_of(x.values, x.rows, 8);
    rogsure_pca *pca, *refused;
    assert_ok(rogsure_pca_fit(data, NULL, 1, &pca));
    rgs_row(&x, 2099)[3] = NAN;
    assert_refused(rogsure_pca_fit(data, NULL, 1, &refused), ROGSURE_ERROR_DATA,
                   "row 2099, column 3");
    assert_refused(rogsure_pca_project(pca, data, NULL, RGS_ALLOC(&arena, double, x.rows), x.rows),
                   ROGSURE_ERROR_DATA, "row 2099, column 3");
    rogsure_pca_free(pca);
    rogsure_data_free(data);
}

static void low_rank_and_bad_input(void **state)
{
    const double line[] = {1, 5, 2, 5, 3, 5}, *axes, *variances;
    rogsure_data *data = view_of(line, 3, 2), *other = view_of(line, 2, 3);
    rogsure_pca *pca;
    double scores[6];
    assert_refused(rogsure_pca_fit(data, NULL, 3, &pca), ROGSURE_ERROR_ARGUMENT, "1 to 2");
    assert_refused(rogsure_pca_fit(NULL, NULL, 1, &pca), ROGSURE_ERROR_ARGUMENT, "data is NULL");
    assert_ok(rogsure_pca_fit(data, NULL, 2, &pca));
    assert_ok(rogsure_pca_arrays(pca, NULL, &axes, &variances));
    assert_near(axes[0], 1, 1e-12);
    assert_near(variances[0], 1, 1e-12);
    assert_true(axes[2] == 0 && axes[3] == 0 && variances[1] == 0);
    assert_refused(rogsure_pca_project(pca, data, NULL, scores, 5), ROGSURE_ERROR_ARGUMENT,
                   "scores");
    assert_refused(rogsure_pca_project(pca, other, NULL, scores, 4), ROGSURE_ERROR_ARGUMENT,
                   "sample");
    rogsure_pca_free(pca);
    rogsure_data_free(data);
    rogsure_data_free(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_scikit_learn_and_survives_failed_allocations),
        cmocka_unit_test(tall_data_agrees_with_short),
        cmocka_unit_test(floats_agree_with_doubles),
        cmocka_unit_test(tall_data_names_a_bad_entry),
        cmocka_unit_test(many_features_keep_a_weak_axis),
        cmocka_unit_test(low_rank_and_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
