/* A scenario with the classifiers of its features. */
#ifndef RGS_EVENTS_EVENTS_H
#define RGS_EVENTS_EVENTS_H

#include "core/inputs.h"
#include "events/learner.h"

struct rogsure_events {
    rgs_arena memory;
    rogsure_scenario scenario;
    rogsure_inputs inputs;
    rgs_learner learner;
    double *shares; /* of each piece among the training samples */
    double rho;
};

#endif
