/* Problems for the event learner, and the scores of its probabilities. */
#ifndef TESTS_EVENTS_LEARNING_H
#define TESTS_EVENTS_LEARNING_H

#include "core/data.h"
#include "core/random.h"
#include "events/learner.h"
#include "support/check.h"

typedef struct marks {
    double accuracy, confidence, loss; /* confidence is the mean largest probability */
} marks;

static inline marks mark(const double *probabilities, int64_t stride, const dataset *set)
{
    marks sum = {0};
    const double share = 1 / (double)set->samples;
    for (int64_t i = 0; i < set->samples; i++) {
        const double *p = probabilities + i * stride;
        int64_t best = 0;
        for (int64_t t = 1; t < set->classes; t++)
            best = p[t] > p[best] ? t : best;
        sum.accuracy += share * (best == set->truth[i]);
        sum.confidence += share * p[best];
        sum.loss -= share * log(p[set->truth[i]]);
    }
    return sum;
}

/* The class is the only feature, and belongs to `sensor`. */
static inline rogsure_status learn_class(const dataset *set, int64_t sensor, const char *options,
                                         rgs_arena *arena, rgs_learner *learner)
{
    rogsure_config *config = make_config("threads=1 %s", options);
    RGS_CONTEXT(context, config);
    const rgs_learnt_feature feature = {sensor, set->classes};
    const rogsure_status status =
        rgs_learner_fit(&context, set->data, &feature, 1, set->truth, arena, learner);
    rogsure_config_free(config);
    return status;
}

static inline void switch_off(const dataset *set, int64_t sensor, int64_t first, int64_t step)
{
    const rgs_matrix *view = &set->view[sensor];
    for (int64_t i = first; i < view->rows; i += step)
        for (int64_t j = 0; j < view->columns; j++)
            rgs_row(view, i)[j] = NAN;
}

/* The marks of the first feature, with the sensors whose bits are set in `dead` switched off. */
static inline marks examine(const rgs_learner *learner, const dataset *set, unsigned dead)
{
    RGS_SCRATCH(scratch);
    RGS_CONTEXT(context, NULL);
    dataset *copy = dataset_rows(set, NULL, set->samples);
    for (int64_t r = 0; r < set->views; r++)
        if (dead >> r & 1)
            switch_off(copy, r, 0, 1);
    const rgs_matrix p = rgs_matrix_alloc(&scratch, set->samples, learner->events);
    assert_ok(rgs_learner_predict(&context, learner, copy->data, p.values));
    dataset_free(copy);
    return mark(p.values, p.columns, set);
}

/* The rows from `first` on, with all views but `left_out` side by side as one; -1 keeps the views.
 */
static inline dataset *part_of(const dataset *set, int64_t first, int64_t count, int64_t left_out)
{
    dataset *part = dataset_create(count, set->classes);
    memcpy(part->truth, set->truth + first, (size_t)count * sizeof *part->truth);
    if (left_out >= 0)
        dataset_add_view(part, set->data->features - set->view[left_out].columns);
    for (int64_t r = 0, at = 0; r < set->views; r++) {
        const int64_t m = set->view[r].columns;
        if (r == left_out)
            continue;
        const rgs_matrix *to = left_out < 0 ? dataset_add_view(part, m) : part->view;
        for (int64_t i = 0; i < count; i++)
            memcpy(rgs_row(to, i) + at, rgs_row(&set->view[r], first + i),
                   (size_t)m * sizeof(double));
        at += left_out < 0 ? 0 : m;
    }
    return part;
}

/* Trains on two thirds. With `direct`, on the surviving sensors; otherwise on all, to recover. */
static inline marks without_sensor(const dataset *set, int64_t sensor, bool direct,
                                   const char *options)
{
    RGS_SCRATCH(scratch);
    const int64_t cut = set->samples * 2 / 3;
    dataset *training = part_of(set, 0, cut, direct ? sensor : -1);
    dataset *test = part_of(set, cut, set->samples - cut, direct ? sensor : -1);
    rgs_learner learner;
    assert_ok(learn_class(training, direct ? 0 : sensor, options, &scratch, &learner));
    const marks found = examine(&learner, test, direct ? 0 : 1U << sensor);
    dataset_free(training);
    dataset_free(test);
    return found;
}

#endif
