/* From a table's cells to the numbers, categories and names of a view. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "table.h"

enum { SHOWN_CATEGORIES = 6, MOST_KEYS = 8 };

/* What the pass through the cells keeps of a column. */
typedef struct column_state {
    int64_t *code;    /* of categories: per row, or -1 if missing */
    const char *unit; /* of the latest number but 0 that has one */
    bool has_bare;    /* a number other than 0 had no unit */
} column_state;

static void announce_categories(const table *t, int64_t column, const texts *names)
{
    char *list = table_describe_column(t, column);
    for (int64_t c = 0; c < names->count && c < SHOWN_CATEGORIES; c++) {
        char *start = list;
        list = format_text("%s%s %.20s", start,
                           c ? "," : " is a feature of categories:", names->item[c]);
        free(start);
    }
    note(t->path, "%s%s (see --drop and --label-column)", list,
         names->count > SHOWN_CATEGORIES ? ", ..." : "");
    free(list);
}

/* A data frame writes 2 as 2.0 once its column has a gap. */
static void cut_zero_fraction(char *cell)
{
    char *digits = cell + (*cell == '-'), *end = digits + strspn(digits, "0123456789");
    if (end > digits && (strcmp(end, ".0") == 0 || strcmp(end, ",0") == 0))
        *end = '\0';
}

/* Fills `names`, and returns each row's place among them. */
static int64_t *read_categories(const table *t, int64_t column, bool is_truth, texts *names)
{
    static char no[] = "no", yes[] = "yes";
    texts cells = table_cells(t, column);
    for (int64_t i = 0; i < t->rows; i++) {
        char **cell = &cells.item[i];
        cut_zero_fraction(*cell);
        if (!is_truth)
            continue;
        const int truth = strcmp(*cell, "0") == 0   ? 0
                          : strcmp(*cell, "1") == 0 ? 1
                                                    : cell_truth(*cell);
        *cell = truth < 0 ? *cell : truth ? yes : no;
    }
    texts distinct = texts_distinct(&cells);
    if (is_truth) {
        texts_add_copy(names, no);
        texts_add_copy(names, yes);
    }
    for (int64_t c = 0; c < distinct.count; c++)
        if (!cell_lacks_category(distinct.item[c]) &&
            !(is_truth && cell_truth(distinct.item[c]) >= 0))
            texts_add_copy(names, distinct.item[c]);
    int64_t *code = texts_places(&cells, names);
    texts_free(&distinct);
    free(cells.item);
    return code;
}

static double read_number(const table *t, const row *r, int64_t column, column_state *seen)
{
    double value;
    const char *unit;
    if (cell_parse_unit(r->cell[column], t->style, &value, &unit) == CELL_TEXT)
        table_refuse_cell(t, r, column,
                          r == t->row ? "is not a number; see --header and --skip-lines"
                          : r == t->row + t->rows - 1
                              ? "is not a number; see --skip-footer"
                              : "is not a number; correct it, or see --categories");
    if (isinf(value))
        table_refuse_cell(t, r, column, "is not a finite number");
    const bool is_sized = fabs(value) > 0;
    seen->has_bare |= is_sized & !unit;
    if (!is_sized || !(unit || seen->unit))
        return value;
    if (unit && seen->unit && unit != seen->unit)
        table_refuse_cell(t, r, column,
                          format_text("has another unit than the %s above it", seen->unit));
    seen->unit = unit ? unit : seen->unit;
    if (*seen->unit == '%' && seen->has_bare)
        table_refuse_cell(t, r, column, "is in a column where only some numbers have a % sign");
    return value;
}

/* Each value overwrites a pointer to a cell that has been read, which halves the memory needed. */
static void *read_features(table *t, const role *roles, column_state *seen)
{
    const bool has_room = sizeof(char *) >= sizeof(double);
    char *values =
        has_room ? (char *)t->cells : resize(NULL, (size_t)(t->rows * t->width), sizeof(double));
    char *next = values;
    for (int64_t i = 0; i < t->rows; i++)
        for (int64_t j = 0; j < t->width; j++) {
            if (!is_feature(roles[j]))
                continue;
            const int64_t *code = seen[j].code;
            const double value = !code         ? read_number(t, &t->row[i], j, &seen[j])
                                 : code[i] < 0 ? NAN
                                               : (double)code[i];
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

/* Of several columns of IDs, one without repeats serves best, and a running index says least. */
typedef enum id_rank { NO_IDS, REPEATING, NUMBERED, DATED, WORDED, NAMED_AS_IDS, FLAGGED } id_rank;

static id_rank rank_ids(const table *t, const reading *how, int64_t column, role given)
{
    if (table_count_distinct(t, column) < t->rows)
        return given == ROLE_ID ? REPEATING : NO_IDS;
    if (given == ROLE_DATE)
        return DATED;
    if (table_selects(t, how->id_column, column))
        return FLAGGED;
    if (table_names_its_ids(t, column) && names_ids(table_column_name(t, column)))
        return NAMED_AS_IDS;
    return t->is_text[column] ? WORDED : NUMBERED;
}

/* The last of the best. In a small batch any remark may lack repeats, so there it is the first. */
static int64_t find_id_column(const table *t, const reading *how, const role *roles)
{
    const bool is_small = how->model && t->rows < 4 * (int64_t)TELLING_ROWS;
    int64_t id = -1;
    id_rank best = NO_IDS;
    bool is_leading = !how->id_column;
    for (int64_t j = 0; j < t->width; j++) {
        is_leading &= roles[j] != ROLE_FEATURE;
        const bool may_serve = roles[j] == ROLE_ID || (roles[j] == ROLE_DATE && is_leading);
        const id_rank rank = may_serve ? rank_ids(t, how, j, roles[j]) : NO_IDS;
        const bool wins_tie =
            rank > REPEATING && id >= 0 && !(is_small && table_names_its_ids(t, id));
        if (rank > best || (rank == best && wins_tie)) {
            best = rank;
            id = j;
        }
    }
    return id;
}

static void add_key(const table *t, int64_t column, bool is_feature, matrix *view)
{
    if (view->keys == MOST_KEYS || !table_names_its_ids(t, column) ||
        table_count_distinct(t, column) < t->rows)
        return;
    view->key = grow(view->key, view->keys, sizeof *view->key);
    view->key[view->keys++] = (key_column){format_text("%s", table_column_name(t, column)),
                                           table_ids(t, column), is_feature};
}

/* Beside the IDs, they are the texts that were left out, and a first feature of whole numbers. */
static void find_keys(const table *t, const role *roles, int64_t id, matrix *view)
{
    if (id >= 0)
        add_key(t, id, false, view);
    bool is_first = true;
    for (int64_t j = 0; j < t->width; j++) {
        if (j != id && (roles[j] == ROLE_ID || roles[j] == ROLE_TEXT))
            add_key(t, j, false, view);
        const bool is_unused = t->feature && t->feature[j] < 0;
        if (roles[j] == ROLE_FEATURE && is_first && (is_unused || t->fitted.columns == 0) &&
            table_is_whole(t, j))
            add_key(t, j, !is_unused, view);
        is_first &= roles[j] != ROLE_FEATURE;
    }
}

static void read_annotation(const table *t, const reading *how, const role *roles, matrix *view)
{
    annotation *known = &view->known;
    for (int64_t j = 0; j < t->width && known->classes.count == 0; j++)
        if (roles[j] == ROLE_CLASS && is_complete(t, j))
            known->classes = table_classes(t, j);
    const int64_t id = find_id_column(t, how, roles);
    if (id >= 0) {
        known->ids = table_ids(t, id);
        known->ids_are_named = table_names_its_ids(t, id) || table_selects(t, how->id_column, id);
    }
    if (!how->id_column)
        find_keys(t, roles, id, view);
}

matrix table_to_view(table *t, const reading *how, texts *found_columns)
{
    role *roles = table_find_roles(t, how, found_columns);
    matrix view = {.name = format_text("%s", t->path), .is_double = true, .rows = t->rows};
    read_annotation(t, how, roles, &view);
    column_state *seen = zeros((size_t)t->width, sizeof *seen);
    for (int64_t j = 0; j < t->width; j++) {
        if (!is_feature(roles[j]))
            continue;
        if (t->header.cell)
            texts_add_copy(&view.names, table_column_name(t, j));
        if (roles[j] != ROLE_FEATURE) {
            view.categories =
                view.categories ? view.categories : zeros((size_t)t->width, sizeof(texts));
            texts *names = &view.categories[view.columns];
            seen[j].code = read_categories(t, j, roles[j] == ROLE_YES_NO, names);
            if (names->count > 0)
                announce_categories(t, j, names);
        }
        view.columns++;
    }
    view.values = view.storage = read_features(t, roles, seen);
    for (int64_t j = 0; j < t->width; j++)
        free(seen[j].code);
    free(seen);
    free(roles);
    return view;
}
