/* Models of each kind that knows its inputs, behind one set of calls. */
#ifndef TESTS_INPUTS_MODELS_H
#define TESTS_INPUTS_MODELS_H

#include <stdbool.h>

#include "core/numbers.h"
#include "inputs/described.h"

enum { CLASSES = 3, N = 150, MOST_ANSWERS = 4 * N };

typedef enum kind { FITTED, LABELLED, M2CC, EVENTS, KINDS } kind;

typedef struct model {
    rogsure_uos *uos;
    rogsure_m2cc *m2cc;
    rogsure_events *events;
    const rogsure_inputs *inputs;
} model;

/* Scores, features or probabilities, and a label for each sample. */
typedef struct answers {
    double numbers[MOST_ANSWERS];
    int32_t labels[N];
} answers;

static inline void release(model m)
{
    rogsure_uos_free(m.uos);
    rogsure_m2cc_free(m.m2cc);
    rogsure_events_free(m.events);
}

static inline rogsure_events *learn_events(const dataset *set, const rogsure_config *config)
{
    static const char text[] = "feature kind from left: car, van, bus\n"
                               "feature side from right: near > 0\n"
                               "small = car\nmiddle = van\n";
    double values[N][2];
    for (int64_t i = 0; i < set->samples; i++) {
        values[i][0] = set->truth[i];
        values[i][1] = (double)(i % 2);
    }
    rogsure_scenario *scenario;
    rogsure_events *events;
    assert_ok(rogsure_scenario_parse(text, sizeof text - 1, &scenario));
    assert_ok(
        rogsure_events_fit(scenario, set->data, *values, 2 * set->samples, config, &events, NULL));
    rogsure_scenario_free(scenario);
    return events;
}

#define RELOAD(type)                                                                     \
    if (fresh.type) {                                                                    \
        assert_ok(rogsure_##type##_save_memory(fresh.type, bytes, sizeof bytes, &size)); \
        assert_ok(rogsure_##type##_load_memory(bytes, size, &loaded.type));              \
        assert_ok(rogsure_##type##_inputs(loaded.type, &loaded.inputs));                 \
    }

/* The model has been through saving and loading. */
static inline model learn(kind which, const dataset *set)
{
    rogsure_config *config = make_config("clusters=%d m2cc_components=3", CLASSES);
    model fresh = {0}, loaded = {0};
    rogsure_model *fit = NULL;
    if (which == FITTED) {
        assert_ok(rogsure_fit(set->data, config, &fit));
        assert_ok(rogsure_model_uos(fit, &fresh.uos));
    } else if (which == LABELLED) {
        assert_ok(rogsure_uos_create(set->data, set->truth, set->samples, config, &fresh.uos));
    } else if (which == M2CC) {
        assert_ok(rogsure_m2cc_fit(set->data, set->truth, set->samples, config, &fresh.m2cc, NULL));
    } else {
        fresh.events = learn_events(set, config);
    }
    static char bytes[1 << 18];
    int64_t size;
    RELOAD(uos)
    RELOAD(m2cc)
    RELOAD(events)
    release(fresh);
    rogsure_model_free(fit);
    rogsure_config_free(config);
    return loaded;
}

/* `data` has N samples. */
static inline rogsure_status ask(model m, const rogsure_data *data, answers *out)
{
    const int64_t length = (int64_t)N * CLASSES;
    *out = (answers){0};
    if (m.events)
        return rogsure_events_predict(m.events, data, NULL, NULL, 0, out->numbers, length,
                                      out->labels, N);
    if (m.m2cc) {
        RGS_TRY(rogsure_m2cc_transform(m.m2cc, data, NULL, ROGSURE_M2CC_SUM, out->numbers, length));
        return rogsure_m2cc_classify(m.m2cc, data, NULL, ROGSURE_M2CC_STACK, ROGSURE_M2CC_EUCLIDEAN,
                                     out->labels, N);
    }
    rogsure_predictor *predictor;
    assert_ok(rogsure_predictor_create(m.uos, NULL, &predictor));
    const rogsure_status status = rogsure_predict(predictor, data, out->labels, out->numbers, N);
    rogsure_predictor_free(predictor);
    return status;
}

static inline void assert_same_answers(model m, const rogsure_data *a, const rogsure_data *b)
{
    answers left, right;
    assert_ok(ask(m, a, &left));
    assert_ok(ask(m, b, &right));
    assert_memory_equal(left.numbers, right.numbers, sizeof left.numbers);
    assert_memory_equal(left.labels, right.labels, sizeof left.labels);
}

/* Whether a warning about `data` has these words. */
static inline bool warns(const rogsure_inputs *inputs, const rogsure_data *data, const char *words)
{
    rogsure_report *report;
    assert_ok(rogsure_inputs_check(inputs, data, NULL, &report));
    bool found = false;
    for (int64_t i = 0; rogsure_report_warning(report, i); i++)
        found |= strstr(rogsure_report_warning(report, i), words) != NULL;
    rogsure_report_free(report);
    return found;
}

/* A copy without names, in which two views have changed places. */
static inline dataset *swapped(const dataset *set, int64_t a, int64_t b)
{
    dataset *copy = dataset_create(set->samples, set->classes);
    for (int64_t t = 0; t < set->views; t++) {
        const rgs_matrix *x = &set->view[t == a ? b : t == b ? a : t];
        memcpy(dataset_add_view(copy, x->columns)->values, x->values,
               (size_t)(x->rows * x->columns) * sizeof(double));
    }
    return copy;
}

#endif
