/* Classification, saving, hard data and every way to fail. */
#include "fixture.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/numbers.h"

enum { N = 20, CAPACITY = 1 << 15 };

static void refuse(const dataset *set, const char *options, rogsure_status status,
                   const char *words)
{
    fitted f = {0};
    assert_refused(try_fit(set, set->truth, options, &f), status, words);
    assert_null(f.model);
    assert_null(f.report);
}

static double distance_between(const double *f, const double *g, int64_t width, int distance)
{
    const double ff = rgs_ddot(f, f, width), gg = rgs_ddot(g, g, width), fg = rgs_ddot(f, g, width);
    return distance == ROGSURE_M2CC_COSINE ? 1 - fg / sqrt(ff * gg) : ff + gg - 2 * fg;
}

/* Each training sample is a class of its own, but for the first, which has none. */
static void classification_finds_the_nearest(void **state)
{
    enum { ALL = 170, TRAIN = 110, D = 3 };
    dataset *all = mixed_signals(ALL, 2), *train = dataset_rows(all, NULL, TRAIN);
    for (int32_t i = 0; i < TRAIN; i++)
        train->truth[i] = i > 0 ? i : -1;
    const fitted f = fit(train, "m2cc_components=3");
    for (int way = 0; way < 4; way++) {
        const int fusion = way / 2, distance = way % 2;
        const int64_t width = (int64_t)D << fusion, length = ALL * width;
        double x[ALL * 2 * D];
        int32_t labels[ALL];
        assert_ok(rogsure_m2cc_transform(f.model, all->data, NULL, fusion, x, length));
        assert_ok(rogsure_m2cc_classify(f.model, all->data, NULL, fusion, distance, labels, ALL));
        for (int64_t i = 0; i < ALL; i++) {
            assert_in_range(labels[i], 1, TRAIN - 1);
            const double *row = x + i * width;
            const double found = distance_between(row, x + labels[i] * width, width, distance);
            for (int64_t j = 1; j < TRAIN; j++)
                assert_at_least(distance_between(row, x + j * width, width, distance),
                                found - 1e-9);
        }
    }
    release(f);
    dataset_free(train);
    dataset_free(all);
}

/* Repeated samples also make every kernel singular. */
static void ties_go_to_the_first_and_labels_change_no_feature(void **state)
{
    int32_t rows[N], labels[N];
    for (int32_t i = 0; i < N; i++)
        rows[i] = i % 5;
    dataset *all = mixed_signals(N, 3), *set = dataset_rows(all, rows, N);
    for (int32_t i = 0; i < N; i++)
        set->truth[i] = i;
    fitted with = fit(set, ""), without = {0};
    assert_ok(try_fit(set, NULL, "", &without));
    assert_int_equal(with.components, 4);
    assert_all_near(summed(with, all).values, summed(without, all).values, (int64_t)4 * N, 0);
    for (int distance = 0; distance < 2; distance++) {
        assert_ok(rogsure_m2cc_classify(with.model, set->data, NULL, 0, distance, labels, N));
        assert_memory_equal(labels, rows, sizeof rows);
    }
    assert_refused(rogsure_m2cc_classify(without.model, set->data, NULL, 0, 0, labels, N),
                   ROGSURE_ERROR_ARGUMENT, "without labels");
    release(with);
    release(without);
    dataset_free(set);
    dataset_free(all);
}

static void units_and_distant_origins_lose_nothing(void **state)
{
    dataset *set = mixed_signals(N, 3);
    const fitted plain = fit(set, "m2cc_components=3");
    const rgs_matrix expected = summed(plain, set);
    rgs_dscale(1e150, set->view[0].values, (int64_t)5 * N);
    rgs_dscale(1e-150, set->view[1].values, (int64_t)4 * N);
    const fitted scaled = fit(set, "m2cc_components=3");
    assert_all_near(summed(scaled, set).values, expected.values, (int64_t)3 * N, 1e-9);
    refuse(set, "m2cc_scaling=literal", ROGSURE_ERROR_DATA, "rescale");
    fitted shifted[2];
    for (int s = 0; s < 2; s++) {
        for (int e = 0; e < 3 * N; e++)
            set->view[2].values[e] += s ? 1e9 : 1e5;
        shifted[s] = fit(set, "m2cc_components=3");
    }
    assert_all_near(shifted[0].eigenvalues, shifted[1].eigenvalues, 3, 1e-5);
    release(shifted[0]);
    release(shifted[1]);
    release(scaled);
    release(plain);
    dataset_free(set);
}

static void bad_views_and_options_are_refused(void **state)
{
    dataset *set = mixed_signals(N, 3), *alone = dataset_view(set, 0);
    dataset *one = dataset_rows(set, NULL, 1), *two = dataset_rows(set, NULL, 2);
    const fitted least = fit(two, "");
    assert_int_equal(least.components, 1);
    release(least);
    refuse(one, "", ROGSURE_ERROR_ARGUMENT, "two or more samples");
    refuse(alone, "", ROGSURE_ERROR_ARGUMENT, "two or more views");
    refuse(set, "m2cc_method=kcca", ROGSURE_ERROR_ARGUMENT, "two views, not 3");
    refuse(set, "m2cc_method=kmcca m2cc_kernels=all", ROGSURE_ERROR_OPTION, "several kernels");
    refuse(set, "m2cc_kernels=rbf,linear", ROGSURE_ERROR_OPTION, "3 views");
    refuse(set, "m2cc_kernels=precomputed", ROGSURE_ERROR_ARGUMENT, "no multiple");
    refuse(set, "m2cc_width=1e-9", ROGSURE_ERROR_OPTION, "spread of view 0");
    refuse(set, "memory_limit=1000", ROGSURE_ERROR_TOO_LARGE, "memory_limit");
    set->view[2].values[4] = NAN;
    refuse(set, "", ROGSURE_ERROR_DATA, "view 2, row 1, column 1");
    for (int e = 0; e < 4 * N; e++)
        set->view[1].values[e] = 0.1 * (e % 4);
    refuse(set, "", ROGSURE_ERROR_DATA, "view 1 (counted from 0) is constant");
    set->truth[3] = -2;
    refuse(set, "", ROGSURE_ERROR_ARGUMENT, "label 3");
    dataset_free(two);
    dataset_free(one);
    dataset_free(alone);
    dataset_free(set);
}

static void precomputed_kernels_are_checked(void **state)
{
    const char *options = "m2cc_kernels=precomputed m2cc_components=4";
    dataset *set = mixed_signals(N, 2), *kernels = plain_kernels(set, set);
    const fitted precise = fit(kernels, options);
    double *k = kernels->view[1].values;
    for (int e = 0; e < 3 * N * N; e++)
        k[e] = (float)k[e];
    const fitted rounded = fit(kernels, options);
    assert_all_near(rounded.eigenvalues, precise.eigenvalues, 4, 1e-5);
    refuse(kernels, "m2cc_kernels=precomputed m2cc_pca=3", ROGSURE_ERROR_OPTION, "m2cc_pca");
    k[N + 1] += 0.5;
    refuse(kernels, options, ROGSURE_ERROR_DATA, "not symmetric at row 1, column 0");
    rgs_row(&kernels->view[1], 1)[N] += 0.5;
    refuse(kernels, options, ROGSURE_ERROR_DATA, "1 of view 1 (counted from 0) is not positive");
    for (int e = 0; e < 3 * N * N; e++)
        k[e] = 0.3;
    refuse(kernels, options, ROGSURE_ERROR_DATA, "constant");
    release(precise);
    release(rounded);
    dataset_free(kernels);
    dataset_free(set);
}

static void bad_new_samples_are_refused(void **state)
{
    dataset *set = mixed_signals(N, 2), *first = dataset_view(set, 0);
    const fitted f = fit(set, "m2cc_components=1"), kpca = fit(set, "m2cc_method=kpca");
    const rogsure_status wrong = ROGSURE_ERROR_ARGUMENT;
    double x[N];
    int32_t labels[N];
    rogsure_m2cc *none;
    assert_refused(rogsure_m2cc_fit(set->data, labels, N - 1, NULL, &none, NULL), wrong, "labels");
    assert_refused(rogsure_m2cc_transform(f.model, first->data, NULL, 0, x, N), wrong, "1 views");
    assert_refused(rogsure_m2cc_transform(f.model, set->data, NULL, 1, x, N), wrong, "features");
    assert_refused(rogsure_m2cc_transform(f.model, set->data, NULL, 2, x, N), wrong, "fusion");
    assert_refused(rogsure_m2cc_transform_view(f.model, first->data, NULL, 1, x, N), wrong,
                   "5 features");
    assert_refused(rogsure_m2cc_transform_view(f.model, first->data, NULL, 2, x, N), wrong,
                   "no view 2");
    assert_refused(rogsure_m2cc_transform_view(kpca.model, first->data, NULL, 0, x, N), wrong,
                   "joins");
    assert_refused(rogsure_m2cc_classify(f.model, set->data, NULL, 0, 2, labels, N), wrong,
                   "distance");
    const double values[] = {1e200, NAN};
    for (int i = 0; i < 2; i++) {
        set->view[0].values[0] = values[i];
        assert_refused(rogsure_m2cc_transform(f.model, set->data, NULL, 0, x, N),
                       ROGSURE_ERROR_DATA, i ? "NaN" : "overflow");
    }
    release(f);
    release(kpca);
    dataset_free(first);
    dataset_free(set);
}

static void check_round_trip(const dataset *set, const rogsure_config *config, const char *path)
{
    static uint8_t bytes[CAPACITY];
    rogsure_m2cc *models[3], *damaged; /* fitted, from memory, from a file */
    int64_t size;
    double x[3][N];
    int32_t labels[N];
    assert_ok(rogsure_m2cc_fit(set->data, set->truth, N, config, &models[0], NULL));
    assert_ok(rogsure_m2cc_save_memory(models[0], bytes, CAPACITY, &size));
    assert_ok(rogsure_m2cc_load_memory(bytes, size, &models[1]));
    assert_ok(rogsure_m2cc_save(models[1], path));
    assert_ok(rogsure_m2cc_load(path, &models[2]));
    assert_ok(rogsure_m2cc_classify(models[2], set->data, config, 0, 0, labels, N));
    assert_memory_equal(labels, set->truth, sizeof labels);
    for (int m = 0; m < 3; m++) {
        assert_ok(rogsure_m2cc_transform(models[m], set->data, config, 0, x[m], N));
        assert_memory_equal(x[0], x[m], sizeof x[0]);
        rogsure_m2cc_free(models[m]);
    }
    bytes[size / 2] ^= 1;
    assert_refused(rogsure_m2cc_load_memory(bytes, size, &damaged), ROGSURE_ERROR_FORMAT, "");
}

static void a_loaded_model_behaves_as_the_fitted_one(void **state)
{
    dataset *set = mixed_signals(N, 2), *kernels = plain_kernels(set, set);
    const char *options[] = {"m2cc_kernels=precomputed", "m2cc_pca=3,0 m2cc_kappa=0",
                             "m2cc_method=kpca m2cc_rank=3"};
    char path[] = "m2cc-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    for (int64_t o = 0; o < RGS_LENGTH(options); o++) {
        rogsure_config *config = make_config("m2cc_components=1 %s", options[o]);
        check_round_trip(o == 0 ? kernels : set, config, path);
        rogsure_config_free(config);
    }
    assert_int_equal(unlink(path), 0);
    dataset_free(kernels);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classification_finds_the_nearest),
        cmocka_unit_test(ties_go_to_the_first_and_labels_change_no_feature),
        cmocka_unit_test(units_and_distant_origins_lose_nothing),
        cmocka_unit_test(bad_views_and_options_are_refused),
        cmocka_unit_test(precomputed_kernels_are_checked),
        cmocka_unit_test(bad_new_samples_are_refused),
        cmocka_unit_test(a_loaded_model_behaves_as_the_fitted_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
