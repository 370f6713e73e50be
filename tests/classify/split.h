/* Learning on the first 70% of a shuffled set, and predicting the rest. */
#ifndef TESTS_SPLIT_H
#define TESTS_SPLIT_H

#include "support/check.h"

typedef struct split {
    dataset *known, *fresh;
    int32_t *labels; /* this and the next two are for `fresh`, in its arena */
    double *scores, *confidence;
} split;

/* Frees `set`. */
static inline split split_set(dataset *set)
{
    const int64_t known = set->samples * 7 / 10, fresh = set->samples - known;
    int32_t *rows = RGS_ALLOC(&set->memory, int32_t, fresh);
    for (int64_t i = 0; i < fresh; i++)
        rows[i] = (int32_t)(known + i);
    split s = {.known = dataset_rows(set, NULL, known), .fresh = dataset_rows(set, rows, fresh)};
    s.labels = RGS_ALLOC(&s.fresh->memory, int32_t, fresh);
    s.scores = RGS_ALLOC(&s.fresh->memory, double, set->classes *fresh);
    s.confidence = RGS_ALLOC(&s.fresh->memory, double, fresh);
    dataset_free(set);
    return s;
}

static inline void split_free(const split *s)
{
    dataset_free(s->known);
    dataset_free(s->fresh);
}

static inline void split_predict(const split *s, const rogsure_uos *uos, const char *options)
{
    rogsure_config *config = make_config("%s", options);
    rogsure_predictor *predictor;
    assert_ok(rogsure_predictor_create(uos, config, &predictor));
    rogsure_config_free(config);
    assert_ok(rogsure_predict_with_confidence(predictor, s->fresh->data, s->labels, s->scores,
                                              s->confidence, s->fresh->samples));
    rogsure_predictor_free(predictor);
}

/* Of the predictions, with `classes` giving each label's class, or NULL if they are the same. */
static inline double split_accuracy(const split *s, const int32_t *classes)
{
    int64_t right = 0;
    for (int64_t i = 0; i < s->fresh->samples; i++)
        right += (classes && s->labels[i] >= 0 ? classes[s->labels[i]] : s->labels[i]) ==
                 s->fresh->truth[i];
    return (double)right / (double)s->fresh->samples;
}

#endif
