/* Telling the samples from the titles, header and footer around them. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "table.h"

static void leave_out(const table *t, const row *r, const char *what)
{
    int64_t j = 0;
    while (j < r->width - 1 && !*r->cell[j])
        j++;
    note(t->path, "left out %s %" PRId64 ", %s: '%.40s'", table_place(t), r->line, what,
         r->cell[j]);
}

/* By majority among rows from all over the table. If `needs_number`, other rows have no say.
 * Returns whether any but the first row had one. */
static bool vote_on_text(table *t, bool needs_number)
{
    int64_t *lead = zeros((size_t)t->width, 2 * sizeof *lead), *vote = lead + t->width;
    bool has_voted = false;
    for (int64_t i = t->rows - 1; i >= !needs_number; i -= t->rows / PROBED_ROWS + 1) {
        const row *r = &t->row[i];
        bool has_say = !needs_number && r->width == t->width;
        for (int64_t j = 0; j < t->width && r->width == t->width; j++) {
            const cell_kind kind = cell_kind_of(r->cell[j], t->style);
            vote[j] = (kind == CELL_TEXT) - (kind == CELL_NUMBER);
            has_say |= kind == CELL_NUMBER;
        }
        for (int64_t j = 0; has_say && j < t->width; j++)
            lead[j] += vote[j];
        has_voted |= has_say && (i > 0 || t->rows <= 2);
    }
    for (int64_t j = 0; j < t->width; j++)
        t->is_text[j] = lead[j] > 0 || (!needs_number && t->rows == 1);
    free(lead);
    return has_voted;
}

/* A column that is mostly empty may have had no vote. */
static void find_sparse_text(table *t)
{
    for (int64_t j = 0; j < t->width; j++) {
        cell_kind kind = CELL_MISSING;
        bool has_text = false;
        for (int64_t i = 0; !t->is_text[j] && i < t->rows && kind != CELL_NUMBER; i++)
            has_text |= (kind = cell_kind_of(t->row[i].cell[j], t->style)) == CELL_TEXT;
        t->is_text[j] |= has_text && kind != CELL_NUMBER;
    }
}

/* Whether a cell has a text that other rows or the model have too. */
static bool is_category(const table *t, const row *r, int64_t column)
{
    const char *text = r->cell[column];
    if (r->width != t->width || !t->is_text[column] || cell_lacks_category(text))
        return false;
    return table_recurs(t, r, column) || table_model_knows(t, text);
}

static int64_t count_categories(const table *t, const row *r)
{
    int64_t count = 0;
    for (int64_t j = 0; j < r->width; j++)
        count += is_category(t, r, j);
    return count;
}

static bool is_all_text(const table *t)
{
    return !memchr(t->is_text, false, (size_t)t->width);
}

bool table_fits(const table *t, const row *r)
{
    if (r->width != t->width)
        return false;
    for (int64_t j = 0; j < t->width; j++)
        if (!t->is_text[j] && cell_kind_of(r->cell[j], t->style) == CELL_TEXT)
            return false;
    return true;
}

/* R's write.table gives the column of row names no cell in the header. */
static bool could_be_header(const table *t, const row *r)
{
    const bool lacks_corner = r->width == t->width - 1 && row_filled(r) == r->width &&
                              r + 1 < t->row + t->rows && table_fits(t, r + 1);
    return lacks_corner || (r->width == t->width && row_filled(r) + !*r->cell[0] > t->width / 2);
}

/* Words with at most a stray number, where a damaged sample would be mostly numbers. */
static bool is_prose(const table *t, const row *r)
{
    const int64_t numbers = table_count(t, r, CELL_NUMBER);
    return numbers <= table_count(t, r, CELL_TEXT) &&
           cell_kind_of(r->cell[0], t->style) != CELL_NUMBER &&
           (!table_fits(t, r) || (numbers == 0 && count_categories(t, r) == 0));
}

static bool is_header(const table *t, const row *r, answer header)
{
    if (t->known_header)
        return r->line == t->known_header;
    if (header == ANSWER_NO || !could_be_header(t, r))
        return false;
    if (header == ANSWER_YES)
        return true;
    if (is_all_text(t))
        return 2 * count_categories(t, r) < t->width;
    if (table_count(t, r, CELL_NUMBER) > 0)
        return table_is_numeric_header(t, r);
    /* Where only a data frame's index is numeric, its header has no text above a number. */
    return !table_fits(t, r) || (table_has_empty_corner(t, r) && count_categories(t, r) == 0 &&
                                 table_count(t, r, CELL_TEXT) == t->width - 1);
}

void table_take_header_from_comment(table *t)
{
    row names = t->comment;
    if (names.width == t->width + 1 && strcmp(names.cell[0], "#") == 0) {
        names.cell++;
        names.width--;
    }
    if (names.width != t->width || t->width == 1)
        return;
    names.cell[0] += strspn(names.cell[0], "# ");
    /* A remark such as "run 2 on Monday" may have as many words as there are columns. */
    int64_t figures = 0;
    for (int64_t j = 0; j < names.width; j++)
        figures += isdigit((unsigned char)*names.cell[j]) != 0;
    if (figures == 0 || 2 * figures > names.width)
        t->header = names;
}

/* Units that read as a sample: only dashes, as for ratios, or 1 beside words. Dashes that stand
 * for missing entries in other rows do so here too. */
static bool has_plain_units(const table *t, const row *r)
{
    static const char *const dashes[] = {"-", "--", "\u2013", "\u2014", NULL};
    int64_t words = 0, ones = 0, lone_dashes = 0;
    for (int64_t j = 0; j < t->width && r->width == t->width; j++) {
        const char *text = r->cell[j];
        const cell_kind kind = cell_kind_of(text, t->style);
        if (t->is_text[j] ? kind == CELL_TEXT && !table_heading_signs(t, r, j) &&
                                strncasecmp(text, "unit", 4) != 0
                          : kind == CELL_NUMBER && strcmp(text, "1") != 0)
            return false;
        words += !t->is_text[j] && kind == CELL_TEXT;
        ones += kind == CELL_NUMBER;
        lone_dashes += is_one_of(text, dashes) && !table_recurs(t, r, j);
    }
    return r < t->row + t->rows - 1 && (ones > 0 ? words > 0 : lone_dashes > 0);
}

/* Below a header in two rows, pandas gives the name of the index a row of its own. */
static bool names_index(const table *t, const row *r)
{
    return r >= t->row + 2 && *r->cell[0] && row_filled(r) == 1 &&
           table_has_empty_corner(t, r - 1) && table_has_empty_corner(t, r - 2);
}

/* Titles, and units below the header. A sample may lack all its numbers, but not its ID too. */
static bool is_title(const table *t, const row *r)
{
    if (t->header.cell ? has_plain_units(t, r) || names_index(t, r) : r->line < t->known_header)
        return true;
    if (!is_prose(t, r) ||
        (is_all_text(t) && table_fits(t, r) && (t->header.cell || could_be_header(t, r))))
        return false;
    if (!table_fits(t, r))
        return r->width != t->width || !could_be_header(t, r) || !table_count(t, r, CELL_NUMBER);
    if (t->header.cell)
        return t->is_text[0] && !*r->cell[0] && row_filled(r) > 0;
    return table_count(t, r, CELL_TEXT) > 0;
}

/* The upper row of a header in two names groups of columns, so it repeats itself or has blanks. */
static bool is_lower_header(const table *t, const row *r)
{
    const texts upper = {t->header.cell, t->header.width};
    return !t->known_header && r->line == t->header.line + 1 && r->width == t->width &&
           texts_count_distinct(&upper) < upper.count &&
           table_count(t, &t->header, CELL_NUMBER) == 0 && table_count(t, r, CELL_NUMBER) > 1 &&
           ((table_has_empty_corner(t, &t->header) && table_has_empty_corner(t, r)) ||
            table_is_numeric_header(t, r));
}

static void remove_head(table *t, answer header)
{
    int64_t first = 0;
    for (; first < t->rows; first++) {
        const row *r = &t->row[first];
        if (t->header.cell ? header == ANSWER_AUTO && is_lower_header(t, r)
                           : is_header(t, r, header)) {
            t->header = *r;
            note(t->path, "%s %" PRId64 " is the header", table_place(t), r->line);
            if (t->known_header)
                table_match_columns(t);
        } else if (row_filled(r) == 0 && !t->header.cell && first + 1 < t->rows &&
                   !table_fits(t, r + 1)) {
            leave_out(t, r, "which is empty");
        } else if (is_title(t, r)) {
            leave_out(t, r, "text above the data");
        } else {
            break;
        }
    }
    table_remove_rows(t, 0, first);
    if (!t->header.cell && header != ANSWER_NO)
        table_take_header_from_comment(t);
    if (!t->feature && t->header.cell && t->fitted.names.count > 0)
        table_match_columns(t);
}

/* Such a word may also be a category, as in poor, average, good. */
static bool is_total(const table *t, const row *r)
{
    static const char *const sums[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    static const char *const others[] = {"mean", "average", "median", "std", "sd",
                                         "min",  "max",     "count",  NULL};
    return is_one_of(r->cell[0], sums) || (is_one_of(r->cell[0], others) && !is_category(t, r, 0));
}

/* An ID with nothing beside it is a sample, but a sentence is not. */
static bool is_footnote(const table *t, const row *r)
{
    const bool is_cut_short = t->is_text[0] && !strchr(r->cell[0], ' ');
    return is_prose(t, r) && table_count(t, r, CELL_TEXT) > 0 && !is_cut_short &&
           (r->width != t->width || row_filled(r) <= (t->width + 1) / 2) && t->width > 1;
}

static void remove_foot(table *t)
{
    int64_t end = t->rows;
    for (int64_t i = t->rows - 1; i > 0; i--) {
        const row *r = &t->row[i];
        if (is_total(t, r) || is_footnote(t, r))
            end = i;
        else if (row_filled(r) > 0)
            break;
    }
    for (int64_t i = end; i < t->rows; i++)
        leave_out(t, &t->row[i], "a footer");
    t->rows = end;
}

static bool is_blank(const row *r)
{
    return !*r->cell[0] && row_filled(r) == 0;
}

/* A row of empty cells is a spacer, unless the other views show that it is a sample. */
void table_remove_gaps(table *t)
{
    int64_t kept = 0;
    t->gap = resize(NULL, (size_t)t->rows + 1, sizeof *t->gap);
    for (int64_t i = 0; i < t->rows; i++) {
        if (is_blank(&t->row[i])) {
            t->gap[t->gaps++] = i;
        } else {
            table_require_width(t, &t->row[i]);
            t->row[kept++] = t->row[i];
        }
    }
    t->rows = kept;
}

void table_find_samples(table *t, const reading *how)
{
    t->is_text = resize(NULL, (size_t)t->width, sizeof *t->is_text);
    if (!vote_on_text(t, true))
        vote_on_text(t, false);
    remove_head(t, how->header);
    remove_foot(t);
    table_remove_gaps(t);
    if (t->rows == 0)
        fail("%s has no rows of numbers; see --delimiter and --decimal", t->path);
    find_sparse_text(t);
}
