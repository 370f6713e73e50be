/* Fitting a learner, and its place in a file. */
#include <string.h>

#include "core/data.h"
#include "core/report.h"
#include "core/storage.h"
#include "events/classifier.h"
#include "events/learnt.h"

static rogsure_status check_features(const rogsure_data *data, const rgs_learnt_feature *feature,
                                     int64_t features)
{
    RGS_TRY(rgs_check_count("sensors", data->views, RGS_LEARNER_MAX_SENSORS));
    RGS_TRY(rgs_check_count("features", features, RGS_LEARNER_MAX_FEATURES));
    for (int64_t k = 0; k < features; k++) {
        RGS_TRY(rgs_check_count("events of a feature", feature[k].events, RGS_LEARNER_MAX_EVENTS));
        if (feature[k].sensor < 0 || feature[k].sensor >= data->views)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "feature %" PRId64 " belongs to sensor %" PRId64
                            ", but the data have %" PRId64 " (all counted from 0)",
                            k, feature[k].sensor, data->views);
    }
    return ROGSURE_OK;
}

/* Allocates all that is learnt, once the sizes are set. */
static rogsure_status allocate(const rgs_context *context, const rogsure_data *data,
                               rgs_arena *arena, rgs_learner *learner)
{
    const double rows = (double)(data->samples + learner->events);
    RGS_TRY(rgs_check_memory(context, "learning events",
                             rows * (double)data->features * sizeof(double)));
    const int64_t pairs = learner->features * learner->sensors;
    for (int64_t r = 0; r < learner->sensors; r++) {
        learner->sensor[r].mean = RGS_ALLOC(arena, double, learner->columns[r]);
        learner->sensor[r].weights =
            rgs_matrix_alloc(arena, learner->events, learner->columns[r] + 1).values;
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
    RGS_TRY(rgs_readings_of(x, arena, readings));
    if (!memchr(readings->present, true, (size_t)x.rows))
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "sensor %" PRId64 " (counted from 0) is missing in every sample", sensor);
    return ROGSURE_OK;
}

static rogsure_status read_labels(const rgs_learner *learner, const int32_t *events,
                                  int64_t samples, int64_t k, rgs_arena *arena, rgs_labels *labels)
{
    int32_t *of = RGS_ALLOC_RAW(arena, int32_t, samples);
    RGS_TRY(arena->status);
    *labels = (rgs_labels){samples, learner->feature[k].events, of};
    for (int64_t i = 0; i < samples; i++) {
        of[i] = events[i * learner->features + k];
        if (of[i] < -1 || of[i] >= labels->classes)
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "sample %" PRId64 " has event %" PRId32 " of feature %" PRId64
                            ", which has %" PRId64 " (all counted from 0)",
                            i, of[i], k, labels->classes);
    }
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

static rogsure_status learn(rgs_context *context, const rogsure_data *data, const int32_t *events,
                            const rgs_learner *learner)
{
    RGS_SCRATCH(scratch);
    rgs_readings *readings = RGS_ALLOC(&scratch, rgs_readings, learner->sensors);
    rgs_labels *labels = RGS_ALLOC(&scratch, rgs_labels, learner->features);
    rgs_classifier *classifiers = RGS_ALLOC(&scratch, rgs_classifier, learner->features);
    RGS_TRY(scratch.status);
    for (int64_t k = 0; k < learner->features; k++)
        RGS_TRY(read_labels(learner, events, data->samples, k, &scratch, &labels[k]));
    for (int64_t r = 0; r < learner->sensors; r++) {
        RGS_TRY(read_sensor(data, r, &scratch, &readings[r]));
        memcpy(learner->sensor[r].mean, readings[r].mean,
               (size_t)learner->columns[r] * sizeof(double));
    }
    for (int64_t k = 0, first = 0; k < learner->features; first += labels[k++].classes) {
        RGS_TRY(rgs_progress(context, "event classifiers", (double)k / (double)learner->features));
        const int64_t sensor = learner->feature[k].sensor;
        classifiers[k].weights = rgs_event_weights(learner, sensor, first, labels[k].classes);
        classifiers[k].log_prior = learner->log_prior + first;
        RGS_TRY(learn_feature(context, &readings[sensor], k, labels[k], &classifiers[k]));
    }
    RGS_TRY(rgs_report_classifiers(context, classifiers, learner->features));
    return learner->sensors > 1 ? rgs_learn_recovery(context, readings, labels, learner)
                                : ROGSURE_OK;
}

rogsure_status rgs_learner_fit(rgs_context *context, const rogsure_data *data,
                               const rgs_learnt_feature *feature, int64_t features,
                               const int32_t *events, rgs_arena *arena, rgs_learner *learner)
{
    RGS_TRY(check_features(data, feature, features));
    *learner = (rgs_learner){.sensors = data->views,
                             .features = features,
                             .columns = RGS_ALLOC(arena, int64_t, data->views),
                             .feature = RGS_CLONE(arena, rgs_learnt_feature, feature, features)};
    RGS_TRY(arena->status);
    for (int64_t r = 0; r < data->views; r++)
        learner->columns[r] = data->view[r].features;
    for (int64_t k = 0; k < features; k++)
        learner->events += feature[k].events;
    RGS_TRY(allocate(context, data, arena, learner));
    return learn(context, data, events, learner);
}

rogsure_status rgs_learner_transfer(rgs_archive *archive, rgs_learner *learner)
{
    RGS_TRY(rgs_transfer_integer(archive, &learner->sensors, 1, RGS_LEARNER_MAX_SENSORS));
    RGS_TRY(rgs_transfer_integer(archive, &learner->features, 1, RGS_LEARNER_MAX_FEATURES));
    const int64_t sensors = learner->sensors, features = learner->features;
    RGS_TRY(rgs_make_room(archive, (void **)&learner->columns, sensors, sizeof(int64_t)));
    RGS_TRY(
        rgs_make_room(archive, (void **)&learner->feature, features, sizeof(rgs_learnt_feature)));
    for (int64_t k = 0; k < features; k++) {
        rgs_learnt_feature *feature = &learner->feature[k];
        RGS_TRY(rgs_transfer_integer(archive, &feature->sensor, 0, sensors - 1));
        RGS_TRY(rgs_transfer_integer(archive, &feature->events, 1, RGS_LEARNER_MAX_EVENTS));
        if (archive->arena)
            learner->events += feature->events;
    }
    for (int64_t r = 0; r < sensors; r++) {
        RGS_TRY(rgs_transfer_integer(archive, &learner->columns[r], 1, ROGSURE_MAX_FEATURES));
        const int64_t weights = learner->events * (learner->columns[r] + 1);
        RGS_TRY(rgs_transfer_doubles(archive, &learner->sensor[r].mean, learner->columns[r]));
        RGS_TRY(rgs_transfer_doubles(archive, &learner->sensor[r].weights, weights));
    }
    const int64_t pairs = features * sensors, triples = pairs * sensors;
    RGS_TRY(rgs_transfer_doubles(archive, &learner->log_prior, learner->events));
    RGS_TRY(rgs_transfer_doubles(archive, &learner->overlap, triples));
    return rgs_transfer_doubles(archive, &learner->tempering, pairs);
}
