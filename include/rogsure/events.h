/* Event-driven fusion: the probabilities of objects such as "close and (fast or large)", from the
 * sensors that work. See docs/events.md, and the options whose names begin with events_.
 *
 * Each feature is split into disjoint pieces. A row of piece probabilities holds those of feature
 * 0, then those of feature 1, and so on. A row of object probabilities holds each object's and then
 * that of "none"; objects can hold together, so it may sum to more than 1. A decision is the first
 * position of the largest of these. */
#ifndef ROGSURE_EVENTS_H
#define ROGSURE_EVENTS_H

#include <rogsure/config.h>
#include <rogsure/data.h>
#include <rogsure/report.h>

/* A scenario beyond these limits is refused with ROGSURE_ERROR_TOO_LARGE. */
#define ROGSURE_SCENARIO_MAX_BYTES 1048576
#define ROGSURE_SCENARIO_MAX_NAME 128 /* bytes of a name or a number */
#define ROGSURE_SCENARIO_MAX_SENSORS 64
#define ROGSURE_SCENARIO_MAX_FEATURES 256
#define ROGSURE_SCENARIO_MAX_INTERVALS 64 /* of one feature */
#define ROGSURE_SCENARIO_MAX_EVENTS 4096  /* over all features */
#define ROGSURE_SCENARIO_MAX_OBJECTS 1024
#define ROGSURE_SCENARIO_MAX_NESTING 64     /* parentheses */
#define ROGSURE_SCENARIO_MAX_STEPS 4194304  /* to compile the formulas */
#define ROGSURE_SCENARIO_MAX_CELLS 16777216 /* for rogsure_scenario_joint alone */

ROGSURE_BEGIN_DECLS

/* Sensors, features, events and compiled formulas. It is immutable. */
typedef struct rogsure_scenario rogsure_scenario;

/* A scenario with a classifier for each feature. It is immutable, and outlives whatever it was made
 * from. */
typedef struct rogsure_events rogsure_events;

typedef enum rogsure_scenario_part {
    ROGSURE_SCENARIO_SENSOR = 0,
    ROGSURE_SCENARIO_FEATURE = 1,
    ROGSURE_SCENARIO_PIECE = 2, /* numbered over all features */
    ROGSURE_SCENARIO_OBJECT = 3 /* "none" follows the last */
} rogsure_scenario_part;

/* Reads `size` bytes of text, which need no NUL. A mistake is ROGSURE_ERROR_DATA, and its message
 * begins "line L, column C: ". */
ROGSURE_API rogsure_status rogsure_scenario_parse(const char *text, int64_t size,
                                                  rogsure_scenario **scenario);
ROGSURE_API void rogsure_scenario_free(rogsure_scenario *scenario);

/* `pieces` counts over all features, and `objects` leaves out "none". Any output may be NULL. */
ROGSURE_API rogsure_status rogsure_scenario_shape(const rogsure_scenario *scenario,
                                                  int64_t *sensors, int64_t *features,
                                                  int64_t *pieces, int64_t *objects);

/* Borrows a name in UTF-8, or returns NULL if there is no such item. */
ROGSURE_API const char *rogsure_scenario_name(const rogsure_scenario *scenario,
                                              rogsure_scenario_part part, int64_t index);

/* Borrows the text that was parsed, in UTF-8 with a NUL. */
ROGSURE_API const char *rogsure_scenario_text(const rogsure_scenario *scenario);

/* `sensor` is -1 if the feature has none. `classes` is 1 if its values are the numbers of its
 * pieces, from 0, and 0 if it has intervals. Any output may be NULL. */
ROGSURE_API rogsure_status rogsure_scenario_feature(const rogsure_scenario *scenario,
                                                    int64_t feature, int64_t *sensor,
                                                    int64_t *first_piece, int64_t *pieces,
                                                    int32_t *classes);

/* The decision that is true of each sample, given its features' `values` (samples x features,
 * `length` in all): the first object that holds, or the number of objects for "none". */
ROGSURE_API rogsure_status rogsure_scenario_truth(const rogsure_scenario *scenario,
                                                  const double *values, int64_t length,
                                                  int32_t *decisions, int64_t samples);

/* Fuses the caller's `pieces` (samples x pieces) into `objects` (samples x (objects + 1)) and
 * `decisions` (samples); either may be NULL. `rho` runs from 0, for independent features, to 1, for
 * the most mutual information. Each feature's probabilities must sum to 1 within 0.001, and are
 * divided by their sum. A sample with a NaN gets NaN and the decision -1. */
ROGSURE_API rogsure_status rogsure_scenario_fuse(const rogsure_scenario *scenario,
                                                 const double *pieces, int64_t pieces_length,
                                                 double rho, const rogsure_config *config,
                                                 double *objects, int64_t objects_length,
                                                 int32_t *decisions, int64_t samples);

/* The joint distribution for one row of `pieces`: a table with an axis for each feature, the last
 * varying fastest. Fusing does not need it. */
ROGSURE_API rogsure_status rogsure_scenario_joint(const rogsure_scenario *scenario,
                                                  const double *pieces, int64_t pieces_length,
                                                  double rho, double *table, int64_t cells);

/* Learns the features from `data`, which has a view for each sensor, and their true `values`
 * (samples x features, `length` in all). Here and in predicting, a view that is named as a sensor
 * is that sensor's; the others are in the order of the scenario. */
ROGSURE_API rogsure_status rogsure_events_fit(const rogsure_scenario *scenario,
                                              const rogsure_data *data, const double *values,
                                              int64_t length, const rogsure_config *config,
                                              rogsure_events **events, rogsure_report **report);
ROGSURE_API void rogsure_events_free(rogsure_events *events);

/* Borrows the model's own scenario. */
ROGSURE_API rogsure_status rogsure_events_scenario(const rogsure_events *events,
                                                   const rogsure_scenario **scenario);

/* The rho that it fuses with: the option events_rho, or its estimate. */
ROGSURE_API rogsure_status rogsure_events_rho(const rogsure_events *events, double *rho);

/* The number of columns that new data must have in the view of `sensor`. Other headers call
 * these features; here that word is the scenario's. */
ROGSURE_API rogsure_status rogsure_events_columns(const rogsure_events *events, int64_t sensor,
                                                  int64_t *columns);

/* Fills `pieces`, `objects` and `decisions`, shaped as for rogsure_scenario_fuse; any may be NULL.
 * A row of NaN in a view marks a failed sensor, whose features are recovered from the others. A
 * sample with no working sensor gets NaN and the decision -1. A feature without a sensor gets its
 * pieces' shares of the training samples. Time is linear in the samples. */
ROGSURE_API rogsure_status rogsure_events_predict(const rogsure_events *events,
                                                  const rogsure_data *data,
                                                  const rogsure_config *config, double *pieces,
                                                  int64_t pieces_length, double *objects,
                                                  int64_t objects_length, int32_t *decisions,
                                                  int64_t samples);

/* As for a UoS: see uos.h and docs/format.md. */
ROGSURE_API rogsure_status rogsure_events_save(const rogsure_events *events, const char *path);
ROGSURE_API rogsure_status rogsure_events_load(const char *path, rogsure_events **events);
ROGSURE_API rogsure_status rogsure_events_save_memory(const rogsure_events *events, void *buffer,
                                                      int64_t capacity, int64_t *size);
ROGSURE_API rogsure_status rogsure_events_load_memory(const void *buffer, int64_t size,
                                                      rogsure_events **events);

ROGSURE_END_DECLS

#endif
