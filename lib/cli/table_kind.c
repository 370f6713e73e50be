#include "table_kind.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "table_cell.h"
#include "texts.h"

enum {
    PROBED_TEXTS = 1000,
    MOST_CATEGORIES = 100,
    MOST_LEVELS = 8 /* so few quantities are grades, such as 1st, 2nd and 3rd */
};

bool names_classes(const char *name)
{
    static const char *const names[] = {"label",    "labels",      "class",   "classes",
                                        "target",   "truth",       "cluster", "category",
                                        "class_id", "class_label", NULL};
    return is_one_of(name, names);
}

bool names_ids(const char *name)
{
    static const char *const names[] = {"id", "index", "idx", "sample", "no.", "nr", NULL};
    const char *tail = name + (strlen(name) > 3 ? strlen(name) - 3 : 0);
    return is_one_of(name, names) ||
           (strchr("_ .", *tail) && *tail && strcasecmp(tail + 1, "id") == 0) ||
           (islower((unsigned char)*tail) && *(tail + 1) == 'I' && strcasecmp(tail + 1, "id") == 0);
}

/* The words of a name are parted as in start_date, Start Date and startDate. */
static bool has_word(const char *name, const char *const *words)
{
    for (size_t length; *name; name += length ? length : 1) {
        for (length = 0; isalpha((unsigned char)name[length]); length++)
            if (length > 0 && islower((unsigned char)name[length - 1]) &&
                isupper((unsigned char)name[length]))
                break;
        for (const char *const *word = words; *word; word++)
            if (strlen(*word) == length && strncasecmp(name, *word, length) == 0)
                return true;
    }
    return false;
}

static bool names_dates(const char *name)
{
    static const char *const words[] = {"date",     "dates",     "datum",    "fecha", "dob",
                                        "datetime", "timestamp", "birthday", NULL};
    return has_word(name, words);
}

static bool is_day(int64_t year, int64_t month, int64_t day)
{
    return year >= 1900 && year < 2100 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/* YYYYMMDD with or without hhmm or hhmmss, DDMMYYYY or MMDDYYYY. */
static bool spells_day(int64_t n)
{
    const int64_t day = n >= 10000000000000 ? n / 1000000 : n >= 100000000000 ? n / 10000 : n;
    const int64_t first = n / 1000000, second = n / 10000 % 100;
    return is_day(day / 10000, day / 100 % 100, day % 100) || is_day(n % 10000, first, second) ||
           is_day(n % 10000, second, first);
}

bool number_is_date(const char *name, double value)
{
    static const char *const times[] = {"time",  "ts",  "epoch", "unix",   "created", "updated",
                                        "stamp", "utc", "month", "period", NULL};
    if (!(value >= 10000)) /* a spreadsheet's day 10000 is in 1927 */
        return false;
    const int64_t whole = value < 1e15 && value == floor(value) ? (int64_t)value : 0;
    /* Only days and Unix times have fractions, so "revenue to date" stays an amount. */
    if (spells_day(whole) || (names_dates(name) && (whole > 0 || value < 1e5 || value >= 1e9)))
        return true;
    /* Unix time from 2001 to 2039, in seconds or any thousandth part of them. */
    while (value >= 1e12 && value < 1e19)
        value /= 1000;
    return ((value >= 1e9 && value < 2.2e9) || is_day(whole / 100, whole % 100, 1)) &&
           has_word(name, times);
}

column_kind column_kind_of(const char *name, const char *const *distinct, int64_t count,
                           int64_t filled)
{
    static const char *const remarks[] = {"remark", "remarks", "comment",     "comments", "note",
                                          "notes",  "memo",    "description", NULL};
    int64_t probed = 0, truths = 0, dates = 0, quantities = 0, fractions = 0;
    for (int64_t i = 0; i < count; i += count / PROBED_TEXTS + 1, probed++) {
        double value;
        cell_parse(distinct[i], (notation){strchr(distinct[i], '.') ? '.' : ',', false}, &value);
        fractions += value > floor(value);
        truths += cell_truth(distinct[i]) >= 0;
        dates += cell_is_date(distinct[i]);
        quantities += cell_is_quantity(distinct[i]);
    }
    /* Each category needs several samples, and more as their number grows. */
    const bool repeats =
        count <= MOST_CATEGORIES && 2 * count <= filled && count * count <= 4 * filled;
    if (count > 0 && truths == count)
        return KIND_YES_NO;
    if (2 * dates > probed || (names_dates(name) && !repeats))
        return KIND_DATES;
    if (names_ids(name))
        return KIND_IDS;
    if (has_word(name, remarks))
        return KIND_FREE_TEXT;
    if (fractions > !repeats || (2 * quantities > probed && !(repeats && count <= MOST_LEVELS)))
        return KIND_QUANTITIES;
    if (count == filled)
        return KIND_IDS;
    return repeats && count > 1 ? KIND_CATEGORIES : KIND_FREE_TEXT;
}
