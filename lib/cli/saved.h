/* Model files of any kind, with the names of their classes. */
#ifndef CLI_SAVED_H
#define CLI_SAVED_H

#include <rogsure/inputs.h>
#include <rogsure/saved.h>

#include "formats.h"

typedef struct saved_model {
    file source;
    rogsure_saved_kind kind;
    texts classes; /* empty if the file names none */
} saved_model;

saved_model saved_read(const char *path);
saved_model saved_of(file source); /* takes over the bytes */
void saved_free(saved_model *saved);

/* Fails unless the model is of the `wanted` kind, and says which command takes it. */
void saved_require(const saved_model *saved, rogsure_saved_kind wanted);

/* The caller frees it. */
rogsure_uos *load_uos(const saved_model *saved);

/* Ends the line or the JSON object of a view with what the model knows of it. */
void describe_inputs(const rogsure_inputs *inputs, int64_t view, bool json);

/* For `rogsure info`, and defined by the command that makes each kind. */
void describe_m2cc(const saved_model *saved, bool json);
void describe_events(const saved_model *saved, bool json);

#endif
