#include "spectral/assign.h"

#include "baselines/kmeans.h"
#include "linalg/vector.h"
#include "spectral/pivots.h"

enum { PLAIN_RESTARTS = 10, PLAIN_ITERATIONS = 300, PIVOTED_ITERATIONS = 20 };

static rgs_matrix unit_rows(const rgs_spectrum *spectrum, int64_t columns, rgs_arena *arena)
{
    const rgs_matrix rows = rgs_matrix_alloc(arena, rgs_spectrum_members(spectrum), columns);
    for (int64_t i = 0; arena->status == ROGSURE_OK && i < rows.rows; i++) {
        for (int64_t j = 0; j < columns; j++)
            rgs_row(&rows, i)[j] = spectrum->pairs.vectors[i * spectrum->pairs.count + j];
        rgs_dnormalise(rgs_row(&rows, i), columns);
    }
    return rows;
}

rogsure_status rgs_assign(rgs_context *context, const rgs_spectrum *spectrum, int64_t clusters,
                          int32_t *labels)
{
    const int32_t *order = spectrum->components.order;
    const int64_t members = rgs_spectrum_members(spectrum);
    RGS_SCRATCH(scratch);
    const rgs_matrix rows = unit_rows(spectrum, clusters, &scratch);
    double *centres = RGS_ALLOC_RAW(&scratch, double, (clusters) * (clusters));
    int32_t *found = RGS_ALLOC_RAW(&scratch, int32_t, members);
    RGS_TRY(scratch.status);
    rgs_kmeans_settings settings = {clusters, PLAIN_RESTARTS, PLAIN_ITERATIONS, NULL};
    if (spectrum->settings.kind != RGS_CUT_PLAIN) {
        RGS_TRY(RGS_DISPATCH(context->isa, rgs_pivot_directions)(context, &spectrum->pairs, members,
                                                                 clusters, centres));
        settings = (rgs_kmeans_settings){clusters, 1, PIVOTED_ITERATIONS, centres};
    }
    RGS_TRY(rgs_kmeans(context, &rows, settings, found, NULL, NULL));
    for (int64_t i = 0; i < members; i++)
        labels[order[i]] = found[i];
    return ROGSURE_OK;
}
