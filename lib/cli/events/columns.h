/* Tables whose columns are found by the scenario's names; other columns are passed over. A .npy
 * file has no names, and holds all the columns in the scenario's order. */
#ifndef CLI_EVENTS_COLUMNS_H
#define CLI_EVENTS_COLUMNS_H

#include "fusion.h"

/* Both return doubles by rows, with the samples' IDs if there are any. */

/* A column for each feature. A class is written as its name, and becomes its number. IDs may be
 * headed like those of `view`. */
matrix read_values(const char *path, const reading *how, const fusion *model, const matrix *view);

/* A column for each piece. A table may leave out one piece of each feature, which gets the rest. */
matrix read_probabilities(const char *path, const reading *how, const fusion *model);

#endif
