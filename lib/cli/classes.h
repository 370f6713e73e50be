/* Printing labels, by the names of their classes if they have any. */
#ifndef CLI_CLASSES_H
#define CLI_CLASSES_H

#include "input.h"

/* Prints each sample's class: a line each, or the first members of a JSON object that the caller
 * closes. A label without a name is printed as its number. */
void print_labels(const int32_t *labels, const texts *classes, const input *in, bool json);

/* The share of samples that are named right, if the input has classes: on standard error, and
 * perhaps as a JSON member with a comma before it. */
void print_accuracy(const int32_t *labels, const texts *classes, const input *in, bool json);

/* A line, or a JSON member with a comma before it. */
void print_names(const char *key, const texts *names, bool json);

/* The same for a model's classes, if it has any. JSON gets them as numbers if all are. */
void print_classes(const texts *classes, bool json);

#endif
