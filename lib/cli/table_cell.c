#include "table_cell.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "texts.h"

#define DIGITS "0123456789"

enum { LONGEST_NUMBER = 400, LONGEST_WORD = 15 };

static const char *const spaces[] = {" ", "\u00A0", "\u202F", NULL};
static const char *const minus[] = {"-", "\u2212", NULL};
static const char *const missing[] = {"",     "NA",  "NaN",    "-nan",   "N/A",  "#N/A",
                                      "<NA>", "#NV", "NaT",    "null",   "None", "?",
                                      "-",    "--",  "\u2013", "\u2014", ".",    NULL};

/* strtod expects a point, because the command sets no locale. Its words and its hexadecimal
 * numbers are not wanted. */
static bool parse_plain(const char *text, double *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    const bool starts_well = (*digits >= '0' && *digits <= '9') || *digits == '.';
    if (!starts_well || digits[1] == 'x' || digits[1] == 'X')
        return false;
    char *end;
    *value = strtod(text, &end);
    return *end == '\0';
}

static const char *find_prefix(const char *text, const char *const *prefixes)
{
    while (*prefixes && (*text != **prefixes || strncmp(text, *prefixes, strlen(*prefixes)) != 0))
        prefixes++;
    return *prefixes;
}

static size_t prefix_length(const char *text, const char *const *prefixes)
{
    const char *prefix = find_prefix(text, prefixes);
    return prefix ? strlen(prefix) : 0;
}

/* Respells a number as C would: no thousands separators, a point, a hyphen for a minus sign and
 * e for Fortran's D. `plain` has room for the text. */
static void respell(const char *text, notation style, char *plain)
{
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

/* Letters count as a currency only beside a space, for USD100 may be a name. */
static const char *unit_at(const char *text, bool has_space_before)
{
    static const char *const signs[] = {"%",      "$",      "US$",    "R$",     "A$",
                                        "C$",     "CA$",    "\u20AC", "\u00A3", "\u00A5",
                                        "\uFFE5", "\u20B9", "\u20A9", "\u20BD", "\u20BA",
                                        "\u20AA", "\u20B1", "\u0E3F", NULL};
    static const char *const codes[] = {
        "USD", "EUR", "GBP", "CHF", "JPY", "CNY",     "INR",     "CAD", "AUD", "BRL", "SEK",
        "NOK", "DKK", "PLN", "kr.", "kr",  "z\u0142", "K\u010D", "Rs.", "Rs",  "Fr.", NULL};
    const char *code = find_prefix(text, codes);
    if (code && (has_space_before || prefix_length(text + strlen(code), spaces)))
        return code;
    return find_prefix(text, signs);
}

static const char *skip_spaces(const char *text)
{
    while (prefix_length(text, spaces))
        text += prefix_length(text, spaces);
    return text;
}

/* Copies the text without its unit, which stands before or after all the digits, and without the
 * spaces around that. Returns the unit, or NULL. */
static const char *strip_unit(const char *text, char *bare)
{
    const char *unit = NULL;
    for (bool follows_digit = false; *text;) {
        const char *next = skip_spaces(text);
        const bool is_at_end = !follows_digit || !strpbrk(next, DIGITS);
        if (!unit && is_at_end && (unit = unit_at(next, next > text))) {
            text = skip_spaces(next + strlen(unit));
        } else {
            follows_digit |= isdigit((unsigned char)*text) != 0;
            *bare++ = *text++;
        }
    }
    *bare = '\0';
    return unit;
}

/* A percentage, or money as accountants write it: ($5) is -5, and $ - is 0. */
static bool parse_dressed(const char *text, notation style, double *value, const char **unit)
{
    char bare[LONGEST_NUMBER], plain[LONGEST_NUMBER + sizeof "e-2"] = "";
    const char *sign = strip_unit(text, bare);
    const size_t length = strlen(bare);
    const bool is_debit = *bare == '(' && bare[length - 1] == ')' && !strchr(bare, '-') &&
                          (sign || strpbrk(bare, ".,"));
    if (!sign && !is_debit)
        return false;
    if (is_debit) {
        bare[0] = '-';
        bare[length - 1] = '\0';
    }
    respell(strcmp(bare, "-") == 0 ? "0" : bare, style, plain);
    if (sign && *sign == '%')
        memcpy(plain + strlen(plain), "e-2", sizeof "e-2");
    const bool is_number = parse_plain(plain, value);
    *unit = is_number ? sign : NULL;
    return is_number;
}

cell_kind cell_parse_unit(const char *text, notation style, double *value, const char **unit)
{
    static const char *const infinite[] = {"inf", "-inf", "+inf", "infinity", "-infinity", NULL};
    static const char *const logical[] = {"true", "false", NULL};
    *unit = NULL;
    if (style.decimal_mark == '.' && parse_plain(text, value))
        return CELL_NUMBER;
    if (*text && strlen(text) < LONGEST_NUMBER) {
        char plain[LONGEST_NUMBER] = "";
        respell(text, style, plain);
        if (parse_plain(plain, value) ||
            (text[strspn(text, DIGITS ".,-")] && parse_dressed(text, style, value, unit)))
            return CELL_NUMBER;
    }
    *value = NAN;
    if (isdigit((unsigned char)text[*text == '-'])) /* common while the notation is being guessed */
        return CELL_TEXT;
    if (is_one_of(text, missing))
        return CELL_MISSING;
    if (!is_one_of(text, infinite) && !is_one_of(text, logical))
        return CELL_TEXT;
    *value = is_one_of(text, infinite) ? INFINITY : (double)cell_truth(text);
    return CELL_NUMBER;
}

cell_kind cell_parse(const char *text, notation style, double *value)
{
    const char *unit;
    return cell_parse_unit(text, style, value, &unit);
}

cell_kind cell_kind_of(const char *text, notation style)
{
    double value;
    return cell_parse(text, style, &value);
}

bool cell_is_quantity(const char *text)
{
    while (*text && *text != '#' && !isalnum((unsigned char)*text))
        text++;
    const char *unit = text + strspn(text, DIGITS ".,' -+eE\t;");
    const bool is_range = strspn(text, DIGITS) > 0 && text[strspn(text, DIGITS)] == '-';
    return isdigit((unsigned char)*text) && !is_range && !strpbrk(unit, DIGITS "_ ");
}

/* 2024-03-01, 1.3.2024 or 3/1/24, as against 1.234.567. */
static bool starts_with_day(const char *text)
{
    size_t digits[3];
    const char mark = text[strspn(text, DIGITS)];
    for (int i = 0; i < 3; text += digits[i++] + 1) {
        digits[i] = strspn(text, DIGITS);
        if (!digits[i] || digits[i] == 3 || digits[i] > 4 || !mark || !strchr("-./", mark) ||
            (i < 2 && text[digits[i]] != mark))
            return false;
    }
    return digits[1] <= 2 && digits[0] + digits[2] >= 3 && digits[0] + digits[2] <= 6;
}

static bool is_month(const char *word, size_t length)
{
    char copy[LONGEST_WORD + 1] = "";
    memcpy(copy, word, length < LONGEST_WORD ? length : LONGEST_WORD);
    const char *rest = strptime(copy, "%b", &(struct tm){0});
    return rest && (!*rest || strcasecmp(copy, "sept") == 0);
}

bool cell_is_date(const char *text)
{
    int years = 0, small = 0, others = 0, months = 0, words = 0;
    if (starts_with_day(text))
        return true;
    for (size_t length; *text; text += length ? length : 1) {
        if ((length = strspn(text, DIGITS))) {
            const bool has_century = strncmp(text, "19", 2) == 0 || strncmp(text, "20", 2) == 0;
            const bool is_year = has_century && length == 4;
            const bool is_clock =
                length <= 2 && text[length] == ':' && strspn(text + length + 1, DIGITS) == 2;
            const bool is_stamp = has_century && length == 8 && text[8] &&
                                  strchr("T -_", text[8]) && strspn(text + 9, DIGITS) >= 4;
            if (is_clock || is_stamp)
                return words <= 3;
            years += is_year;
            small += length <= 2;
            others += !is_year && length > 2;
            continue;
        }
        while (isalpha((unsigned char)text[length]) || (text[length] & 0x80))
            length++;
        words += length > 0;
        months += length >= 3 && is_month(text, length);
    }
    /* A year beside a small number is a date in any language, as in 1. Mai 2024 and 2024Q1. */
    return others == 0 && years <= 1 && small <= 2 && words <= 3 &&
           years + (small > 0) + months >= 2;
}

int cell_truth(const char *text)
{
    static const char *const yes[] = {"yes", "y", "true", "ja", "oui", "wahr", NULL};
    static const char *const no[] = {"no", "n", "false", "nein", "non", "falsch", NULL};
    return is_one_of(text, yes) ? 1 : is_one_of(text, no) ? 0 : -1;
}

bool cell_lacks_category(const char *text)
{
    return is_one_of(text, missing) && strcasecmp(text, "none") != 0;
}
