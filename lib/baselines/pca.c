/* PCA as a public handle. */
#include <rogsure/pca.h>

#include <math.h>
#include <string.h>

#include "baselines/stream.h"
#include "core/numbers.h"
#include "inputs/inputs.h"
#include "linalg/pca.h"

struct rogsure_pca {
    rgs_arena memory;
    rgs_centred frame; /* without its samples */
    double *variances;
    rgs_matrix axes;
    bool single; /* whether single precision sufficed for the fit */
    rogsure_inputs inputs;
};

enum { TALL_SAMPLES = 2048, TALL_RATIO = 8, TALL_FEATURES = 1024 };

/* Single precision is trusted for singular values down to this share of the largest, and for a
 * trace of the scatter matrix, in the frame's unit, that is far from underflow and overflow. */
static const double least_single_share = 3e-3, least_single_trace = 1e-10, most_single_trace = 1e30;

/* The data holds no more than single precision, or the alternative is a rougher method still. */
static bool single_may_do(const rogsure_data *data, int64_t components)
{
    bool single = true;
    for (int64_t t = 0; t < data->views; t++)
        single &= !data->view[t].is_double;
    return single || rgs_axes_are_approximate(data->features, components);
}

static bool suits_single(const double *singular, int64_t count)
{
    return singular[count - 1] > least_single_share * singular[0];
}

static bool within_single_range(const rgs_matrix *scatter)
{
    double trace = 0;
    for (int64_t j = 0; j < scatter->rows; j++)
        trace += rgs_row(scatter, j)[j];
    return trace > least_single_trace && trace < most_single_trace;
}

/* Fills `found` from `arena`, with singular values in place of the variances. */
static rogsure_status decompose(rgs_context *context, const rogsure_data *data, int64_t components,
                                rgs_arena *arena, rogsure_pca *found)
{
    rgs_matrix x;
    double **singular = &found->variances;
    if (data->samples < RGS_MAX(TALL_SAMPLES, TALL_RATIO * data->features) ||
        data->features > TALL_FEATURES) {
        RGS_TRY(rgs_data_join(context, data, arena, &x));
        RGS_TRY(rgs_centre(x, arena, &found->frame));
        return rgs_principal_axes(context, &x, components, arena, &found->axes, singular);
    }
    RGS_TRY(rgs_stream_frame(data, arena, &found->frame));
    bool try_single = single_may_do(data, components);
    /* With many features a wasted pass is dear, and the frame's few samples foretell it. */
    if (rgs_axes_are_approximate(data->features, components)) {
        RGS_TRY(rgs_principal_axes(context, &found->frame.x, components, arena, &found->axes,
                                   singular));
        try_single = suits_single(*singular, components);
    }
    if (try_single) {
        RGS_TRY(rgs_stream_scatter(context, data, true, arena, &found->frame, &x));
        if (within_single_range(&x)) {
            RGS_TRY(rgs_axes_of_gram(context, &x, components, arena, &found->axes, singular));
            found->single = suits_single(*singular, components);
        }
    }
    if (found->single)
        return ROGSURE_OK;
    RGS_TRY(rgs_stream_scatter(context, data, false, arena, &found->frame, &x));
    return rgs_axes_of_gram(context, &x, components, arena, &found->axes, singular);
}

rogsure_status rogsure_pca_fit(const rogsure_data *data, const rogsure_config *config,
                               int64_t components, rogsure_pca **pca)
{
    RGS_REQUIRE_OUTPUT(pca);
    RGS_REQUIRE(data);
    RGS_TRY(rgs_data_check(data));
    const int64_t most = RGS_MIN(data->samples, data->features);
    if (components < 1 || components > most)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "components is %" PRId64 ", but this data allows 1 to %" PRId64, components,
                        most);
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    RGS_SCRATCH(memory);
    rogsure_pca found = {0};
    RGS_TRY(decompose(&context, data, components, &scratch, &found));
    double *mean = RGS_CLONE(&memory, double, found.frame.mean, data->features);
    double *variances = RGS_ALLOC(&memory, double, components);
    const rgs_matrix axes = rgs_matrix_alloc(&memory, components, data->features);
    RGS_TRY(memory.status);
    memcpy(axes.values, found.axes.values,
           (size_t)(found.axes.rows * axes.columns) * sizeof(double));
    const double unit = found.frame.unit;
    for (int64_t a = 0; a < found.axes.rows; a++)
        variances[a] = pow(found.variances[a] / sqrt((double)(data->samples - 1)) * unit, 2);
    if (isinf(variances[0]))
        return RGS_FAIL(ROGSURE_ERROR_DATA, "the variance of the data overflows: rescale it");
    rogsure_pca fitted = {{0}, {.mean = mean, .unit = unit}, variances, axes, found.single, {0}};
    RGS_TRY(rgs_inputs_record(data, &memory, &fitted.inputs));
    return RGS_PUBLISH(&fitted, &memory, pca);
}

void rogsure_pca_free(rogsure_pca *pca)
{
    if (pca)
        rgs_arena_free(&pca->memory);
}

rogsure_status rogsure_pca_shape(const rogsure_pca *pca, int64_t *components, int64_t *features)
{
    RGS_REQUIRE(pca);
    rgs_give(components, pca->axes.rows);
    rgs_give(features, pca->axes.columns);
    return ROGSURE_OK;
}

rogsure_status rogsure_pca_arrays(const rogsure_pca *pca, const double **mean, const double **axes,
                                  const double **variances)
{
    RGS_REQUIRE(pca);
    if (mean)
        *mean = pca->frame.mean;
    if (axes)
        *axes = pca->axes.values;
    if (variances)
        *variances = pca->variances;
    return ROGSURE_OK;
}

/* Otherwise new data may be cut into views in any way. */
static bool is_described(const rogsure_inputs *inputs)
{
    bool described = false;
    for (int64_t t = 0; t < inputs->views; t++) {
        const rgs_heading *said = &inputs->view[t].heading;
        described |= said->categories ||
                     said->name.count + said->settings.count + said->column_names.count > 0;
    }
    return described;
}

rogsure_status rogsure_pca_project(const rogsure_pca *pca, const rogsure_data *data,
                                   const rogsure_config *config, double *scores, int64_t length)
{
    RGS_REQUIRE(pca);
    RGS_REQUIRE(data);
    RGS_REQUIRE(scores);
    const int64_t count = pca->axes.rows, m = pca->axes.columns;
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rogsure_data matched;
    if (is_described(&pca->inputs)) {
        RGS_TRY(rgs_inputs_match(&pca->inputs, data, "the PCA", &scratch, &matched));
        data = &matched;
    }
    RGS_TRY(rgs_check_length("a sample", data->features, m));
    RGS_TRY(rgs_check_length("scores", length, data->samples * count));
    return rgs_stream_scores(&context, data, pca->single && single_may_do(data, count), &pca->frame,
                             &pca->axes, &(rgs_matrix){data->samples, count, scores});
}
