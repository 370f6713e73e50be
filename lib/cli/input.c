#include "input.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "flags.h"
#include "input_steps.h"
#include "npy.h"

/* Contents decide, not the name; the first match wins. */
static const format *const formats[] = {&npy_format, &npz_format, &mat_format, &table_format};

/* Loads PATH or PATH:SUFFIX, and adds the path to the input's list. */
static file open_argument(const char *argument, input *in)
{
    const int length = path_length(argument);
    char *path = format_text("%.*s", length, argument);
    texts_add(&in->paths, path);
    file source = file_load(path);
    source.variables = argument[length] ? argument + length + 1 : NULL;
    return source;
}

static const format *format_of(const file *source, bool is_for_classes)
{
    for (size_t i = 0; i < sizeof formats / sizeof(const format *); i++) {
        if (!formats[i]->recognises(source))
            continue;
        const bool has_parts = formats[i] == &mat_format || formats[i] == &npz_format ||
                               (is_for_classes && formats[i] == &table_format);
        if (source->variables && !has_parts)
            fail("%s is not a .mat or .npz file, so it has no variable '%s'", source->path,
                 source->variables);
        return formats[i];
    }
    fail("%s is neither a .npy, .npz or .mat file (version 5 to 7.3), nor a text table in UTF-8, "
         "or in UTF-16 with a byte order mark",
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
    int64_t *named_like = places_of_paths(given);
    for (int64_t a = 0; a < given->path_count; a++) {
        reading how = given->reading;
        how.likely_view = named_like[a] >= 0 ? named_like[a] : how.likely_view + found.views;
        file source = open_argument(given->paths[a], in);
        if (source.variables && strcmp(source.variables, "transpose") == 0) {
            how.transpose = ANSWER_YES;
            source.variables = NULL;
        }
        format_of(&source, false)->read_views(source, &how, &found);
    }
    free(named_like);
    require_columns("--drop", given->reading.dropped_columns, &found.found_columns, false);
    require_columns("--categories", given->reading.category_columns, &found.found_columns, false);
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

static void read_truth(const char *argument, input *in)
{
    file source = open_argument(argument, in);
    source.ids = in->ids.count > 0 ? &in->ids : NULL;
    source.view = in->view;
    classes_from_file(in, format_of(&source, true)->read_classes(source, in->samples), argument);
}

/* `in` has its views, as they were read. */
static input complete(input in, const arguments *given)
{
    align_views(in.view, in.views);
    join_views(&in, given);
    for (int64_t t = 0; t < in.views; t++)
        describe_view(&in.view[t], t);
    make_data(&in, given->reading.model);
    if (given->shows_ids && in.ids.count == 0)
        fail("--ids: no view has IDs; see --id-column");
    in.shows_ids = given->shows_ids;
    if (given->truth_path)
        read_truth(given->truth_path, &in);
    else
        classes_from_views(&in);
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
    npy_write(path, values, in->samples, columns, &in->ids, NULL);
    note(path, "wrote %" PRId64 " samples x %" PRId64 " features", in->samples, columns);
}

void input_free(input *in)
{
    rogsure_data_free(in->data);
    for (int64_t t = 0; t < in->views; t++)
        matrix_free(&in->view[t]);
    free(in->view);
    free(in->truth);
    free(in->kept);
    free(in->place);
    rogsure_join_free(in->join);
    texts_free(&in->ids);
    texts_free(&in->classes);
    texts_free(&in->paths);
}
