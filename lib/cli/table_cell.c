#include "table_cell.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "texts.h"

#define DIGITS "0123456789"

enum { LONGEST_NUMBER = 400 };

/* strtod expects a point, because the command sets no locale. Its words and its hexadecimal
 * numbers are not wanted. */
static bool parse_plain(const char *text, double *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    const bool starts_well = isdigit((unsigned char)*digits) || *digits == '.';
    if (!starts_well || digits[1] == 'x' || digits[1] == 'X')
        return false;
    char *end;
    *value = strtod(text, &end);
    return *end == '\0';
}

static size_t prefix_length(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (*text == **prefixes && strncmp(text, *prefixes, strlen(*prefixes)) == 0)
            return strlen(*prefixes);
    return 0;
}

/* Respells a number as C would: no thousands separators, a point, a hyphen for a minus sign and
 * e for Fortran's D. `plain` has room for the text. */
static void respell(const char *text, notation style, char *plain)
{
    static const char *const spaces[] = {" ", "\u00A0", "\u202F", NULL};
    static const char *const minus[] = {"-", "\u2212", NULL};
    const char other_mark = style.decimal_mark == '.' ? ',' : '.';
    text += prefix_length(text, spaces);
    if (prefix_length(text, minus)) {
        text += prefix_length(text, minus);
        *plain++ = '-';
    }
    const size_t lead = strspn(text, DIGITS);
    bool may_group = lead >= 1 && lead <= 3 && *text != '0';
    while (*text) {
        if (*text >= '0' && *text <= '9') {
            *plain++ = *text++;
            continue;
        }
        const size_t space = prefix_length(text, spaces);
        const size_t gap =
            space ? space : *text == '\'' || (style.has_groups && *text == other_mark);
        if (gap && ((may_group && strspn(text + gap, DIGITS) == 3) || (space && !text[gap]))) {
            text += gap;
            continue;
        }
        const char c = *text++;
        may_group = false;
        *plain++ = (char)(c == style.decimal_mark ? '.'
                          : c == other_mark       ? '?'
                          : c == 'D'              ? 'e'
                                                  : c);
    }
    *plain = '\0';
}

cell_kind cell_parse(const char *text, notation style, double *value)
{
    static const char *const missing[] = {"",     "NA",   "NaN", "-nan", "N/A",
                                          "#N/A", "<NA>", "#NV", "null", "None",
                                          "?",    "-",    "--",  ".",    NULL};
    static const char *const infinite[] = {"inf", "-inf", "+inf", "infinity", "-infinity", NULL};
    static const char *const logical[] = {"true", "false", NULL};
    if (style.decimal_mark == '.' && parse_plain(text, value))
        return CELL_NUMBER;
    if (strlen(text) < LONGEST_NUMBER) {
        char plain[LONGEST_NUMBER] = "";
        respell(text, style, plain);
        if (parse_plain(plain, value))
            return CELL_NUMBER;
    }
    *value = NAN;
    if (isdigit((unsigned char)text[*text == '-'])) /* common while the notation is being guessed */
        return CELL_TEXT;
    if (is_one_of(text, infinite) || is_one_of(text, logical)) {
        *value = is_one_of(text, infinite) ? INFINITY : (double)(tolower(*text) == 't');
        return CELL_NUMBER;
    }
    return is_one_of(text, missing) ? CELL_MISSING : CELL_TEXT;
}

cell_kind cell_kind_of(const char *text, notation style)
{
    double value;
    return cell_parse(text, style, &value);
}

bool cell_is_quantity(const char *text)
{
    while (*text && !isalnum((unsigned char)*text))
        text++;
    const char *unit = text + strspn(text, DIGITS ".,' -+eE\t;");
    const bool is_date = strspn(text, DIGITS) > 0 && text[strspn(text, DIGITS)] == '-';
    return isdigit((unsigned char)*text) && !is_date && !strpbrk(unit, DIGITS "_");
}
