/* The features of any samples, a block at a time. */
#include "m2cc/model.h"

#include <string.h>

#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

enum { BLOCK = 64 };

typedef struct transforming {
    const rogsure_m2cc *model;
    const rogsure_data *data;
    int64_t first, count; /* the projections; view `first` is the data's first */
    const rgs_matrix *features;
} transforming;

/* Prepares the samples from `start` on, for projection p. */
static rogsure_status read_points(const transforming *t, int64_t p, int64_t start,
                                  const rgs_matrix *points)
{
    double *part = points->values;
    for (int64_t v = p; v < p + rgs_m2cc_span(t->model); v++) {
        const rgs_m2cc_view *view = &t->model->view[v];
        RGS_SCRATCH(scratch);
        const rgs_matrix raw = rgs_matrix_alloc(&scratch, points->rows, view->features);
        RGS_TRY(scratch.status);
        RGS_TRY(rgs_data_read_rows(t->data, v - t->first, start, true, &raw));
        rgs_m2cc_scale_indicators(t->model, v, &raw);
        for (int64_t i = 0; i < raw.rows; i++) {
            double *row = rgs_row(&raw, i);
            rgs_daxpy(-1, view->origin, row, raw.columns);
            rgs_dscale(view->gain, row, raw.columns);
            if (view->axes.rows == 0)
                memcpy(part + i * points->columns, row, (size_t)raw.columns * sizeof *row);
        }
        rgs_dgemm(RGS_NT, raw.rows, view->axes.rows, raw.columns, 1, raw.values, raw.columns,
                  view->axes.values, raw.columns, 0, part, points->columns);
        part += rgs_m2cc_view_width(view);
    }
    return ROGSURE_OK;
}

/* Adds projection p's features of `count` samples to their rows of the output. */
static rogsure_status add_features(const transforming *t, int64_t p, int64_t start, int64_t count)
{
    const rgs_m2cc_projection *projection = &t->model->projection[p];
    const rgs_kernel_sum *sum = &projection->sum;
    const int64_t d = t->model->components, size = projection->coefficients.rows;
    RGS_SCRATCH(scratch);
    const rgs_points points =
        rgs_points_around(&scratch, rgs_matrix_alloc(&scratch, count, rgs_m2cc_width(t->model, p)));
    const rgs_matrix values = rgs_matrix_alloc(&scratch, count, size);
    RGS_TRY(scratch.status);
    RGS_TRY(read_points(t, p, start, &points.x));
    rgs_points_measure(sum, &points);
    if (sum->kinds)
        rgs_kernel_sum_tile(sum, &points, &projection->landmarks, values.values);
    const int64_t stride = t->features->columns;
    double *out = rgs_row(t->features, start) + (stride > d ? p * d : 0);
    for (int64_t i = 0; i < count; i++) {
        for (int64_t j = 0; !sum->kinds && j < sum->terms; j++)
            rgs_daxpy(sum->weights[j], rgs_row(&points.x, i) + j * size, rgs_row(&values, i), size);
        rgs_daxpy(-1, projection->offset, out + i * stride, d);
    }
    rgs_dgemm(RGS_NN, count, d, size, 1, values.values, size, projection->coefficients.values, d, 1,
              out, stride);
    return ROGSURE_OK;
}

static rogsure_status transform_block(void *job, int64_t start, int64_t end, int worker)
{
    const transforming *t = job;
    const int64_t width = t->features->columns;
    memset(rgs_row(t->features, start), 0, (size_t)((end - start) * width) * sizeof(double));
    for (int64_t p = t->first; p < t->first + t->count; p++)
        RGS_TRY(add_features(t, p, start, end - start));
    for (int64_t i = start; i < end; i++)
        if (!isfinite(rgs_ddot(rgs_row(t->features, i), rgs_row(t->features, i), width)))
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "row %" PRId64 " (counted from 0) is so far from the training samples "
                            "that its features overflow",
                            i);
    return ROGSURE_OK;
}

static rogsure_status run(rgs_context *context, transforming t)
{
    const rogsure_inputs read = {.views = t.count * rgs_m2cc_span(t.model),
                                 .view = t.model->inputs.view + t.first};
    RGS_SCRATCH(scratch);
    rogsure_data matched;
    RGS_TRY(rgs_inputs_match(&read, t.data, "the model", &scratch, &matched));
    t.data = &matched;
    return rgs_parallel(context, "features", t.data->samples, BLOCK, transform_block, &t);
}

rogsure_status rgs_m2cc_transform(rgs_context *context, const rogsure_m2cc *m2cc,
                                  const rogsure_data *data, const rgs_matrix *features)
{
    return run(context, (transforming){m2cc, data, 0, m2cc->projections, features});
}

rogsure_status rogsure_m2cc_transform(const rogsure_m2cc *m2cc, const rogsure_data *data,
                                      const rogsure_config *config, rogsure_m2cc_fusion fusion,
                                      double *features, int64_t length)
{
    RGS_REQUIRE(m2cc);
    RGS_REQUIRE(data);
    RGS_REQUIRE(features);
    int64_t width;
    RGS_TRY(rgs_m2cc_fused_width(m2cc, fusion, &width));
    RGS_TRY(rgs_check_length("features", length, data->samples * width));
    RGS_CONTEXT(context, config);
    return rgs_m2cc_transform(&context, m2cc, data, &(rgs_matrix){data->samples, width, features});
}

rogsure_status rogsure_m2cc_transform_view(const rogsure_m2cc *m2cc, const rogsure_data *data,
                                           const rogsure_config *config, int64_t view,
                                           double *features, int64_t length)
{
    RGS_REQUIRE(m2cc);
    RGS_REQUIRE(data);
    RGS_REQUIRE(features);
    int64_t width;
    RGS_TRY(rogsure_m2cc_features(m2cc, view, &width));
    if (rgs_m2cc_span(m2cc) > 1)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "kpca joins the views, so none has features alone");
    RGS_TRY(rgs_check_length("features", length, data->samples * m2cc->components));
    RGS_CONTEXT(context, config);
    const rgs_matrix rows = {data->samples, m2cc->components, features};
    return run(&context, (transforming){m2cc, data, view, 1, &rows});
}
