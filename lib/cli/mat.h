/* MATLAB's .mat files: mat_file.c unpacks them, and mat.c chooses among their arrays. */
#ifndef CLI_MAT_H
#define CLI_MAT_H

#include "formats.h"

/* A variable, or a part of one, which is named like X{2} or data.X. */
typedef struct array {
    matrix numbers; /* always has the name; has 0 rows unless it holds real numbers */
    texts words;    /* of a cell array of strings */
    int64_t depth;  /* the last size of a 3-D array, whose other two make up the rows; else 0 */
    int64_t height; /* its first size */
    bool is_used;
} array;

typedef struct workspace {
    array *array;
    int64_t count;
} workspace;

/* Takes over the bytes. */
workspace mat_unpack(file source);

#endif
