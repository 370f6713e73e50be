/* The meaning of one cell of a text table. */
#ifndef CLI_TABLE_CELL_H
#define CLI_TABLE_CELL_H

#include <stdbool.h>

typedef struct notation {
    char decimal_mark;
    bool has_groups; /* the other of point and comma may separate thousands */
} notation;

typedef enum cell_kind { CELL_NUMBER, CELL_MISSING, CELL_TEXT } cell_kind;

/* `value` gets the nearest double, or NaN unless the cell is a number. */
cell_kind cell_parse(const char *text, notation style, double *value);
cell_kind cell_kind_of(const char *text, notation style);

/* Whether a text is a number in some dress, such as 12 kg, 5% or $3. */
bool cell_is_quantity(const char *text);

#endif
