/* The files of one run, read and checked against each other. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <rogsure/data.h>

#include "arguments.h"
#include "formats.h"

typedef struct input {
    int64_t samples, views;
    matrix *view;
    rogsure_data *data; /* points into `view` */
    int32_t *truth;     /* NULL without --truth */
} input;

/* Says on standard error what it read. */
input input_read(const arguments *given);
void input_free(input *in);

#endif
