#include "kinds.h"

#include <stdio.h>

enum { MAX_SAMPLES = 16 };

static double *extend(answers *out, int64_t count)
{
    out->count += count;
    assert_in_range(out->count, 0, MAX_ANSWERS);
    return out->values + out->count - count;
}

static void add_labels(answers *out, const int32_t *labels, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        *extend(out, 1) = labels[i];
}

/* Scores, confidences, labels. */
static void ask_uos(const void *uos, const dataset *set, rogsure_config *config, answers *out)
{
    const int64_t n = set->samples;
    int64_t clusters;
    assert_ok(rogsure_uos_shape(uos, NULL, &clusters));
    double *scores = extend(out, n * clusters), *confidence = extend(out, n);
    int32_t labels[MAX_SAMPLES];
    rogsure_predictor *predictor;
    assert_ok(rogsure_predictor_create(uos, config, &predictor));
    assert_ok(rogsure_predict_with_confidence(predictor, set->data, labels, scores, confidence, n));
    rogsure_predictor_free(predictor);
    add_labels(out, labels, n);
}

/* Each view's coefficients in full, solved to the optimum so that the solver's route is free. */
static void ask_dictionary(const void *dictionary, const dataset *set, rogsure_config *config,
                           answers *out)
{
    int64_t atoms, views;
    assert_ok(rogsure_dictionary_shape(dictionary, &atoms, &views, NULL));
    assert_ok(rogsure_config_set(config, "tolerance", "1e-6"));
    assert_ok(rogsure_config_set(config, "scans", "0"));
    rogsure_sparse *coefficients[DATASET_MAX_VIEWS];
    assert_ok(
        rogsure_dictionary_coefficients(dictionary, set->data, config, coefficients, views, NULL));
    for (int64_t t = 0; t < views; t++) {
        const int64_t *offsets;
        const int32_t *indices;
        const double *values;
        assert_ok(rogsure_sparse_arrays(coefficients[t], &offsets, &indices, &values));
        for (int64_t i = 0; i < set->samples; i++) {
            double *row = extend(out, atoms);
            for (int64_t e = offsets[i]; e < offsets[i + 1]; e++)
                row[indices[e]] = values[e];
        }
        rogsure_sparse_free(coefficients[t]);
    }
}

/* Stacked features, then labels if the model has any. */
static void ask_m2cc(const void *m2cc, const dataset *set, rogsure_config *config, answers *out)
{
    int64_t projections, components, labelled;
    assert_ok(rogsure_m2cc_shape(m2cc, NULL, &projections, &components, &labelled));
    const int64_t length = set->samples * projections * components;
    assert_ok(rogsure_m2cc_transform(m2cc, set->data, config, ROGSURE_M2CC_STACK,
                                     extend(out, length), length));
    if (labelled == 0)
        return;
    int32_t labels[MAX_SAMPLES];
    assert_ok(rogsure_m2cc_classify(m2cc, set->data, config, ROGSURE_M2CC_SUM,
                                    ROGSURE_M2CC_EUCLIDEAN, labels, set->samples));
    add_labels(out, labels, set->samples);
}

/* Probabilities of pieces and of objects, then decisions. */
static void ask_events(const void *events, const dataset *set, rogsure_config *config, answers *out)
{
    const rogsure_scenario *scenario;
    int64_t pieces, objects;
    assert_ok(rogsure_events_scenario(events, &scenario));
    assert_ok(rogsure_scenario_shape(scenario, NULL, NULL, &pieces, &objects));
    pieces *= set->samples;
    objects = (objects + 1) * set->samples;
    double *of_pieces = extend(out, pieces), *of_objects = extend(out, objects);
    int32_t decisions[MAX_SAMPLES];
    assert_ok(rogsure_events_predict(events, set->data, config, of_pieces, pieces, of_objects,
                                     objects, decisions, set->samples));
    add_labels(out, decisions, set->samples);
}

/* A failed load must overwrite the handle, so it starts as the caller's. */
#define DEFINE_KIND(name)                                                                       \
    static rogsure_status load_##name(const char *path, void **model)                           \
    {                                                                                           \
        rogsure_##name *loaded = *model;                                                        \
        const rogsure_status status = rogsure_##name##_load(path, &loaded);                     \
        *model = loaded;                                                                        \
        return status;                                                                          \
    }                                                                                           \
    static rogsure_status load_memory_##name(const void *buffer, int64_t size, void **model)    \
    {                                                                                           \
        rogsure_##name *loaded = *model;                                                        \
        const rogsure_status status = rogsure_##name##_load_memory(buffer, size, &loaded);      \
        *model = loaded;                                                                        \
        return status;                                                                          \
    }                                                                                           \
    static rogsure_status save_##name(const void *model, const char *path)                      \
    {                                                                                           \
        return rogsure_##name##_save(model, path);                                              \
    }                                                                                           \
    static rogsure_status save_memory_##name(const void *model, void *buffer, int64_t capacity, \
                                             int64_t *size)                                     \
    {                                                                                           \
        return rogsure_##name##_save_memory(model, buffer, capacity, size);                     \
    }                                                                                           \
    static void release_##name(void *model)                                                     \
    {                                                                                           \
        rogsure_##name##_free(model);                                                           \
    }                                                                                           \
    static const model_kind name##_kind = {load_##name,        load_memory_##name, save_##name, \
                                           save_memory_##name, release_##name,     ask_##name};

DEFINE_KIND(uos)
DEFINE_KIND(dictionary)
DEFINE_KIND(m2cc)
DEFINE_KIND(events)

void read_file(const char *path, file_bytes *file)
{
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    file->size = (int64_t)fread(file->bytes, 1, MAX_FILE_SIZE - 1, stream);
    file->bytes[file->size] = '\0';
    assert_true(feof(stream) && fclose(stream) == 0);
}

const model_kind *kind_of(const file_bytes *file)
{
    static const model_kind *const kinds[] = {[ROGSURE_SAVED_UOS] = &uos_kind,
                                              [ROGSURE_SAVED_DICTIONARY] = &dictionary_kind,
                                              [ROGSURE_SAVED_M2CC] = &m2cc_kind,
                                              [ROGSURE_SAVED_EVENTS] = &events_kind};
    rogsure_saved_kind kind;
    assert_ok(rogsure_saved_describe(file->bytes, file->size, &kind, NULL, NULL));
    return kinds[kind];
}

void ask_file(const char *path, const dataset *set, const char *options, answers *out)
{
    assert_in_range(set->samples, 1, MAX_SAMPLES);
    file_bytes file;
    read_file(path, &file);
    const model_kind *kind = kind_of(&file);
    void *model = NULL;
    assert_ok(kind->load(path, &model));
    rogsure_config *config = make_config("%s", options);
    *out = (answers){0};
    kind->ask(model, set, config, out);
    rogsure_config_free(config);
    kind->release(model);
}
