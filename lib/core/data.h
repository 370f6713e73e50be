/* Reading the caller's views. Nothing else knows their types and strides. */
#ifndef RGS_CORE_DATA_H
#define RGS_CORE_DATA_H

#include <stdbool.h>

#include <rogsure/data.h>

#include "core/isa.h"
#include "core/matrix.h"

typedef struct rgs_view {
    const void *values;
    bool is_double;
    int64_t features, row_stride, column_stride;
} rgs_view;

/* Returns whether every entry is finite. */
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

/* Refuses data without a view. */
rogsure_status rgs_data_check(const rogsure_data *data);

/* Copies one sample of one view. Refuses an infinity, naming its place; NaN passes. */
rogsure_status rgs_data_read(const rogsure_data *data, int64_t view, int64_t sample, double *row);

/* All views side by side. Refuses NaN as well, for algorithms that need complete data. */
rogsure_status rgs_data_join(const rogsure_data *data, rgs_arena *arena, rgs_matrix *joined);

#endif
