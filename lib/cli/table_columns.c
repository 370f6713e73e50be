/* Telling the features from the IDs, classes and remarks beside them. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fail.h"
#include "table.h"

typedef enum role { FEATURE, DROPPED, ID, CLASS, REMARK } role;

/* With fewer rows, a pattern in a column may be chance. */
enum { TELLING_ROWS = 5, MOST_CLASSES = 100 };

static bool lacks_corner(const table *t)
{
    return t->header.cell && t->header.width < t->width;
}

const char *table_column_name(const table *t, int64_t column)
{
    column -= lacks_corner(t);
    return t->header.cell && column >= 0 ? t->header.cell[column] : "";
}

static double value_at(const table *t, int64_t i, int64_t column)
{
    double value;
    cell_parse(t->row[i].cell[column], t->style, &value);
    return value;
}

/* Whether the column has numbers, and all are whole. */
static bool is_whole(const table *t, int64_t column)
{
    bool has_number = false;
    for (int64_t i = 0; i < t->rows; i++) {
        const double value = value_at(t, i, column);
        if (value > floor(value))
            return false;
        has_number = has_number || !isnan(value);
    }
    return has_number;
}

/* By how much a column grows from each row to the next; 0 if that varies. */
static double even_step(const table *t, int64_t column)
{
    if (t->rows < TELLING_ROWS)
        return 0;
    const double step = value_at(t, 1, column) - value_at(t, 0, column);
    for (int64_t i = 2; i < t->rows; i++)
        if (!(fabs(value_at(t, i, column) - value_at(t, i - 1, column) - step) < 1e-4 * step))
            return 0;
    return step;
}

texts table_ids(const table *t, int64_t column)
{
    texts ids = {0};
    for (int64_t i = 0; i < t->rows; i++)
        texts_add_copy(&ids, t->row[i].cell[column]);
    return ids;
}

static int64_t count_distinct(const table *t, int64_t column)
{
    texts cells = table_ids(t, column);
    const int64_t count = texts_count_distinct(&cells);
    texts_free(&cells);
    return count;
}

texts table_classes(const table *t, int64_t column)
{
    texts classes = {0};
    for (int64_t i = 0; i < t->rows; i++) {
        const char *text = t->row[i].cell[column];
        double value;
        if (!*text)
            table_refuse_cell(t, &t->row[i], column, "is empty, but every sample needs a class");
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

static void assign(const table *t, const char *flag, role given, role *roles, texts *found)
{
    char *list = format_text("%s", flag ? flag : ""), *rest = list;
    for (const char *item; (item = strsep(&rest, ","));)
        for (int64_t j = 0; j < t->width; j++) {
            /* Another view may have the classes at the place where this one has a feature. */
            if (!selects(t, item, j) || (given == CLASS && !t->is_text[j] && !is_whole(t, j)))
                continue;
            roles[j] = given;
            texts_add_copy(found, item);
        }
    free(list);
}

static role guess_text_role(const table *t, int64_t column, bool may_be_id)
{
    int64_t quantities = 0, fractions = 0, first = 0;
    for (int64_t i = t->rows - 1; i >= 0; i--) {
        const char *text = t->row[i].cell[column];
        double value;
        first = cell_parse(text, t->style, &value) == CELL_TEXT ? i : first;
        quantities += cell_is_quantity(text);
        fractions += value > floor(value);
    }
    if (2 * quantities > t->rows || fractions > 1)
        table_refuse_cell(t, &t->row[first], column,
                          "is not a plain number; correct the column, or see --drop, --id-column, "
                          "--label-column and --decimal");
    return may_be_id && count_distinct(t, column) == t->rows ? ID : REMARK;
}

/* `is_leading` says that no feature comes before the column. */
static role guess_role(const table *t, const reading *how, int64_t column, bool is_leading)
{
    const char *name = table_column_name(t, column);
    const bool is_suspect = is_leading || names_classes(name) || names_ids(name);
    const bool is_code = t->is_text[column] || (is_suspect && is_whole(t, column));
    if (!how->label_column && names_classes(name) && is_code)
        return CLASS;
    const bool is_index =
        (t->header.cell && column == 0 && !*name) || strncmp(name, "Unnamed: 0", 10) == 0;
    if (!how->id_column && is_index && lacks_corner(t) &&
        (!is_code || count_distinct(t, 0) < t->rows))
        table_refuse_cell(t, t->row, 0,
                          "has no name in the header, which is one cell short; give "
                          "--id-column 1, or --skip-lines if that is no header");
    if (!how->id_column && (is_index || (is_code && names_ids(name))))
        return ID;
    if (t->is_text[column])
        return guess_text_role(t, column, !how->id_column && is_leading);
    const double step = !how->id_column && is_leading && t->width > 1 ? even_step(t, column) : 0;
    if (step > 0 && !(step == 1 && is_code) && strncasecmp(name, "time", 4) != 0)
        fail("%s: column %" PRId64 " grows in even steps, like a clock; give --id-column %" PRId64
             ", or --id-column none if it is a feature",
             t->path, t->margin + column + 1, t->margin + column + 1);
    return step > 0 ? ID : FEATURE;
}

/* Whole numbers at the edge of measurements may well be IDs or classes. Where no other column is
 * whole, the user has to say. */
static void question_edge(const table *t, const reading *how, const role *roles, int64_t edge,
                          int64_t step)
{
    while (roles[edge] != FEATURE)
        edge += step;
    if (t->rows < 4 * TELLING_ROWS || !is_whole(t, edge))
        return;
    int64_t others = 0, neighbour = -1;
    bool is_alone = true;
    for (int64_t j = edge + step; j >= 0 && j < t->width; j += step)
        if (roles[j] == FEATURE) {
            neighbour = others++ ? neighbour : j;
            is_alone = is_alone && !is_whole(t, j);
        }
    if (others < 2)
        return;
    const int64_t values = count_distinct(t, edge), number = t->margin + edge + 1;
    const bool like_ids = !how->id_column && values == t->rows && step > 0 && is_alone;
    const bool like_classes = !how->label_column && values > 1 && values <= MOST_CLASSES &&
                              4 * values <= t->rows && 2 * values < count_distinct(t, neighbour);
    if (!like_ids && !like_classes)
        return;
    const char *what = like_ids ? "IDs" : "classes", *flag = like_ids ? "id" : "label";
    if (is_alone)
        fail("%s: column %" PRId64 " alone holds whole numbers, which may be %s; give --%s-column "
             "%" PRId64 ", or --%s-column none if it is a feature",
             t->path, number, what, flag, number, flag);
    note(t->path,
         "column %" PRId64 " has only %" PRId64 " values and is read as a feature; if they "
         "are classes, give --label-column %" PRId64,
         number, values, number);
}

static void announce(const table *t, int64_t column, role given)
{
    static const char *const fates[] = {
        [DROPPED] = "is dropped",
        [ID] = "holds IDs, and is no feature (see --id-column)",
        [CLASS] = "holds known classes, and is no feature (see --label-column)",
        [REMARK] = "holds text, and is left out (see --label-column)"};
    const char *name = table_column_name(t, column);
    note(t->path, "column %" PRId64 "%s%.40s%s %s", t->margin + column + 1, *name ? " '" : "", name,
         *name ? "'" : "", fates[given]);
}

static role *find_roles(const table *t, const reading *how, texts *found_columns)
{
    role *roles = resize(NULL, (size_t)t->width, sizeof *roles);
    for (int64_t j = 0; j < t->width; j++)
        roles[j] = FEATURE;
    assign(t, how->dropped_columns, DROPPED, roles, found_columns);
    assign(t, how->id_column, ID, roles, found_columns);
    assign(t, how->label_column, CLASS, roles, found_columns);
    bool is_leading = true;
    for (int64_t j = 0; j < t->width; j++) {
        if (roles[j] == FEATURE)
            roles[j] = guess_role(t, how, j, is_leading);
        if (roles[j] == FEATURE)
            is_leading = false;
        else
            announce(t, j, roles[j]);
    }
    if (is_leading)
        fail("%s has no column of features; see --delimiter and --decimal", t->path);
    question_edge(t, how, roles, 0, 1);
    question_edge(t, how, roles, t->width - 1, -1);
    return roles;
}

/* Each value overwrites a pointer to a cell that has been read, which halves the memory needed. */
static void *read_features(table *t, const role *roles)
{
    const bool has_room = sizeof(char *) >= sizeof(double);
    char *values =
        has_room ? (char *)t->cells : resize(NULL, (size_t)(t->rows * t->width), sizeof(double));
    char *next = values;
    for (const row *r = t->row; r < t->row + t->rows; r++)
        for (int64_t j = 0; j < t->width; j++) {
            if (roles[j] != FEATURE)
                continue;
            double value;
            if (cell_parse(r->cell[j], t->style, &value) == CELL_TEXT)
                table_refuse_cell(t, r, j,
                                  r == t->row ? "is not a number; see --header and --skip-lines"
                                  : r == t->row + t->rows - 1 ? "is not a number; see --skip-footer"
                                                              : "is not a number");
            if (isinf(value))
                table_refuse_cell(t, r, j, "is not a finite number");
            memcpy(next, &value, sizeof value);
            next += sizeof value;
        }
    t->cells = has_room ? NULL : t->cells;
    return values;
}

static bool is_complete(const table *t, int64_t column)
{
    for (const row *r = t->row; r < t->row + t->rows; r++)
        if (!*r->cell[column]) {
            note(t->path, "sample %td has no class, so these classes are not used", r - t->row + 1);
            return false;
        }
    return true;
}

matrix table_to_view(table *t, const reading *how, texts *found_columns)
{
    role *roles = find_roles(t, how, found_columns);
    matrix view = {.name = format_text("%s", t->path), .is_double = true, .rows = t->rows};
    int64_t id = -1;
    for (int64_t j = 0; j < t->width; j++) {
        view.columns += roles[j] == FEATURE;
        if (roles[j] == CLASS && view.known.classes.count == 0 && is_complete(t, j))
            view.known.classes = table_classes(t, j);
        if (roles[j] == ID && (id < 0 || count_distinct(t, j) == t->rows))
            id = j; /* a data frame's own index comes first, and says least */
    }
    if (id >= 0)
        view.known.ids = table_ids(t, id);
    view.values = view.storage = read_features(t, roles);
    free(roles);
    return view;
}
