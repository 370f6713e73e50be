/* Putting the rows of each file where the library's join says that they belong. */
#include <stdlib.h>

#include "fail.h"
#include "flags.h"
#include "input_steps.h"
#include "result.h"

static rogsure_status add_list(input *in, rogsure_join_role role, const char *name,
                               const annotation *known, int64_t rows)
{
    const char *const *ids = known->ids.count == rows ? (const char *const *)known->ids.item : NULL;
    in->lists++;
    return rogsure_join_add(in->join, role, name, ids, rows, known->ids_are_named);
}

static void add_matrix(input *in, rogsure_join_role role, const matrix *m)
{
    const rogsure_status status = add_list(in, role, m->name, &m->known, m->rows);
    const matrix *first = in->view;
    if (status == ROGSURE_ERROR_ARGUMENT &&
        (m->columns == first->rows || m->columns == first->columns || m->rows == first->columns))
        fail("%s; for samples in columns give --transpose, or FILE:transpose for one file",
             rogsure_last_error());
    if (status == ROGSURE_ERROR_ARGUMENT && llabs(m->rows - first->rows) == 1)
        fail("%s; see --header", rogsure_last_error());
    check(status);
}

/* The list's row for each sample of the join, or -1. The caller frees it. */
static int64_t *all_rows(const input *in, int64_t list, rogsure_report **report)
{
    int64_t joined;
    check(rogsure_join_samples(in->join, &joined, NULL));
    int64_t *rows = resize(NULL, (size_t)joined, sizeof *rows);
    check(rogsure_join_rows(in->join, list, rows, joined, report));
    return rows;
}

/* The same for the samples that are kept. It says how the rows were paired. */
static int64_t *kept_rows(const input *in, int64_t list, const char *name)
{
    rogsure_report *report;
    int64_t *rows = all_rows(in, list, &report);
    for (int64_t i = 0; i < in->samples; i++)
        rows[i] = rows[in->kept[i]];
    const char *pairing = rogsure_report_text(report, "pairing");
    if (pairing)
        note(name, "%s", pairing);
    print_warnings(report);
    rogsure_report_free(report);
    return rows;
}

static void arrange(const input *in, int64_t list, matrix *m)
{
    int64_t *source = kept_rows(in, list, m->name);
    matrix_take_rows(m, source, in->samples);
    free(source);
}

/* M2CC takes no missing view. Its fit can do without such samples, but new ones need an answer. */
static void keep_whole_samples(input *in, const char *const *ids, bool may_leave_out)
{
    const int64_t joined = in->samples;
    for (int64_t t = 0; t < in->views; t++) {
        int64_t *rows = all_rows(in, t, NULL), whole = 0;
        for (int64_t i = 0; i < in->samples; i++)
            if (rows[in->kept[i]] >= 0)
                in->kept[whole++] = in->kept[i];
            else if (!may_leave_out)
                fail("%s lacks the ID '%.60s', and M2CC needs every view of a sample",
                     in->view[t].name, ids[in->kept[i]]);
        in->samples = whole;
        free(rows);
    }
    if (in->samples == 0)
        fail("no ID is in all the views, and M2CC needs every view of a sample");
    if (in->samples < joined)
        give_warning("M2CC needs every view of a sample, so it learns from %" PRId64
                     " of the %" PRId64,
                     in->samples, joined);
}

void join_views(input *in, const arguments *given)
{
    check(rogsure_join_create(&in->join));
    for (int64_t t = 0; t < in->views; t++)
        add_matrix(in, ROGSURE_JOIN_VIEW, &in->view[t]);
    const char *const *ids;
    check(rogsure_join_samples(in->join, &in->samples, &ids));
    in->kept = resize(NULL, (size_t)in->samples, sizeof *in->kept);
    for (int64_t i = 0; i < in->samples; i++)
        in->kept[i] = i;
    if (given->needs_all_views)
        keep_whole_samples(in, ids, !given->follows_model);
    for (int64_t i = 0; ids && i < in->samples; i++)
        texts_add_copy(&in->ids, ids[in->kept[i]]);
    const int64_t added = in->samples - in->view->rows;
    for (int64_t t = 0; t < in->views; t++)
        arrange(in, t, &in->view[t]);
    if (added > 0)
        note(in->view->name, "its rows are the first samples, and %" PRId64 " follow (see --ids)",
             added);
}

void input_join_values(input *in, matrix *values)
{
    add_matrix(in, ROGSURE_JOIN_LABELS, values);
    arrange(in, in->lists - 1, values);
}

void join_classes(input *in, annotation *known, const char *name)
{
    const int64_t count = known->classes.count;
    const rogsure_status status = add_list(in, ROGSURE_JOIN_LABELS, name, known, count);
    if (status == ROGSURE_ERROR_ARGUMENT)
        fail("%s has %" PRId64 " values, but --%s needs one class for each of the %" PRId64
             " samples, or IDs as the views have%s",
             name, count, classes_flag, in->samples,
             count == in->view->columns ? "; if those are in columns, give --transpose" : "");
    check(status);
    int64_t *source = kept_rows(in, in->lists - 1, name);
    texts_take(&known->classes, source, in->samples);
    free(source);
}
