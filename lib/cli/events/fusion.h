/* A scenario with its names in lists, and the model of it if there is one. */
#ifndef CLI_EVENTS_FUSION_H
#define CLI_EVENTS_FUSION_H

#include <rogsure/events.h>

#include "../saved.h"

typedef struct fusion {
    const rogsure_scenario *scenario; /* `parsed`, or that of `events` */
    rogsure_scenario *parsed;
    rogsure_events *events; /* NULL if there is only a scenario */
    double rho;
    texts sensors, features;
    texts pieces;  /* as FEATURE:PIECE */
    texts objects; /* and "none" */
} fusion;

typedef struct feature {
    int64_t sensor, first_piece, pieces;
    int32_t has_classes;
} feature;

/* From a scenario's text, or from a saved model. */
fusion fusion_parse(const file *source);
fusion fusion_load(const saved_model *saved);
void fusion_free(fusion *model);

feature feature_at(const fusion *model, int64_t index);

/* Without its feature's. */
const char *piece_name(const fusion *model, int64_t piece);

const rogsure_inputs *fusion_inputs(const fusion *model);

/* The width of a sensor's view. */
int64_t fusion_columns(const fusion *model, int64_t sensor);

/* Lines, or a JSON object that the caller closes. */
void fusion_describe(const fusion *model, bool json);

#endif
