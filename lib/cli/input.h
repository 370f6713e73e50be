/* The files of one run, read and checked against each other. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <rogsure/data.h>

#include "arguments.h"
#include "formats.h"

typedef struct input {
    int64_t samples, views;
    matrix *view;           /* each has a `name` to show and `columns` features */
    rogsure_data *data;     /* points into `view` */
    int32_t *truth;         /* an index into `classes` per sample; NULL if no classes are known */
    texts classes;          /* as the file spells them */
    const texts *ids;       /* empty if no view has any */
    const texts *shown_ids; /* to print beside the labels, or NULL */
    texts paths;            /* of the files that were read */
} input;

/* Says on standard error what it read. */
input input_read(const arguments *given);
/* The same for one view that the caller has read. Takes it over. */
input input_of_view(matrix view, const arguments *given);
void input_free(input *in);

/* `data` will point into `m`. */
void input_add_view(rogsure_data *data, matrix *m);

/* Writes a new view of the same samples as .npy, with their IDs, and says so on standard error. */
void input_write_view(const input *in, const char *path, const double *values, int64_t columns);

#endif
