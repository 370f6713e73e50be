/* A scenario as the command needs it: its names in lists. */
#ifndef CLI_EVENTS_SCENARIO_H
#define CLI_EVENTS_SCENARIO_H

#include <rogsure/events.h>

#include "../formats.h"

typedef struct outline {
    const rogsure_scenario *scenario; /* borrowed */
    texts sensors, features;
    texts pieces;  /* as FEATURE:PIECE */
    texts objects; /* and "none" */
} outline;

typedef struct feature {
    int64_t sensor, first_piece, pieces;
    int32_t has_classes;
} feature;

/* The caller frees it. */
rogsure_scenario *scenario_parse(const file *source);

outline outline_of(const rogsure_scenario *scenario);
void outline_free(outline *names);

feature feature_at(const outline *names, int64_t index);

/* Without its feature's. */
const char *piece_name(const outline *names, int64_t piece);

#endif
