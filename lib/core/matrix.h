/* A dense, contiguous, row-major matrix. It does not own its values. */
#ifndef RGS_CORE_MATRIX_H
#define RGS_CORE_MATRIX_H

#include "core/memory.h"

typedef struct rgs_matrix {
    int64_t rows, columns;
    double *values;
} rgs_matrix;

/* Zeroed. Test arena->status before use. */
static inline rgs_matrix rgs_matrix_alloc(rgs_arena *arena, int64_t rows, int64_t columns)
{
    return (rgs_matrix){rows, columns, RGS_ALLOC(arena, double, (rows) * (columns))};
}

static inline double *rgs_row(const rgs_matrix *matrix, int64_t row)
{
    return matrix->values + row * matrix->columns;
}

#endif
