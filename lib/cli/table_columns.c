/* The names and the contents of a table's columns. */
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "table.h"

static bool lacks_corner(const table *t)
{
    return t->header.cell && t->header.width < t->width;
}

const char *table_column_name(const table *t, int64_t column)
{
    column -= lacks_corner(t);
    return t->header.cell && column >= 0 ? t->header.cell[column] : "";
}

char *table_describe_column(const table *t, int64_t column)
{
    const char *name = table_column_name(t, column), *quote = *name ? "'" : "";
    return format_text("column %" PRId64 "%s%.40s%s", t->margin + column + 1, *name ? " '" : "",
                       name, quote);
}

bool table_names_its_ids(const table *t, int64_t column)
{
    const char *name = table_column_name(t, column);
    return *name && strncmp(name, "Unnamed: ", 9) != 0 && strcasecmp(name, "index") != 0;
}

texts table_cells(const table *t, int64_t column)
{
    const texts cells = {resize(NULL, (size_t)t->rows, sizeof(char *)), t->rows};
    for (int64_t i = 0; i < t->rows; i++)
        cells.item[i] = t->row[i].cell[column];
    return cells;
}

texts table_ids(const table *t, int64_t column)
{
    texts ids = {0};
    for (int64_t i = 0; i < t->rows; i++)
        texts_add_copy(&ids, t->row[i].cell[column]);
    return ids;
}

int64_t table_count_distinct(const table *t, int64_t column)
{
    const texts cells = table_cells(t, column);
    const int64_t count = texts_count_distinct(&cells);
    free(cells.item);
    return count;
}

column_kind table_column_kind(const table *t, int64_t column)
{
    const texts cells = table_cells(t, column);
    int64_t *first = texts_places(&cells, &cells), distinct = 0, filled = 0;
    for (int64_t i = 0; i < t->rows; i++) {
        if (first[i] == i && cell_lacks_category(cells.item[i]))
            first[i] = -1;
        if (first[i] == i)
            cells.item[distinct++] = cells.item[i];
        filled += first[i] >= 0 && first[first[i]] >= 0;
    }
    const column_kind kind = column_kind_of(table_column_name(t, column),
                                            (const char *const *)cells.item, distinct, filled);
    free(first);
    free(cells.item);
    return kind;
}

texts table_classes(const table *t, int64_t column)
{
    /* NA may be a name among names, but not among numbers. */
    bool has_names = false, has_numbers = false;
    for (const row *r = t->row; r < t->row + t->rows && !has_names; r++) {
        const cell_kind kind = cell_kind_of(r->cell[column], t->style);
        has_names = kind == CELL_TEXT;
        has_numbers |= kind == CELL_NUMBER;
    }
    texts classes = {0};
    for (int64_t i = 0; i < t->rows; i++) {
        const char *text = t->row[i].cell[column];
        double value;
        if (!*text)
            table_refuse_cell(t, &t->row[i], column, "is empty, but every sample needs a class");
        if (has_numbers && !has_names && cell_lacks_category(text))
            text = "";
        const bool is_number =
            cell_parse(text, t->style, &value) == CELL_NUMBER && strpbrk(text, "0123456789");
        texts_add(&classes,
                  is_number ? class_of_number(t->path, i, value) : format_text("%s", text));
    }
    return classes;
}

/* Whether one item of a flag, such as 3, 3-7, last or a name, means this column. */
static bool selects(const table *t, const char *item, int64_t column)
{
    char *end;
    const int64_t low = strtoll(item, &end, 10), number = t->margin + column + 1;
    const int64_t high = end > item && *end == '-' ? strtoll(end + 1, &end, 10) : low;
    if (end > item && !*end && low <= t->margin + t->width)
        return low <= number && number <= high;
    return *item && (strcmp(item, table_column_name(t, column)) == 0 ||
                     (strcmp(item, "last") == 0 && column == t->width - 1));
}

bool table_selects(const table *t, const char *list, int64_t column)
{
    char *copy = format_text("%s", list ? list : ""), *rest = copy;
    bool is_selected = false;
    for (const char *item; !is_selected && (item = strsep(&rest, ","));)
        is_selected = selects(t, item, column);
    free(copy);
    return is_selected;
}

int64_t table_shared_column(const table *t, const matrix *view, const key_column **key)
{
    for (int64_t k = 0; view && view->gaps == 0 && k < view->keys; k++) /* keys lack the gaps */
        for (int64_t j = 0; j < t->width; j++) {
            *key = &view->key[k];
            if (strcmp(table_column_name(t, j), (*key)->heading) != 0)
                continue;
            const texts cells = table_cells(t, j);
            const bool is_shared = texts_overlap(&cells, &(*key)->cells);
            free(cells.item);
            if (is_shared)
                return j;
        }
    return -1;
}

int64_t *table_rows_by_key(const table *t, int64_t column, const matrix *view,
                           const key_column *key)
{
    if (texts_equal(&key->cells, &view->known.ids))
        return NULL;
    if (table_count_distinct(t, column) < t->rows)
        fail("%s repeats IDs in its column '%.40s', so its rows cannot be paired with those of %s",
             t->path, key->heading, view->name);
    note(t->path, "its rows are put in the order of %s, by the column '%.40s'", view->name,
         key->heading);
    const texts cells = table_cells(t, column);
    int64_t *rows = texts_places(&key->cells, &cells);
    free(cells.item);
    return rows;
}
