/* Fitting a learner. */
#include <string.h>

#include "core/data.h"
#include "core/report.h"
#include "events/classifier.h"
#include "events/learnt.h"

rogsure_status rgs_learner_outline(const rogsure_scenario *scenario, rgs_learner *learner)
{
    learner->sensors = scenario->sensors;
    for (int64_t k = 0; k < scenario->features; k++) {
        const rgs_feature *feature = &scenario->feature[k];
        if (feature->sensor < 0)
            continue;
        learner->feature[learner->features++] = (rgs_learnt_feature){
            feature->sensor, feature->pieces, learner->events, feature->first_piece};
        learner->events += feature->pieces;
    }
    if (learner->features == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA, "nothing to learn: no feature is 'from' a sensor");
    return ROGSURE_OK;
}

static rogsure_status allocate(const rgs_context *context, const rogsure_data *data,
                               rgs_arena *arena, rgs_learner *learner)
{
    const double rows = (double)(data->samples + learner->events);
    RGS_TRY(rgs_check_memory(context, "learning events",
                             rows * (double)data->features * sizeof(double)));
    const int64_t pairs = learner->features * learner->sensors;
    for (int64_t r = 0; r < learner->sensors; r++) {
        const int64_t m = data->view[r].features;
        learner->sensor[r] = (rgs_learnt_sensor){
            m, RGS_ALLOC(arena, double, m), rgs_matrix_alloc(arena, learner->events, m + 1).values};
    }
    learner->log_prior = RGS_ALLOC(arena, double, learner->events);
    learner->overlap = rgs_matrix_alloc(arena, pairs, learner->sensors).values;
    learner->tempering = RGS_ALLOC(arena, double, pairs);
    return arena->status;
}

static rogsure_status read_sensor(const rogsure_data *data, int64_t sensor, rgs_arena *arena,
                                  rgs_readings *readings)
{
    const rgs_matrix x = rgs_matrix_alloc(arena, data->samples, data->view[sensor].features);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_data_read_rows(data, sensor, 0, false, &x));
    RGS_TRY(rgs_readings_of(x, &data->view[sensor], arena, readings));
    if (!memchr(readings->present, true, (size_t)x.rows))
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "sensor %" PRId64 " (counted from 0) is missing in every sample", sensor);
    return ROGSURE_OK;
}

/* A feature's own SVM, from the samples that have both its event and its sensor. */
static rogsure_status learn_feature(rgs_context *context, const rgs_readings *readings, int64_t k,
                                    rgs_labels labels, rgs_classifier *classifier)
{
    RGS_SCRATCH(scratch);
    int32_t *usable = RGS_ALLOC_RAW(&scratch, int32_t, labels.samples);
    bool *seen = RGS_ALLOC(&scratch, bool, labels.classes);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < labels.samples; i++) {
        usable[i] = readings->present[i] ? labels.of[i] : -1;
        if (usable[i] >= 0)
            seen[usable[i]] = true;
    }
    if (!memchr(seen, true, (size_t)labels.classes))
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "no sample has both the sensor and an event of feature %" PRId64
                        " (counted from 0)",
                        k);
    const bool *unseen = memchr(seen, false, (size_t)labels.classes);
    if (unseen)
        RGS_TRY(
            rgs_warn(context,
                     "event %td of feature %" PRId64
                     " (counted from 0) has no training sample, so it will always be improbable",
                     unseen - seen, k));
    labels.of = usable;
    return rgs_classifier_fit(context, readings, labels, classifier);
}

rogsure_status rgs_learner_fit(rgs_context *context, const rogsure_data *data,
                               const rgs_labels *labels, rgs_arena *arena, rgs_learner *learner)
{
    RGS_TRY(allocate(context, data, arena, learner));
    RGS_SCRATCH(scratch);
    rgs_readings *readings = RGS_ALLOC(&scratch, rgs_readings, learner->sensors);
    rgs_classifier *classifiers = RGS_ALLOC(&scratch, rgs_classifier, learner->features);
    RGS_TRY(scratch.status);
    for (int64_t r = 0; r < learner->sensors; r++) {
        RGS_TRY(read_sensor(data, r, &scratch, &readings[r]));
        memcpy(learner->sensor[r].mean, readings[r].mean,
               (size_t)learner->sensor[r].columns * sizeof(double));
    }
    for (int64_t k = 0; k < learner->features; k++) {
        RGS_TRY(rgs_progress(context, "event classifiers", (double)k / (double)learner->features));
        const int64_t sensor = learner->feature[k].sensor;
        classifiers[k].weights = rgs_event_weights(learner, sensor, k);
        classifiers[k].log_prior = learner->log_prior + learner->feature[k].first_event;
        RGS_TRY(learn_feature(context, &readings[sensor], k, labels[k], &classifiers[k]));
    }
    RGS_TRY(rgs_report_classifiers(context, classifiers, learner->features));
    return learner->sensors > 1 ? rgs_learn_recovery(context, readings, labels, learner)
                                : ROGSURE_OK;
}
