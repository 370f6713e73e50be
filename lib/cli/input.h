/* The files of one run, read and checked against each other. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <rogsure/inputs.h>
#include <rogsure/join.h>

#include "arguments.h"
#include "formats.h"

typedef struct input {
    int64_t samples, views;
    matrix *view;       /* each has a `name` to show and `columns` features */
    rogsure_data *data; /* points into `view` */
    int32_t *truth;     /* per sample an index into `classes`, or -1; NULL if no class is known */
    texts classes;      /* as the file spells them */
    texts ids;          /* empty if no view has any */
    bool shows_ids;     /* beside the labels */
    texts paths;        /* of the files that were read */
    int64_t *place;     /* per view: the model's view that it is named like, or -1; NULL in a fit */
    rogsure_join *join;
    int64_t lists; /* that the join has */
    int64_t *kept; /* each sample's number in the join */
} input;

/* Says on standard error what it read. */
input input_read(const arguments *given);
/* The same for one view that the caller has read. Takes it over. */
input input_of_view(matrix view, const arguments *given);
void input_free(input *in);

/* Adds view number `t`. `data` will point into `m`. */
void input_add_view(rogsure_data *data, int64_t t, const matrix *m);
/* A name that is NULL or empty changes nothing. */
void input_name_view(rogsure_data *data, int64_t t, const char *name);

/* Gives each view the known name that its own is like, and sets its `place`. */
void input_name_after(input *in, const texts *known);

/* Fails if the data does not suit `given->reading.model`, and warns of what is odd about it. */
void input_check_batch(const rogsure_data *data, const arguments *given);

/* Gives a table of values a row for each sample, which is NaN where the table has none. */
void input_join_values(input *in, matrix *values);

/* Writes a new view of the same samples as .npy, with their IDs, and says so on standard error. */
void input_write_view(const input *in, const char *path, const double *values, int64_t columns);

#endif
