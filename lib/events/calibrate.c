#include "events/calibrate.h"

#include "core/random.h"
#include "events/minimise.h"
#include "events/simplex.h"
#include "linalg/vector.h"

enum { ENOUGH_HELD_OUT = 1000, FOLD_STREAM = 1, MAX_STEPS = 60 };
static const double FEW_SAMPLES = 10; /* a smaller class weighs no more for each sample */

rogsure_status rgs_make_folds(const rgs_context *context, rgs_labels labels, rgs_arena *arena,
                              rgs_folds *folds)
{
    RGS_SCRATCH(scratch);
    int32_t *order = RGS_ALLOC_RAW(&scratch, int32_t, labels.samples);
    int64_t *sizes = RGS_ALLOC(&scratch, int64_t, 2 * labels.classes);
    folds->of = RGS_ALLOC_RAW(arena, int32_t, labels.samples);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    int64_t *turn = sizes + labels.classes, eligible = 0;
    for (int64_t i = 0; i < labels.samples; i++)
        if (labels.of[i] >= 0)
            sizes[labels.of[i]]++;
    for (int64_t t = 0; t < labels.classes; t++) {
        turn[t] = eligible;
        eligible += sizes[t] > 1 ? sizes[t] : 0;
    }
    const int64_t needed = rgs_ceil_div(RGS_FOLDS * ENOUGH_HELD_OUT, RGS_MAX(eligible, 1));
    folds->count = RGS_MIN(RGS_MIN(eligible, needed), RGS_FOLDS);
    rgs_random random = rgs_random_stream(context->seed, FOLD_STREAM);
    rgs_random_order(&random, order, labels.samples);
    for (int64_t i = 0; i < labels.samples; i++) {
        const int32_t label = labels.of[order[i]];
        const int64_t fold = label >= 0 && sizes[label] > 1 ? turn[label]++ % RGS_FOLDS : -1;
        folds->of[order[i]] = fold < folds->count ? (int32_t)fold : -1;
    }
    return ROGSURE_OK;
}

rgs_labels rgs_held_out_labels(rgs_labels labels, const rgs_folds *folds, rgs_arena *arena)
{
    int32_t *of = RGS_ALLOC_RAW(arena, int32_t, labels.samples);
    for (int64_t i = 0; of && i < labels.samples; i++)
        of[i] = folds->of[i] < 0 ? -1 : labels.of[i];
    return (rgs_labels){labels.samples, labels.classes, of};
}

double rgs_count_classes(rgs_labels labels, double *sizes)
{
    for (int64_t t = 0; t < labels.classes; t++)
        sizes[t] = 0;
    for (int64_t i = 0; i < labels.samples; i++)
        if (labels.of[i] >= 0)
            sizes[labels.of[i]]++;
    return rgs_dsum(sizes, labels.classes);
}

void rgs_log_prior(rgs_labels labels, double *log_prior)
{
    const double total = rgs_count_classes(labels, log_prior) + 0.5 * (double)labels.classes;
    for (int64_t t = 0; t < labels.classes; t++)
        log_prior[t] = log((log_prior[t] + 0.5) / total);
}

void rgs_class_costs(const rgs_context *context, rgs_labels labels, double *costs)
{
    const bool balanced = isnan(rgs_option_number(context->config, RGS_OPT_SVM_GAIN));
    const double mean = rgs_count_classes(labels, costs) / (double)labels.classes;
    for (int64_t t = 0; t < labels.classes; t++)
        costs[t] = balanced ? RGS_MAX(mean, FEW_SAMPLES) / RGS_MAX(costs[t], FEW_SAMPLES) : 1;
}

double rgs_softmax(double *values, int64_t count)
{
    const double largest = rgs_largest(values, count);
    double sum = 0;
    for (int64_t t = 0; t < count; t++)
        sum += values[t] = exp(values[t] - largest);
    rgs_dscale(1 / sum, values, count);
    return largest + log(sum);
}

/* The variables are log(gain spread) and the offsets. */
typedef struct likelihood {
    const double *scores, *log_prior;
    rgs_labels labels;
    double count, spread; /* of the labelled rows, and of the scores within one */
    bool has_offsets;
    double *logits;
} likelihood;

/* As in Platt (1999), the targets keep a doubt of about one sample in all, so that scores that
 * make no mistake get a finite gain. The offsets have a standard normal prior. */
static rogsure_status mean_loss(const void *problem, const double *point, double *value,
                                double *gradient)
{
    const likelihood *fit = problem;
    const int64_t classes = fit->labels.classes;
    const double gain = exp(point[0]) / fit->spread, *offsets = point + 1;
    const double doubt = 1 / (fit->count + 2), stray = doubt / (double)classes;
    double loss = 0.5 * rgs_ddot(offsets, offsets, classes), *p = fit->logits;
    for (int64_t t = 0; t <= classes; t++)
        gradient[t] = t > 0 ? point[t] : 0;
    for (int64_t i = 0; i < fit->labels.samples; i++) {
        const int32_t label = fit->labels.of[i];
        if (label < 0)
            continue;
        const double *scores = fit->scores + i * classes;
        for (int64_t t = 0; t < classes; t++) {
            p[t] = fit->log_prior[t] + gain * scores[t] + offsets[t];
            loss -= stray * p[t];
        }
        loss -= (1 - doubt) * p[label];
        loss += rgs_softmax(p, classes);
        p[label] -= 1 - doubt;
        for (int64_t t = 0; t < classes; t++)
            p[t] -= stray;
        gradient[0] += gain * rgs_ddot(p, scores, classes);
        rgs_daxpy(fit->has_offsets, p, gradient + 1, classes);
    }
    rgs_dscale(1 / fit->count, gradient, classes + 1);
    *value = loss / fit->count;
    return ROGSURE_OK;
}

static void measure_scores(likelihood *fit)
{
    const int64_t classes = fit->labels.classes;
    for (int64_t i = 0; i < fit->labels.samples; i++) {
        if (fit->labels.of[i] < 0)
            continue;
        const double *scores = fit->scores + i * classes, largest = rgs_largest(scores, classes);
        for (int64_t t = 0; t < classes; t++)
            fit->spread += (largest - scores[t]) / (double)classes;
        fit->count++;
    }
    fit->spread = fit->spread > 1e-100 ? fit->spread / fit->count : 1;
}

rogsure_status rgs_calibrate(const rgs_context *context, const double *scores, rgs_labels labels,
                             const double *log_prior, rgs_calibration *calibration)
{
    RGS_SCRATCH(scratch);
    double *point = RGS_ALLOC(&scratch, double, 2 * labels.classes + 1);
    RGS_TRY(scratch.status);
    likelihood fit = {.scores = scores,
                      .log_prior = log_prior,
                      .labels = labels,
                      .has_offsets = calibration->offsets != NULL,
                      .logits = point + labels.classes + 1};
    measure_scores(&fit);
    const rgs_minimisation task = {mean_loss, &fit, labels.classes + 1, MAX_STEPS, 1e-4};
    calibration->loss = 0;
    if (fit.count > 0)
        RGS_TRY(rgs_minimise(context, task, point, &calibration->loss));
    calibration->gain = exp(point[0]) / fit.spread;
    for (int64_t t = 0; calibration->offsets && t < labels.classes; t++)
        calibration->offsets[t] = point[t + 1];
    return ROGSURE_OK;
}

void rgs_apply_calibration(const rgs_calibration *calibration, const rgs_matrix *weights)
{
    rgs_dscale(calibration->gain, weights->values, weights->rows * weights->columns);
    for (int64_t t = 0; t < weights->rows; t++)
        rgs_row(weights, t)[weights->columns - 1] += calibration->offsets[t];
}
