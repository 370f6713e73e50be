/* Handing the views to the library, with all that their files say about them. */
#include <stdlib.h>

#include "fail.h"
#include "input_steps.h"
#include "result.h"
#include "view_names.h"

static const char *const *items_of(const texts *list)
{
    return (const char *const *)list->item;
}

void input_add_view(rogsure_data *data, int64_t t, const matrix *m)
{
    const int64_t row_stride = m->by_columns ? 1 : m->columns;
    const int64_t column_stride = m->by_columns ? m->rows : 1;
    check(m->sparse ? rogsure_data_add_view_sparse(data, m->sparse)
          : m->is_double
              ? rogsure_data_add_view_f64(data, m->values, m->columns, row_stride, column_stride)
              : rogsure_data_add_view_f32(data, m->values, m->columns, row_stride, column_stride));
    if (m->names.count > 0)
        check_file(m->name,
                   rogsure_data_name_features(data, t, items_of(&m->names), m->names.count));
    for (int64_t j = 0; m->categories && j < m->columns; j++)
        if (m->categories[j].count > 0)
            check_file(m->name,
                       rogsure_data_name_categories(data, t, j, items_of(&m->categories[j]),
                                                    m->categories[j].count));
    if (m->settings)
        check_file(m->name, rogsure_data_describe_view(data, t, m->settings));
}

void input_name_view(rogsure_data *data, int64_t t, const char *name)
{
    if (name && *name)
        check(rogsure_data_name_view(data, t, name));
}

/* Names that upset the order, but do not give a whole new one, may do so by chance. */
static void explain_order(const input *in, const texts *known)
{
    int64_t unplaced = -1;
    for (int64_t v = 0; v < in->views; v++)
        unplaced = in->place[v] < 0 ? v : unplaced;
    for (int64_t v = 0; v < in->views && in->views == known->count; v++) {
        const int64_t t = in->place[v];
        if (t < 0 || t == v)
            continue;
        if (unplaced >= 0)
            fail("%s is named like view %" PRId64 ", '%s', but is given as view %" PRId64
                 ", and the name of %s settles nothing; change their order, or their names",
                 in->view[v].name, t, known->item[t], v, in->view[unplaced].name);
        note(in->view[v].name, "is taken as view %" PRId64 ", '%s', by its name", t,
             known->item[t]);
    }
}

static texts own_names(const input *in)
{
    texts sources = {0};
    for (int64_t t = 0; t < in->views; t++)
        texts_add_copy(&sources, in->view[t].name);
    const texts names = view_names(&sources);
    texts_free(&sources);
    return names;
}

void input_name_after(input *in, const texts *known)
{
    texts own = own_names(in);
    in->place = view_places(&own, known);
    explain_order(in, known);
    for (int64_t v = 0; v < in->views; v++)
        if (in->place[v] >= 0)
            input_name_view(in->data, v, known->item[in->place[v]]);
    texts_free(&own);
}

static texts names_in(const rogsure_inputs *model)
{
    texts names = {0};
    int64_t views;
    check(rogsure_inputs_shape(model, &views, NULL));
    do {
        const char *name;
        check(rogsure_inputs_view(model, names.count, &name, NULL, NULL));
        texts_add_copy(&names, name ? name : "");
    } while (names.count < views);
    return names;
}

int64_t *places_of_paths(const arguments *given)
{
    texts own = view_names(&(texts){given->paths, given->path_count});
    texts known = given->reading.model ? names_in(given->reading.model) : (texts){0};
    int64_t *places = view_places(&own, &known);
    texts_free(&own);
    texts_free(&known);
    return places;
}

void make_data(input *in, const rogsure_inputs *model)
{
    check(rogsure_data_create(in->samples, &in->data));
    for (int64_t t = 0; t < in->views; t++)
        input_add_view(in->data, t, &in->view[t]);
    texts names = model ? names_in(model) : own_names(in);
    if (model)
        input_name_after(in, &names);
    for (int64_t t = 0; !model && t < in->views; t++)
        input_name_view(in->data, t, names.item[t]);
    texts_free(&names);
}

void input_check_batch(const rogsure_data *data, const arguments *given)
{
    rogsure_report *report;
    check(rogsure_inputs_check(given->reading.model, data, given->config, &report));
    print_warnings(report);
    rogsure_report_free(report);
}
