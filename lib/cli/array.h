/* One array of a .npy, .npz or .mat file, and what it looks like. */
#ifndef CLI_ARRAY_H
#define CLI_ARRAY_H

#include "formats.h"

/* A variable, or a part of one, which is named like X{2} or data.X. Owns all it points to. */
typedef struct array {
    matrix numbers; /* always has the name; has 0 rows unless it holds real numbers */
    texts words;    /* of a vector of strings */
    char *fault;    /* why it cannot be used, or NULL. That is an error only if it is needed. */
    int64_t depth;  /* the last size of a 3-D array, whose other two make up the rows; else 0 */
    int64_t height, breadth; /* its first two sizes */
    bool is_used;
} array;

void array_free(array *a);

/* Adds a word that may be padded with NULs, or sets the fault. Without an `encoding` its bytes are
 * taken as they are. */
void array_add_word(array *a, const char *encoding, const char *bytes, size_t size);

/* Makes `numbers`, whose sizes and order are set, sparse. `offsets` has an entry for each line
 * along that order, and one more. */
void array_set_sparse(array *a, const int64_t *offsets, const int32_t *indices, double *values);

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
