/* Printing what a classifier found, by the names of its classes. */
#ifndef CLI_CLASSES_H
#define CLI_CLASSES_H

#include "input.h"

/* Prints each sample's class: a line each, or the first members of a JSON object that the caller
 * closes. If the input has classes, it adds the share that are named right. A label without a name
 * is printed as its number. */
void print_predictions(const int32_t *labels, const texts *classes, const input *in, bool json);

/* That share alone: on standard error, and perhaps as a JSON member with a comma before it. */
void print_accuracy(const int32_t *labels, const texts *classes, const input *in, bool json);

/* For `rogsure info`: a line, or a JSON member with a comma before it. */
void print_classes(const texts *classes, bool json);

#endif
