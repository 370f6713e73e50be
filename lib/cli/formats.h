/* The file formats. A new one defines a `format` and joins the list in input.c. */
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include <stddef.h>

#include <rogsure/sparse.h>

#include "arguments.h"
#include "texts.h"

/* A whole file, with a NUL after its `size` bytes. */
typedef struct file {
    const char *path;
    const char *variables;     /* what follows the colon of FILE:NAME, or NULL */
    const texts *ids;          /* for a file of classes: those of the views' samples, or NULL */
    const struct matrix *view; /* for a file of classes: the first view, or NULL */
    char *bytes;
    size_t size;
} file;

/* Known classes, one per sample, and the samples' IDs. Either list may be empty. */
typedef struct annotation {
    texts classes, ids;
    bool ids_are_named; /* by a heading or a flag, so 1, 2, 3 are more than the rows' numbers */
} annotation;

/* A column with a heading and another cell in each row, by which views could be paired. */
typedef struct key_column {
    char *heading;
    texts cells;
    bool is_feature;
} key_column;

/* Samples in rows, at least 1 x 1, contiguous in either order. Owns all it points to. */
typedef struct matrix {
    char *name;
    void *storage; /* holds `values` */
    const void *values;
    rogsure_sparse *sparse; /* instead of `values`; holds the transpose if `by_columns` */
    bool is_double, by_columns;
    bool may_be_transposed; /* the file does not say which side counts the samples */
    int64_t rows, columns;
    texts names;       /* of the columns; empty if the file has none */
    texts *categories; /* NULL, or per column the names of its values 0, 1, ...; none for numbers */
    char *settings;    /* how the features were made, a "key=value" a line; or NULL */
    annotation known;
    key_column *key; /* the one that gave the IDs comes first */
    int64_t keys;
    int64_t *gap, gaps; /* rows without any cell filled, by their place had they been kept */
} matrix;

/* What the files of a run have yielded so far. */
typedef struct harvest {
    matrix *view;
    int64_t views;
    texts found_columns; /* those items of the column flags that some table has */
} harvest;

/* Both readers take over the bytes. */
typedef struct format {
    bool (*recognises)(const file *source);
    void (*read_views)(file source, const reading *how, harvest *found);
    annotation (*read_classes)(file source, int64_t samples);
} format;

extern const format npy_format, npz_format, mat_format, table_format;

/* Tells the user, on standard error, of a decision about a file. */
void note(const char *path, const char *message, ...) __attribute__((format(printf, 2, 3)));
/* Until it is called with NULL, this thread's notes go to `list`, without their path. */
void notes_divert(texts *list);

/* `check` for a call that is given the contents of a file: the message names it. */
void check_file(const char *path, rogsure_status status);

/* load.c. Reads to the end, of a pipe too. A compressed file, or an archive of one file, gives what
 * it holds, and UTF-16 becomes UTF-8. A .npz file stays whole. Fails on a known format that no
 * reader takes. */
file file_load(const char *path);

/* The files in an archive. Each has the archive's path, and its name in `names`. */
typedef struct file_list {
    texts names;
    file *item;
} file_list;

/* Unpacks all of a zip or tar archive, or a compressed file. Any other file has no members. Fails
 * if it is damaged, or too large for the memory. */
file_list archive_members(const file *source);
/* Frees the bytes too, so set those that a reader took over to NULL. */
void file_list_free(file_list *list);

void harvest_add(harvest *found, matrix view);

double matrix_entry(const matrix *dense, int64_t index); /* counts in storage order */
double matrix_at(const matrix *dense, int64_t row, int64_t column);
/* Takes over doubles by rows, in place of the values that it had. */
void matrix_replace(matrix *dense, double *values, int64_t rows, int64_t columns);
void matrix_transpose(matrix *m);
/* The view's key with this heading, or NULL. */
const key_column *matrix_key(const matrix *m, const char *heading);
void matrix_free(matrix *m);

/* The name of a numbered class; fails unless `value` is whole. `index` counts from 0. */
char *class_of_number(const char *path, int64_t index, double value);
/* One class per entry of a dense vector. */
texts classes_of_vector(const matrix *vector);

#endif
