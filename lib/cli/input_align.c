#include "input_align.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "pairing.h"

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

static void take_texts(texts *list, const int64_t *source, int64_t count)
{
    texts taken = {0};
    for (int64_t i = 0; list->count > 0 && i < count; i++)
        texts_add_copy(&taken, list->item[source[i]]);
    texts_free(list);
    *list = taken;
}

/* Row i of a dense view becomes its row source[i], or missing if that is -1. */
static void take_rows(matrix *m, const int64_t *source, int64_t rows)
{
    double *values = resize(NULL, (size_t)(rows * m->columns), sizeof *values);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < m->columns; j++)
            values[i * m->columns + j] = source[i] < 0 ? NAN : matrix_at(m, source[i], j);
    matrix_replace(m, values, rows, m->columns);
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
    take_rows(m, source, rows);
    texts_free(&m->known.classes); /* they no longer cover every sample */
    texts_free(&m->known.ids);
    free(source);
}

/* Empty rows are samples that a sensor missed if the views line up with them and not without. */
static void settle_gaps(matrix *view, int64_t views)
{
    bool line_up = true, are_alike = true;
    for (const matrix *m = view + 1; m < view + views; m++) {
        line_up = line_up && m->rows + m->gaps == view->rows + view->gaps;
        are_alike = are_alike && m->gaps == view->gaps &&
                    (m->gaps == 0 || !memcmp(m->gap, view->gap, (size_t)m->gaps * sizeof *m->gap));
    }
    const bool are_samples = line_up && !are_alike;
    for (matrix *m = view; m < view + views; m++) {
        if (m->gaps == 0)
            continue;
        note(m->name, "%" PRId64 " row(s) of empty cells %s", m->gaps,
             are_samples ? "are samples that this view lacks" : "are left out");
        if (are_samples)
            restore_gaps(m);
    }
}

/* Row numbers from 0 in one file and from 1 in another say nothing about the order. */
static bool counts_rows(const texts *ids)
{
    for (int64_t i = 0; i < ids->count; i++) {
        char *end;
        const int64_t start = strcmp(ids->item[0], "1") == 0;
        if (strtoll(ids->item[i], &end, 10) != start + i || *end)
            return false;
    }
    return true;
}

/* Where each of `wanted` is among `ids`; NULL unless one list is the other in some order. */
static int64_t *find_order(const texts *ids, const texts *wanted)
{
    int64_t stranger;
    if (texts_count_distinct(wanted) < ids->count || texts_count_absent(wanted, ids, &stranger))
        return NULL;
    texts sorted = texts_distinct(ids);
    int64_t *row_of = resize(NULL, (size_t)ids->count, sizeof *row_of);
    int64_t *source = resize(NULL, (size_t)ids->count, sizeof *source);
    for (int64_t i = 0; i < ids->count; i++)
        row_of[texts_find(&sorted, ids->item[i])] = i;
    for (int64_t i = 0; i < ids->count; i++)
        source[i] = row_of[texts_find(&sorted, wanted->item[i])];
    texts_free(&sorted);
    free(row_of);
    return source;
}

/* Where each of `wanted` is among `ids`; NULL if the rows can stay as they are. */
static int64_t *match(const texts *ids, const texts *wanted, const char *name)
{
    if (ids->count == 0 || wanted->count == 0)
        return NULL;
    pairing keys = pairing_keys(ids, wanted);
    int64_t same = 0;
    while (same < ids->count && !strcmp(keys.first.item[same], keys.second.item[same]))
        same++;
    int64_t *source = same < ids->count ? find_order(&keys.first, &keys.second) : NULL;
    if (same < ids->count && !source && !counts_rows(ids) && !counts_rows(wanted))
        fail("%s: sample %" PRId64 " has the ID '%.40s' where an earlier file has '%.40s', and no "
             "order makes them agree; to pair the rows as they are, --drop the column of IDs, or "
             "for .npy files give --id-column none",
             name, same + 1, ids->item[same], wanted->item[same]);
    if (keys.by_numbers)
        note(name, "its samples are paired by the numbers in their names");
    if (source)
        note(name, "its samples are put in the order of the first IDs given");
    pairing_free(&keys);
    return source;
}

static void name_odd_one_out(const matrix *longer, const matrix *shorter)
{
    if (longer->known.ids.count == 0 || shorter->known.ids.count == 0)
        return;
    pairing keys = pairing_keys(&longer->known.ids, &shorter->known.ids);
    int64_t odd;
    if (texts_count_absent(&keys.first, &keys.second, &odd) > 0)
        note(longer->name, "'%s' has no partner in %s", longer->known.ids.item[odd], shorter->name);
    pairing_free(&keys);
}

static void require_same_rows(const matrix *m, const matrix *first)
{
    if (m->rows == first->rows)
        return;
    name_odd_one_out(m->rows > first->rows ? m : first, m->rows > first->rows ? first : m);
    const bool could_turn =
        m->columns == first->rows || m->columns == first->columns || m->rows == first->columns;
    fail("%s has %" PRId64 " rows, but %s has %" PRId64 ": each view needs one per sample%s",
         m->name, m->rows, first->name, first->rows,
         could_turn ? "; for samples in columns give --transpose, or FILE:transpose for one file"
         : llabs(m->rows - first->rows) == 1 ? "; see --header"
                                             : "");
}

void align_rows(matrix *m, const matrix *first, const texts *ids)
{
    require_same_rows(m, first);
    int64_t *source = match(&m->known.ids, ids, m->name);
    if (source) {
        take_rows(m, source, m->rows);
        take_texts(&m->known.classes, source, m->rows);
    }
    free(source);
}

const texts *align_views(matrix *view, int64_t views)
{
    settle_gaps(view, views);
    orient(view, views);
    const texts *ids = &view->known.ids;
    for (matrix *m = view + 1; m < view + views; m++) {
        align_rows(m, view, ids);
        ids = ids->count > 0 ? ids : &m->known.ids;
    }
    return ids;
}

void align_classes(annotation *known, const char *name, const texts *ids)
{
    int64_t *source = match(&known->ids, ids, name);
    if (source)
        take_texts(&known->classes, source, ids->count);
    free(source);
}
