/* Learning on the first 70% of a shuffled set, and predicting the rest. */
#ifndef TESTS_SPLIT_H
#define TESTS_SPLIT_H

#include "support/check.h"

#include "core/random.h"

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
    s.scores = RGS_ALLOC(&s.fresh->memory, double, (set->classes) * (fresh));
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

static inline void fill(const dataset *set, int64_t view, int64_t sample, double value)
{
    for (int64_t j = 0; j < set->view[view].columns; j++)
        rgs_row(&set->view[view], sample)[j] = value;
}

/* Every tenth sample becomes noise of about unit length, of the class -1. */
static inline void add_outliers(const dataset *set)
{
    rgs_random random = rgs_random_stream(100, 0); /* not a stream that drew the subspaces */
    for (int64_t i = 0; i < set->samples; i += 10) {
        set->truth[i] = -1;
        for (const rgs_matrix *x = set->view; x < set->view + set->views; x++)
            for (int64_t j = 0; j < x->columns; j++)
                rgs_row(x, i)[j] = rgs_random_normal(&random) / sqrt((double)x->columns);
    }
}

/* The chance that a sample of the class `stranger` has a lower value than one of another class. */
static inline double auc(const dataset *set, const double *values, int32_t stranger)
{
    double pairs = 0, ordered = 0;
    for (int64_t i = 0; i < set->samples; i++)
        for (int64_t j = 0; set->truth[i] == stranger && j < set->samples; j++)
            if (set->truth[j] != stranger) {
                pairs++;
                ordered += (values[i] < values[j]) + 0.5 * (values[i] == values[j]);
            }
    return ordered / pairs;
}

#endif
