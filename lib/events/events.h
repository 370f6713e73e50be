/* A scenario with the classifiers of its features. */
#ifndef RGS_EVENTS_EVENTS_H
#define RGS_EVENTS_EVENTS_H

#include "events/learner.h"
#include "events/scenario.h"

struct rogsure_events {
    rgs_arena memory;
    rogsure_scenario scenario;
    rgs_learner learner; /* of the features that have a sensor, in order; its events are pieces */
    double *shares;      /* of each piece among the training samples */
    double rho;
};

#endif
