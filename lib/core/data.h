/* Reading the caller's views. Nothing else knows their types and strides. */
#ifndef RGS_CORE_DATA_H
#define RGS_CORE_DATA_H

#include <stdbool.h>

#include <rogsure/data.h>

#include "core/context.h"
#include "core/heading.h"
#include "core/matrix.h"
#include "core/random.h"

/* Where one of the caller's columns goes, in a view that is matched to a model. */
typedef struct rgs_route {
    int64_t feature;         /* the first that it fills, or -1 if it is not used */
    int64_t indicators;      /* 0 for a number */
    int64_t codes;           /* the column holds 0..codes - 1 */
    const int64_t *category; /* per code: its indicator, or -1; NULL if that is the code itself */
} rgs_route;

typedef struct rgs_view {
    const void *values;
    bool is_double;
    int64_t features, row_stride, column_stride;
    const int64_t *offsets; /* with `indices`, CSR in place of strides; otherwise NULL */
    const int32_t *indices;
    int64_t folded_from; /* if not 0, the caller's features, each added to one of `features` */
    const bool *muted;   /* NULL, or the caller's features that are left out of those sums */
    int64_t number;      /* among the caller's views */
    rgs_heading heading;
    const rgs_route *route; /* per column; NULL if the features follow the heading */
} rgs_view;

static inline rgs_view rgs_dense_view(const void *values, bool is_double, int64_t features,
                                      int64_t row_stride, int64_t column_stride)
{
    return (rgs_view){values,     is_double,     features,
                      row_stride, column_stride, .heading.columns = features};
}

/* One of the caller's entries in a dense view. */
static inline double rgs_view_entry(const rgs_view *view, int64_t row, int64_t column)
{
    const int64_t at = row * view->row_stride + column * view->column_stride;
    return view->is_double ? ((const double *)view->values)[at] : ((const float *)view->values)[at];
}

/* Whether an entry is one of the codes 0..count - 1. */
static inline bool rgs_is_code(double x, int64_t count)
{
    return x >= 0 && x < (double)count && x == (double)(int64_t)x;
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

/* For a dense view whose features are its columns. Returns whether every entry is finite. */
RGS_DECLARE_KERNEL(bool, rgs_view_copy_row, (const rgs_view *view, int64_t index, double *row));

struct rogsure_data {
    rgs_arena memory;
    int64_t samples;
    int64_t views;
    int64_t features; /* over all views */
    rgs_view *view;
    const int32_t *selection; /* sample i is the caller's row selection[i]; NULL for row i */
    rgs_names classes;
};

/* The caller's rows `rows`, as data that borrows from both arguments and is not freed. */
static inline rogsure_data rgs_data_select(const rogsure_data *data, const int32_t *rows,
                                           int64_t count)
{
    return (rogsure_data){{0}, count, data->views, data->features, data->view, rows, data->classes};
}

static inline int64_t rgs_callers_row(const rogsure_data *data, int64_t sample)
{
    return data->selection ? data->selection[sample] : sample;
}

rogsure_status rgs_data_add(rogsure_data *data, rgs_view view);

/* The same samples with every wide sparse view folded, so that its rows can be held densely. Inner
 * products survive that, up to an error of about 1/64 of the rows' lengths. */
rogsure_status rgs_data_fold(const rogsure_data *data, rgs_arena *arena, rogsure_data *folded);

/* Refuses data without a view. */
rogsure_status rgs_data_check(const rogsure_data *data);

/* Copies one sample of one view. Refuses an infinity, naming its place; NaN passes. All the
 * indicators of a category that is missing, or that the model has not seen, are NaN. */
rogsure_status rgs_data_read(const rogsure_data *data, int64_t view, int64_t sample, double *row);

/* The same for the samples from `first` on, into the starts of `rows`. If `complete`, it refuses
 * NaN as well, and the indicators of a missing category are 0. */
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
