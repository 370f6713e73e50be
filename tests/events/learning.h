/* Problems for the event learner, and the scores of its probabilities. */
#ifndef TESTS_EVENTS_LEARNING_H
#define TESTS_EVENTS_LEARNING_H

#include <stdio.h>

#include "core/data.h"
#include "core/random.h"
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

/* For a model that is freed with its scope. */
#define SCOPED __attribute__((cleanup(forget)))

static inline void forget(rogsure_events **model)
{
    rogsure_events_free(*model);
    *model = NULL;
}

/* Replaces *model. `values` has a column for each feature of the scenario. */
static inline rogsure_status learn(const dataset *set, const char *text, const double *values,
                                   int64_t features, const char *options, rogsure_events **model)
{
    forget(model);
    rogsure_scenario *scenario;
    RGS_TRY(rogsure_scenario_parse(text, (int64_t)strlen(text), &scenario));
    rogsure_config *config = make_config("%s", options);
    const rogsure_status status = rogsure_events_fit(scenario, set->data, values,
                                                     set->samples * features, config, model, NULL);
    rogsure_config_free(config);
    rogsure_scenario_free(scenario);
    return status;
}

/* The class is the only feature, and belongs to `sensor`. */
static inline rogsure_status learn_class(const dataset *set, int sensor, rogsure_events **model)
{
    char text[1024], *end = stpcpy(text, "sensors s0");
    for (int r = 1; r < set->views; r++)
        end += sprintf(end, ", s%d", r);
    end += sprintf(end, "\nfeature class from s%d: c0", sensor);
    for (int t = 1; t < set->classes; t++)
        end += sprintf(end, ", c%d", t);
    stpcpy(end, "\nfirst = c0");
    RGS_SCRATCH(scratch);
    double *values = RGS_ALLOC(&scratch, double, set->samples);
    for (int64_t i = 0; i < set->samples; i++)
        values[i] = set->truth[i];
    return learn(set, text, values, 1, "threads=1", model);
}

static inline rogsure_status predict_pieces(const rogsure_events *model, const dataset *set,
                                            double *pieces, int64_t length)
{
    return rogsure_events_predict(model, set->data, NULL, pieces, length, NULL, 0, NULL,
                                  set->samples);
}

static inline void switch_off(const dataset *set, int64_t sensor, int64_t first, int64_t step)
{
    const rgs_matrix *view = &set->view[sensor];
    for (int64_t i = first; i < view->rows; i += step)
        for (int64_t j = 0; j < view->columns; j++)
            rgs_row(view, i)[j] = NAN;
}

/* The marks of the first feature, with the sensors whose bits are set in `dead` switched off. */
static inline marks examine(const rogsure_events *model, const dataset *set, unsigned dead)
{
    RGS_SCRATCH(scratch);
    const rogsure_scenario *scenario;
    int64_t pieces;
    assert_ok(rogsure_events_scenario(model, &scenario));
    assert_ok(rogsure_scenario_shape(scenario, NULL, NULL, &pieces, NULL));
    dataset *copy = dataset_rows(set, NULL, set->samples);
    for (int64_t r = 0; r < set->views; r++)
        if (dead >> r & 1)
            switch_off(copy, r, 0, 1);
    const rgs_matrix p = rgs_matrix_alloc(&scratch, set->samples, pieces);
    assert_ok(predict_pieces(model, copy, p.values, p.rows * pieces));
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
static inline marks without_sensor(const dataset *set, int sensor, bool direct)
{
    const int64_t cut = set->samples * 2 / 3;
    dataset *training = part_of(set, 0, cut, direct ? sensor : -1);
    dataset *test = part_of(set, cut, set->samples - cut, direct ? sensor : -1);
    SCOPED rogsure_events *model = NULL;
    assert_ok(learn_class(training, direct ? 0 : sensor, &model));
    const marks found = examine(model, test, direct ? 0 : 1U << sensor);
    dataset_free(training);
    dataset_free(test);
    return found;
}

#endif
