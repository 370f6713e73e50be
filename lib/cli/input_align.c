/* What the views' sizes and headings say about each other. */
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "input_steps.h"

static bool all_can_have(const matrix *view, int64_t views, int64_t samples)
{
    for (const matrix *m = view; m < view + views; m++) {
        const bool can_turn = m->may_be_transposed && m->columns == samples;
        const bool has_rows = m->rows == samples;
        const bool classes_differ =
            m->may_be_transposed && m->known.classes.count > 0 && m->known.classes.count != samples;
        if (!(has_rows || can_turn) || classes_differ)
            return false;
    }
    return true;
}

static void refuse_to_orient(const matrix *m)
{
    fail("%s is %" PRId64 " x %" PRId64 ", and nothing shows which side counts the samples; give "
         "--no-transpose if they are the rows, or --transpose if they are the columns",
         m->name, m->rows, m->columns);
}

/* The count of samples is the one size that all views and their classes share. A square view
 * lies like the others. */
static void orient(matrix *view, int64_t views)
{
    const matrix *guide = view;
    while (guide < view + views - 1 && guide->may_be_transposed)
        guide++;
    const bool by_rows = all_can_have(view, views, guide->rows);
    const bool by_columns = guide->may_be_transposed && all_can_have(view, views, guide->columns);
    if (by_rows && by_columns && guide->rows != guide->columns)
        refuse_to_orient(guide);
    if (!by_rows && !by_columns)
        return;
    const int64_t samples = by_rows ? guide->rows : guide->columns;
    bool some_turn = false, some_stay = false;
    for (const matrix *m = view; m < view + views; m++) {
        some_turn |= m->may_be_transposed && m->rows != samples;
        some_stay |= m->may_be_transposed && m->columns != samples;
    }
    for (matrix *m = view; m < view + views; m++) {
        if (!m->may_be_transposed)
            continue;
        if (m->rows == m->columns && some_turn == some_stay)
            refuse_to_orient(m);
        if (m->rows != samples || (m->rows == m->columns && some_turn)) {
            matrix_transpose(m);
            note(m->name, "transposed: its columns are the samples");
        }
    }
}

static void restore_gaps(matrix *m)
{
    const int64_t rows = m->rows + m->gaps;
    int64_t *source = resize(NULL, (size_t)rows, sizeof *source);
    for (int64_t i = 0, passed = 0; i < rows; i++) {
        const bool is_gap = passed < m->gaps && m->gap[passed] == i;
        source[i] = is_gap ? -1 : i - passed;
        passed += is_gap;
    }
    matrix_take_rows(m, source, rows);
    texts *ids = &m->known.ids;
    texts_take(ids, source, rows);
    for (int64_t g = 0; ids->count > 0 && g < m->gaps; g++) {
        free(ids->item[m->gap[g]]);
        ids->item[m->gap[g]] = format_text("(empty row %" PRId64 ")", m->gap[g] + 1);
    }
    free(source);
}

/* Empty rows are samples that a sensor missed if the views line up with them and not without.
 * Where all views have IDs, those say which samples are missed. */
static void settle_gaps(matrix *view, int64_t views)
{
    bool line_up = true, are_alike = true, have_ids = view->known.ids.count > 0;
    for (const matrix *m = view + 1; m < view + views; m++) {
        have_ids = have_ids && m->known.ids.count > 0;
        line_up = line_up && m->rows + m->gaps == view->rows + view->gaps;
        are_alike = are_alike && m->gaps == view->gaps &&
                    (m->gaps == 0 || !memcmp(m->gap, view->gap, (size_t)m->gaps * sizeof *m->gap));
    }
    const bool are_samples = line_up && !are_alike && !have_ids;
    for (matrix *m = view; m < view + views; m++) {
        if (m->gaps == 0)
            continue;
        note(m->name, "%" PRId64 " row(s) of empty cells %s", m->gaps,
             are_samples ? "are samples that this view lacks" : "are left out");
        if (are_samples)
            restore_gaps(m);
    }
}

/* Whether there are other views that could be paired, and all have this key: as their IDs, or
 * with most of its cells. */
static bool is_shared(const matrix *view, int64_t views, const key_column *key)
{
    int64_t owners = 0;
    for (const matrix *m = view; m < view + views; m++) {
        if (m->keys == 0 && m->known.ids.count == 0)
            continue;
        const key_column *own = matrix_key(m, key->heading);
        if (!own ||
            !(texts_equal(&own->cells, &m->known.ids) || texts_overlap(&own->cells, &key->cells)))
            return false;
        owners++;
    }
    return owners > 1;
}

/* Whether the views pair row by row, both as they are and by this key of `first`. */
static bool changes_nothing(const matrix *view, int64_t views, const matrix *first,
                            const key_column *key)
{
    for (const matrix *m = view; m < view + views; m++) {
        const key_column *own = matrix_key(m, key->heading);
        if (own && !(texts_equal(&own->cells, &key->cells) &&
                     texts_equal(&m->known.ids, &first->known.ids)))
            return false;
    }
    return true;
}

static void pair_by_key(matrix *view, int64_t views, const key_column *key)
{
    for (matrix *m = view; m < view + views; m++) {
        const key_column *own = matrix_key(m, key->heading);
        if (own && (own->is_feature || key->is_feature)) {
            if (!texts_equal(&own->cells, &key->cells))
                fail("%s shares the column '%.40s' with another view, but not its order; give "
                     "--id-column '%.40s' if it holds IDs, or else --id-column none",
                     m->name, key->heading, key->heading);
        } else if (own && !texts_equal(&own->cells, &m->known.ids)) {
            note(m->name, "its IDs are in the column '%.40s', which the views share", key->heading);
            texts_free(&m->known.ids);
            m->known.ids = texts_copy(&own->cells);
            m->known.ids_are_named = true;
        }
    }
}

/* Alone, a table may take another column for its IDs than the one that it shares with the rest. */
static void agree_on_ids(matrix *view, int64_t views)
{
    const matrix *first = view;
    while (first < view + views - 1 && first->keys == 0)
        first++;
    for (int64_t k = 0; k < first->keys; k++)
        if (is_shared(view, views, &first->key[k])) {
            if (!changes_nothing(view, views, first, &first->key[k]))
                pair_by_key(view, views, &first->key[k]);
            return;
        }
}

void align_views(matrix *view, int64_t views)
{
    agree_on_ids(view, views);
    settle_gaps(view, views);
    orient(view, views);
}
