/* A text table of known classes, with or without IDs and other columns. */
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "flags.h"
#include "table.h"

/* Whether a row has a sample's ID, or a cell that recurs as classes do. */
static bool is_data(const table *t, const row *r, const texts *ids)
{
    for (int64_t j = 0; j < r->width && r->width == t->width; j++)
        if (table_recurs(t, r, j) || (ids && t->width > 1 && texts_contain(ids, r->cell[j])))
            return true;
    return false;
}

/* The row above the data that has a name for classes or IDs, or -1. */
static int64_t find_named_header(const table *t, const texts *ids)
{
    for (int64_t i = 0; i < t->rows - 1 && i < PROBED_ROWS; i++) {
        const row *r = &t->row[i];
        const bool is_wide = r->width <= t->width && 2 * (row_filled(r) + !*r->cell[0]) > t->width;
        for (int64_t j = 0; is_wide && j < r->width; j++)
            if ((names_classes(r->cell[j]) || names_ids(r->cell[j])) && !table_recurs(t, r, j))
                return r->width + 1 >= t->width ? i : -1;
        if (is_data(t, r, ids))
            break;
    }
    return -1;
}

static bool is_title(const table *t, const row *r)
{
    const bool lacks_corner = r->width == t->width - 1 && r->width > 1 && row_filled(r) == r->width;
    return t->width > 1 && !lacks_corner &&
           (r->width != t->width || row_filled(r) == !!*r->cell[0]);
}

/* Names of classes look like a header, so the count of samples has a say. pandas calls a nameless
 * column 0. */
static bool has_header(const table *t, const texts *ids, int64_t samples)
{
    const row *r = t->row, *last = &t->row[t->rows - 1];
    const char *first = r->cell[r->width - 1];
    if (r->width < t->width || (t->width > 1 && !*r->cell[0]))
        return true;
    if (cell_kind_of(first, t->style) == CELL_NUMBER)
        return t->rows == samples + 1 && strcmp(first, "0") == 0 &&
               (t->width == 1 || strcmp(*r->cell, "0") == 0);
    if (t->width == 1 ? t->rows == samples + 1 : t->rows != samples && !is_data(t, r, ids))
        return true;
    return t->width <= 2 && cell_kind_of(last->cell[last->width - 1], t->style) == CELL_NUMBER;
}

static void find_rows(table *t, const texts *ids, int64_t samples)
{
    while (t->rows > 1 && row_filled(&t->row[t->rows - 1]) == 0)
        t->rows--;
    const int64_t named = find_named_header(t, ids);
    int64_t titles = 0;
    for (; named >= 0 ? titles < named : titles < t->rows - 1 && is_title(t, &t->row[titles]);
         titles++)
        note(t->path, "left out line %" PRId64 ", a title", t->row[titles].line);
    table_remove_rows(t, 0, titles);
    if (t->rows == 1 && samples > 1)
        table_transpose(t);
    if (t->rows > 1 && (named >= 0 || has_header(t, ids, samples))) {
        t->header = t->row[0];
        note(t->path, "line %" PRId64 " is the header", t->header.line);
        table_remove_rows(t, 0, 1);
    } else {
        table_take_header_from_comment(t);
    }
    if (t->width > 1)
        table_remove_gaps(t);
    if (t->rows == 0)
        fail("%s has no classes below its header", t->path);
    for (int64_t i = 0; i < t->rows; i++)
        table_require_width(t, &t->row[i]);
}

/* The column that the user chose as FILE:COLUMN, or the first with a name for classes; or -1. */
static int64_t named_class_column(const table *t, const char *choice)
{
    for (int64_t j = 0; j < t->width; j++)
        if (choice ? table_selects(t, choice, j) : names_classes(table_column_name(t, j)))
            return j;
    if (choice)
        fail("%s has no column '%s'", t->path, choice);
    return -1;
}

/* Holding the views' IDs counts most, then a name such as id, then a unique text in each row. */
static int64_t id_score(const table *t, int64_t column, const texts *ids)
{
    const char *name = table_column_name(t, column);
    const int64_t distinct = table_count_distinct(t, column);
    const column_kind kind = table_column_kind(t, column);
    const bool is_unique = distinct == t->rows,
               is_named = names_ids(name) && table_names_its_ids(t, column);
    const bool is_text = cell_kind_of(t->row->cell[column], t->style) == CELL_TEXT;
    if (!is_named && !is_unique && !(is_text && 2 * distinct > t->rows))
        return 0;
    texts cells = table_cells(t, column);
    int64_t first;
    const int64_t shared = ids ? ids->count - texts_count_absent(ids, &cells, &first) : 0;
    free(cells.item);
    const bool is_likely =
        is_unique && (column == 0 || (kind == KIND_IDS && (is_text || t->width == 2)));
    return 8 * shared * (1 + is_named) + 4 * (int64_t)is_named +
           (is_likely ? 1 + (is_text && kind == KIND_IDS) : 0);
}

static int64_t id_column(const table *t, int64_t classes, const texts *ids)
{
    int64_t best = -1, most = 0;
    for (int64_t j = 0; j < t->width && t->width > 1; j++) {
        const int64_t score = j == classes ? 0 : id_score(t, j, ids);
        best = score > most ? j : best;
        most = score > most ? score : most;
    }
    return best;
}

/* The one column beside the IDs, or the one that repeats as classes do. */
static int64_t unnamed_class_column(const table *t, int64_t ids)
{
    int64_t found = -1, count = 0;
    for (int64_t j = 0; j < t->width; j++) {
        const bool is_alone = t->width == 1 + (ids >= 0);
        if (j != ids && (is_alone || table_column_kind(t, j) <= KIND_YES_NO) && count++ == 0)
            found = j;
    }
    if (count != 1)
        fail("%s has %" PRId64 " columns that may hold the classes; name one 'label', or give "
             "--%s %s:COLUMN",
             t->path, count ? count : t->width, classes_flag, t->path);
    return found;
}

static void remove_unlabelled(table *t, int64_t column)
{
    int64_t kept = 0;
    for (const row *r = t->row; r < t->row + t->rows; r++)
        if (*r->cell[column])
            t->row[kept++] = *r;
    if (kept == 0)
        table_refuse_cell(t, t->row, column, "is empty, as is every class below it");
    if (kept < t->rows)
        note(t->path, "left out %" PRId64 " row(s) without a class", t->rows - kept);
    t->rows = kept;
}

annotation table_to_classes(table *t, const file *source, int64_t samples)
{
    find_rows(t, source->ids, samples);
    int64_t classes = named_class_column(t, source->variables);
    const key_column *key;
    const int64_t shared = table_shared_column(t, source->view, &key);
    const bool has_key = shared >= 0 && shared != classes && t->width > 1;
    const int64_t ids = has_key ? shared : id_column(t, classes, source->ids);
    annotation known = {0};
    classes = classes >= 0 ? classes : unnamed_class_column(t, ids);
    if (ids >= 0) {
        remove_unlabelled(t, classes);
        known.ids = table_ids(t, ids);
        known.ids_are_named = table_names_its_ids(t, ids);
        note(t->path, "column %" PRId64 " holds the IDs", t->margin + ids + 1);
    }
    known.classes = table_classes(t, classes);
    if (t->rows > 2 && texts_count_distinct(&known.classes) == t->rows)
        note(t->path, "no two samples share a class; are these IDs?");
    if (t->width > 1)
        note(t->path, "column %" PRId64 " holds the classes", t->margin + classes + 1);
    int64_t *rows = has_key ? table_rows_by_key(t, ids, source->view, key) : NULL;
    if (rows) {
        texts_take(&known.classes, rows, key->cells.count);
        texts_free(&known.ids);
    }
    free(rows);
    return known;
}
