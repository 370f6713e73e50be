/* The parts of a learner that make up for a missing sensor. */
#ifndef RGS_EVENTS_LEARNT_H
#define RGS_EVENTS_LEARNT_H

#include "events/learner.h"
#include "events/readings.h"

/* The rows of a sensor's weights for the events of one feature. */
static inline rgs_matrix rgs_event_weights(const rgs_learner *learner, int64_t sensor, int64_t k)
{
    const int64_t width = learner->sensor[sensor].columns + 1;
    return (rgs_matrix){learner->feature[k].events, width,
                        learner->sensor[sensor].weights + learner->feature[k].first_event * width};
}

/* The factor on the summed evidence of the sensors whose bits are set: 1 if their noise is
 * independent, and 1 / their number if they repeat each other. */
double rgs_pooling_factor(const rgs_learner *learner, int64_t feature, uint64_t working);

/* Held-out scores of one feature, by each sensor through a hidden space. */
typedef struct rgs_held_out {
    int64_t feature;
    rgs_labels labels; /* -1 for a sample that was not held out */
    const double *log_prior;
    const bool *present; /* samples x sensors */
    double *scores;      /* sensors x samples x events of the feature */
} rgs_held_out;

static inline double *rgs_held_scores(const rgs_held_out *held, int64_t sensor, int64_t sample)
{
    return held->scores + (sensor * held->labels.samples + sample) * held->labels.classes;
}

/* Adds the calibrated loss of each other sensor alone to *loss. */
rogsure_status rgs_add_recovery_loss(const rgs_context *context, const rgs_held_out *held_out,
                                     const rgs_learner *learner, double *loss);

/* Calibrates each other sensor's weights for the feature, and their pooling. Overwrites the scores.
 */
rogsure_status rgs_calibrate_recovery(rgs_context *context, const rgs_held_out *held_out,
                                      const rgs_learner *learner);

/* Fills each sensor's weights for the features of the others. */
rogsure_status rgs_learn_recovery(rgs_context *context, const rgs_readings *readings,
                                  const rgs_labels *labels, const rgs_learner *learner);

#endif
