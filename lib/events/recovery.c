/* Learning to read each feature from the other sensors: projection, hidden spaces, calibration. */
#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "core/report.h"
#include "events/hidden.h"
#include "events/learnt.h"
#include "linalg/blas.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

/* docs/event-learning.md explains these. C1 starts at FIRST_HINGE for each event of a feature. */
static const double SMALL_COLUMN = 0.2, WHITENING = 0.03, SMOOTHING = 0.5;
static const double FIRST_HINGE = 2, HINGE_STEP = 6, CLEARLY_WORSE = 0.02;
enum { DIMENSION = 64, LEAST_DIMENSION = 16, ALL_DIMENSIONS = 384 };
enum { HINGE_TRIALS = 4, PROJECTION_STREAM = 3 };

typedef struct recovery {
    const rgs_learner *learner;
    const rgs_readings *readings;
    rgs_svm_scaling scaling[ROGSURE_SCENARIO_MAX_SENSORS];
    rgs_matrix basis[ROGSURE_SCENARIO_MAX_SENSORS]; /* dimension x the columns of the scaled rows */
    rgs_hidden space;

    /* Of the space being learnt. */
    int64_t first_feature;
    rgs_folds folds;
    rgs_held_out *held;         /* for each of its features */
    double *scores;             /* all of theirs */
    double *point, *classifier; /* its variables, and scratch for rgs_hidden_classifier */
} recovery;

static int64_t choose_dimension(const rgs_context *context, const rgs_learner *learner, int64_t n)
{
    int64_t widest = 1;
    for (int64_t r = 0; r < learner->sensors; r++)
        widest = RGS_MAX(widest, learner->sensor[r].columns);
    const int64_t affordable =
        RGS_MIN(DIMENSION, RGS_MAX(ALL_DIMENSIONS / learner->sensors, LEAST_DIMENSION));
    const int64_t wanted =
        (int64_t)rgs_option_or(context->config, RGS_OPT_HIDDEN_DIMENSION, (double)affordable);
    return RGS_MIN(wanted, RGS_MIN(widest, n));
}

/* Principal axes overlook a column that is far smaller than others, as when units differ. */
static rgs_svm_scaling choose_scaling(const rgs_context *context, const rgs_readings *readings)
{
    bool by_column = rgs_option_is(context->config, RGS_OPT_SVM_SCALING, RGS_SVM_SCALING_COLUMNS);
    if (rgs_option_is(context->config, RGS_OPT_SVM_SCALING, RGS_AUTO))
        for (int64_t j = 0; j < readings->x.columns; j++)
            by_column |= !readings->indicator[j] && readings->deviation[j] > 0 &&
                         readings->deviation[j] < SMALL_COLUMN * readings->overall;
    return by_column ? RGS_SVM_SCALING_COLUMNS : RGS_SVM_SCALING_OVERALL;
}

/* Leading axes of `x`, or of random mixtures of its columns, as rows of weights on those columns.
 */
static rogsure_status find_axes(rgs_context *context, const rgs_matrix *x, int64_t count,
                                int64_t sensor, rgs_arena *arena, rgs_matrix *axes,
                                double **lengths)
{
    if (rgs_option_is(context->config, RGS_OPT_HIDDEN_PROJECTION, RGS_HIDDEN_PROJECTION_PRINCIPAL))
        return rgs_principal_axes(context, x, count, arena, axes, lengths);
    const int64_t m = x->columns;
    const rgs_matrix mixing = rgs_matrix_alloc(arena, count, m);
    const rgs_matrix mixed = rgs_matrix_alloc(arena, x->rows, count);
    *axes = rgs_matrix_alloc(arena, count, m);
    RGS_TRY(arena->status);
    rgs_random random = rgs_random_stream(context->seed, PROJECTION_STREAM + (uint64_t)sensor);
    for (int64_t e = 0; e < count * m; e++)
        mixing.values[e] = rgs_random_normal(&random);
    RGS_TRY(rgs_dgemm_parallel(context, RGS_NT, x->rows, count, m, 1, x->values, m, mixing.values,
                               m, 0, mixed.values, count));
    rgs_matrix turn;
    RGS_TRY(rgs_principal_axes(context, &mixed, count, arena, &turn, lengths));
    axes->rows = turn.rows;
    rgs_dgemm(RGS_NN, turn.rows, m, count, 1, turn.values, count, mixing.values, m, 0, axes->values,
              m);
    return ROGSURE_OK;
}

/* Whitening in full would magnify the weakest axes, which are mostly noise, so only the strongest
 * are evened out. A sensor of lower rank than the space fills just its first coordinates. */
static rogsure_status project(rgs_context *context, recovery *job, int64_t sensor, rgs_arena *arena)
{
    RGS_SCRATCH(scratch);
    const rgs_matrix *projected = &job->space.projected;
    const int64_t d = job->space.dimension;
    rgs_matrix x, axes, *basis = &job->basis[sensor];
    double *lengths;
    job->scaling[sensor] = choose_scaling(context, &job->readings[sensor]);
    RGS_TRY(rgs_scaled_rows(&job->readings[sensor], job->scaling[sensor], 0, &scratch, &x));
    RGS_TRY(find_axes(context, &x, RGS_MIN(d, x.columns), sensor, &scratch, &axes, &lengths));
    *basis = rgs_matrix_alloc(arena, d, x.columns);
    RGS_TRY(arena->status);
    for (int64_t a = 0; a < axes.rows; a++) {
        const double median = lengths[axes.rows / 2];
        const double variance =
            (median * median + WHITENING * lengths[a] * lengths[a]) / (double)x.rows;
        rgs_daxpy(1 / sqrt(variance), rgs_row(&axes, a), rgs_row(basis, a), x.columns);
    }
    return rgs_dgemm_parallel(context, RGS_NT, x.rows, d, x.columns, 1, x.values, x.columns,
                              basis->values, x.columns, 0, projected->values + sensor * d,
                              projected->columns);
}

/* Scores the samples of one fold by each sensor, into the held-out scores of each feature. */
static void score_fold(const recovery *job, int64_t fold)
{
    const rgs_hidden *space = &job->space;
    const int64_t n = space->projected.rows, d = space->dimension;
    const double *biases = job->point + rgs_hidden_size(space) - space->events;
    for (int64_t r = 0; r < space->sensors; r++) {
        rgs_hidden_classifier(space, job->point, r, job->classifier);
        for (int64_t i = 0; i < n; i++) {
            const double *row = rgs_row(&space->projected, i) + r * d;
            for (int64_t k = 0, e = 0; k < space->features && job->folds.of[i] == fold; k++)
                for (int64_t t = 0; t < space->labels[k].classes; t++, e++)
                    rgs_held_scores(&job->held[k], r, i)[t] =
                        rgs_ddot(job->classifier + e * d, row, d) + biases[e];
        }
    }
}

/* Multiplies out projection, map and classifier, for the features that are not the sensor's own. */
static void keep_weights(const recovery *job, int64_t sensor)
{
    const rgs_hidden *space = &job->space;
    const rgs_matrix *basis = &job->basis[sensor];
    const int64_t d = space->dimension, m = job->learner->sensor[sensor].columns;
    const double *biases = job->point + rgs_hidden_size(space) - space->events;
    rgs_hidden_classifier(space, job->point, sensor, job->classifier);
    for (int64_t k = 0, first = 0; k < space->features; first += space->labels[k++].classes) {
        if (job->learner->feature[job->first_feature + k].sensor == sensor)
            continue;
        const rgs_matrix kept = rgs_event_weights(job->learner, sensor, job->first_feature + k);
        rgs_dgemm(RGS_NN, kept.rows, m, d, 1, job->classifier + first * d, d, basis->values,
                  basis->columns, 0, kept.values, kept.columns);
        for (int64_t t = 0; t < kept.rows; t++)
            rgs_row(&kept, t)[m] = biases[first + t];
        rgs_unscale_weights(&job->readings[sensor], job->scaling[sensor], &kept);
    }
}

/* The folds follow the labels of the space's first feature, with "unknown" as one more class. */
static rogsure_status hold_out(const rgs_context *context, recovery *job, rgs_arena *arena)
{
    const rgs_hidden *space = &job->space;
    const int64_t n = space->projected.rows;
    int32_t *strata = RGS_ALLOC_RAW(arena, int32_t, n);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++) {
        strata[i] = -1;
        for (int64_t k = 0; k < space->features; k++)
            strata[i] = space->labels[k].of[i] < 0 ? strata[i] : space->labels[0].of[i] + 1;
    }
    RGS_TRY(rgs_make_folds(context, (rgs_labels){n, space->labels[0].classes + 1, strata}, arena,
                           &job->folds));
    for (int64_t k = 0, first = 0; k < space->features; first += space->labels[k++].classes) {
        const int64_t feature = job->first_feature + k;
        job->held[k] = (rgs_held_out){
            .feature = feature,
            .labels = rgs_held_out_labels(space->labels[k], &job->folds, arena),
            .log_prior = job->learner->log_prior + job->learner->feature[feature].first_event,
            .present = space->present,
            .scores = job->scores + first * space->sensors * n};
    }
    return arena->status;
}

/* Fills the held-out scores, and adds their loss to *loss. */
static rogsure_status cross_validate(rgs_context *context, const recovery *job, double *loss)
{
    for (int64_t f = 0; f < job->folds.count; f++) {
        RGS_TRY(rgs_hidden_learn(context, job->space, job->folds.of, f, job->point));
        score_fold(job, f);
    }
    for (int64_t k = 0; k < job->space.features; k++)
        RGS_TRY(rgs_add_recovery_loss(context, &job->held[k], job->learner, loss));
    return ROGSURE_OK;
}

/* Raises C1 until the held-out loss has stopped falling, then learns from all samples. */
static rogsure_status learn_space(rgs_context *context, recovery *job)
{
    rgs_hidden *space = &job->space;
    const int64_t scores = space->sensors * space->projected.rows * space->events;
    RGS_SCRATCH(scratch);
    job->held = RGS_ALLOC(&scratch, rgs_held_out, space->features);
    job->scores = RGS_ALLOC(&scratch, double, scores);
    job->point = RGS_ALLOC(&scratch, double, rgs_hidden_size(space));
    job->classifier = rgs_matrix_alloc(&scratch, space->events, space->dimension).values;
    double *best_scores = RGS_ALLOC(&scratch, double, scores), best_hinge = 0, lowest = INFINITY;
    RGS_TRY(hold_out(context, job, &scratch));
    const double given = rgs_option_number(context->config, RGS_OPT_HIDDEN_HINGE);
    space->hinge =
        isnan(given) ? FIRST_HINGE * (double)space->events / (double)space->features : given;
    for (int64_t left = isnan(given) ? HINGE_TRIALS : 1; left > 0; left--) {
        double loss = 0;
        RGS_TRY(cross_validate(context, job, &loss));
        if (loss > lowest * (1 + CLEARLY_WORSE))
            break;
        if (loss <= lowest) {
            lowest = loss;
            best_hinge = space->hinge;
            memcpy(best_scores, job->scores, (size_t)scores * sizeof(double));
        }
        space->hinge *= HINGE_STEP;
    }
    space->hinge = best_hinge;
    memcpy(job->scores, best_scores, (size_t)scores * sizeof(double));
    RGS_TRY(rgs_hidden_learn(context, *space, NULL, 0, job->point));
    for (int64_t r = 0; r < space->sensors; r++)
        keep_weights(job, r);
    for (int64_t k = 0; k < space->features; k++)
        RGS_TRY(rgs_calibrate_recovery(context, &job->held[k], job->learner));
    return ROGSURE_OK;
}

static rogsure_status project_sensors(rgs_context *context, recovery *job, rgs_arena *arena)
{
    const int64_t n = job->readings->x.rows, sensors = job->learner->sensors, cells = n * sensors;
    const int64_t d = choose_dimension(context, job->learner, n);
    const double width = (double)(sensors * d), scores = (double)(sensors * job->learner->events);
    const double doubles = 3 * (double)n * (width + scores) + width * (width + 17 * (double)d);
    RGS_TRY(rgs_check_memory(context, "the hidden space", doubles * sizeof(double)));
    bool *present = RGS_ALLOC_RAW(arena, bool, cells);
    job->space = (rgs_hidden){
        .sensors = sensors,
        .dimension = d,
        .projected = rgs_matrix_alloc(arena, n, sensors * d),
        .present = present,
        .commutation = rgs_option_number(context->config, RGS_OPT_HIDDEN_COMMUTATION),
        .alignment = rgs_option_number(context->config, RGS_OPT_HIDDEN_ALIGNMENT),
        .ridge = rgs_option_number(context->config, RGS_OPT_HIDDEN_RIDGE),
        .smoothing = SMOOTHING,
    };
    RGS_TRY(arena->status);
    for (int64_t r = 0; r < sensors; r++) {
        for (int64_t i = 0; i < n; i++)
            present[i * sensors + r] = job->readings[r].present[i];
        RGS_TRY(project(context, job, r, arena));
    }
    return rgs_report_number(context, "hidden_dimension", (double)d);
}

rogsure_status rgs_learn_recovery(rgs_context *context, const rgs_readings *readings,
                                  const rgs_labels *labels, const rgs_learner *learner)
{
    RGS_SCRATCH(scratch);
    recovery job = {.learner = learner, .readings = readings};
    double *costs = RGS_ALLOC_RAW(&scratch, double, learner->events);
    RGS_TRY(scratch.status);
    for (int64_t k = 0; k < learner->features; k++)
        rgs_class_costs(context, labels[k], costs + learner->feature[k].first_event);
    RGS_TRY(project_sensors(context, &job, &scratch));
    const bool global =
        rgs_option_is(context->config, RGS_OPT_HIDDEN_SPACE, RGS_HIDDEN_SPACE_GLOBAL);
    rgs_hidden *space = &job.space;
    space->features = global ? learner->features : 1;
    for (; job.first_feature < learner->features; job.first_feature += space->features) {
        const int64_t first = learner->feature[job.first_feature].first_event;
        RGS_TRY(rgs_progress(context, "hidden spaces", (double)first / (double)learner->events));
        space->labels = labels + job.first_feature;
        space->costs = costs + first;
        space->events = global ? learner->events : space->labels->classes;
        RGS_TRY(learn_space(context, &job));
    }
    return ROGSURE_OK;
}
