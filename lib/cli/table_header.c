/* Whether a row of numbers names the columns, as years, wavelengths and pandas' 0,1,2 do. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "table.h"

enum {
    SURE_COUNTING = 6, /* a row of data that counts 0, 1, 2, ... this far is not credible */
    SURE_ORDER = 8,    /* nor is it chance that so many numbers are in order */
    SUSPECT_ORDER = 4
};

/* The numbers of a row, as names of columns would run. */
typedef struct sequence {
    int64_t length;
    int64_t counted; /* the longest run 0, 1, 2, ... or 1, 2, 3, ...; 0 if anything else occurs */
    bool starts_at_zero, is_ordered, is_even, has_fraction, has_years;
} sequence;

/* `low` and `high`, unless NULL, are widened to each column's number. */
static sequence sequence_of(const table *t, const row *r, double *low, double *high)
{
    sequence s = {.is_even = true, .has_years = true};
    int64_t rises = 0, falls = 0, run = 0;
    bool counts = true;
    double value, previous = NAN, step = NAN;
    for (int64_t j = 0; j < r->width; j++) {
        if (cell_parse(r->cell[j], t->style, &value) != CELL_NUMBER)
            continue;
        const bool starts = value == 0 || (value == 1 && s.length == 0);
        counts = counts && (starts || value == previous + 1) && !strpbrk(r->cell[j], ".,eE");
        run = starts ? 1 : run + 1;
        s.counted = run > s.counted ? run : s.counted;
        s.starts_at_zero |= s.length++ == 0 && value == 0;
        s.has_fraction |= value != floor(value);
        s.has_years &=
            (value >= 1750 && value <= 2100 && value == floor(value)) || number_is_date("", value);
        s.is_even &= !(fabs(value - previous - step) > 0.01 * fabs(step));
        rises += value > previous;
        falls += value < previous;
        step = value - previous;
        previous = value;
        if (low && j < t->width) {
            low[j] = fmin(low[j], value);
            high[j] = fmax(high[j], value);
        }
    }
    s.counted = counts ? s.counted : 0;
    s.is_ordered = s.length > 1 && (rises == s.length - 1 || falls == s.length - 1);
    s.is_even &= s.is_ordered && s.length > 2;
    s.has_years &= s.length > 0;
    return s;
}

/* How many of the rows below a row have each trait. */
typedef struct survey {
    int64_t rows, fractional, ordered, even, with_years;
    int64_t far; /* of the row's own numbers, those far outside their columns' ranges */
} survey;

static survey survey_below(const table *t, const row *r)
{
    survey below = {0};
    double *low = resize(NULL, (size_t)t->width, 2 * sizeof *low), *high = low + t->width;
    for (int64_t j = 0; j < 2 * t->width; j++)
        low[j] = NAN;
    for (const row *next = r + 1; next < t->row + t->rows && below.rows < PROBED_ROWS; next++) {
        const sequence s = sequence_of(t, next, low, high);
        below.rows += s.length > 0 || table_count(t, next, CELL_TEXT) == 0;
        below.fractional += s.has_fraction;
        below.ordered += s.is_ordered;
        below.even += s.is_even;
        below.with_years += s.has_years;
    }
    for (int64_t j = t->width - r->width; j < t->width; j++) {
        double value;
        cell_parse(r->cell[j - (t->width - r->width)], t->style, &value);
        below.far += fabs(value - (low[j] + high[j]) / 2) > 1.5 * (high[j] - low[j]);
    }
    free(low);
    return below;
}

int table_heading_signs(const table *t, const row *r, int64_t column)
{
    const row *last = r + TELLING_ROWS < t->row + t->rows ? r + TELLING_ROWS : t->row + t->rows - 1;
    const char *text = r->cell[column], *unit, *unit_below;
    if (r == last || r->width != t->width || last->width != t->width)
        return 0;
    double value;
    const char *below = last->cell[column];
    const cell_kind kind = cell_parse_unit(text, t->style, &value, &unit);
    const cell_kind kind_below = cell_parse_unit(below, t->style, &value, &unit_below);
    if (kind != CELL_TEXT)
        return unit && *unit == '%' && !unit_below && kind_below == CELL_NUMBER ? 2 : 0;
    if (strpbrk(text, "0123456789") || table_recurs(t, r, column))
        return 0;
    if (names_ids(text) || names_classes(text))
        return 2;
    return strpbrk(below, "0123456789") ||
           (islower((unsigned char)*text) && isupper((unsigned char)*below));
}

bool table_is_numeric_header(const table *t, const row *r)
{
    const sequence s = sequence_of(t, r, NULL, NULL);
    const bool fits = table_fits(t, r), counts = s.counted >= (s.starts_at_zero ? 2 : 3);
    if (r == t->row + t->rows - 1)
        return false;
    const bool tops_ids = t->is_text[0] && (s.is_ordered || !table_recurs(t, r + 1, 0));
    const bool has_corner = table_has_empty_corner(t, r) && t->width != t->fitted.columns &&
                            (tops_ids || (s.starts_at_zero && s.counted == s.length));
    if (has_corner || s.counted >= SURE_COUNTING ||
        (!fits && (counts || table_count(t, r, CELL_TEXT) > s.length)))
        return true;
    int headings = 0;
    for (int64_t j = 0; j < r->width && headings < 2; j++)
        headings += table_heading_signs(t, r, j);
    if (!s.is_ordered && !headings && s.counted == 0)
        return false;

    /* A sample may show any one of these signs by chance, but hardly two. */
    const survey below = survey_below(t, r);
    const bool is_telling = below.rows >= TELLING_ROWS;
    const bool is_even = is_telling && s.is_even && below.even == 0;
    const bool is_far = is_telling && 2 * below.far > s.length;
    const bool is_whole = is_telling && !s.has_fraction && below.fractional == below.rows;
    const bool is_long = s.is_ordered && s.length >= SURE_ORDER && 2 * below.ordered < below.rows;
    const int years = s.has_years && 2 * below.with_years < below.rows ? 1 + (s.length > 2) : 0;
    const int signs =
        is_even + is_far + is_whole + (is_telling && is_long && !below.ordered) + years + headings;
    if ((counts && below.fractional == below.rows) ||
        (s.is_ordered ? signs >= 2 : headings && signs >= 3))
        return true;
    const bool may_count =
        s.counted == s.length &&
        (counts ? s.starts_at_zero || below.fractional > 0
                : s.starts_at_zero && t->width == 1 && below.fractional == below.rows);
    if (may_count || is_long ||
        (s.is_ordered && s.length >= SUSPECT_ORDER && (is_even || is_far || is_whole)))
        fail("%s, %s %" PRId64 ": these numbers may name the columns; give "
             "--header yes or --header no",
             t->path, table_place(t), r->line);
    return false;
}
