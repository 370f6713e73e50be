/* Event probabilities from sensor data, also when a sensor is missing: see docs/event-learning.md.
 * A sensor is a view. The features here are those that have a sensor, and their events are pieces.
 */
#ifndef RGS_EVENTS_LEARNER_H
#define RGS_EVENTS_LEARNER_H

#include "events/calibrate.h"
#include "events/scenario.h"

typedef struct rgs_learnt_feature {
    int64_t sensor, events;
    int64_t first_event, first_piece; /* among the learner's, and among the scenario's */
} rgs_learnt_feature;

/* Every step from a sensor to its evidence about an event is linear, through an SVM or a hidden
 * space alike, so each sensor keeps only their product. */
typedef struct rgs_learnt_sensor {
    int64_t columns;
    double *mean;
    double *weights; /* events x (columns + 1): from a centred row and a 1 to evidence */
} rgs_learnt_sensor;

typedef struct rgs_learner {
    int64_t sensors, features;
    int64_t events; /* over all features */
    rgs_learnt_feature feature[ROGSURE_SCENARIO_MAX_FEATURES];
    rgs_learnt_sensor sensor[ROGSURE_SCENARIO_MAX_SENSORS];
    double *log_prior; /* events */
    double *overlap; /* features x sensors x sensors: the covariance of the noise in the evidence */
    double *tempering; /* features x sensors: a factor for each number of working sensors */
} rgs_learner;

/* Sets the counts and features of a zeroed learner. Refuses a scenario with nothing to learn. */
rogsure_status rgs_learner_outline(const rogsure_scenario *scenario, rgs_learner *learner);

/* Fills an outlined learner from `arena`, given a view for each sensor and labels for each feature.
 * Reads the options whose names begin with svm_ and hidden_, and writes to the report. */
rogsure_status rgs_learner_fit(rgs_context *context, const rogsure_data *data,
                               const rgs_labels *labels, rgs_arena *arena, rgs_learner *learner);

/* Fills the learner's columns of `pieces`, which is samples x the scenario's pieces. A sensor whose
 * row is all NaN is recovered from the others; a sample that has no sensor gets NaN. Checks that
 * each sensor's view has the width of the fit. */
rogsure_status rgs_learner_predict(rgs_context *context, const rgs_learner *learner,
                                   const rogsure_data *data, rgs_matrix pieces);

#endif
