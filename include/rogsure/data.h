/* Several views (sensors) of the same samples. */
#ifndef ROGSURE_DATA_H
#define ROGSURE_DATA_H

#include <rogsure/sparse.h>

ROGSURE_BEGIN_DECLS

/* Points to the caller's arrays and copies nothing. They are read, never written, and only during
 * a call that is given this handle; no result refers to them. */
typedef struct rogsure_data rogsure_data;

ROGSURE_API rogsure_status rogsure_data_create(int64_t samples, rogsure_data **data);
ROGSURE_API void rogsure_data_free(rogsure_data *data);

/* Adds a view whose entry (i, j) is values[i * row_stride + j * column_stride]. Strides count
 * elements and may be negative: (features, 1) is C order, (1, samples) Fortran order.
 * NaN marks a missing entry. An infinity is refused by the call that reads it. */
ROGSURE_API rogsure_status rogsure_data_add_view_f64(rogsure_data *data, const double *values,
                                                     int64_t features, int64_t row_stride,
                                                     int64_t column_stride);
ROGSURE_API rogsure_status rogsure_data_add_view_f32(rogsure_data *data, const float *values,
                                                     int64_t features, int64_t row_stride,
                                                     int64_t column_stride);

/* Adds a view with one row of `matrix` per sample; the matrix must outlive `data`. A fit folds a
 * sparse view of more than 8,192 features into 4,096 by hashing, and so does prediction by it. */
ROGSURE_API rogsure_status rogsure_data_add_view_sparse(rogsure_data *data,
                                                        const rogsure_sparse *matrix);

ROGSURE_END_DECLS

#endif
