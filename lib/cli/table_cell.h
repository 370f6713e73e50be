/* The meaning of one cell of a text table. Like table_kind.c, it needs only the C library. */
#ifndef CLI_TABLE_CELL_H
#define CLI_TABLE_CELL_H

#include <stdbool.h>

typedef struct notation {
    char decimal_mark;
    bool has_groups; /* the other of point and comma may separate thousands */
} notation;

typedef enum cell_kind { CELL_NUMBER, CELL_MISSING, CELL_TEXT } cell_kind;

/* `value` gets the nearest double, or NaN unless the cell is a number. 5% is 0.05, and $3 is 3. */
cell_kind cell_parse(const char *text, notation style, double *value);
cell_kind cell_kind_of(const char *text, notation style);
/* `unit` also gets a number's percent or currency sign, or NULL. Equal signs have one address. */
cell_kind cell_parse_unit(const char *text, notation style, double *value, const char **unit);

/* Whether a text is a number with some other unit, such as 12 kg. */
bool cell_is_quantity(const char *text);

/* Whether a text is a date or a time of day, such as 1.3.24, March 1, 2024 or 2024-03-01T12:30. */
bool cell_is_date(const char *text);

/* 1 for yes, true and the like in any case, 0 for their opposites, and otherwise -1. */
int cell_truth(const char *text);

/* Whether a cell among categories is missing. None is a category, as in None, Low, High. */
bool cell_lacks_category(const char *text);

#endif
