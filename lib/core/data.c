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
    view.number = data->views;
    view.heading.columns = view.features;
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

static rogsure_status refuse_entry(const rgs_view *view, int64_t index, int64_t column,
                                   const char *problem)
{
    return RGS_FAIL(ROGSURE_ERROR_DATA,
                    "view %s, row %" PRId64 ", column %s (counted from 0) is %s",
                    rgs_view_title(&view->heading, view->number).text, index,
                    rgs_column_title(&view->heading, column).text, problem);
}

/* For a view that is sparse, folded or both. A missing entry adds nothing to a sum of several. */
static rogsure_status scatter_row(const rgs_view *view, int64_t index, double *row)
{
    const int64_t first = view->offsets ? view->offsets[index] : 0;
    const int64_t end = view->offsets ? view->offsets[index + 1] : view->heading.columns;
    memset(row, 0, (size_t)view->features * sizeof *row);
    bool muting = false; /* unless nothing would be left */
    for (int64_t e = first; view->muted && e < end; e++)
        muting |= !view->muted[view->indices[e]];
    for (int64_t e = first; e < end; e++) {
        const int64_t column = view->offsets ? view->indices[e] : e;
        const int64_t feature = view->route ? view->route[column].feature : column;
        const double x =
            view->offsets ? ((const double *)view->values)[e] : rgs_view_entry(view, index, e);
        if (x == 0 || isnan(x) || feature < 0 || (muting && view->muted[column]))
            continue;
        double *sum = row + (view->folded_from ? rgs_fold_column(view, feature) : feature);
        if (isinf(*sum += x))
            return refuse_entry(view, index, column, "infinite");
    }
    return ROGSURE_OK;
}

static rogsure_status read_column(const rgs_view *view, int64_t index, int64_t column,
                                  rgs_route route, bool complete, double *features)
{
    const double x = *features = rgs_view_entry(view, index, column);
    if (isinf(x))
        return refuse_entry(view, index, column, "infinite");
    if (route.indicators == 0 && complete && isnan(x))
        return refuse_entry(view, index, column, "NaN, and this call needs complete data");
    if (route.indicators == 0)
        return ROGSURE_OK;
    if (!isnan(x) && !rgs_is_code(x, route.codes))
        return refuse_entry(view, index, column, "not the code of one of its categories");
    int64_t category = -1;
    if (!isnan(x))
        category = route.category ? route.category[(int64_t)x] : (int64_t)x;
    for (int64_t j = 0; j < route.indicators; j++)
        features[j] = category < 0 && !complete ? NAN : (double)(j == category);
    return ROGSURE_OK;
}

static rogsure_status copy_row(const rgs_view *view, int64_t index, bool complete, double *row)
{
    if (RGS_DISPATCH(rgs_isa_supported(), rgs_view_copy_row)(view, index, row))
        return ROGSURE_OK;
    for (int64_t j = 0; j < view->features; j++)
        if (!isfinite(row[j]))
            RGS_TRY(read_column(view, index, j, (rgs_route){0}, complete, row + j));
    return ROGSURE_OK;
}

static bool is_read_as_given(const rgs_view *view)
{
    return !view->offsets && !view->folded_from && !view->route && !view->heading.categories;
}

static rogsure_status read_row(const rogsure_data *data, int64_t t, int64_t sample, bool complete,
                               double *row)
{
    const rgs_view *view = &data->view[t];
    const int64_t index = rgs_callers_row(data, sample);
    if (view->offsets || view->folded_from)
        return scatter_row(view, index, row);
    if (is_read_as_given(view))
        return copy_row(view, index, complete, row);
    for (int64_t c = 0, next = 0; c < view->heading.columns; c++) {
        const int64_t categories = rgs_categories(&view->heading, c).count;
        const rgs_route route =
            view->route ? view->route[c] : (rgs_route){next, categories, categories, NULL};
        if (route.feature >= 0)
            RGS_TRY(read_column(view, index, c, route, complete, row + route.feature));
        next += rgs_column_width(&view->heading, c);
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
    if (data->views > 1 || data->selection || !is_read_as_given(rows) || rows->column_stride != 1)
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
