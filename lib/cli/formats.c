/* What the readers share. */
#include "formats.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "fail.h"
#include "flags.h"

enum { LONGEST_NOTE = 1024 };

static _Thread_local texts *diverted_notes;

void notes_divert(texts *list)
{
    diverted_notes = list;
}

void note(const char *path, const char *message, ...)
{
    char text[LONGEST_NOTE];
    va_list values;
    va_start(values, message);
    (void)vsnprintf(text, sizeof text, message, values);
    va_end(values);
    if (diverted_notes)
        texts_add_copy(diverted_notes, text);
    else
        (void)fprintf(stderr, "%s: %s\n", path, text);
}

void check_file(const char *path, rogsure_status status)
{
    if (status != ROGSURE_OK)
        fail("%s: %s", path, rogsure_last_error());
}

void harvest_add(harvest *found, matrix view)
{
    found->view = resize(found->view, (size_t)found->views + 1, sizeof view);
    found->view[found->views++] = view;
}

double matrix_entry(const matrix *dense, int64_t index)
{
    return dense->is_double ? ((const double *)dense->values)[index]
                            : ((const float *)dense->values)[index];
}

double matrix_at(const matrix *dense, int64_t row, int64_t column)
{
    return matrix_entry(dense, dense->by_columns ? column * dense->rows + row
                                                 : row * dense->columns + column);
}

void matrix_replace(matrix *dense, double *values, int64_t rows, int64_t columns)
{
    free(dense->storage);
    dense->values = dense->storage = values;
    dense->is_double = true;
    dense->by_columns = false;
    dense->rows = rows;
    dense->columns = columns;
}

void matrix_transpose(matrix *m)
{
    const int64_t rows = m->rows;
    m->rows = m->columns;
    m->columns = rows;
    m->by_columns = !m->by_columns;
}

const key_column *matrix_key(const matrix *m, const char *heading)
{
    for (int64_t k = 0; k < m->keys; k++)
        if (strcmp(m->key[k].heading, heading) == 0)
            return &m->key[k];
    return NULL;
}

void matrix_free(matrix *m)
{
    for (int64_t k = 0; k < m->keys; k++) {
        free(m->key[k].heading);
        texts_free(&m->key[k].cells);
    }
    free(m->key);
    free(m->name);
    free(m->storage);
    free(m->gap);
    free(m->settings);
    texts_free(&m->names);
    for (int64_t j = 0; m->categories && j < m->columns; j++)
        texts_free(&m->categories[j]);
    free(m->categories);
    rogsure_sparse_free(m->sparse);
    texts_free(&m->known.classes);
    texts_free(&m->known.ids);
}

char *class_of_number(const char *path, int64_t index, double value)
{
    if (!isfinite(value) || value != floor(value))
        fail("%s: entry %" PRId64 " is %g, but a class is a whole number or a name", path,
             index + 1, value);
    return format_text("%.0f", value + 0.0); /* the sum turns -0 into 0 */
}

texts classes_of_vector(const matrix *vector)
{
    if (vector->sparse || (vector->rows > 1 && vector->columns > 1))
        fail("%s has %" PRId64 " x %" PRId64 " values, but --%s needs a dense vector of classes",
             vector->name, vector->rows, vector->columns, classes_flag);
    texts classes = {0};
    for (int64_t i = 0; i < vector->rows * vector->columns; i++)
        texts_add(&classes, class_of_number(vector->name, i, matrix_entry(vector, i)));
    return classes;
}
