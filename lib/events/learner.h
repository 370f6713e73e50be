/* Event probabilities from sensor data, also when a sensor is missing: see docs/event-learning.md.
 * A sensor is a view. A feature is a quantity that one sensor measures, cut into disjoint events.
 */
#ifndef RGS_EVENTS_LEARNER_H
#define RGS_EVENTS_LEARNER_H

#include <rogsure/data.h>

#include "core/archive.h"
#include "core/context.h"

enum {
    RGS_LEARNER_MAX_SENSORS = 64,
    RGS_LEARNER_MAX_FEATURES = 1024,
    RGS_LEARNER_MAX_EVENTS = 4096
};

typedef struct rgs_learnt_feature {
    int64_t sensor;
    int64_t events; /* 1..RGS_LEARNER_MAX_EVENTS */
} rgs_learnt_feature;

/* Every step from a sensor to its evidence about an event is linear, through an SVM or a hidden
 * space alike, so each sensor keeps only their product. */
typedef struct rgs_learnt_sensor {
    double *mean;
    double *weights; /* events x (columns + 1): from a centred row and a 1 to evidence */
} rgs_learnt_sensor;

typedef struct rgs_learner {
    int64_t sensors, features;
    int64_t events;   /* over all features */
    int64_t *columns; /* of each sensor's data */
    rgs_learnt_feature *feature;
    rgs_learnt_sensor sensor[RGS_LEARNER_MAX_SENSORS];
    double *log_prior; /* events */
    double *overlap; /* features x sensors x sensors: the covariance of the noise in the evidence */
    double *tempering; /* features x sensors: a factor for each number of working sensors */
} rgs_learner;

/* `events` is samples x features: the event that holds, or -1 if that is unknown. All that
 * `learner` points to comes from `arena`. Checks every argument's range, reads the options whose
 * names begin with svm_ and hidden_, and writes to the report. Messages name sensors and features
 * by index. */
rogsure_status rgs_learner_fit(rgs_context *context, const rogsure_data *data,
                               const rgs_learnt_feature *feature, int64_t features,
                               const int32_t *events, rgs_arena *arena, rgs_learner *learner);

/* Fills `probabilities`, samples x learner->events: in a row, feature after feature. A sensor whose
 * row is all NaN is recovered from the others; a sample that has no sensor gets NaN. Checks that
 * the data have the shape of the fit. */
rogsure_status rgs_learner_predict(rgs_context *context, const rgs_learner *learner,
                                   const rogsure_data *data, double *probabilities);

/* Saves, or loads into a zeroed `learner` and validates it. The caller compares its sensors and
 * features with its own. */
rogsure_status rgs_learner_transfer(rgs_archive *archive, rgs_learner *learner);

#endif
