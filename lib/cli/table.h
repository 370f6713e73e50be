/* Text tables, read in steps: split into cells, find the rows of data, give each column a role. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "formats.h"
#include "table_cell.h"
#include "table_kind.h"

typedef struct row {
    char **cell;
    int64_t width;
    int64_t line; /* from 1; in a transposed table, the column of the file */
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
} table;

/* table_split.c. Lines without cells are left out. `is_names` says that a line may be one name
 * with spaces in it. Takes over the bytes. */
table table_split(file source, const reading *how, bool is_names);
void table_free(table *t);

/* table_shape.c */
int64_t table_count(const table *t, const row *r, cell_kind kind);
int64_t row_filled(const row *r);
void table_remove_rows(table *t, int64_t first, int64_t count);
/* Removes comments and empty margins, and sets the width. */
void table_trim(table *t);
void table_transpose(table *t);
/* Fails with the cell's place and text, then `complaint`. */
void table_refuse_cell(const table *t, const row *r, int64_t column, const char *complaint)
    __attribute__((noreturn));
void table_require_width(const table *t, const row *r);

/* table_rows.c. Leaves only samples in `row`, and sets `header`, `is_text` and the gaps. */
void table_find_samples(table *t, const reading *how);
/* Two of its steps, for a reader that knows the header by its names. */
void table_take_header_from_comment(table *t);
void table_remove_gaps(table *t);

/* table_columns.c */
/* The view takes over the table's memory for cells, so the table can only be freed afterwards. */
matrix table_to_view(table *t, const reading *how, texts *found_columns);
texts table_classes(const table *t, int64_t column);
/* Empty if the column has none. */
const char *table_column_name(const table *t, int64_t column);
/* Whether a flag's list of columns, which may be NULL, has this one. */
bool table_selects(const table *t, const char *list, int64_t column);
texts table_ids(const table *t, int64_t column);

#endif
