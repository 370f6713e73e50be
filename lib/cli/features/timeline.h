/* Telling a log's clock from its axes, and spacing its samples evenly in time.
 * The Python package compiles this too, so nothing here exits. */
#ifndef CLI_FEATURES_TIMELINE_H
#define CLI_FEATURES_TIMELINE_H

#include <stdint.h>

enum { TIMELINE_FIND_CLOCK = -2, TIMELINE_NO_CLOCK = -1 };

typedef enum column_use {
    COLUMN_AXIS,        /* numbers; becomes COLUMN_CLOCK if they count or tell the time */
    COLUMN_TIME_OF_DAY, /* in seconds */
    COLUMN_TEXT,        /* its values are not read */
    COLUMN_DROPPED,     /* nor are these */
    COLUMN_CLOCK
} column_use;

/* Mirrored by _Timeline in the Python package. */
typedef struct timeline {
    int64_t length, columns;
    double *values;           /* length x columns; becomes length x axes */
    const char *const *names; /* of the columns; empty if unknown */
    int32_t *uses;            /* a column_use each */
    int64_t clock;            /* a column or one of the two constants; becomes the one found */
    int64_t axes;
    int64_t was_uneven; /* the samples were interpolated */
    int64_t fault_row, fault_column;
} timeline;

/* NULL, or what is wrong with the cell at the fault, as the rest of a sentence. */
const char *timeline_settle(timeline *log);

/* The seconds since midnight in a text such as 2027-01-02T10:15:00.025Z, or NaN. */
double timeline_time_of_day(const char *text);

#endif
