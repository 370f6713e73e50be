/* A scenario with the classifiers of its features. */
#ifndef RGS_EVENTS_EVENTS_H
#define RGS_EVENTS_EVENTS_H

#include "events/learner.h"
#include "inputs/inputs.h"

struct rogsure_events {
    rgs_arena memory;
    rogsure_scenario scenario;
    rogsure_inputs inputs;
    rgs_learner learner;
    double *shares; /* of each piece among the training samples */
    double rho;
};

/* Lets a view match by the name of its sensor, too. */
rogsure_status rgs_events_name_places(rogsure_events *events, rgs_arena *arena);

#endif
