/* Building CSR matrices. */
#ifndef RGS_LINALG_SPARSE_H
#define RGS_LINALG_SPARSE_H

#include <rogsure/sparse.h>

#include "core/context.h"
#include "core/matrix.h"
#include "linalg/vector.h"

/* Inside the library a matrix lives in its caller's arena and `memory` is empty. */
struct rogsure_sparse {
    rgs_arena memory;
    int64_t rows, columns;
    int64_t *offsets;
    int32_t *indices;
    double *values;
};

/* Room for `capacity` entries, with zero offsets. Test arena->status before use. */
rogsure_sparse rgs_sparse_alloc(rgs_arena *arena, int64_t rows, int64_t columns, int64_t capacity);

static inline int64_t rgs_sparse_entries(const rogsure_sparse *matrix)
{
    return matrix->offsets[matrix->rows];
}

static inline double rgs_row_sum(const rogsure_sparse *matrix, int64_t i)
{
    return rgs_dsum(matrix->values + matrix->offsets[i],
                    matrix->offsets[i + 1] - matrix->offsets[i]);
}

/* The nonzero entries. */
rogsure_status rgs_sparse_from_dense(const rgs_matrix *dense, rgs_arena *arena,
                                     rogsure_sparse *sparse);

/* The result's rows are sorted even if those of `matrix` are not. `context` is polled for
 * cancellation, and may be NULL. */
rogsure_status rgs_sparse_transpose(const rgs_context *context, const rogsure_sparse *matrix,
                                    rgs_arena *arena, rogsure_sparse *transposed);

/* The positions of a row's distinct columns, in ascending order. For short or sorted rows. */
RGS_DECLARE_KERNEL(void, rgs_sort_row, (const int32_t *columns, int64_t size, int32_t *order));

/* A copy with sorted rows, in which repeated columns are added and zeros dropped. */
rogsure_status rgs_sparse_sort(const rogsure_sparse *matrix, rgs_arena *arena,
                               rogsure_sparse *sorted);

/* Turns a matrix that lives in `arena` into a caller's handle, which takes the arena over. */
rogsure_status rgs_sparse_publish(const rogsure_sparse *matrix, rgs_arena *arena,
                                  rogsure_sparse **handle);

#endif
