/* Printing probabilities and decisions. */
#ifndef CLI_EVENTS_VERDICTS_H
#define CLI_EVENTS_VERDICTS_H

#include "../input.h"
#include "fusion.h"

/* A row of each per sample. */
typedef struct verdicts {
    double *objects;
    double *pieces; /* NULL unless they are to be shown */
    int32_t *decisions;
    int64_t objects_length, pieces_length;
} verdicts;

verdicts verdicts_make(const fusion *model, int64_t samples, bool with_pieces);
void verdicts_free(verdicts *found);

/* A table with tabs, or one JSON object; and the accuracy, if the input has classes. */
void verdicts_print(const verdicts *found, const fusion *model, const input *in, bool json);

#endif
