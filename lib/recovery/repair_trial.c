/* Errors that are rare or small hide among the entries of a view, but not within a subspace. */
#include "recovery/repair.h"

#include "core/numbers.h"
#include "recovery/robust_pca.h"

/* Every fit pays for these blocks. They are just large enough to show a rank of 10. */
enum { MOST_ROWS = 48, MOST_FEATURES = 32 };

/* Reads evenly spaced features of the cluster's first members. `block` comes with its room. */
static rogsure_status read_block(const rogsure_data *data, int64_t view, const int32_t *labels,
                                 int64_t cluster, double *row, rgs_matrix *block)
{
    const int64_t m = data->view[view].features;
    for (int64_t i = 0; i < data->samples && block->rows < MOST_ROWS; i++) {
        if (labels[i] != cluster)
            continue;
        RGS_TRY(rgs_data_read(data, view, i, row));
        for (int64_t j = 0; j < block->columns; j++)
            rgs_row(block, block->rows)[j] = row[j * m / block->columns];
        block->rows += rgs_row_is_present(rgs_row(block, block->rows), block->columns, true);
    }
    return ROGSURE_OK;
}

static rogsure_status try_cluster(const rogsure_data *data, int64_t view, const int32_t *labels,
                                  int64_t cluster, bool *due)
{
    const int64_t m = data->view[view].features;
    RGS_SCRATCH(scratch);
    double *row = RGS_ALLOC_RAW(&scratch, double, m);
    rgs_matrix block = {0, RGS_MIN(m, MOST_FEATURES),
                        RGS_ALLOC_RAW(&scratch, double, (int64_t)MOST_ROWS *MOST_FEATURES)};
    RGS_TRY(scratch.status);
    RGS_TRY(read_block(data, view, labels, cluster, row, &block));
    if (block.rows < RGS_MIN_SIDE)
        return ROGSURE_OK;
    const int64_t size = block.rows * block.columns;
    const double *before = RGS_CLONE(&scratch, double, block.values, size);
    RGS_TRY(scratch.status);
    rgs_robust_pca pca;
    RGS_TRY(rgs_robust_pca_split(&block, &(rgs_gross_rule){0}, &scratch, &pca));
    for (int64_t i = 0; pca.is_low_rank && i < size; i++)
        *due |=
            block.values[i] != before[i] || rgs_lines_is_stranger(&pca.samples, i / block.columns);
    return ROGSURE_OK;
}

rogsure_status rgs_repair_is_due(const rogsure_data *data, const rgs_survey *survey,
                                 int64_t clusters, const int32_t *labels, bool *due)
{
    *due = rgs_survey_has_errors(survey);
    for (int64_t t = 0; t < survey->views; t++) {
        const rgs_view_survey *view = &survey->view[t];
        if (view->weight == 0 || view->varying < RGS_MIN_SIDE ||
            view->zero_share > RGS_MAX_ERROR_SHARE)
            continue;
        for (int64_t c = 0; !*due && c < RGS_MIN(clusters, RGS_TRIAL_CLUSTERS); c++)
            RGS_TRY(try_cluster(data, t, labels, c, due));
    }
    return ROGSURE_OK;
}
