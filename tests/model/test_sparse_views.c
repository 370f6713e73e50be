#include "core/random.h"
#include "linalg/sparse.h"
#include "support/fitting.h"

enum { DOCUMENTS = 600, TOPICS = 6, WORDS = 40 };

/* Counts of words, half of them from a vocabulary of the document's own topic. */
static rogsure_sparse *write_documents(int32_t features, uint64_t seed, int32_t *topics)
{
    static int64_t offsets[DOCUMENTS + 1];
    static int32_t indices[DOCUMENTS * WORDS];
    static double values[DOCUMENTS * WORDS];
    rgs_random random = {seed};
    for (int64_t i = 0; i < DOCUMENTS; i++) {
        topics[i] = (int32_t)rgs_random_below(&random, TOPICS);
        offsets[i + 1] = (i + 1) * WORDS;
        for (int64_t e = offsets[i]; e < offsets[i + 1]; e++) {
            const uint64_t word =
                e % 2 ? rgs_random_bits(&random)
                      : rgs_mix((uint64_t)(topics[i] + TOPICS * rgs_random_below(&random, 100)));
            indices[e] = (int32_t)(word % (uint64_t)features);
            values[e] = 1;
        }
    }
    rogsure_sparse *matrix;
    assert_ok(rogsure_sparse_create(DOCUMENTS, features, offsets, indices, values, &matrix));
    return matrix;
}

/* A set whose only view is `matrix`. */
static dataset *as_set(const rogsure_sparse *matrix, const int32_t *topics)
{
    dataset *set = dataset_create(DOCUMENTS, TOPICS);
    memcpy(set->truth, topics, DOCUMENTS * sizeof *topics);
    assert_ok(rogsure_data_add_view_sparse(set->data, matrix));
    return set;
}

static void expand_row(const rogsure_sparse *matrix, int64_t i, double *row)
{
    for (int64_t e = matrix->offsets[i]; e < matrix->offsets[i + 1]; e++)
        row[matrix->indices[e]] = matrix->values[e];
}

static void a_narrow_view_equals_its_dense_form(void **state)
{
    int32_t topics[DOCUMENTS];
    rogsure_sparse *matrix = write_documents(300, 1, topics);
    dataset *sparse = as_set(matrix, topics), *dense = dataset_create(DOCUMENTS, TOPICS);
    const rgs_matrix *view = dataset_add_view(dense, matrix->columns);
    for (int64_t i = 0; i < DOCUMENTS; i++)
        expand_row(matrix, i, rgs_row(view, i));
    rogsure_model *first = fit_set(sparse, ""), *second = fit_set(dense, "");
    assert_memory_equal(labels_of(first), labels_of(second), sizeof topics);

    dataset *shorter = dataset_create(5, 1);
    assert_refused(rogsure_data_add_view_sparse(shorter->data, matrix), ROGSURE_ERROR_ARGUMENT,
                   "600 rows, but there are 5");
    dataset_free(shorter);
    rogsure_model_free(first);
    rogsure_model_free(second);
    dataset_free(sparse);
    dataset_free(dense);
    rogsure_sparse_free(matrix);
}

static rogsure_predictor *saved_and_loaded(const rogsure_model *model)
{
    RGS_SCRATCH(scratch);
    rogsure_uos *uos, *loaded;
    int64_t size;
    assert_ok(rogsure_model_uos(model, &uos));
    assert_ok(rogsure_uos_save_memory(uos, NULL, 0, &size));
    char *file = RGS_ALLOC(&scratch, char, size);
    assert_ok(rogsure_uos_save_memory(uos, file, size, &size));
    assert_ok(rogsure_uos_load_memory(file, size, &loaded));
    rogsure_predictor *predictor;
    assert_ok(rogsure_predictor_create(loaded, NULL, &predictor));
    rogsure_uos_free(uos);
    rogsure_uos_free(loaded);
    return predictor;
}

/* Held densely, these samples would take 2.4 GB. */
static void a_wide_view_is_never_made_dense(void **state)
{
    enum { FEATURES = 1000000 };
    int32_t topics[DOCUMENTS], labels[DOCUMENTS], one;
    rogsure_sparse *matrix = write_documents(FEATURES, 1, topics);
    dataset *set = as_set(matrix, topics);
    rogsure_model *model = fit_set(set, "memory_limit=2e7");
    assert_at_least(agreement(topics, labels_of(model), DOCUMENTS), 0.99);
    rogsure_recovery *recovery;
    rogsure_config *limited = make_config("memory_limit=2e7");
    assert_refused(rogsure_recover(model, set->data, limited, &recovery), ROGSURE_ERROR_TOO_LARGE,
                   "memory_limit");
    rogsure_config_free(limited);

    rogsure_predictor *predictor = saved_and_loaded(model);
    rogsure_sparse *fresh = write_documents(FEATURES, 2, topics);
    dataset *unseen = as_set(fresh, topics);
    assert_ok(rogsure_predict(predictor, unseen->data, labels, NULL, DOCUMENTS));
    assert_at_least(agreement(topics, labels, DOCUMENTS), 0.99);
    for (int64_t i = 0; i < 5; i++) {
        RGS_SCRATCH(scratch);
        double *row = RGS_ALLOC(&scratch, double, FEATURES);
        expand_row(fresh, i, row);
        assert_ok(rogsure_predict_one(predictor, row, FEATURES, &one, NULL, NULL));
        assert_int_equal(one, labels[i]);
    }
    rogsure_predictor_free(predictor);
    rogsure_model_free(model);
    dataset_free(set);
    dataset_free(unseen);
    rogsure_sparse_free(matrix);
    rogsure_sparse_free(fresh);
}

/* A fold of these would make more matches by chance than the topics do. */
static void rare_words_do_not_drown_short_texts(void **state)
{
    enum { TEXTS = 1000, LENGTH = 40, TOPICAL = 3, VOCABULARY = 30, FEATURES = 200000 };
    dataset *set = dataset_create(TEXTS, TOPICS);
    int64_t *offsets = RGS_ALLOC(&set->memory, int64_t, TEXTS + 1);
    int32_t *indices = RGS_ALLOC(&set->memory, int32_t, (int64_t)TEXTS * LENGTH);
    double *values = RGS_ALLOC(&set->memory, double, (int64_t)TEXTS *LENGTH);
    rgs_random random = {3};
    for (int32_t i = 0; i < TEXTS; i++) {
        set->truth[i] = i % TOPICS;
        offsets[i + 1] = offsets[i] + LENGTH;
        for (int64_t e = offsets[i]; e < offsets[i + 1]; e++) {
            indices[e] =
                (int32_t)(e % LENGTH < TOPICAL
                              ? set->truth[i] + TOPICS * rgs_random_below(&random, VOCABULARY)
                              : rgs_random_below(&random, FEATURES));
            values[e] = 1;
        }
    }
    rogsure_sparse *matrix;
    assert_ok(rogsure_sparse_create(TEXTS, FEATURES, offsets, indices, values, &matrix));
    assert_ok(rogsure_data_add_view_sparse(set->data, matrix));
    assert_at_least(fit_accuracy(set, ""), 0.9);
    dataset_free(set);
    rogsure_sparse_free(matrix);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_narrow_view_equals_its_dense_form),
        cmocka_unit_test(a_wide_view_is_never_made_dense),
        cmocka_unit_test(rare_words_do_not_drown_short_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
