/* PCA as a public handle. */
#include <rogsure/pca.h>

#include <string.h>

#include "core/data.h"
#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/centred.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

struct rogsure_pca {
    rgs_arena memory;
    double *mean, *variances;
    rgs_matrix axes;
};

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
    rgs_matrix x, found;
    rgs_centred centred;
    double *singular;
    RGS_TRY(rgs_data_join(data, &scratch, &x));
    RGS_TRY(rgs_centre(x, &memory, &centred));
    RGS_TRY(rgs_principal_axes(&context, &x, components, &scratch, &found, &singular));
    rogsure_pca *fresh = RGS_ALLOC(&memory, rogsure_pca, 1);
    double *variances = RGS_ALLOC(&memory, double, components);
    const rgs_matrix axes = rgs_matrix_alloc(&memory, components, x.columns);
    RGS_TRY(memory.status);
    memcpy(axes.values, found.values, (size_t)(found.rows * x.columns) * sizeof(double));
    for (int64_t a = 0; a < found.rows; a++)
        variances[a] = pow(singular[a] / sqrt((double)(x.rows - 1)) * centred.unit, 2);
    *fresh = (rogsure_pca){.mean = centred.mean, .variances = variances, .axes = axes};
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
