#include "table_cell.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "texts.h"

#define DIGITS "0123456789"

/* A double holds every integer of 15 digits, and every power of ten up to the 22nd. */
enum { EXACT_DIGITS = 15, EXACT_POWER = 22, LONGEST_NUMBER = 400 };

static const char *read_digits(const char *c, uint64_t *number)
{
    for (; *c >= '0' && *c <= '9'; c++)
        *number = *number * 10 + (uint64_t)(*c - '0');
    return c;
}

/* Short numbers need one operation on exact operands, which rounds correctly (Clinger, 1990).
 * Longer ones go to strtod, which expects a point because the command sets no locale. */
static inline bool parse_plain(const char *text, char mark, double *value)
{
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    uint64_t digits = 0, exponent = 0;
    const char *start = text + (*text == '-' || *text == '+'), *c = read_digits(start, &digits);
    int64_t count = c - start, power = 0;
    if (*c == mark) {
        start = c + 1;
        c = read_digits(start, &digits);
        count += c - start;
        power = start - c;
    }
    if (*c == 'e' || *c == 'E') {
        const int sign = c[1] == '-' ? -1 : 1;
        start = c + 1 + (c[1] == '-' || c[1] == '+');
        if ((c = read_digits(start, &exponent)) == start)
            return false;
        power = c - start > 3 ? INT32_MAX : power + sign * (int64_t)exponent;
    }
    if (*c != '\0' || count == 0)
        return false;
    if (count > EXACT_DIGITS || power < -EXACT_POWER || power > EXACT_POWER) {
        *value = strtod(text, NULL);
        return mark == '.'; /* else the text has to be respelt first */
    }
    const double exact = (double)((*text == '-' ? -1 : 1) * (int64_t)digits);
    *value = power < 0 ? exact / powers[-power] : exact * powers[power];
    return true;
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

/* Apart from cell_parse, so that plain numbers do not pay for its buffer. */
__attribute__((noinline)) static cell_kind parse_unusual(const char *text, notation style,
                                                         double *value)
{
    static const char *const missing[] = {"",     "NA",   "NaN", "-nan", "N/A",
                                          "#N/A", "<NA>", "#NV", "null", "None",
                                          "?",    "-",    "--",  ".",    NULL};
    static const char *const infinite[] = {"inf", "-inf", "+inf", "infinity", "-infinity", NULL};
    static const char *const logical[] = {"true", "false", NULL};
    if (strlen(text) < LONGEST_NUMBER) {
        char plain[LONGEST_NUMBER] = "";
        respell(text, style, plain);
        if (parse_plain(plain, '.', value))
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

cell_kind cell_parse(const char *text, notation style, double *value)
{
    return parse_plain(text, style.decimal_mark, value) ? CELL_NUMBER
                                                        : parse_unusual(text, style, value);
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
