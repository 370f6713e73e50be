#include "columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../fail.h"
#include "../input_steps.h"
#include "../npy.h"
#include "../table.h"

enum { ABSENT = -1, MOST_TITLE_LINES = 64 };

/* One kind of table. Each of its `wanted` columns may have a second name. */
typedef struct layout {
    const fusion *model;
    const texts *wanted;
    const char *what; /* a column stands for */
    const char *(*short_name)(const fusion *model, int64_t index);
    /* Fills a feature's columns of `m`, given the `place` of every wanted column in the table. */
    void (*read_feature)(const struct layout *kind, const table *t, const int64_t *place,
                         int64_t index, matrix *m);
    const matrix *view; /* whose rows the table's are paired with, or NULL */
} layout;

static double *entry_of(const matrix *m, int64_t i, int64_t j)
{
    return (double *)m->storage + i * m->columns + j;
}

static matrix read_array(file source, const layout *kind)
{
    matrix m = npy_read(source);
    if (m.columns != kind->wanted->count)
        fail("%s needs a column for each of the %" PRId64 " %ss, and no other", source.path,
             kind->wanted->count, kind->what);
    double *values = resize(NULL, (size_t)(m.rows * m.columns), sizeof *values);
    for (int64_t i = 0; i < m.rows; i++)
        for (int64_t j = 0; j < m.columns; j++)
            values[i * m.columns + j] = matrix_at(&m, i, j);
    matrix_replace(&m, values, m.rows, m.columns);
    return m;
}

static bool is_called(const layout *kind, int64_t index, const char *name,
                      int (*compare)(const char *, const char *))
{
    const char *other = kind->short_name ? kind->short_name(kind->model, index) : NULL;
    return compare(name, kind->wanted->item[index]) == 0 || (other && compare(name, other) == 0);
}

/* Which wanted column has this name. Its case may differ, if that leaves no doubt. */
static int64_t index_of(const layout *kind, const char *name)
{
    int64_t alike = ABSENT, count = 0;
    for (int64_t k = 0; k < kind->wanted->count; k++) {
        if (is_called(kind, k, name, strcmp))
            return k;
        if (is_called(kind, k, name, strcasecmp) && count++ == 0)
            alike = k;
    }
    return count == 1 ? alike : ABSENT;
}

static int64_t count_names(const layout *kind, const row *r)
{
    int64_t count = 0;
    for (int64_t j = 0; j < r->width; j++)
        count += index_of(kind, r->cell[j]) != ABSENT;
    return count;
}

/* The header is the line with the most names. numpy.savetxt makes it a comment. */
static void find_samples(table *t, const layout *kind)
{
    int64_t most = 0, first = 0;
    for (int64_t i = 0; i < t->rows && i < MOST_TITLE_LINES; i++) {
        const int64_t count = count_names(kind, &t->row[i]);
        if (count > most) {
            most = count;
            t->header = t->row[i];
            first = i + 1;
        }
    }
    if (most == 0)
        table_take_header_from_comment(t);
    if (count_names(kind, &t->header) == 0)
        fail("%s needs a header that names its columns by %s, such as '%s'", t->path, kind->what,
             *kind->wanted->item);
    if (t->header.width != t->width - 1) /* R gives the column of row names no cell */
        table_require_width(t, &t->header);
    table_remove_rows(t, 0, first);
    table_remove_gaps(t);
    if (t->rows == 0)
        fail("%s has no rows below its header", t->path);
}

static bool holds_ids(const table *t, const reading *how, int64_t column)
{
    if (how->id_column)
        return table_selects(t, how->id_column, column);
    const char *name = table_column_name(t, column);
    return names_ids(name) || (column == 0 && (!table_names_its_ids(t, 0) ||
                                               cell_kind_of(*t->row->cell, t->style) == CELL_TEXT));
}

/* Of the columns that may hold IDs, the last one that has no repeats, or else the first. */
static void consider_ids(const table *t, const reading *how, int64_t column, annotation *known)
{
    texts cells = table_ids(t, column);
    if (known->ids.count == 0 || texts_count_distinct(&cells) == t->rows) {
        texts_free(&known->ids);
        known->ids = cells;
        known->ids_are_named = table_names_its_ids(t, column) || how->id_column;
    } else {
        texts_free(&cells);
    }
}

static matrix read_table(file source, const reading *how, const layout *kind)
{
    table t = table_split(source, how, false);
    table_trim(&t);
    find_samples(&t, kind);
    matrix m = {.name = format_text("%s", t.path), .is_double = true, .rows = t.rows};
    m.columns = kind->wanted->count;
    m.values = m.storage = resize(NULL, (size_t)m.rows, (size_t)m.columns * sizeof(double));
    int64_t *place = resize(NULL, (size_t)m.columns, sizeof *place);
    for (int64_t k = 0; k < m.columns; k++)
        place[k] = ABSENT;
    const key_column *key;
    int64_t shared = table_shared_column(&t, kind->view, &key);
    if (shared >= 0 && index_of(kind, key->heading) != ABSENT)
        shared = -1; /* a feature that the sensor measures as it is */
    for (int64_t j = 0; j < t.width; j++) {
        const char *name = table_column_name(&t, j);
        const int64_t k = index_of(kind, name);
        if (k != ABSENT && place[k] != ABSENT)
            fail("%s has two columns for '%s'", t.path, kind->wanted->item[k]);
        if (k != ABSENT)
            place[k] = j;
        else if (shared >= 0 ? j == shared : holds_ids(&t, how, j))
            consider_ids(&t, how, j, &m.known);
        else
            note(t.path, "column '%.40s' is no %s, and is left out", name, kind->what);
    }
    for (int64_t k = 0; k < kind->model->features.count; k++)
        kind->read_feature(kind, &t, place, k, &m);
    int64_t *rows = shared >= 0 ? table_rows_by_key(&t, shared, kind->view, key) : NULL;
    if (rows) {
        matrix_take_rows(&m, rows, key->cells.count);
        texts_free(&m.known.ids);
    }
    free(rows);
    free(place);
    table_free(&t);
    return m;
}

static matrix read_file(const char *path, const reading *how, const layout *kind)
{
    const file source = file_load(path);
    if (npy_format.recognises(&source))
        return read_array(source, kind);
    if (!table_format.recognises(&source))
        fail("%s is neither a .npy file nor a UTF-8 text table", path);
    return read_table(source, how, kind);
}

static double number_in(const table *t, const row *r, int64_t column)
{
    double value;
    if (cell_parse(r->cell[column], t->style, &value) == CELL_TEXT)
        table_refuse_cell(t, r, column, "is not a number");
    return value;
}

static double class_in(const table *t, const row *r, int64_t column, const fusion *model, feature f)
{
    for (int64_t c = 0; c < f.pieces; c++)
        if (strcmp(r->cell[column], piece_name(model, f.first_piece + c)) == 0)
            return (double)c;
    if (cell_kind_of(r->cell[column], t->style) == CELL_MISSING)
        return NAN;
    table_refuse_cell(t, r, column,
                      format_text("is not among the scenario's classes for it, such as '%s'",
                                  piece_name(model, f.first_piece)));
}

static void read_value(const layout *kind, const table *t, const int64_t *place, int64_t index,
                       matrix *m)
{
    if (place[index] == ABSENT)
        fail("%s has no column for the feature '%s'", t->path, kind->wanted->item[index]);
    const feature f = feature_at(kind->model, index);
    for (int64_t i = 0; i < t->rows; i++)
        *entry_of(m, i, index) = f.has_classes
                                     ? class_in(t, &t->row[i], place[index], kind->model, f)
                                     : number_in(t, &t->row[i], place[index]);
}

matrix read_values(const char *path, const reading *how, const fusion *model, const matrix *view)
{
    return read_file(path, how,
                     &(layout){model, &model->features, "feature", NULL, read_value, view});
}

/* Many features have a piece of that name. */
static const char *unique_name(const fusion *model, int64_t piece)
{
    const char *name = piece_name(model, piece);
    return strcmp(name, "other") == 0 ? NULL : name;
}

static void read_pieces(const layout *kind, const table *t, const int64_t *place, int64_t index,
                        matrix *m)
{
    const feature f = feature_at(kind->model, index);
    const int64_t end = f.first_piece + f.pieces;
    int64_t absent = ABSENT;
    for (int64_t p = f.first_piece; p < end; p++) {
        if (place[p] == ABSENT && absent != ABSENT)
            fail("%s has a column for neither '%s' nor '%s'; only one piece of a feature may be "
                 "left out",
                 t->path, kind->wanted->item[absent], kind->wanted->item[p]);
        absent = place[p] == ABSENT ? p : absent;
    }
    for (int64_t i = 0; i < t->rows; i++) {
        double rest = 1;
        for (int64_t p = f.first_piece; p < end; p++)
            if (p != absent)
                rest -= *entry_of(m, i, p) = number_in(t, &t->row[i], place[p]);
        if (absent != ABSENT)
            *entry_of(m, i, absent) = rest < 0 ? 0 : rest;
    }
}

matrix read_probabilities(const char *path, const reading *how, const fusion *model)
{
    return read_file(path, how,
                     &(layout){model, &model->pieces, "piece", unique_name, read_pieces, NULL});
}
