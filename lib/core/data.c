#include "core/data.h"

#include <math.h>
#include <string.h>

enum { FOLDED_ABOVE = 8192, FOLDED_FEATURES = 4096, ENTRIES_PER_POLL = 1000000 };

rogsure_status rogsure_data_create(int64_t samples, rogsure_data **data)
{
    RGS_REQUIRE_OUTPUT(data);
    RGS_TRY(rgs_check_count("samples", samples, ROGSURE_MAX_SAMPLES));
    RGS_SCRATCH(memory);
    const rogsure_data fresh = {.samples = samples,
                                .view = RGS_ALLOC_RAW(&memory, rgs_view, ROGSURE_MAX_VIEWS)};
    return RGS_PUBLISH(&fresh, &memory, data);
}

void rogsure_data_free(rogsure_data *data)
{
    if (data)
        rgs_arena_free(&data->memory);
}

rogsure_status rgs_data_add(rogsure_data *data, rgs_view view)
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
    return rgs_data_add(data, rgs_dense_view(values, true, features, row_stride, column_stride));
}

rogsure_status rogsure_data_add_view_f32(rogsure_data *data, const float *values, int64_t features,
                                         int64_t row_stride, int64_t column_stride)
{
    RGS_REQUIRE(data);
    RGS_REQUIRE(values);
    return rgs_data_add(data, rgs_dense_view(values, false, features, row_stride, column_stride));
}

rogsure_status rgs_data_fold(const rogsure_data *data, rgs_arena *arena, rogsure_data *folded)
{
    rgs_view *views = RGS_CLONE(arena, rgs_view, data->view, data->views);
    RGS_TRY(arena->status);
    *folded = (rogsure_data){.samples = data->samples, .views = data->views, .view = views};
    for (int64_t t = 0; t < data->views; t++) {
        if (views[t].offsets && views[t].features > FOLDED_ABOVE)
            views[t] = rgs_folded_view(views[t], FOLDED_FEATURES);
        folded->features += views[t].features;
    }
    return ROGSURE_OK;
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

/* For a view that is sparse, folded or both. A missing entry adds nothing to a sum of several. */
static rogsure_status scatter_row(const rogsure_data *data, int64_t view, int64_t sample,
                                  double *row)
{
    const rgs_view *source = &data->view[view];
    const int64_t index = callers_row(data, sample);
    const int64_t first = source->offsets ? source->offsets[index] : 0;
    const int64_t end = source->offsets ? source->offsets[index + 1] : source->folded_from;
    memset(row, 0, (size_t)source->features * sizeof *row);
    bool muting = false; /* unless nothing would be left */
    for (int64_t e = first; source->muted && e < end; e++)
        muting |= !source->muted[source->indices[e]];
    for (int64_t e = first; e < end; e++) {
        const int64_t column = source->offsets ? source->indices[e] : e;
        const int64_t at =
            source->offsets ? e : index * source->row_stride + e * source->column_stride;
        const double x = source->is_double ? ((const double *)source->values)[at]
                                           : ((const float *)source->values)[at];
        if (x == 0 || isnan(x) || (muting && source->muted[column]))
            continue;
        double *sum = row + (source->folded_from ? rgs_fold_column(source, column) : column);
        if (isinf(*sum += x))
            return refuse_entry(data, view, sample, column, "infinite");
    }
    return ROGSURE_OK;
}

static rogsure_status read_row(const rogsure_data *data, int64_t view, int64_t sample,
                               bool complete, double *row)
{
    const rgs_view *source = &data->view[view];
    if (source->offsets || source->folded_from)
        return scatter_row(data, view, sample, row);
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

rogsure_status rgs_data_read_rows(const rogsure_data *data, int64_t view, int64_t first,
                                  bool complete, const rgs_matrix *rows)
{
    for (int64_t i = 0; i < rows->rows; i++)
        RGS_TRY(read_row(data, view, first + i, complete, rgs_row(rows, i)));
    return ROGSURE_OK;
}

bool rgs_data_borrow(const rogsure_data *data, int64_t first, rgs_view *rows)
{
    *rows = data->view[0];
    if (data->views > 1 || data->selection || rows->offsets || rows->folded_from ||
        rows->column_stride != 1)
        return false;
    const int64_t size = rows->is_double ? sizeof(double) : sizeof(float);
    rows->values = (const char *)rows->values + first * rows->row_stride * size;
    return true;
}

rogsure_status rgs_data_join(const rgs_context *context, const rogsure_data *data, rgs_arena *arena,
                             rgs_matrix *joined)
{
    RGS_TRY(rgs_data_check(data));
    const double bytes = (double)data->samples * (double)data->features * sizeof(double);
    if (context)
        RGS_TRY(rgs_check_memory(context, "a copy of the data", bytes));
    double *row = RGS_ALLOC_RAW(arena, double, data->samples * data->features);
    RGS_TRY(arena->status);
    *joined = (rgs_matrix){data->samples, data->features, row};
    const int64_t between_polls = 1 + ENTRIES_PER_POLL / data->features;
    for (int64_t i = 0; i < data->samples; i++) {
        for (int64_t t = 0; t < data->views; row += data->view[t++].features)
            RGS_TRY(read_row(data, t, i, true, row));
        if (context && i % between_polls == between_polls - 1)
            RGS_TRY(rgs_progress(context, NULL, 0));
    }
    return ROGSURE_OK;
}
