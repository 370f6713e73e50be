/* Telling the samples from the titles, header and footer around them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "table.h"

enum {
    PROBED_ROWS = 64,
    SURE_COUNTING = 6, /* a row of data that counts 0, 1, 2, ... this far is not credible */
    SURE_ORDER = 8     /* nor is it chance that so many numbers are in order */
};

static const char *place(const table *t)
{
    return t->column_line ? "column" : "line";
}

static void leave_out(const table *t, const row *r, const char *what)
{
    int64_t j = 0;
    while (j < r->width - 1 && !*r->cell[j])
        j++;
    note(t->path, "left out %s %" PRId64 ", %s: '%.40s'", place(t), r->line, what, r->cell[j]);
}

/* By majority among rows from all over the table that hold any number. */
static void find_text_columns(table *t)
{
    int64_t *lead = zeros((size_t)t->width, sizeof *lead);
    for (int64_t i = t->rows - 1; i >= 0; i -= t->rows / PROBED_ROWS + 1) {
        const row *r = &t->row[i];
        if (r->width != t->width || table_count(t, r, CELL_NUMBER) == 0)
            continue;
        for (int64_t j = 0; j < t->width; j++) {
            const cell_kind kind = cell_kind_of(r->cell[j], t->style);
            lead[j] += (kind == CELL_TEXT) - (kind == CELL_NUMBER);
        }
    }
    t->is_text = resize(NULL, (size_t)t->width, sizeof *t->is_text);
    for (int64_t j = 0; j < t->width; j++)
        t->is_text[j] = lead[j] > 0;
    free(lead);
}

/* Whether a row has the table's width, and no text where numbers belong. */
static bool fits(const table *t, const row *r)
{
    if (r->width != t->width)
        return false;
    for (int64_t j = 0; j < t->width; j++)
        if (!t->is_text[j] && cell_kind_of(r->cell[j], t->style) == CELL_TEXT)
            return false;
    return true;
}

/* The numbers of a row, as names of columns would run. */
typedef struct sequence {
    int64_t length;
    int64_t counted; /* the longest run 0, 1, 2, ... or 1, 2, 3, ...; 0 if anything else occurs */
    bool starts_at_zero, is_ordered, has_fraction;
} sequence;

static sequence sequence_of(const table *t, const row *r)
{
    sequence s = {0};
    int64_t rises = 0, falls = 0, run = 0;
    bool counts = true;
    double value, previous = NAN;
    for (int64_t j = 0; j < r->width; j++) {
        if (cell_parse(r->cell[j], t->style, &value) != CELL_NUMBER)
            continue;
        const bool starts = value == 0 || (value == 1 && s.length == 0);
        counts = counts && (starts || value == previous + 1) && !strpbrk(r->cell[j], ".,eE");
        run = starts ? 1 : run + 1;
        s.counted = run > s.counted ? run : s.counted;
        s.starts_at_zero |= s.length++ == 0 && value == 0;
        s.has_fraction |= value != floor(value);
        rises += value > previous;
        falls += value < previous;
        previous = value;
    }
    s.counted = counts ? s.counted : 0;
    s.is_ordered = rises == s.length - 1 || falls == s.length - 1;
    return s;
}

/* Whether a first row that holds numbers names the columns, as pandas' 0,1,2 does. */
static bool is_numeric_header(const table *t, const row *r)
{
    const sequence s = sequence_of(t, r);
    const row *end = t->row + t->rows;
    int64_t below = 0, fractional = 0, ordered = 0;
    for (const row *next = r + 1; next < end && below < PROBED_ROWS; next++, below++) {
        const sequence other = sequence_of(t, next);
        fractional += other.has_fraction;
        ordered += other.is_ordered;
    }
    if (below == 0)
        return false;
    const bool counts = s.counted >= (s.starts_at_zero ? 2 : 3);
    const bool has_corner = !*r->cell[0] && row_filled(r) == t->width - 1 &&
                            (t->is_text[0] || (s.starts_at_zero && s.counted == s.length));
    if (has_corner || s.counted >= SURE_COUNTING || (counts && fractional == below))
        return true;
    if (!fits(t, r) && (counts || table_count(t, r, CELL_TEXT) > s.length))
        return true;
    const bool may_count = s.counted == s.length &&
                           (counts ? s.starts_at_zero || fractional > 0
                                   : s.starts_at_zero && t->width == 1 && fractional == below);
    if (may_count || (s.is_ordered && s.length >= SURE_ORDER && 2 * ordered < below))
        fail("%s, %s %" PRId64 ": these numbers may name the columns; give "
             "--header yes or --header no",
             t->path, place(t), r->line);
    return false;
}

/* R's write.table gives the column of row names no cell in the header. */
static bool could_be_header(const table *t, const row *r)
{
    const bool lacks_corner = r->width == t->width - 1 && row_filled(r) == r->width &&
                              r + 1 < t->row + t->rows && fits(t, r + 1);
    return lacks_corner || (r->width == t->width && row_filled(r) + !*r->cell[0] > t->width / 2);
}

/* Words with at most a stray number, where a damaged sample would be mostly numbers. */
static bool is_prose(const table *t, const row *r)
{
    const int64_t numbers = table_count(t, r, CELL_NUMBER);
    return numbers <= table_count(t, r, CELL_TEXT) &&
           cell_kind_of(r->cell[0], t->style) != CELL_NUMBER && (numbers == 0 || !fits(t, r));
}

static bool is_header(const table *t, const row *r, answer header)
{
    if (header == ANSWER_NO || !could_be_header(t, r))
        return false;
    if (header == ANSWER_YES)
        return true;
    if (table_count(t, r, CELL_NUMBER) == 0)
        return !fits(t, r);
    return is_numeric_header(t, r);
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
    t->header = names;
}

/* Titles, and units below the header. A sample may lack all its numbers, but not its ID too. */
static bool is_title(const table *t, const row *r)
{
    if (!is_prose(t, r))
        return false;
    if (!fits(t, r))
        return r->width != t->width || !could_be_header(t, r) || !table_count(t, r, CELL_NUMBER);
    if (t->header.cell)
        return t->is_text[0] && !*r->cell[0] && row_filled(r) > 0;
    return table_count(t, r, CELL_TEXT) > 0;
}

static void remove_head(table *t, answer header)
{
    int64_t first = 0;
    for (; first < t->rows; first++) {
        const row *r = &t->row[first];
        if (!t->header.cell && is_header(t, r, header)) {
            t->header = *r;
            note(t->path, "%s %" PRId64 " is the header", place(t), r->line);
        } else if (row_filled(r) == 0 && !t->header.cell && first + 1 < t->rows &&
                   !fits(t, r + 1)) {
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
}

static bool is_total(const row *r)
{
    static const char *const words[] = {"total", "totals",  "total:", "grand total", "sum",
                                        "mean",  "average", "median", "std",         "sd",
                                        "min",   "max",     "count",  NULL};
    return is_one_of(r->cell[0], words);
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
        if (is_total(r) || is_footnote(t, r))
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
    find_text_columns(t);
    remove_head(t, how->header);
    remove_foot(t);
    table_remove_gaps(t);
    if (t->rows == 0)
        fail("%s has no rows of numbers; see --delimiter and --decimal", t->path);
}
