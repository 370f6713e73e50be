#include "input.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fail.h"
#include "flags.h"
#include "input_align.h"

/* Contents decide, not the name; the first match wins. */
static const format *const formats[] = {&npy_format, &npz_format, &mat_format, &table_format};

/* Loads PATH or PATH:SUFFIX, and adds the path to the input's list. */
static file open_argument(const char *argument, input *in)
{
    const char *colon = access(argument, F_OK) == 0 ? NULL : strrchr(argument, ':');
    char *path =
        format_text("%.*s", (int)(colon ? (size_t)(colon - argument) : strlen(argument)), argument);
    texts_add(&in->paths, path);
    file source = file_load(path);
    source.variables = colon ? colon + 1 : NULL;
    return source;
}

static const format *format_of(const file *source)
{
    for (size_t i = 0; i < sizeof formats / sizeof(const format *); i++) {
        if (!formats[i]->recognises(source))
            continue;
        if (source->variables && formats[i] != &mat_format && formats[i] != &npz_format)
            fail("%s is not a .mat or .npz file, so it has no variable '%s'", source->path,
                 source->variables);
        return formats[i];
    }
    fail("%s is neither a .npy file, a .mat file (version 5 to 7.3) nor a UTF-8 text table; save a "
         "spreadsheet or UTF-16 text as CSV in UTF-8, and unpack an archive",
         source->path);
}

/* At predict, the new samples may well lack the classes that those of the fit had. */
static void require_columns(const char *flag, const char *list, const texts *found,
                            bool is_optional)
{
    char *copy = format_text("%s", list ? list : "none"), *rest = copy;
    for (const char *item; (item = strsep(&rest, ","));) {
        const bool is_found = strcmp(item, "none") == 0 || texts_contain(found, item);
        if (!is_found && !is_optional)
            fail("%s: no text table among the views has a column '%s' that suits it", flag, item);
        if (!is_found)
            note(flag, "no view has classes in a column '%s'", item);
    }
    free(copy);
}

static void read_views(const arguments *given, input *in)
{
    harvest found = {0};
    for (int64_t a = 0; a < given->path_count; a++) {
        reading how = given->reading;
        file source = open_argument(given->paths[a], in);
        if (source.variables && strcmp(source.variables, "transpose") == 0) {
            how.transpose = ANSWER_YES;
            source.variables = NULL;
        }
        format_of(&source)->read_views(source, &how, &found);
    }
    require_columns("--drop", given->reading.dropped_columns, &found.found_columns, false);
    require_columns("--id-column", given->reading.id_column, &found.found_columns, false);
    require_columns("--label-column", given->reading.label_column, &found.found_columns,
                    given->follows_model);
    texts_free(&found.found_columns);
    in->view = found.view;
    in->views = found.views;
}

static void describe_view(const matrix *m, int64_t view)
{
    int64_t missing = 0;
    for (int64_t i = 0; !m->sparse && i < m->rows * m->columns; i++)
        missing += isnan(matrix_entry(m, i)) != 0;
    (void)fprintf(stderr, "view %" PRId64 ": %s, %" PRId64 " samples x %" PRId64 " features%s",
                  view, m->name, m->rows, m->columns, m->sparse ? ", sparse" : "");
    if (missing > 0)
        (void)fprintf(stderr, ", %" PRId64 " missing", missing);
    (void)fputc('\n', stderr);
}

/* A counting sort of the entries by sample. */
static void compress_by_rows(matrix *m)
{
    const int64_t *starts;
    const int32_t *samples;
    const double *stored;
    check(rogsure_sparse_arrays(m->sparse, &starts, &samples, &stored));
    const size_t entries = (size_t)starts[m->columns], slots = (size_t)m->rows + 2;
    int64_t *offsets = zeros(slots, sizeof *offsets);
    int32_t *features = resize(NULL, entries + 1, sizeof *features);
    double *values = resize(NULL, entries + 1, sizeof *values);
    for (size_t e = 0; e < entries; e++)
        offsets[samples[e] + 2]++;
    for (size_t i = 2; i < slots; i++)
        offsets[i] += offsets[i - 1];
    for (int32_t j = 0; j < m->columns; j++)
        for (int64_t e = starts[j]; e < starts[j + 1]; e++) {
            const int64_t place = offsets[samples[e] + 1]++;
            features[place] = j;
            values[place] = stored[e];
        }
    rogsure_sparse_free(m->sparse);
    check(rogsure_sparse_create(m->rows, m->columns, offsets, features, values, &m->sparse));
    m->by_columns = false;
    free(offsets);
    free(features);
    free(values);
}

void input_add_view(rogsure_data *data, matrix *m)
{
    if (m->sparse && m->by_columns)
        compress_by_rows(m);
    const int64_t row_stride = m->by_columns ? 1 : m->columns;
    const int64_t column_stride = m->by_columns ? m->rows : 1;
    check(m->sparse ? rogsure_data_add_view_sparse(data, m->sparse)
          : m->is_double
              ? rogsure_data_add_view_f64(data, m->values, m->columns, row_stride, column_stride)
              : rogsure_data_add_view_f32(data, m->values, m->columns, row_stride, column_stride));
}

/* Names count as they are spelt, so the list shows a slip of the pen as a class of its own. */
static void describe_classes(const input *in)
{
    enum { SHOWN_CLASSES = 20 };
    (void)fprintf(stderr, "%" PRId64 " known classes:", in->classes.count);
    for (int32_t c = 0; c < in->classes.count && c < SHOWN_CLASSES; c++) {
        int64_t members = 0;
        for (int64_t i = 0; i < in->samples; i++)
            members += in->truth[i] == c;
        (void)fprintf(stderr, "%s %s (%" PRId64 ")", c ? "," : "", in->classes.item[c], members);
    }
    (void)fputs(in->classes.count > SHOWN_CLASSES ? ", ...\n" : "\n", stderr);
}

static void set_truth(input *in, const texts *classes)
{
    in->classes = texts_distinct(classes);
    in->truth = resize(NULL, (size_t)in->samples, sizeof *in->truth);
    for (int64_t i = 0; i < in->samples; i++)
        in->truth[i] = (int32_t)texts_find(&in->classes, classes->item[i]);
    describe_classes(in);
}

static void read_truth(const char *argument, const texts *ids, input *in)
{
    const file source = open_argument(argument, in);
    annotation known = format_of(&source)->read_classes(source, in->samples);
    if (known.classes.count != in->samples)
        fail("%s has %" PRId64 " values, but --%s needs one class for each of the %" PRId64
             " samples%s",
             argument, known.classes.count, classes_flag, in->samples,
             known.classes.count == in->view->columns
                 ? "; if those are in columns, give --transpose"
                 : "");
    align_classes(&known, argument, ids);
    set_truth(in, &known.classes);
    texts_free(&known.classes);
    texts_free(&known.ids);
}

/* Views that disagree on the classes are probably not in the same order. */
static const texts *classes_in_views(const input *in)
{
    const matrix *first = NULL;
    for (const matrix *m = in->view; m < in->view + in->views; m++) {
        if (m->known.classes.count != in->samples)
            continue;
        first = first ? first : m;
        for (int64_t i = 0; i < in->samples; i++)
            if (strcmp(m->known.classes.item[i], first->known.classes.item[i]) != 0)
                fail("sample %" PRId64
                     " has the class '%.40s' in %s but '%.40s' in %s; check the order "
                     "of the rows and --label-column, or give the classes by --truth",
                     i + 1, first->known.classes.item[i], first->name, m->known.classes.item[i],
                     m->name);
    }
    return first ? &first->known.classes : NULL;
}

/* `in` has its views, as they were read. */
static input complete(input in, const arguments *given)
{
    const texts *ids = in.ids = align_views(in.view, in.views);
    check(rogsure_data_create(in.samples = in.view->rows, &in.data));
    for (int64_t t = 0; t < in.views; t++) {
        describe_view(&in.view[t], t);
        input_add_view(in.data, &in.view[t]);
    }
    if (given->shows_ids && ids->count == 0)
        fail("--ids: no view has IDs; see --id-column");
    in.shown_ids = given->shows_ids ? ids : NULL;
    const texts *classes = given->truth_path ? NULL : classes_in_views(&in);
    if (classes)
        set_truth(&in, classes);
    if (given->truth_path)
        read_truth(given->truth_path, ids, &in);
    return in;
}

input input_read(const arguments *given)
{
    input in = {0};
    read_views(given, &in);
    return complete(in, given);
}

input input_of_view(matrix view, const arguments *given)
{
    harvest found = {0};
    harvest_add(&found, view);
    return complete((input){.view = found.view, .views = 1}, given);
}

void input_write_view(const input *in, const char *path, const double *values, int64_t columns)
{
    npy_write(path, values, in->samples, columns, in->ids);
    note(path, "wrote %" PRId64 " samples x %" PRId64 " features", in->samples, columns);
}

void input_free(input *in)
{
    rogsure_data_free(in->data);
    for (int64_t t = 0; t < in->views; t++)
        matrix_free(&in->view[t]);
    free(in->view);
    free(in->truth);
    texts_free(&in->classes);
    texts_free(&in->paths);
}
