/* PCA as a public handle. */
#include <rogsure/pca.h>

#include <string.h>

#include "baselines/kernels.h"
#include "core/data.h"
#include "core/numbers.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/centred.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

struct rogsure_pca {
    rgs_arena memory;
    double *mean, *variances;
    rgs_matrix axes;
};

/* Copying tall data costs more than decomposing it, so it is read in blocks instead. The number of
 * parts is fixed, to keep the order of summation independent of the threads. */
enum { TALL_SAMPLES = 2048, TALL_FEATURES = 256, BLOCK = 80, PARTS = 8 };

typedef struct moments {
    rgs_isa isa;
    const rogsure_data *data;
    rgs_centred frame;      /* a provisional mean and unit, from a block of spread-out samples */
    rgs_matrix sums, grams; /* a row per part */
} moments;

/* Up to BLOCK samples below `end`, `step` apart. */
static rogsure_status read_block(const rogsure_data *data, int64_t first, int64_t end, int64_t step,
                                 rgs_arena *arena, rgs_matrix *block)
{
    int32_t rows[BLOCK];
    int64_t count = 0;
    for (int64_t i = first; i < end && count < BLOCK; i += step)
        rows[count++] = (int32_t)i;
    const rogsure_data chosen = rgs_data_select(data, rows, count);
    return rgs_data_join(&chosen, arena, block);
}

static rogsure_status add_part(void *job, int64_t first, int64_t end, int worker)
{
    const moments *total = job;
    const int64_t part = first / rgs_ceil_div(total->data->samples, PARTS);
    const double scale = 1 / total->frame.unit, *origin = total->frame.mean;
    double *sums = rgs_row(&total->sums, part);
    for (; first < end; first += BLOCK) {
        RGS_SCRATCH(scratch);
        rgs_matrix block;
        RGS_TRY(read_block(total->data, first, end, 1, &scratch, &block));
        RGS_DISPATCH(total->isa, rgs_centre_block)(&block, origin, scale, sums);
        rgs_add_lower_gram(&block, rgs_row(&total->grams, part));
    }
    return ROGSURE_OK;
}

/* The scatter matrix about the mean, and that mean and its unit in `frame`. */
static rogsure_status read_scatter(rgs_context *context, const rogsure_data *data, rgs_arena *arena,
                                   rgs_centred *frame, rgs_matrix *scatter)
{
    const int64_t n = data->samples, m = data->features;
    moments total = {.isa = context->isa, .data = data};
    rgs_matrix spread;
    RGS_TRY(read_block(data, 0, n, n / BLOCK, arena, &spread));
    RGS_TRY(rgs_centre(spread, arena, &total.frame));
    total.sums = rgs_matrix_alloc(arena, PARTS, m);
    total.grams = rgs_matrix_alloc(arena, PARTS, m * m);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_parallel(context, "scatter", n, rgs_ceil_div(n, PARTS), add_part, &total));
    double *sums = total.sums.values;
    *scatter = (rgs_matrix){m, m, total.grams.values};
    for (int64_t part = 1; part < PARTS; part++) {
        rgs_daxpy(1, rgs_row(&total.sums, part), sums, m);
        rgs_daxpy(1, rgs_row(&total.grams, part), scatter->values, m * m);
    }
    for (int64_t j = 0; j < m; j++)
        rgs_daxpy(-sums[j] / (double)n, sums, rgs_row(scatter, j), m);
    rgs_daxpy(total.frame.unit / (double)n, sums, total.frame.mean, m);
    *frame = total.frame;
    return ROGSURE_OK;
}

static rogsure_status decompose(rgs_context *context, const rogsure_data *data, int64_t components,
                                rgs_arena *arena, rgs_centred *frame, rgs_matrix *axes,
                                double **singular)
{
    rgs_matrix x;
    if (data->samples >= TALL_SAMPLES && data->features <= TALL_FEATURES) {
        RGS_TRY(read_scatter(context, data, arena, frame, &x));
        return rgs_axes_of_gram(&x, components, arena, axes, singular);
    }
    RGS_TRY(rgs_data_join(data, arena, &x));
    RGS_TRY(rgs_centre(x, arena, frame));
    return rgs_principal_axes(context, &x, components, arena, axes, singular);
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
    rgs_matrix found;
    rgs_centred centred;
    double *singular;
    RGS_TRY(decompose(&context, data, components, &scratch, &centred, &found, &singular));
    rogsure_pca *fresh = RGS_ALLOC(&memory, rogsure_pca, 1);
    double *mean = RGS_CLONE(&memory, double, centred.mean, data->features);
    double *variances = RGS_ALLOC(&memory, double, components);
    const rgs_matrix axes = rgs_matrix_alloc(&memory, components, data->features);
    RGS_TRY(memory.status);
    memcpy(axes.values, found.values, (size_t)(found.rows * found.columns) * sizeof(double));
    for (int64_t a = 0; a < found.rows; a++)
        variances[a] = pow(singular[a] / sqrt((double)(data->samples - 1)) * centred.unit, 2);
    *fresh = (rogsure_pca){.mean = mean, .variances = variances, .axes = axes};
    rgs_arena_move(&fresh->memory, &memory);
    *pca = fresh;
    return ROGSURE_OK;
}

void rogsure_pca_free(rogsure_pca *pca)
{
    if (pca)
        rgs_arena_free(&pca->memory);
}

rogsure_status rogsure_pca_shape(const rogsure_pca *pca, int64_t *components, int64_t *features)
{
    RGS_REQUIRE(pca);
    RGS_REQUIRE(components);
    RGS_REQUIRE(features);
    *components = pca->axes.rows;
    *features = pca->axes.columns;
    return ROGSURE_OK;
}

rogsure_status rogsure_pca_arrays(const rogsure_pca *pca, const double **mean, const double **axes,
                                  const double **variances)
{
    RGS_REQUIRE(pca);
    if (mean)
        *mean = pca->mean;
    if (axes)
        *axes = pca->axes.values;
    if (variances)
        *variances = pca->variances;
    return ROGSURE_OK;
}

rogsure_status rogsure_pca_project(const rogsure_pca *pca, const rogsure_data *data,
                                   const rogsure_config *config, double *scores, int64_t length)
{
    RGS_REQUIRE(pca);
    RGS_REQUIRE(data);
    RGS_REQUIRE(scores);
    const int64_t count = pca->axes.rows, m = pca->axes.columns;
    RGS_TRY(rgs_check_length("a sample", data->features, m));
    RGS_TRY(rgs_check_length("scores", length, data->samples * count));
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rgs_matrix x;
    RGS_TRY(rgs_data_join(data, &scratch, &x));
    for (int64_t i = 0; i < x.rows; i++)
        rgs_daxpy(-1, pca->mean, rgs_row(&x, i), m);
    return rgs_dgemm_parallel(&context, RGS_NT, x.rows, count, m, 1, x.values, m, pca->axes.values,
                              m, 0, scores, count);
}
