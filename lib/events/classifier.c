#include "events/classifier.h"

#include <string.h>

#include "core/numbers.h"
#include "core/report.h"
#include "events/svm.h"

/* C rises from FIRST_C / (samples columns) by C_STEP until PATIENCE steps in a row have failed to
 * lower the held-out loss by the share GAIN. Trials are solved more loosely than the final fit. */
static const double FIRST_C = 16, C_STEP = 4, GAIN = 0.01, TRIAL_TOLERANCE = 0.02;
enum { MAX_TRIALS = 14, PATIENCE = 2, TRIAL_ROUNDS = 40, FINAL_ROUNDS = 5000 };

typedef struct search {
    const rgs_readings *readings;
    rgs_labels labels, held_out;
    rgs_folds folds;
    int32_t *training[RGS_FOLDS]; /* labels, with -1 for the fold */
    rgs_matrix scores;            /* each row by the SVM that did not see it */
    double *log_prior, *trial_offsets;
    rgs_calibration best;
} search;

static rogsure_status start_search(const rgs_context *context, rgs_arena *arena, search *s)
{
    const int64_t n = s->labels.samples, classes = s->labels.classes;
    RGS_TRY(rgs_make_folds(context, s->labels, arena, &s->folds));
    for (int64_t f = 0; f < s->folds.count; f++)
        s->training[f] = RGS_CLONE(arena, int32_t, s->labels.of, n);
    s->held_out = rgs_held_out_labels(s->labels, &s->folds, arena);
    s->scores = rgs_matrix_alloc(arena, n, classes);
    s->log_prior = RGS_ALLOC(arena, double, classes);
    s->trial_offsets = RGS_ALLOC(arena, double, classes);
    RGS_TRY(arena->status);
    rgs_log_prior(s->labels, s->log_prior);
    for (int64_t i = 0; i < n; i++)
        if (s->folds.of[i] >= 0)
            s->training[s->folds.of[i]][i] = -1;
    return ROGSURE_OK;
}

static rogsure_status try_c(rgs_context *context, search *s, rgs_svm *svms, double c,
                            rgs_calibration *trial)
{
    const int64_t n = s->labels.samples, classes = s->labels.classes;
    for (int64_t f = 0; f < s->folds.count; f++) {
        RGS_TRY(rgs_svm_solve(context, &svms[f], c, TRIAL_TOLERANCE, TRIAL_ROUNDS));
        for (int64_t i = 0; i < n; i++)
            if (s->folds.of[i] == f)
                memcpy(rgs_row(&s->scores, i), rgs_row(&svms[f].scores, i),
                       (size_t)classes * sizeof(double));
    }
    return rgs_calibrate(context, s->scores.values, s->held_out, s->log_prior, trial);
}

static rogsure_status try_scaling(rgs_context *context, search *s, rgs_svm_scaling scaling,
                                  rgs_classifier *chosen)
{
    RGS_SCRATCH(scratch);
    rgs_matrix x;
    rgs_svm svms[RGS_FOLDS];
    RGS_TRY(rgs_scaled_rows(s->readings, scaling, 1, &scratch, &x));
    for (int64_t f = 0; f < s->folds.count; f++)
        RGS_TRY(rgs_svm_start(context, &x, s->training[f], s->labels.classes, &scratch, &svms[f]));
    const double given = rgs_option_number(context->config, RGS_OPT_SVM_C);
    const double size = scaling == RGS_SVM_SCALING_NONE ? 1 + s->readings->overall : 1;
    const double cells = (double)x.rows * (double)s->readings->x.columns;
    double c = isnan(given) ? FIRST_C / (cells * size * size) : given, lowest = INFINITY;
    for (int64_t left = isnan(given) ? MAX_TRIALS : 1, idle = 0; left > 0 && idle < PATIENCE;
         left--) {
        rgs_calibration trial = {.offsets = s->trial_offsets};
        RGS_TRY(try_c(context, s, svms, c, &trial));
        idle = trial.loss < (1 - GAIN) * lowest ? 0 : idle + 1;
        lowest = idle ? lowest : trial.loss;
        if (!idle && trial.loss < s->best.loss) {
            s->trial_offsets = s->best.offsets;
            s->best = trial;
            chosen->scaling = scaling;
            chosen->c = c;
        }
        c *= C_STEP;
    }
    return ROGSURE_OK;
}

/* Settles the scaling, C and the calibration, whose offsets come from `arena`. */
static rogsure_status choose(rgs_context *context, const rgs_readings *readings, rgs_labels labels,
                             rgs_arena *arena, rgs_classifier *chosen, rgs_calibration *calibration)
{
    const double scaling = rgs_option_number(context->config, RGS_OPT_SVM_SCALING);
    const double gain = rgs_option_number(context->config, RGS_OPT_SVM_GAIN);
    chosen->c = rgs_option_number(context->config, RGS_OPT_SVM_C);
    chosen->scaling = isnan(scaling) ? RGS_SVM_SCALING_OVERALL : (rgs_svm_scaling)scaling;
    *calibration = (rgs_calibration){gain, RGS_ALLOC(arena, double, labels.classes), INFINITY};
    RGS_TRY(arena->status);
    if (!isnan(scaling) && !isnan(gain) && !isnan(chosen->c))
        return ROGSURE_OK;
    search s = {.readings = readings, .labels = labels, .best = *calibration};
    RGS_TRY(start_search(context, arena, &s));
    RGS_TRY(try_scaling(context, &s, chosen->scaling, chosen));
    if (isnan(scaling) && readings->x.columns > 1)
        RGS_TRY(try_scaling(context, &s, RGS_SVM_SCALING_COLUMNS, chosen));
    if (!isnan(gain)) {
        memset(calibration->offsets, 0, (size_t)labels.classes * sizeof(double));
        return ROGSURE_OK;
    }
    *calibration = s.best;
    memcpy(chosen->log_prior, s.log_prior, (size_t)labels.classes * sizeof(double));
    if (s.folds.count == 0)
        return rgs_warn(context, "no class has two samples, so probabilities are not calibrated");
    return ROGSURE_OK;
}

rogsure_status rgs_classifier_fit(rgs_context *context, const rgs_readings *readings,
                                  rgs_labels labels, rgs_classifier *classifier)
{
    const double classes = (double)labels.classes, m = (double)readings->x.columns;
    const double doubles =
        (double)labels.samples * (2 * m + 3 * RGS_FOLDS * classes) + RGS_FOLDS * classes * m;
    RGS_TRY(rgs_check_memory(context, "the SVM", doubles * sizeof(double)));
    RGS_SCRATCH(scratch);
    rgs_calibration calibration;
    RGS_TRY(choose(context, readings, labels, &scratch, classifier, &calibration));
    rgs_matrix x;
    rgs_svm svm;
    const double tolerance = rgs_option_number(context->config, RGS_OPT_SVM_TOLERANCE);
    RGS_TRY(rgs_scaled_rows(readings, classifier->scaling, 1, &scratch, &x));
    RGS_TRY(rgs_svm_start(context, &x, labels.of, labels.classes, &scratch, &svm));
    RGS_TRY(rgs_svm_solve(context, &svm, classifier->c, tolerance, FINAL_ROUNDS));
    for (int64_t t = 0; t < labels.classes; t++)
        memcpy(rgs_row(&classifier->weights, t), rgs_row(&svm.weights, t),
               (size_t)classifier->weights.columns * sizeof(double));
    rgs_unscale_weights(readings, classifier->scaling, &classifier->weights);
    rgs_apply_calibration(&calibration, &classifier->weights);
    classifier->gain = calibration.gain;
    classifier->objective = svm.objective;
    return rgs_report_convergence(context, "the SVM", svm.converged);
}

rogsure_status rgs_report_classifiers(rgs_context *context, const rgs_classifier *classifiers,
                                      int64_t count)
{
    static const char *const names[] = {"svm_c", "svm_scaling", "svm_gain", "svm_objective"};
    RGS_SCRATCH(scratch);
    double *values = RGS_ALLOC_RAW(&scratch, double, count);
    RGS_TRY(scratch.status);
    for (int64_t entry = 0; entry < RGS_LENGTH(names); entry++) {
        for (int64_t k = 0; k < count; k++) {
            const rgs_classifier *one = &classifiers[k];
            values[k] = (double[]){one->c, one->scaling, one->gain, one->objective}[entry];
        }
        RGS_TRY(rgs_report_matrix(context, names[entry], values, 1, count));
    }
    return ROGSURE_OK;
}
