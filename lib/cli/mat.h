/* MATLAB's .mat files: mat_file.c unpacks them, and mat.c chooses among their arrays. */
#ifndef CLI_MAT_H
#define CLI_MAT_H

#include "formats.h"

/* A variable, or a part of one, which is named like X{2} or data.X. */
typedef struct array {
    matrix numbers; /* always has the name; has 0 rows unless it holds real numbers */
    texts words;    /* of a cell array of strings */
    int64_t depth;  /* the last size of a 3-D array, whose other two make up the rows; else 0 */
    int64_t height, breadth; /* its first two sizes */
    bool is_used;
} array;

typedef struct workspace {
    array *array;
    int64_t count;
} workspace;

/* Takes over the bytes. */
workspace mat_unpack(file source);

/* mat_array.c */
int64_t length_of(const array *a);
bool is_matrix(const array *a);
bool is_named_like_classes(const array *a);
texts classes_of(const array *a);
/* A vector of whole numbers or of words, some of which repeat. */
bool could_be_classes(const array *a);
/* Classes as one column of indicators each. */
bool is_indicator_matrix(const array *a);
/* As an affinity or a kernel is, which comes from the features beside it. */
bool is_symmetric(const array *a);
/* Hopkins 155 keeps tracked points as 3 x points x frames, in homogeneous coordinates. */
bool is_trajectories(const array *a);
void flatten_trajectories(matrix *m);

#endif
