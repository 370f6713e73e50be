/* Making a rectangle of the cells. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "table.h"

int64_t table_count(const table *t, const row *r, cell_kind kind)
{
    int64_t count = 0;
    for (int64_t j = 0; j < r->width; j++)
        count += cell_kind_of(r->cell[j], t->style) == kind;
    return count;
}

int64_t row_filled(const row *r)
{
    int64_t count = 0;
    for (int64_t j = 0; j < r->width; j++)
        count += *r->cell[j] != '\0';
    return count;
}

bool table_has_empty_corner(const table *t, const row *r)
{
    return r->width == t->width && !*r->cell[0] && row_filled(r) == t->width - 1;
}

void table_remove_rows(table *t, int64_t first, int64_t count)
{
    t->rows -= count;
    memmove(t->row + first, t->row + first + count, (size_t)(t->rows - first) * sizeof *t->row);
}

const char *table_place(const table *t)
{
    return t->column_line ? "column" : "line";
}

bool table_recurs(const table *t, const row *r, int64_t column)
{
    enum { REACH = 256 };
    const int64_t own = r - t->row;
    for (int64_t i = own > REACH ? own - REACH : 0; i < t->rows && i <= own + REACH; i++)
        if (i != own && t->row[i].width == r->width &&
            strcmp(t->row[i].cell[column], r->cell[column]) == 0)
            return *r->cell[column];
    return false;
}

void table_refuse_cell(const table *t, const row *r, int64_t column, const char *complaint)
{
    fail("%s, line %" PRId64 ", column %" PRId64 ": '%.40s' %s", t->path,
         t->column_line ? t->column_line[column] : r->line,
         t->column_line ? r->line : t->margin + column + 1, r->cell[column], complaint);
}

void table_require_width(const table *t, const row *r)
{
    if (r->width != t->width)
        fail("%s, line %" PRId64 ": %" PRId64 " columns, but most lines have %" PRId64
             "; see --skip-lines, --skip-footer and --delimiter",
             t->path, r->line, r->width, t->width);
}

/* The majority vote of Boyer and Moore, among rows with a number if there are any. */
static int64_t usual_width(const table *t)
{
    int64_t width = t->row[t->rows - 1].width, lead = 0;
    for (const row *r = t->row; r < t->row + t->rows; r++) {
        const bool agrees = lead > 0 && r->width == width;
        if (!agrees && table_count(t, r, CELL_NUMBER) == 0)
            continue;
        width = lead == 0 ? r->width : width;
        lead += r->width == width ? 1 : -1;
    }
    return width;
}

/* A spreadsheet's errors, such as #N/A and #DIV/0!, begin like comments. */
static bool is_comment(const table *t, const row *r)
{
    const char *first = r->cell[0];
    return *first == '#' && cell_kind_of(first, t->style) == CELL_TEXT &&
           !(isupper((unsigned char)first[1]) && strpbrk(first, "!?") && !strchr(first, ' '));
}

/* Whether a row that starts with # has an ID such as #12 before cells like those of `sample`. */
static bool resembles(const table *t, const row *r, const row *sample)
{
    if (r->width != sample->width || r->width == 1 || strchr("# ", r->cell[0][1]))
        return false;
    for (int64_t j = 1; j < r->width; j++)
        if (cell_kind_of(sample->cell[j], t->style) == CELL_NUMBER &&
            cell_kind_of(r->cell[j], t->style) == CELL_TEXT)
            return false;
    return true;
}

/* A sample to compare the rows that start with # with: the last full row with a plain start, or
 * with a # where most have one and no first cell is a number. */
static row find_sample(const table *t)
{
    const int64_t width = usual_width(t);
    row plain = {0}, hashed = {0};
    int64_t lead = 0;
    for (const row *r = t->row; r < t->row + t->rows; r++) {
        if (r->width != width || !*r->cell[0])
            continue;
        if (!is_comment(t, r)) {
            plain = *r;
            lead--;
        } else if (resembles(t, r, r)) {
            hashed = *r;
            lead++;
        }
    }
    const bool has_number = plain.cell && cell_kind_of(*plain.cell, t->style) != CELL_TEXT;
    return !has_number && (lead > 0 || (lead == 0 && hashed.line > plain.line)) ? hashed : plain;
}

static bool has_hash_id(const table *t, const row *r, const row *sample, bool is_top)
{
    if (r->quotes_hash && row_filled(r) > 1)
        return true;
    if (!sample->cell || !resembles(t, r, sample) ||
        cell_kind_of(*sample->cell, t->style) != CELL_TEXT)
        return false;
    if (**sample->cell == '#')
        return true;
    if (is_top && table_count(t, r, CELL_NUMBER) == 0)
        return false;
    if (!isdigit((unsigned char)r->cell[0][1]) == !isdigit((unsigned char)**sample->cell))
        table_refuse_cell(
            t, r, 0,
            "may be an ID or start a comment; put the ID in quotes, or a space after the #");
    return true;
}

static void remove_comments(table *t)
{
    int64_t kept = 0;
    while (kept < t->rows && **t->row[kept].cell != '#')
        kept++;
    const row sample = kept < t->rows ? find_sample(t) : (row){0};
    for (int64_t i = kept; i < t->rows; i++)
        if (!is_comment(t, &t->row[i]) || has_hash_id(t, &t->row[i], &sample, kept == 0))
            t->row[kept++] = t->row[i];
        else if (kept == 0)
            t->comment = t->row[i];
    if (kept == 0)
        fail("%s: every line starts with #, which marks a comment", t->path);
    if (kept < t->rows)
        note(t->path, "left out %" PRId64 " comment line(s), starting with #", t->rows - kept);
    t->rows = kept;
}

/* Sets the margin, and returns where the last filled column ends. Short rows have no say. */
static int64_t find_edges(table *t)
{
    int64_t start = t->width, end = 1;
    for (const row *r = t->row; r < t->row + t->rows; r++) {
        if (r->width < t->width)
            continue;
        for (int64_t j = 0; j < start; j++)
            start = *r->cell[j] ? j : start;
        for (int64_t j = t->width; j > end; j--)
            end = *r->cell[j - 1] ? j : end;
    }
    t->margin = start < end ? start : 0;
    return end;
}

void table_trim(table *t)
{
    remove_comments(t);
    t->width = usual_width(t);
    const int64_t end = find_edges(t);
    if (end - t->margin < t->width)
        note(t->path, "left out %" PRId64 " empty column(s) at the edge",
             t->width - end + t->margin);
    t->width = end - t->margin;
    for (row *r = t->row; r < t->row + t->rows; r++) {
        while (r->width > end && !*r->cell[r->width - 1])
            r->width--;
        for (int64_t j = 0; j < t->margin && r->width > 1 && !*r->cell[0]; j++) {
            r->cell++;
            r->width--;
        }
    }
}

static bool is_caption(const table *t, const row *r)
{
    return row_filled(r) <= (t->width - 1) / 2 && table_count(t, r, CELL_NUMBER) == 0;
}

static void remove_captions(table *t)
{
    int64_t kept = 0;
    for (const row *r = t->row; r < t->row + t->rows; r++)
        if (is_caption(t, r) && (kept == 0 || r->width != t->width || row_filled(r) == 0))
            note(t->path, "left out line %" PRId64 ", which has no numbers", r->line);
        else
            t->row[kept++] = *r;
    if ((t->rows = kept) == 0)
        fail("%s has no rows of numbers", t->path);
}

void table_transpose(table *t)
{
    static char corner[] = "";
    remove_captions(t);
    const int64_t rows = t->width, width = t->rows;
    const bool lacks_corner = t->row->width == rows - 1 && !table_count(t, t->row, CELL_NUMBER);
    for (int64_t j = lacks_corner; j < width; j++)
        table_require_width(t, &t->row[j]);
    char **cells = resize(NULL, (size_t)(rows * width), sizeof *cells);
    t->column_line = resize(NULL, (size_t)width, sizeof *t->column_line);
    for (int64_t j = 0; j < width; j++) {
        const row *r = &t->row[j];
        const int64_t shift = j == 0 && lacks_corner;
        for (int64_t i = 0; i < rows; i++)
            cells[i * width + j] = i < shift ? corner : r->cell[i - shift];
        t->column_line[j] = r->line;
    }
    free(t->cells);
    t->cells = cells;
    t->row = resize(t->row, (size_t)rows, sizeof *t->row);
    for (int64_t i = 0; i < rows; i++)
        t->row[i] = (row){.cell = cells + i * width, .width = width, .line = t->margin + i + 1};
    t->rows = rows;
    t->width = width;
    t->margin = 0;
    t->comment = (row){0};
    note(t->path, "transposed: its columns are the samples, and its rows count as columns");
}
