/* Telling the features from the IDs, classes, dates and remarks beside them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fail.h"
#include "table.h"

enum { MOST_CLASSES = 100, HEAD_ROWS = 1000 };

static double value_at(const table *t, int64_t i, int64_t column)
{
    double value;
    cell_parse(t->row[i].cell[column], t->style, &value);
    return value;
}

bool table_is_whole(const table *t, int64_t column)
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

static bool is_code(const table *t, int64_t column)
{
    return t->is_text[column] || table_is_whole(t, column);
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

/* The column's first cell that is not missing, or its last. */
static const char *first_cell(const table *t, int64_t column)
{
    const row *r = t->row;
    while (r < t->row + t->rows - 1 && cell_lacks_category(r->cell[column]))
        r++;
    return r->cell[column];
}

static bool has_unit(const table *t, int64_t column)
{
    double value;
    const char *unit;
    cell_parse_unit(first_cell(t, column), t->style, &value, &unit);
    return unit;
}

static bool holds_dates(const table *t, int64_t column)
{
    int64_t dates = 0;
    for (int64_t i = 0; i < t->rows; i++) {
        const double value = value_at(t, i, column);
        if (!isnan(value) && !number_is_date(table_column_name(t, column), value))
            return false;
        dates += !isnan(value);
    }
    return dates > 0 && (dates >= TELLING_ROWS || t->fitted.columns > 0) && !has_unit(t, column);
}

static bool says_none(const char *flag)
{
    return flag && strcmp(flag, "none") == 0;
}

static void assign(const table *t, const char *flag, role given, role *roles, texts *found)
{
    char *list = format_text("%s", flag ? flag : ""), *rest = flag ? list : NULL;
    for (const char *item; (item = strsep(&rest, ","));)
        for (int64_t j = 0; j < t->width; j++) {
            /* Another view may have the classes at the place where this one has a feature. */
            if (!table_selects(t, item, j) || (given == ROLE_CLASS && !is_code(t, j)))
                continue;
            roles[j] = given;
            texts_add_copy(found, item);
        }
    free(list);
}

static role guess_text_role(const table *t, int64_t column, bool may_be_id)
{
    static const role roles[] = {[KIND_CATEGORIES] = ROLE_CATEGORIES,
                                 [KIND_YES_NO] = ROLE_YES_NO,
                                 [KIND_IDS] = ROLE_TEXT,
                                 [KIND_DATES] = ROLE_DATE,
                                 [KIND_FREE_TEXT] = ROLE_TEXT,
                                 [KIND_QUANTITIES] = ROLE_QUANTITY};
    const role guess = roles[table_column_kind(t, column)];
    const bool are_ids =
        guess == ROLE_TEXT && may_be_id && table_count_distinct(t, column) == t->rows;
    return are_ids ? ROLE_ID : guess;
}

/* `is_leading` says that no column of numbers comes before this one. */
static role guess_role(const table *t, const reading *how, int64_t column, bool is_leading)
{
    const char *name = table_column_name(t, column);
    if (!how->label_column && names_classes(name) && is_code(t, column))
        return ROLE_CLASS;
    const bool is_index =
        (t->header.cell && column == 0 && !*name) || strncmp(name, "Unnamed: 0", 10) == 0;
    if (!how->id_column && is_index && t->header.width < t->width &&
        (!is_code(t, column) || table_count_distinct(t, 0) < t->rows))
        table_refuse_cell(t, t->row, 0,
                          "has no name in the header, which is one cell short; give "
                          "--id-column 1, or --skip-lines if that is no header");
    if (!how->id_column && (is_index || (names_ids(name) && is_code(t, column))))
        return ROLE_ID;
    if (t->is_text[column])
        return guess_text_role(t, column, !how->id_column && is_leading);
    if (cell_truth(first_cell(t, column)) >= 0 && table_column_kind(t, column) == KIND_YES_NO)
        return ROLE_YES_NO;
    if (!says_none(how->id_column) && holds_dates(t, column))
        return ROLE_DATE;
    const double step = !how->id_column && is_leading && t->width > 1 && !has_unit(t, column)
                            ? even_step(t, column)
                            : 0;
    if (step > 0 && !(step == 1 && is_code(t, column)) && strncasecmp(name, "time", 4) != 0 &&
        !t->feature)
        fail("%s: column %" PRId64 " grows in even steps, like a clock; give --id-column %" PRId64
             ", or --id-column none if it is a feature",
             t->path, t->margin + column + 1, t->margin + column + 1);
    return step > 0 ? ROLE_ID : ROLE_FEATURE;
}

/* Whole numbers at the edge of measurements may well be IDs or classes. Where no other column is
 * whole, the user has to say. */
static void question_edge(const table *t, const reading *how, const role *roles, int64_t edge,
                          int64_t step)
{
    while (edge >= 0 && edge < t->width && roles[edge] != ROLE_FEATURE)
        edge += step;
    if (edge < 0 || edge == t->width || t->rows < 4 * TELLING_ROWS || has_unit(t, edge))
        return;
    table head = *t; /* clears most large tables without a pass through them */
    head.rows = t->rows < HEAD_ROWS ? t->rows : HEAD_ROWS;
    if (!table_is_whole(&head, edge))
        return;
    int64_t others = 0, neighbour = -1;
    bool is_alone = true;
    for (int64_t j = edge + step; j >= 0 && j < t->width; j += step)
        if (roles[j] == ROLE_FEATURE) {
            neighbour = others++ ? neighbour : j;
            is_alone = is_alone && !table_is_whole(&head, j);
        }
    if (others < 2 || (!is_alone && table_count_distinct(&head, edge) > MOST_CLASSES) ||
        !table_is_whole(t, edge))
        return;
    const int64_t values = table_count_distinct(t, edge), number = t->margin + edge + 1;
    const bool like_ids = !how->id_column && values == t->rows && step > 0 && is_alone;
    const bool like_classes = !how->label_column && values > 1 && values <= MOST_CLASSES &&
                              4 * values <= t->rows &&
                              2 * values < table_count_distinct(t, neighbour);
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

/* What a column is read as, if it is this feature of the model. */
static role fitted_role(const table *t, int64_t feature)
{
    const texts *categories = &t->fitted.categories[feature];
    return is_yes_no(categories) ? ROLE_YES_NO : categories->count ? ROLE_CATEGORIES : ROLE_FEATURE;
}

/* Without names, the columns of numbers are the model's, in order. A column of text or dates
 * joins them only where the model lacks one of that sort. */
static void follow_by_position(const table *t, const role *flagged, role *roles)
{
    int64_t lacking = t->fitted.columns, open = 0, k = 0;
    for (int64_t j = 0; j < t->width; j++) {
        const bool is_number =
            roles[j] == ROLE_FEATURE || (roles[j] == ROLE_YES_NO && !t->is_text[j]);
        if (flagged[j] == ROLE_FEATURE && is_feature(roles[j]))
            roles[j] = is_number ? ROLE_FEATURE : ROLE_TEXT;
        lacking -= is_feature(roles[j]);
        open += t->is_text[j] && flagged[j] == ROLE_FEATURE && roles[j] != ROLE_CLASS;
    }
    for (int64_t j = 0; j < t->width && k < t->fitted.columns; j++) {
        const role wanted = fitted_role(t, k);
        const bool is_open = t->is_text[j] && flagged[j] == ROLE_FEATURE && roles[j] != ROLE_CLASS;
        const bool suits =
            wanted == ROLE_FEATURE
                ? roles[j] == ROLE_DATE && !t->is_text[j]
                : is_open && (open <= lacking ||
                              is_category_of(&t->fitted.categories[k], first_cell(t, j)));
        open -= is_open;
        if (is_feature(roles[j]) || (suits && lacking-- > 0)) {
            roles[j] = wanted;
            k++;
        }
    }
    for (int64_t j = 0; j < t->width; j++)
        if (roles[j] == ROLE_TEXT && table_model_knows(t, first_cell(t, j)))
            fail("%s: column %" PRId64 " has one of the model's categories, but the other columns "
                 "leave no place for it; give the file a header, or see --id-column and --drop",
                 t->path, t->margin + j + 1);
}

static void refuse_quantities(const table *t, int64_t column)
{
    const row *r = t->row;
    while (r < t->row + t->rows - 1 && cell_kind_of(r->cell[column], t->style) != CELL_TEXT)
        r++;
    table_refuse_cell(t, r, column,
                      "is not a plain number; correct the column, or see --drop, --categories, "
                      "--id-column, --label-column and --decimal");
}

static void announce(const table *t, int64_t column, role given)
{
    static const char *const fates[] = {
        [ROLE_DROPPED] = "is dropped",
        [ROLE_ID] = "holds IDs, and is no feature (see --id-column)",
        [ROLE_CLASS] = "holds known classes, and is no feature (see --label-column)",
        [ROLE_DATE] = "holds dates or times, and is no feature",
        [ROLE_TEXT] = "holds text, and is left out (see --categories and --label-column)",
        [ROLE_QUANTITY] = "is not among the model's, and is left out"};
    if (given == ROLE_QUANTITY && !t->feature)
        refuse_quantities(t, column);
    char *which = table_describe_column(t, column);
    note(t->path, "%s %s", which, fates[given]);
    free(which);
}

role *table_find_roles(const table *t, const reading *how, texts *found_columns)
{
    role *flagged = zeros((size_t)t->width, sizeof *flagged);
    assign(t, how->category_columns, ROLE_CATEGORIES, flagged, found_columns);
    assign(t, how->dropped_columns, ROLE_DROPPED, flagged, found_columns);
    assign(t, how->id_column, ROLE_ID, flagged, found_columns);
    assign(t, how->label_column, ROLE_CLASS, flagged, found_columns);
    role *roles = resize(NULL, (size_t)t->width, sizeof *roles);
    bool is_leading = true;
    for (int64_t j = 0; j < t->width; j++) {
        const bool is_known = t->feature && t->feature[j] >= 0 && is_feature(flagged[j]);
        roles[j] = is_known                     ? fitted_role(t, t->feature[j])
                   : flagged[j] == ROLE_FEATURE ? guess_role(t, how, j, is_leading)
                                                : flagged[j];
        is_leading &= roles[j] != ROLE_FEATURE;
    }
    if (!t->feature && t->fitted.columns > 0)
        follow_by_position(t, flagged, roles);
    free(flagged);
    if (!how->model && !says_none(how->id_column))
        table_refuse_long(t, roles);
    int64_t features = 0;
    for (int64_t j = 0; j < t->width; j++) {
        features += is_feature(roles[j]);
        if (!is_feature(roles[j]))
            announce(t, j, roles[j]);
    }
    if (features == 0)
        fail("%s has no column of features; see --delimiter and --decimal", t->path);
    if (!t->feature && features != t->fitted.columns) {
        question_edge(t, how, roles, 0, 1);
        question_edge(t, how, roles, t->width - 1, -1);
    }
    return roles;
}
