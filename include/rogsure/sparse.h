/* Sparse matrices: coefficients, affinities and a caller's graphs. */
#ifndef ROGSURE_SPARSE_H
#define ROGSURE_SPARSE_H

#include <rogsure/base.h>

ROGSURE_BEGIN_DECLS

/* An immutable matrix in compressed sparse row (CSR) form. Row i has the entries offsets[i] to
 * offsets[i + 1] - 1 of `indices` and `values`, in ascending column order. */
typedef struct rogsure_sparse rogsure_sparse;

/* Copies CSR arrays; `offsets` has rows + 1 entries and starts at 0. A row's columns may come in
 * any order, and repeated ones are added. Values must be finite. */
ROGSURE_API rogsure_status rogsure_sparse_create(int64_t rows, int64_t columns,
                                                 const int64_t *offsets, const int32_t *indices,
                                                 const double *values, rogsure_sparse **matrix);
ROGSURE_API void rogsure_sparse_free(rogsure_sparse *matrix);

/* Joins `count` >= 1 matrices with the same number of columns, each below the one before. */
ROGSURE_API rogsure_status rogsure_sparse_stack(const rogsure_sparse *const *parts, int64_t count,
                                                rogsure_sparse **matrix);

/* Any output of these two may be NULL. The arrays live as long as the matrix. */
ROGSURE_API rogsure_status rogsure_sparse_shape(const rogsure_sparse *matrix, int64_t *rows,
                                                int64_t *columns, int64_t *entries);
ROGSURE_API rogsure_status rogsure_sparse_arrays(const rogsure_sparse *matrix,
                                                 const int64_t **offsets, const int32_t **indices,
                                                 const double **values);

ROGSURE_END_DECLS

#endif
