/* A model of events, with its names. */
#ifndef CLI_EVENTS_FUSION_H
#define CLI_EVENTS_FUSION_H

#include "../saved.h"
#include "scenario.h"

typedef struct fusion {
    rogsure_events *events; /* NULL if there is only a scenario */
    outline names;
    double rho;
} fusion;

/* Takes over `events`. */
fusion fusion_of(rogsure_events *events);
fusion fusion_load(const saved_model *saved);
void fusion_free(fusion *model);

/* The width of a sensor's view. */
int64_t fusion_columns(const fusion *model, int64_t sensor);

/* Lines, or a JSON object that the caller closes. */
void fusion_describe(const fusion *model, bool json);

#endif
