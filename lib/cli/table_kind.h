/* What a column holds, by its name and its contents. The Python package shares these rules, so
 * they need only the C library. */
#ifndef CLI_TABLE_KIND_H
#define CLI_TABLE_KIND_H

#include <stdbool.h>
#include <stdint.h>

typedef enum column_kind {
    KIND_CATEGORIES,
    KIND_YES_NO, /* the categories "no" and "yes", however cell_truth finds them spelt */
    KIND_IDS,
    KIND_DATES,
    KIND_FREE_TEXT, /* also one text throughout, or too many for categories */
    KIND_QUANTITIES /* numbers with units, or mixed with words: to be refused */
} column_kind;

/* Judges a column of text by its `count` different texts, which stand in `filled` cells. Neither
 * includes missing cells. */
column_kind column_kind_of(const char *name, const char *const *distinct, int64_t count,
                           int64_t filled);

/* Whether a number is a date, as 20240301 is, or a day's or second's count under a date's name. */
bool number_is_date(const char *name, double value);

bool names_classes(const char *name);
bool names_ids(const char *name);

#endif
