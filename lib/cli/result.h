/* Printing what fit or predict found. */
#ifndef CLI_RESULT_H
#define CLI_RESULT_H

#include <rogsure/report.h>

#include "input.h"

typedef struct result {
    const int32_t *labels; /* one per sample of the input */
    int64_t clusters;
    const rogsure_report *report; /* may be NULL */
} result;

/* The summary goes to standard error; the labels, or one JSON object, to standard output. */
void result_print(const result *found, const input *in, bool json);

/* Prints entries and warnings on standard error. */
void summarise_report(const rogsure_report *report);

#endif
