/* From the caller's views to the points that the kernels take: centring, PCA and scaling. */
#include "m2cc/model.h"

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/centred.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

/* Replaces centred samples with their principal components. */
static rogsure_status reduce(rgs_context *context, int64_t count, rgs_arena *memory,
                             rgs_m2cc_view *view, rgs_arena *scratch, rgs_matrix *x)
{
    double *singular_values;
    RGS_TRY(rgs_principal_axes(context, x, RGS_MIN(count, x->rows - 1), memory, &view->axes,
                               &singular_values));
    const rgs_matrix full = *x;
    *x = rgs_matrix_alloc(scratch, full.rows, view->axes.rows);
    RGS_TRY(scratch->status);
    return rgs_dgemm_parallel(context, RGS_NT, x->rows, x->columns, full.columns, 1, full.values,
                              full.columns, view->axes.values, full.columns, 0, x->values,
                              x->columns);
}

void rgs_m2cc_scale_indicators(const rogsure_m2cc *m2cc, int64_t view, const rgs_matrix *rows)
{
    const rgs_heading *heading = &m2cc->inputs.view[view].heading;
    for (int64_t i = 0; heading->categories && i < rows->rows; i++)
        for (int64_t c = 0, j = 0; c < heading->columns; j += rgs_column_width(heading, c++))
            rgs_dscale(m2cc->view[view].indicator, rgs_row(rows, i) + j,
                       heading->categories[c].count);
}

/* The root mean square of the deviations of a view's numbers, or 1 if none varies. */
static double typical_deviation(const rgs_heading *heading, const rgs_matrix *x)
{
    const double n = (double)x->rows;
    double length = 0, numbers = 0;
    for (int64_t c = 0, j = 0; c < heading->columns; j += rgs_column_width(heading, c++)) {
        if (heading->categories[c].count > 0)
            continue;
        double mean = 0;
        for (int64_t i = 0; i < x->rows; i++)
            mean += (rgs_row(x, i)[j] - mean) / (double)(i + 1);
        for (int64_t i = 0; i < x->rows; i++)
            length = hypot(length, (rgs_row(x, i)[j] - mean) / sqrt(n));
        numbers++;
    }
    return length > 0 && isfinite(length) ? length / sqrt(numbers) : 1;
}

/* Fits one view to its samples `x`, and prepares them. */
static rogsure_status fit_view(rgs_context *context, const rgs_m2cc_plan *plan, rogsure_m2cc *m2cc,
                               int64_t number, rgs_arena *scratch, rgs_matrix *x)
{
    rgs_m2cc_view *view = &m2cc->view[number];
    const rgs_heading *heading = &m2cc->inputs.view[number].heading;
    if (heading->categories)
        view->indicator = typical_deviation(heading, x);
    rgs_m2cc_scale_indicators(m2cc, number, x);
    rgs_centred centred;
    RGS_TRY(rgs_centre(*x, &m2cc->memory, &centred));
    view->origin = centred.mean;
    if (rgs_ddot(x->values, x->values, x->rows * x->columns) == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "view %" PRId64 " (counted from 0) is constant: all its samples are equal",
                        number);
    if (plan->pca[number] > 0)
        RGS_TRY(reduce(context, (int64_t)plan->pca[number], &m2cc->memory, view, scratch, x));
    /* The root mean square length, in centred.unit. Without PCA it includes the mean. */
    double length = sqrt(rgs_ddot(x->values, x->values, x->rows * x->columns) / (double)x->rows);
    for (int64_t j = 0; view->axes.rows == 0 && j < x->columns; j++)
        length = hypot(length, centred.mean[j] / centred.unit);
    view->gain = plan->balanced ? 1 / length / centred.unit : 1;
    rgs_dscale(view->gain * centred.unit, x->values, x->rows * x->columns);
    return ROGSURE_OK;
}

rogsure_status rgs_m2cc_prepare(rgs_context *context, const rogsure_data *data,
                                const rgs_m2cc_plan *plan, rogsure_m2cc *m2cc, int64_t projection,
                                rgs_arena *scratch, rgs_matrix *points)
{
    const int64_t span = rgs_m2cc_span(m2cc), n = data->samples;
    RGS_SCRATCH(parts);
    rgs_matrix *part = RGS_ALLOC(&parts, rgs_matrix, span);
    RGS_TRY(parts.status);
    for (int64_t v = 0; v < span; v++) {
        const int64_t number = projection + v, features = data->view[number].features;
        m2cc->view[number] = (rgs_m2cc_view){.features = features, .indicator = 1, .gain = 1};
        part[v] = rgs_matrix_alloc(&parts, n, features);
        RGS_TRY(parts.status);
        RGS_TRY(rgs_data_read_rows(data, number, 0, true, &part[v]));
        if (plan->kinds[projection] != 0)
            RGS_TRY(fit_view(context, plan, m2cc, number, &parts, &part[v]));
        else
            m2cc->view[number].origin = RGS_ALLOC(&m2cc->memory, double, features);
    }
    *points = rgs_matrix_alloc(scratch, n, rgs_m2cc_width(m2cc, projection));
    double *anchor = RGS_ALLOC(&m2cc->memory, double, points->columns);
    RGS_TRY(scratch->status);
    RGS_TRY(m2cc->memory.status);
    m2cc->projection[projection].sum.anchor = anchor;
    for (int64_t v = 0, at = 0; v < span; at += part[v++].columns) {
        const rgs_m2cc_view *view = &m2cc->view[projection + v];
        for (int64_t i = 0; i < n; i++)
            rgs_daxpy(1, rgs_row(&part[v], i), rgs_row(points, i) + at, part[v].columns);
        if (view->axes.rows == 0)
            rgs_daxpy(view->gain, view->origin, anchor + at, view->features);
    }
    return ROGSURE_OK;
}
