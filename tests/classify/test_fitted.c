/* The UoS that comes out of a fit. */
#include "split.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/numbers.h"

static const char *const kinds[] = {"method=rogsure",
                                    "preset=paper",
                                    "method=kmeans",
                                    "method=hca",
                                    "method=gmm covariance=full",
                                    "method=gmm covariance=diagonal",
                                    "method=kmlrr"};

static rogsure_model *fit(const dataset *set, const char *options)
{
    rogsure_config *config = make_config("clusters=%" PRId64 " %s", set->classes, options);
    rogsure_model *model;
    assert_ok(rogsure_fit(set->data, config, &model));
    rogsure_config_free(config);
    return model;
}

/* Also gives the labels of the fit, which live in the set's arena. */
static rogsure_uos *fit_uos(dataset *set, const char *options, int32_t **labels)
{
    rogsure_model *model = fit(set, options);
    *labels = RGS_ALLOC(&set->memory, int32_t, set->samples);
    assert_ok(rogsure_model_labels(model, *labels, set->samples));
    rogsure_uos *uos;
    assert_ok(rogsure_model_uos(model, &uos));
    rogsure_model_free(model);
    return uos;
}

/* The accuracy of clustering the known part, less that of predicting the rest. Frees `set`. */
static double accuracy_lost(dataset *set)
{
    const split s = split_set(set);
    const int64_t n = s.known->samples, k = s.known->classes;
    int32_t *labels, *classes = RGS_ALLOC(&s.known->memory, int32_t, k);
    rogsure_uos *uos = fit_uos(s.known, "", &labels);
    int64_t found;
    assert_ok(rogsure_uos_shape(uos, NULL, &found));
    assert_ok(rogsure_matching(s.known->truth, labels, n, classes, found));
    double clustered;
    assert_ok(rogsure_accuracy(s.known->truth, labels, n, &clustered));
    split_predict(&s, uos, "");
    const double lost = clustered - split_accuracy(&s, classes);
    rogsure_uos_free(uos);
    split_free(&s);
    return lost;
}

/* bench/promises.py has the whole suite. */
static void a_real_set_loses_little_on_new_samples(void **state)
{
    enum { SEEDS = 3 };
    double lost = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        lost += accuracy_lost(real_set_or_skip("handwritten", seed)) / SEEDS;
    print_message("lost %.3f\n", lost);
    assert_at_most(lost, 0.02);
}

static void generated_sets_lose_nothing(void **state)
{
    assert_at_most(accuracy_lost(dataset_gross(100, 0.05, 1, 1)), 0.01);
    assert_at_most(accuracy_lost(dataset_union((union_shape){5, 6, 300, {9}, 0, 0, 0, 1})), 0.01);
}

static void kmeans_and_gmm_predict_their_own_labels(void **state)
{
    const split s = split_set(dataset_union((union_shape){4, 2, 100, {6, 4}, 0.2, 0, 0, 1}));
    for (int kind = 0; kind < 3; kind++) {
        int32_t *labels;
        rogsure_uos *uos = fit_uos(s.fresh, kinds[(int[]){2, 4, 5}[kind]], &labels);
        split_predict(&s, uos, "");
        assert_memory_equal(s.labels, labels, s.fresh->samples * sizeof *labels);
        rogsure_uos_free(uos);
    }
    split_free(&s);
}

/* The middle sample is the mean, and the first two centroids differ only in the fifth digit. */
static void centroids_tell_the_mean_from_a_missing_sample(void **state)
{
    dataset *set = dataset_create(5, 5);
    double *values = dataset_add_view(set, 1)->values;
    memcpy(values, (double[]){-10001, -10000, 0, 5000, 15001}, 5 * sizeof *values);
    int32_t *labels, predicted[5];
    rogsure_uos *uos = fit_uos(set, "method=kmeans", &labels);
    values[4] = NAN;
    labels[4] = -1;
    split_predict(&(split){set, set, predicted, NULL, NULL}, uos, "");
    assert_memory_equal(predicted, labels, sizeof predicted);
    rogsure_uos_free(uos);
    dataset_free(set);
}

static void check_copy(const split *s, rogsure_uos *copy)
{
    const int64_t n = s->fresh->samples;
    RGS_SCRATCH(scratch);
    const split again = {NULL, s->fresh, RGS_ALLOC(&scratch, int32_t, n),
                         RGS_ALLOC(&scratch, double, 3 * n), RGS_ALLOC(&scratch, double, n)};
    split_predict(&again, copy, "");
    assert_memory_equal(again.labels, s->labels, n * sizeof(int32_t));
    assert_memory_equal(again.scores, s->scores, 3 * n * sizeof(double));
    assert_memory_equal(again.confidence, s->confidence, n * sizeof(double));
    rogsure_uos_free(copy);
}

static void every_kind_survives_saving(void **state)
{
    const split s = split_set(dataset_union((union_shape){3, 2, 30, {12, 8}, 0.05, 0, 0, 1}));
    fill(s.fresh, 0, 0, NAN);
    char path[] = "/tmp/rogsure-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    for (int kind = 0; kind < RGS_LENGTH(kinds); kind++) {
        int32_t *labels;
        rogsure_uos *uos = fit_uos(s.known, kinds[kind], &labels), *copy;
        split_predict(&s, uos, "");
        assert_ok(rogsure_uos_save(uos, path));
        assert_ok(rogsure_uos_load(path, &copy));
        check_copy(&s, copy);

        int64_t size, features;
        assert_ok(rogsure_uos_save_memory(uos, NULL, 0, &size));
        uint8_t *bytes = RGS_ALLOC(&s.known->memory, uint8_t, size);
        assert_ok(rogsure_uos_save_memory(uos, bytes, size, &size));
        assert_ok(rogsure_uos_load_memory(bytes, size, &copy));
        assert_ok(rogsure_uos_features(copy, 1, &features));
        assert_int_equal(features, 8);
        check_copy(&s, copy);
        assert_refused(rogsure_uos_load_memory(bytes, size - 1, &copy), ROGSURE_ERROR_FORMAT,
                       "truncated");
        assert_null(copy);
        rogsure_uos_free(uos);
    }
    unlink(path);
    split_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_sets_lose_nothing),
        cmocka_unit_test(kmeans_and_gmm_predict_their_own_labels),
        cmocka_unit_test(centroids_tell_the_mean_from_a_missing_sample),
        cmocka_unit_test(every_kind_survives_saving),
        cmocka_unit_test(a_real_set_loses_little_on_new_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
