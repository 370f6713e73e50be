/* Reading the caller's views. Nothing else knows their types and strides. */
#ifndef RGS_CORE_DATA_H
#define RGS_CORE_DATA_H

#include <stdbool.h>

#include <rogsure/data.h>

#include "core/context.h"
#include "core/matrix.h"
#include "core/random.h"

typedef struct rgs_view {
    const void *values;
    bool is_double;
    int64_t features, row_stride, column_stride;
    const int64_t *offsets; /* with `indices`, CSR in place of strides; otherwise NULL */
    const int32_t *indices;
    int64_t folded_from; /* if not 0, the caller's features, each added to one of `features` */
    const bool *muted;   /* NULL, or the caller's features that are left out of those sums */
} rgs_view;

static inline rgs_view rgs_dense_view(const void *values, bool is_double, int64_t features,
                                      int64_t row_stride, int64_t column_stride)
{
    return (rgs_view){values, is_double, features, row_stride, column_stride, NULL, NULL, 0, NULL};
}

static inline rgs_view rgs_folded_view(rgs_view view, int64_t features)
{
    view.folded_from = view.features;
    view.features = features;
    return view;
}

/* The feature of a folded view that one of the caller's is added to. */
static inline int64_t rgs_fold_column(const rgs_view *view, int64_t column)
{
    return (int64_t)(rgs_mix((uint64_t)column + 1) % (uint64_t)view->features);
}

/* For a dense view that is not folded. Returns whether every entry is finite. */
RGS_DECLARE_KERNEL(bool, rgs_view_copy_row, (const rgs_view *view, int64_t index, double *row));

struct rogsure_data {
    rgs_arena memory;
    int64_t samples;
    int64_t views;
    int64_t features; /* over all views */
    rgs_view *view;
    const int32_t *selection; /* sample i is the caller's row selection[i]; NULL for row i */
};

/* The caller's rows `rows`, as data that borrows from both arguments and is not freed. */
static inline rogsure_data rgs_data_select(const rogsure_data *data, const int32_t *rows,
                                           int64_t count)
{
    return (rogsure_data){{0}, count, data->views, data->features, data->view, rows};
}

rogsure_status rgs_data_add(rogsure_data *data, rgs_view view);

/* The same samples with every wide sparse view folded, so that its rows can be held densely. Inner
 * products survive that, up to an error of about 1/64 of the rows' lengths. */
rogsure_status rgs_data_fold(const rogsure_data *data, rgs_arena *arena, rogsure_data *folded);

/* Refuses data without a view. */
rogsure_status rgs_data_check(const rogsure_data *data);

/* Copies one sample of one view. Refuses an infinity, naming its place; NaN passes. */
rogsure_status rgs_data_read(const rogsure_data *data, int64_t view, int64_t sample, double *row);

/* The same for the samples from `first` on, into the starts of `rows`. If `complete`, it refuses
 * NaN as well. */
rogsure_status rgs_data_read_rows(const rogsure_data *data, int64_t view, int64_t first,
                                  bool complete, const rgs_matrix *rows);

/* The samples from `first` on, in place and unchecked, if they are the contiguous rows of one dense
 * view. Otherwise returns false. */
bool rgs_data_borrow(const rogsure_data *data, int64_t first, rgs_view *rows);

/* All views side by side. Refuses NaN as well, for algorithms that need complete data.
 * `context` is NULL for a few rows on a worker. */
rogsure_status rgs_data_join(const rgs_context *context, const rogsure_data *data, rgs_arena *arena,
                             rgs_matrix *joined);

#endif
