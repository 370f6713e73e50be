/* The rule, on known labels. */
#include "split.h"

#include "linalg/vector.h"

static split two_views(double noise)
{
    return split_set(dataset_union((union_shape){7, 5, 150, {100, 60}, noise, 0, 0, 1}));
}

/* Learns the known part and predicts the rest. The caller frees the result. */
static rogsure_uos *learn(const split *s, const char *options)
{
    rogsure_config *config = make_config("%s", options);
    rogsure_uos *uos;
    assert_ok(rogsure_uos_create(s->known->data, s->known->truth, s->known->samples, config, &uos));
    rogsure_config_free(config);
    split_predict(s, uos, options);
    return uos;
}

static double accuracy(const split *s, const char *options)
{
    rogsure_uos_free(learn(s, options));
    return split_accuracy(s, NULL);
}

static void check_basis(const rogsure_uos *uos, int64_t cluster, int64_t expected)
{
    const float *basis;
    int64_t dimension, width;
    assert_ok(rogsure_uos_basis(uos, cluster, 0, &basis, &dimension, &width));
    assert_int_equal(dimension, expected);
    for (int64_t a = 0; a < dimension; a++)
        for (int64_t b = 0; b <= a; b++)
            assert_near(rgs_sdot(basis + a * width, basis + b * width, width), a == b, 1e-5);
}

static void true_ranks_are_found(void **state)
{
    const union_shape shapes[] = {{5, 6, 300, {9}, 0, 0, 0, 1},
                                  {4, 1, 20, {3}, 0, 0, 0, 2},
                                  {6, 5, 16, {50}, 0, 0, 0, 3},
                                  {3, 25, 300, {80}, 0.1, 0, 0, 4},
                                  {10, 6, 1000, {60, 40}, 0.5, 0, 0, 5}};
    const char *const options[] = {"geometry=subspaces", "preset=paper"};
    for (int run = 0; run < 10; run++) {
        const union_shape shape = shapes[run / 2];
        const split s = split_set(dataset_union(shape));
        rogsure_uos *uos = learn(&s, options[run % 2]);
        assert_at_least(split_accuracy(&s, NULL), 0.995);
        for (int64_t c = 0; c < shape.subspaces; c++)
            check_basis(uos, c, shape.dimension);
        rogsure_uos_free(uos);
        assert_at_least(accuracy(&s, ""), 0.995);
        split_free(&s);
    }
}

static void dimension_can_be_set(void **state)
{
    const split s = two_views(0.3);
    rogsure_uos *uos = learn(&s, "subspace_dimension=8");
    check_basis(uos, 0, 8);
    rogsure_uos_free(uos);
    split_free(&s);
}

/* A plane inside a subspace of dimension 8: the wider one always has the longer projection. */
static void width_does_not_win(void **state)
{
    dataset *set = dataset_create(1000, 2);
    const rgs_matrix *x = dataset_add_view(set, 20);
    rgs_random random = rgs_random_stream(1, 0);
    for (int32_t i = 0; i < 1000; i++) {
        set->truth[i] = i % 2;
        for (int64_t j = 0; j < (i % 2 ? 8 : 2); j++)
            rgs_row(x, i)[j] = rgs_random_normal(&random);
        rgs_dnormalise(rgs_row(x, i), 20);
        for (int64_t j = 0; j < 20; j++)
            rgs_row(x, i)[j] += 0.02 * rgs_random_normal(&random);
    }
    const split s = split_set(set);
    assert_at_least(accuracy(&s, "geometry=plain"), 0.98);
    split_free(&s);
}

static void unseen_subspace_is_none_of_these(void **state)
{
    const split s = two_views(0.3);
    for (int64_t i = 0; i < s.known->samples; i++)
        s.known->truth[i] = s.known->truth[i] == 3 ? -1 : s.known->truth[i];
    rogsure_uos_free(learn(&s, "min_confidence=0.5"));
    assert_at_least(auc(s.fresh, s.confidence, 3), 0.99);
    for (int64_t i = 0; i < s.fresh->samples; i++) {
        assert_true(s.scores[i * 7 + 3] == -INFINITY);
        s.fresh->truth[i] = s.fresh->truth[i] == 3 ? -1 : s.fresh->truth[i];
    }
    assert_at_least(split_accuracy(&s, NULL), 0.98);
    split_free(&s);
}

/* Outliers keep the labels of the samples that they replace. The training set itself is scored. */
static void outliers_stand_out_of_their_clusters(void **state)
{
    const union_shape shapes[] = {{7, 5, 50, {100, 60}, 0, 0, 0, 1},
                                  {5, 6, 300, {9}, 0, 0, 0, 2},
                                  {10, 6, 200, {60, 40}, 0.5, 0, 0, 3},
                                  {10, 3, 30, {30}, 0.1, 0, 0, 4}};
    for (int run = 0; run < 8; run++) {
        dataset *set = dataset_union(shapes[run / 2]);
        const int64_t n = set->samples;
        const int32_t *labels = RGS_CLONE(&set->memory, int32_t, set->truth, n);
        add_outliers(set);
        const split s = {dataset_rows(set, NULL, n), set, RGS_ALLOC(&set->memory, int32_t, n), NULL,
                         RGS_ALLOC(&set->memory, double, n)};
        memcpy(s.known->truth, labels, (size_t)n * sizeof *labels);
        rogsure_uos_free(learn(&s, run % 2 ? "geometry=subspaces" : ""));
        assert_at_least(auc(set, s.confidence, -1), 0.99);
        split_free(&s);
    }
}

static void missing_views_are_left_out(void **state)
{
    const split s = two_views(0.2);
    for (int64_t i = 0; i < s.known->samples; i++)
        if (i % 3 == 0 || s.known->truth[i] == 0)
            fill(s.known, 1, i, NAN);
    for (int64_t i = 0; i < s.fresh->samples; i++)
        if (i % 3 < 2 && s.fresh->truth[i] != 0)
            fill(s.fresh, i % 3, i, NAN);
    assert_at_least(accuracy(&s, ""), 0.99);
    fill(s.fresh, 0, 5, NAN);
    fill(s.fresh, 1, 5, NAN);
    rogsure_uos_free(learn(&s, ""));
    assert_true(s.labels[5] == -1 && s.confidence[5] == 0 && s.scores[5 * 7] == -INFINITY);
    split_free(&s);
}

static void classes_of_one_sample_are_recalled(void **state)
{
    for (int run = 0; run < 3; run++) {
        dataset *set = dataset_union((union_shape){run == 1 ? 1 : 6, 1, 1, {10}, 0, 0, 0, 1});
        int32_t labels[6];
        const split s = {set, set, labels, NULL, NULL};
        assert_true(accuracy(&s, run > 0 ? "preset=paper" : "") == 1);
        dataset_free(set);
    }
}

static void threads_instructions_and_single_samples_agree(void **state)
{
    const split s = two_views(0.3), other = two_views(0.3);
    const int64_t count = s.fresh->samples * 7;
    rogsure_uos *uos = learn(&s, "threads=1");
    rogsure_uos_free(learn(&other, "threads=3"));
    assert_memory_equal(s.scores, other.scores, count * sizeof(double));
    rogsure_uos_free(learn(&other, "instructions=baseline"));
    for (int64_t i = 0; i < count; i++)
        assert_near(other.scores[i], s.scores[i], 1e-3);

    rogsure_predictor *predictor;
    assert_ok(rogsure_predictor_create(uos, NULL, &predictor));
    rogsure_uos_free(uos);
    for (int64_t i = 0; i < s.fresh->samples; i++) {
        double features[160], scores[7], confidence;
        memcpy(features, rgs_row(&s.fresh->view[0], i), 100 * sizeof(double));
        memcpy(features + 100, rgs_row(&s.fresh->view[1], i), 60 * sizeof(double));
        int32_t label;
        assert_ok(rogsure_predict_one(predictor, features, 160, &label, scores, &confidence));
        assert_int_equal(label, s.labels[i]);
        assert_near(scores[6], s.scores[i * 7 + 6], 1e-5);
        assert_near(confidence, s.confidence[i], 1e-4);
    }
    rogsure_predictor_free(predictor);
    split_free(&s);
    split_free(&other);
}

static int32_t stop(void *user)
{
    return 1;
}

static void bad_input_is_refused(void **state)
{
    const split s = two_views(0);
    const int64_t n = s.fresh->samples;
    rogsure_uos *uos = learn(&s, ""), *none;
    rogsure_config *config = make_config("threads=1");
    assert_ok(rogsure_config_on_cancel(config, stop, NULL));
    rogsure_predictor *p;
    assert_ok(rogsure_predictor_create(uos, config, &p));
    rogsure_config_free(config);
    assert_refused(rogsure_predict(p, s.fresh->data, s.labels, NULL, n), ROGSURE_ERROR_CANCELLED,
                   "");
    const rogsure_status wrong = ROGSURE_ERROR_ARGUMENT;
    assert_refused(rogsure_predict(p, s.fresh->data, s.labels, NULL, n - 1), wrong, "labels");
    assert_refused(rogsure_predict(p, NULL, s.labels, NULL, n), wrong, "data is NULL");
    assert_refused(rogsure_predict_one(p, s.scores, 159, s.labels, NULL, NULL), wrong, "160");
    assert_refused(rogsure_uos_basis(uos, 7, 0, NULL, NULL, NULL), wrong, "no cluster 7");
    dataset *odd = dataset_create(1, 1);
    dataset_add_view(odd, 100);
    assert_refused(rogsure_predict(p, odd->data, s.labels, NULL, 1), wrong, "has 1 views");
    dataset_add_view(odd, 61);
    assert_refused(rogsure_predict(p, odd->data, s.labels, NULL, 1), wrong, "view 1 has 61");
    assert_refused(rogsure_uos_create(odd->data, (int32_t[]){-1}, 1, NULL, &none), wrong, "every");
    assert_refused(rogsure_uos_create(odd->data, (int32_t[]){-2}, 1, NULL, &none), wrong, "row 0");
    assert_refused(rogsure_uos_create(odd->data, (int32_t[]){0}, 1, NULL, &none),
                   ROGSURE_ERROR_DATA, "nothing to learn");
    rgs_row(&s.fresh->view[1], 2)[3] = INFINITY;
    assert_refused(rogsure_predict(p, s.fresh->data, s.labels, NULL, n), ROGSURE_ERROR_DATA,
                   "view 1, row 2, column 3");
    dataset_free(odd);
    rogsure_predictor_free(p);
    rogsure_uos_free(uos);
    split_free(&s);
}

static rogsure_status allocate_once_and_predict_one(void *predictor)
{
    RGS_SCRATCH(scratch);
    double *features = RGS_ALLOC(&scratch, double, 8);
    RGS_TRY(scratch.status);
    features[0] = 1;
    int32_t label;
    return rogsure_predict_one(predictor, features, 8, &label, NULL, NULL);
}

static void one_sample_needs_no_allocation(void **state)
{
    split s = split_set(dataset_union((union_shape){2, 2, 20, {8}, 0.05, 0, 0, 1}));
    rogsure_uos *uos = learn(&s, "");
    rogsure_predictor *predictor;
    assert_ok(rogsure_predictor_create(uos, NULL, &predictor));
    assert_int_equal(fail_each_allocation(allocate_once_and_predict_one, predictor), 1);
    rogsure_predictor_free(predictor);
    rogsure_uos_free(uos);
    split_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(true_ranks_are_found),
        cmocka_unit_test(dimension_can_be_set),
        cmocka_unit_test(width_does_not_win),
        cmocka_unit_test(unseen_subspace_is_none_of_these),
        cmocka_unit_test(outliers_stand_out_of_their_clusters),
        cmocka_unit_test(missing_views_are_left_out),
        cmocka_unit_test(classes_of_one_sample_are_recalled),
        cmocka_unit_test(threads_instructions_and_single_samples_agree),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(one_sample_needs_no_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
