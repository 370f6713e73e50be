#include "input.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

/* Contents decide, not the name; the first match wins. */
static const format *const formats[] = {&npy_format, &table_format};

/* Reads to the end without asking for a size, so that pipes work too. */
static file load(const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        fail("cannot read %s: %s", path, strerror(errno));
    file source = {.path = path};
    size_t capacity = BUFSIZ;
    do {
        capacity *= 2;
        source.bytes = resize(source.bytes, capacity + 1, 1);
        source.size += fread(source.bytes + source.size, 1, capacity - source.size, stream);
    } while (source.size == capacity);
    if (ferror(stream))
        fail("cannot read %s: %s", path, strerror(errno));
    (void)fclose(stream);
    source.bytes[source.size] = '\0';
    return source;
}

static matrix read_matrix(const char *path)
{
    const file source = load(path);
    for (size_t i = 0; i < sizeof formats / sizeof(const format *); i++)
        if (formats[i]->recognises(&source))
            return formats[i]->read(source);
    fail("%s is neither a .npy file nor a UTF-8 text table", path);
}

/* Counts in storage order. */
static double entry(const matrix *m, int64_t index)
{
    return m->is_double ? ((const double *)m->values)[index] : ((const float *)m->values)[index];
}

static void describe_view(const matrix *m, int64_t view)
{
    int64_t missing = 0;
    for (int64_t i = 0; i < m->rows * m->columns; i++)
        missing += isnan(entry(m, i)) != 0;
    (void)fprintf(stderr, "view %" PRId64 ": %s, %" PRId64 " samples x %" PRId64 " features", view,
                  m->name, m->rows, m->columns);
    if (missing > 0)
        (void)fprintf(stderr, ", %" PRId64 " missing", missing);
    (void)fputc('\n', stderr);
}

static void add_view(rogsure_data *data, const matrix *m)
{
    const int64_t row_stride = m->by_columns ? 1 : m->columns;
    const int64_t column_stride = m->by_columns ? m->rows : 1;
    check(m->is_double
              ? rogsure_data_add_view_f64(data, m->values, m->columns, row_stride, column_stride)
              : rogsure_data_add_view_f32(data, m->values, m->columns, row_stride, column_stride));
}

static int32_t *read_truth(const char *path, int64_t samples)
{
    const matrix m = read_matrix(path);
    if (m.rows * m.columns != samples || (m.rows > 1 && m.columns > 1))
        fail("%s has %" PRId64 " x %" PRId64
             " values, but --truth needs one class for each of the %" PRId64 " samples",
             path, m.rows, m.columns, samples);
    int32_t *truth = resize(NULL, (size_t)samples, sizeof *truth);
    for (int64_t i = 0; i < samples; i++) {
        const double value = entry(&m, i);
        if (value != floor(value) || fabs(value) > INT32_MAX)
            fail("%s: entry %" PRId64 " is %g, not a 32-bit integer", path, i + 1, value);
        truth[i] = (int32_t)value;
    }
    free(m.storage);
    return truth;
}

static void name_classes(input *in)
{
    in->class_names = resize(NULL, (size_t)in->samples, sizeof *in->class_names);
    for (int64_t i = 0; i < in->samples; i++) {
        int32_t c = 0;
        while (c < in->classes && strtol(in->class_names[c], NULL, 10) != in->truth[i])
            c++;
        if (c == in->classes)
            in->class_names[in->classes++] = format_text("%" PRId32, in->truth[i]);
        in->truth[i] = c;
    }
}

input input_read(const arguments *given)
{
    input in = {.views = given->views, .view = resize(NULL, (size_t)given->views, sizeof(matrix))};
    for (int64_t t = 0; t < in.views; t++) {
        const matrix m = in.view[t] = read_matrix(given->view_paths[t]);
        describe_view(&m, t);
        if (t == 0)
            check(rogsure_data_create(in.samples = m.rows, &in.data));
        if (m.rows != in.samples)
            fail("%s has %" PRId64 " rows, but %s has %" PRId64 ": each view needs one per sample",
                 m.name, m.rows, in.view[0].name, in.samples);
        add_view(in.data, &m);
    }
    in.paths = resize(NULL, (size_t)in.views + 1, sizeof *in.paths);
    for (; in.files < in.views; in.files++)
        in.paths[in.files] = format_text("%s", given->view_paths[in.files]);
    if (given->truth_path) {
        in.paths[in.files++] = format_text("%s", given->truth_path);
        in.truth = read_truth(given->truth_path, in.samples);
        name_classes(&in);
    }
    return in;
}

void input_free(input *in)
{
    for (int64_t t = 0; t < in->views; t++)
        free(in->view[t].storage);
    free(in->view);
    free(in->truth);
    for (int64_t c = 0; c < in->classes; c++)
        free(in->class_names[c]);
    free(in->class_names);
    for (int64_t f = 0; f < in->files; f++)
        free(in->paths[f]);
    free(in->paths);
    rogsure_data_free(in->data);
}
