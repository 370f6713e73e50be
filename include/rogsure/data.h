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

/* The calls below say what an added view holds. A model keeps that, and matches new data to it:
 * see inputs.h. Texts are copied, and a second call replaces what the first one said. */
ROGSURE_API rogsure_status rogsure_data_name_view(rogsure_data *data, int64_t view,
                                                  const char *name);

/* `count` is the view's number of features. */
ROGSURE_API rogsure_status rogsure_data_name_features(rogsure_data *data, int64_t view,
                                                      const char *const *names, int64_t count);

/* Makes a feature of a dense view a column of categories, whose names must differ. It holds 0 to
 * count - 1, or NaN if missing, which even calls that need complete data accept. Calls read it as
 * an indicator for each category, so weights, axes and centroids have `count` entries for it.
 * A count of 0 makes it a number again. */
ROGSURE_API rogsure_status rogsure_data_name_categories(rogsure_data *data, int64_t view,
                                                        int64_t feature, const char *const *names,
                                                        int64_t count);

/* How the view's features were made, as "key=value" items, one a line. */
ROGSURE_API rogsure_status rogsure_data_describe_view(rogsure_data *data, int64_t view,
                                                      const char *settings);

/* The names of the labels, from 0 on, that rogsure_uos_create or rogsure_m2cc_fit is given. */
ROGSURE_API rogsure_status rogsure_data_name_classes(rogsure_data *data, const char *const *names,
                                                     int64_t count);

ROGSURE_END_DECLS

#endif
