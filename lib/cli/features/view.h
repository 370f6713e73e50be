/* What `features audio` and `features magnetic` share: from many files to one view. */
#ifndef CLI_FEATURES_VIEW_H
#define CLI_FEATURES_VIEW_H

#include <rogsure/signal.h>

#include "../arguments.h"
#include "../texts.h"

/* One file, and what came of it. */
typedef struct recording {
    const char *path;
    double *features; /* the sensor allocates them */
    char *settings;   /* and, for the first file, these */
    int64_t feature_count, length;
    rogsure_signal_event event;
    texts notes;
} recording;

typedef struct sensor {
    const char *const *extensions; /* of the files that a folder stands for; ends with NULL */
    /* Called for the first file alone, and then for the others in parallel. It fails
     * unless the features are comparable with the first file's. */
    void (*extract)(recording *item, const rogsure_signal_config *config, const reading *how);
} sensor;

extern const flag_group features_flags;

void features_run(const sensor *kind, const arguments *given);

/* Fails with the file's name and the signal library's message, unless its call succeeded. */
void features_check(const recording *item, rogsure_status status);

#endif
