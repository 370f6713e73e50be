/* Calibrated evidence from any set of working sensors, without a table of the sets. */
#include "core/random.h"
#include "events/learnt.h"
#include "linalg/vector.h"

enum { SUBSET_STREAM = 2 };

/* With Gaussian noise the signal in calibrated evidence equals its variance. The right factor for a
 * sum is its signal over its variance: the trace of the covariance over the sum of all entries. */
double rgs_pooling_factor(const rgs_learner *learner, int64_t feature, uint64_t working)
{
    const int64_t sensors = learner->sensors;
    const double *overlap = learner->overlap + feature * sensors * sensors;
    double trace = 0, total = 0;
    for (int64_t r = 0; r < sensors; r++)
        for (int64_t s = 0; s < sensors; s++)
            if (working >> r & working >> s & 1) {
                total += overlap[r * sensors + s];
                trace += r == s ? overlap[r * sensors + s] : 0;
            }
    const double tempering = learner->tempering[feature * sensors + __builtin_popcountll(working)];
    return tempering * (total > trace && trace > 0 ? trace / total : 1);
}

/* The sensors that could stand in for the feature's own in a held-out sample, as bits. */
static uint64_t stand_ins(const rgs_held_out *held, const rgs_learner *learner, int64_t sample)
{
    uint64_t bits = 0;
    for (int64_t r = 0; r < learner->sensors && held->labels.of[sample] >= 0; r++)
        if (r != learner->feature[held->feature].sensor &&
            held->present[sample * learner->sensors + r])
            bits |= UINT64_C(1) << r;
    return bits;
}

static rogsure_status fit_sensor(const rgs_context *context, const rgs_held_out *held,
                                 const rgs_learner *learner, int64_t sensor, rgs_calibration *fit)
{
    const int64_t n = held->labels.samples;
    RGS_SCRATCH(scratch);
    int32_t *labels = RGS_ALLOC_RAW(&scratch, int32_t, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        labels[i] = stand_ins(held, learner, i) >> sensor & 1 ? held->labels.of[i] : -1;
    return rgs_calibrate(context, rgs_held_scores(held, sensor, 0),
                         (rgs_labels){n, held->labels.classes, labels}, held->log_prior, fit);
}

rogsure_status rgs_add_recovery_loss(const rgs_context *context, const rgs_held_out *held_out,
                                     const rgs_learner *learner, double *loss)
{
    for (int64_t r = 0; r < learner->sensors; r++) {
        rgs_calibration fit = {0};
        RGS_TRY(fit_sensor(context, held_out, learner, r, &fit));
        *loss += fit.loss;
    }
    return ROGSURE_OK;
}

/* Turns one sensor's weights and held-out scores into evidence. */
static rogsure_status calibrate_sensor(rgs_context *context, const rgs_held_out *held,
                                       const rgs_learner *learner, int64_t sensor)
{
    const int64_t n = held->labels.samples, classes = held->labels.classes;
    RGS_SCRATCH(scratch);
    rgs_calibration fit = {rgs_option_number(context->config, RGS_OPT_SVM_GAIN),
                           RGS_ALLOC(&scratch, double, classes), 0};
    RGS_TRY(scratch.status);
    if (isnan(fit.gain))
        RGS_TRY(fit_sensor(context, held, learner, sensor, &fit));
    const rgs_matrix weights = rgs_event_weights(learner, sensor, held->feature);
    rgs_apply_calibration(&fit, &weights);
    for (int64_t i = 0; i < n; i++) {
        rgs_dscale(fit.gain, rgs_held_scores(held, sensor, i), classes);
        rgs_daxpy(1, fit.offsets, rgs_held_scores(held, sensor, i), classes);
    }
    return ROGSURE_OK;
}

/* The evidence less its mean over the samples of the same event, and zero where there is none. */
static void find_noise(const rgs_held_out *held, const rgs_learner *learner, int64_t sensor,
                       const rgs_matrix *means, double *noise)
{
    const int64_t classes = held->labels.classes;
    for (int pass = 0; pass < 2; pass++)
        for (int64_t i = 0; i < held->labels.samples; i++) {
            if (!(stand_ins(held, learner, i) >> sensor & 1))
                continue;
            const double *evidence = rgs_held_scores(held, sensor, i);
            double *sums = rgs_row(means, held->labels.of[i]); /* their count comes last */
            if (pass == 0) {
                rgs_daxpy(1, evidence, sums, classes);
                sums[classes]++;
            } else {
                rgs_daxpy(1, evidence, noise + i * classes, classes);
                rgs_daxpy(-1 / sums[classes], sums, noise + i * classes, classes);
            }
        }
}

static rogsure_status measure_overlap(const rgs_held_out *held, const rgs_learner *learner,
                                      double *overlap)
{
    const int64_t sensors = learner->sensors, classes = held->labels.classes;
    RGS_SCRATCH(scratch);
    const rgs_matrix noise = rgs_matrix_alloc(&scratch, sensors, held->labels.samples * classes);
    for (int64_t r = 0; r < sensors; r++) {
        const rgs_matrix means = rgs_matrix_alloc(&scratch, classes, classes + 1);
        RGS_TRY(scratch.status);
        find_noise(held, learner, r, &means, rgs_row(&noise, r));
        for (int64_t s = 0; s <= r; s++)
            overlap[r * sensors + s] = overlap[s * sensors + r] =
                rgs_ddot(rgs_row(&noise, r), rgs_row(&noise, s), noise.columns);
    }
    return ROGSURE_OK;
}

/* Corrects for noise that is not Gaussian, on a random set of `count` sensors for each sample. */
static rogsure_status temper(rgs_context *context, const rgs_held_out *held,
                             const rgs_learner *learner, int64_t count)
{
    const int64_t n = held->labels.samples, classes = held->labels.classes;
    RGS_SCRATCH(scratch);
    int32_t *labels = RGS_ALLOC_RAW(&scratch, int32_t, n);
    const rgs_matrix pooled = rgs_matrix_alloc(&scratch, n, classes);
    RGS_TRY(scratch.status);
    rgs_random random = rgs_random_stream(context->seed, SUBSET_STREAM);
    for (int64_t i = 0; i < n; i++) {
        uint64_t working = stand_ins(held, learner, i);
        while (__builtin_popcountll(working) > count)
            working &= ~(UINT64_C(1) << rgs_random_below(&random, learner->sensors));
        labels[i] = __builtin_popcountll(working) == count ? held->labels.of[i] : -1;
        const double factor = rgs_pooling_factor(learner, held->feature, working);
        for (int64_t r = 0; r < learner->sensors; r++)
            if (working >> r & 1)
                rgs_daxpy(factor, rgs_held_scores(held, r, i), rgs_row(&pooled, i), classes);
    }
    rgs_calibration fit = {0};
    RGS_TRY(rgs_calibrate(context, pooled.values, (rgs_labels){n, classes, labels}, held->log_prior,
                          &fit));
    learner->tempering[held->feature * learner->sensors + count] = fit.gain;
    return ROGSURE_OK;
}

rogsure_status rgs_calibrate_recovery(rgs_context *context, const rgs_held_out *held_out,
                                      const rgs_learner *learner)
{
    const int64_t sensors = learner->sensors, feature = held_out->feature;
    double *overlap = learner->overlap + feature * sensors * sensors;
    for (int64_t r = 0; r < sensors; r++) {
        learner->tempering[feature * sensors + r] = 1;
        for (int64_t s = 0; s < sensors; s++)
            overlap[r * sensors + s] = 1; /* the paper's plain mean */
        if (r != learner->feature[feature].sensor)
            RGS_TRY(calibrate_sensor(context, held_out, learner, r));
    }
    if (!isnan(rgs_option_number(context->config, RGS_OPT_SVM_GAIN)))
        return ROGSURE_OK;
    RGS_TRY(measure_overlap(held_out, learner, overlap));
    for (int64_t count = 2; count < sensors; count++)
        RGS_TRY(temper(context, held_out, learner, count));
    return ROGSURE_OK;
}
