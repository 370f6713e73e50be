#include "core/data.h"

#include <math.h>

rogsure_status rogsure_data_create(int64_t samples, rogsure_data **data)
{
    RGS_REQUIRE_OUTPUT(data);
    RGS_TRY(rgs_check_count("samples", samples, ROGSURE_MAX_SAMPLES));
    RGS_SCRATCH(memory);
    rogsure_data *fresh = RGS_ALLOC(&memory, rogsure_data, 1);
    rgs_view *views = RGS_ALLOC_RAW(&memory, rgs_view, ROGSURE_MAX_VIEWS);
    RGS_TRY(memory.status);
    *fresh = (rogsure_data){.samples = samples, .view = views};
    rgs_arena_move(&fresh->memory, &memory);
    *data = fresh;
    return ROGSURE_OK;
}

void rogsure_data_free(rogsure_data *data)
{
    if (data)
        rgs_arena_free(&data->memory);
}

static rogsure_status add_view(rogsure_data *data, rgs_view view)
{
    RGS_TRY(rgs_check_count("views", data->views + 1, ROGSURE_MAX_VIEWS));
    RGS_TRY(rgs_check_count("features in the view", view.features, ROGSURE_MAX_FEATURES));
    RGS_TRY(rgs_check_count("features in all views", data->features + view.features,
                            ROGSURE_MAX_FEATURES));
    const double span = fabs((double)view.row_stride) * (double)(data->samples - 1) +
                        fabs((double)view.column_stride) * (double)(view.features - 1);
    if (span >= (double)PTRDIFF_MAX / sizeof(double))
        return RGS_FAIL(ROGSURE_ERROR_TOO_LARGE,
                        "view %" PRId64 ": strides %" PRId64 " and %" PRId64
                        " overflow the address space",
                        data->views, view.row_stride, view.column_stride);
    data->view[data->views++] = view;
    data->features += view.features;
    return ROGSURE_OK;
}

rogsure_status rogsure_data_add_view_f64(rogsure_data *data, const double *values, int64_t features,
                                         int64_t row_stride, int64_t column_stride)
{
    RGS_REQUIRE(data);
    RGS_REQUIRE(values);
    return add_view(data, (rgs_view){values, true, features, row_stride, column_stride});
}

rogsure_status rogsure_data_add_view_f32(rogsure_data *data, const float *values, int64_t features,
                                         int64_t row_stride, int64_t column_stride)
{
    RGS_REQUIRE(data);
    RGS_REQUIRE(values);
    return add_view(data, (rgs_view){values, false, features, row_stride, column_stride});
}

rogsure_status rgs_data_check(const rogsure_data *data)
{
    return rgs_check_count("views", data->views, ROGSURE_MAX_VIEWS);
}

static int64_t callers_row(const rogsure_data *data, int64_t sample)
{
    return data->selection ? data->selection[sample] : sample;
}

static rogsure_status refuse_entry(const rogsure_data *data, int64_t view, int64_t sample,
                                   int64_t column, const char *problem)
{
    return RGS_FAIL(ROGSURE_ERROR_DATA,
                    "view %" PRId64 ", row %" PRId64 ", column %" PRId64 " (counted from 0) is %s",
                    view, callers_row(data, sample), column, problem);
}

static rogsure_status read_row(const rogsure_data *data, int64_t view, int64_t sample,
                               bool complete, double *row)
{
    const rgs_view *source = &data->view[view];
    if (RGS_DISPATCH(rgs_isa_supported(), rgs_view_copy_row)(source, callers_row(data, sample),
                                                             row))
        return ROGSURE_OK;
    for (int64_t j = 0; j < source->features; j++) {
        if (isinf(row[j]))
            return refuse_entry(data, view, sample, j, "infinite");
        if (complete && isnan(row[j]))
            return refuse_entry(data, view, sample, j, "NaN, and this call needs complete data");
    }
    return ROGSURE_OK;
}

rogsure_status rgs_data_read(const rogsure_data *data, int64_t view, int64_t sample, double *row)
{
    return read_row(data, view, sample, false, row);
}

rogsure_status rgs_data_join(const rogsure_data *data, rgs_arena *arena, rgs_matrix *joined)
{
    RGS_TRY(rgs_data_check(data));
    double *row = RGS_ALLOC_RAW(arena, double, data->samples * data->features);
    RGS_TRY(arena->status);
    *joined = (rgs_matrix){data->samples, data->features, row};
    for (int64_t i = 0; i < data->samples; i++)
        for (int64_t t = 0; t < data->views; row += data->view[t++].features)
            RGS_TRY(read_row(data, t, i, true, row));
    return ROGSURE_OK;
}
