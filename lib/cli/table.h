/* Text tables, read in steps: split into cells, find the rows of data, give each column a role. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "formats.h"
#include "table_cell.h"
#include "table_kind.h"

enum {
    PROBED_ROWS = 64,
    TELLING_ROWS = 5 /* with fewer, a pattern in a column may be chance */
};

typedef struct row {
    char **cell;
    int64_t width;
    int64_t line;     /* from 1; in a transposed table, the column of the file */
    bool quotes_hash; /* starts with "#, which is no comment */
} row;

typedef struct table {
    const char *path;
    char *text, **cells; /* hold the cells and the pointers to them */
    row *row;
    int64_t rows, width;
    notation style;
    row header;    /* no cells if there is none */
    row comment;   /* the last one above the rows, where numpy.savetxt puts the names */
    bool *is_text; /* per column */
    int64_t *gap, gaps;
    int64_t broken_line;  /* the first with a line break inside quotes, or 0 */
    int64_t margin;       /* empty columns taken off the left */
    int64_t *column_line; /* of a transposed table: the line that each column was */
    matrix fitted;        /* the columns of the view that a model has for this one; or none */
    int64_t known_header; /* the line with that view's names, or 0 */
    int64_t *feature;     /* if both have names: per column, its place in `fitted` or -1 */
} table;

/* The first three are features. */
typedef enum role {
    ROLE_FEATURE,
    ROLE_CATEGORIES,
    ROLE_YES_NO,
    ROLE_DROPPED,
    ROLE_ID,
    ROLE_CLASS,
    ROLE_DATE,
    ROLE_TEXT,
    ROLE_QUANTITY
} role;

static inline bool is_feature(role given)
{
    return given <= ROLE_YES_NO;
}

/* table_split.c. Lines without cells are left out. `is_names` says that a line may be one name
 * with spaces in it. Takes over the bytes. */
table table_split(file source, const reading *how, bool is_names);
void table_free(table *t);

/* table_shape.c */
int64_t table_count(const table *t, const row *r, cell_kind kind);
int64_t row_filled(const row *r);
/* Whether the first cell alone is empty, as in the header above a data frame's index. */
bool table_has_empty_corner(const table *t, const row *r);
void table_remove_rows(table *t, int64_t first, int64_t count);
/* Removes comments and empty margins, and sets the width. */
void table_trim(table *t);
void table_transpose(table *t);
/* Fails with the cell's place and text, then `complaint`. */
void table_refuse_cell(const table *t, const row *r, int64_t column, const char *complaint)
    __attribute__((noreturn));
void table_require_width(const table *t, const row *r);
/* What a row was in the file: "line" or "column". */
const char *table_place(const table *t);
/* Whether a filled cell's text is also in a nearby row of its column. */
bool table_recurs(const table *t, const row *r, int64_t column);

/* table_model.c. Sets `fitted` and `known_header`. */
void table_meet_model(table *t, const reading *how);
/* Once the header is taken, sets `feature` and corrects `is_text`. */
void table_match_columns(table *t);
/* Whether a text is a category of any column of `fitted`. */
bool table_model_knows(const table *t, const char *text);
bool is_yes_no(const texts *categories);
bool is_category_of(const texts *categories, const char *text);

/* table_header.c. Fails if the row may be either a header or a sample. */
bool table_is_numeric_header(const table *t, const row *r);
/* How much a cell looks like a heading rather than like the cells below it: 0, 1 or 2. */
int table_heading_signs(const table *t, const row *r, int64_t column);

/* table_rows.c. Leaves only samples in `row`, and sets `header`, `is_text` and the gaps. */
void table_find_samples(table *t, const reading *how);
/* Two of its steps, for a reader that knows the header by its names. */
void table_take_header_from_comment(table *t);
void table_remove_gaps(table *t);
/* Whether a row has the table's width, and no text where numbers belong. */
bool table_fits(const table *t, const row *r);

/* table_columns.c. The name is empty if the column has none. */
const char *table_column_name(const table *t, int64_t column);
/* Such as "column 2 'age'". The caller frees it. */
char *table_describe_column(const table *t, int64_t column);
/* Whether a column has a heading of its own, unlike a data frame's index. */
bool table_names_its_ids(const table *t, int64_t column);
/* Whether a flag's list of columns, which may be NULL, has this one. */
bool table_selects(const table *t, const char *list, int64_t column);
/* The texts are borrowed, so free only `item`. */
texts table_cells(const table *t, int64_t column);
texts table_ids(const table *t, int64_t column);
texts table_classes(const table *t, int64_t column);
int64_t table_count_distinct(const table *t, int64_t column);
column_kind table_column_kind(const table *t, int64_t column);
/* The column with the heading and most cells of a `key` of the view, which may be NULL; or -1. */
int64_t table_shared_column(const table *t, const matrix *view, const key_column **key);
/* For each row of the view, the table's row with the same key, or -1. The caller frees them. NULL
 * if the key is the view's IDs, since the join pairs those. */
int64_t *table_rows_by_key(const table *t, int64_t column, const matrix *view,
                           const key_column *key);

/* table_roles.c. The caller frees the roles, one per column. */
role *table_find_roles(const table *t, const reading *how, texts *found_columns);
/* Whether a column has numbers, and all are whole. */
bool table_is_whole(const table *t, int64_t column);

/* table_long.c */
void table_refuse_long(const table *t, const role *roles);

/* table_view.c. The view takes over the memory for cells, so the table can only be freed then. */
matrix table_to_view(table *t, const reading *how, texts *found_columns);

/* table_labels.c. `source` gives the column chosen and the views' IDs, if any. */
annotation table_to_classes(table *t, const file *source, int64_t samples);

#endif
