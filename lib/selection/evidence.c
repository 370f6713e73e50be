#include "selection/evidence.h"

#include "core/numbers.h"
#include "linalg/pca.h"
#include "linalg/vector.h"
#include "neighbours/nearest.h"

enum { FLAT_FROM_FEATURES = 16, FLAT_MOST_RANK = 24, FLAT_ROWS = 200 };
static const double FLAT_RESIDUE = 2e-4;

enum { SIDE_SAMPLES = 96, SIDE_NEIGHBOURS = 5 };
static const double OPPOSED_SHARE = 0.35; /* symmetric data gives 0.5 */

enum { WIDE_FROM_FEATURES = 32 };

/* Features are standardised, so that a few large ones cannot pass for a low rank. */
static rogsure_status test_flat(rgs_context *context, const rgs_view_survey *view, bool *flat)
{
    const int64_t n = RGS_MIN(view->rows.rows, FLAT_ROWS), m = view->rows.columns;
    const int64_t rank = RGS_MIN(FLAT_MOST_RANK, RGS_MIN(view->varying / 2, n / 4));
    *flat = view->varying >= FLAT_FROM_FEATURES && rank > 0 && !rgs_view_is_sparse(view);
    if (!*flat)
        return ROGSURE_OK;
    /* A matrix of low rank stays so with fewer columns. */
    const int64_t step = rgs_ceil_div(view->varying, 4 * FLAT_MOST_RANK);
    RGS_SCRATCH(scratch);
    const rgs_matrix z = rgs_matrix_alloc(&scratch, n, rgs_ceil_div(view->varying, step));
    RGS_TRY(scratch.status);
    for (int64_t j = 0, seen = 0; j < m && seen < view->varying; j++) {
        const double deviation = view->moments.deviation[j];
        if (deviation == 0 || seen++ % step != 0)
            continue;
        for (int64_t i = 0; i < n; i++)
            rgs_row(&z, i)[(seen - 1) / step] =
                (rgs_row(&view->rows, i)[j] - view->moments.mean[j]) / deviation;
    }
    rgs_matrix axes;
    double *strength;
    RGS_TRY(rgs_principal_axes(context, &z, rank, &scratch, &axes, &strength));
    const double energy = rgs_ddot(z.values, z.values, z.rows * z.columns);
    *flat = energy - rgs_ddot(strength, strength, rank) < FLAT_RESIDUE * energy;
    return ROGSURE_OK;
}

/* The share of negative products among each sample's largest in magnitude. */
static rogsure_status measure_opposed(rgs_context *context, const rgs_view_survey *view,
                                      double *share)
{
    const int64_t n = view->rows.rows, m = view->rows.columns, offset[] = {0, m};
    *share = 0;
    if (view->negative_share == 0 || n < 2)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    const rgs_samples unit = {n, 1, m, offset, RGS_ALLOC_RAW(&scratch, float, (n) * (m))};
    RGS_TRY(scratch.status);
    for (int64_t e = 0; e < n * m; e++)
        unit.values[e] = (float)view->rows.values[e];
    RGS_DISPATCH(context->isa, rgs_set_lengths)(unit.values, n, m, m, 1);
    rgs_products products;
    RGS_TRY(rgs_products_create(&unit, NULL, &scratch, &products));
    const rgs_search search = {RGS_SCORE_SIGNED, RGS_MIN(n, SIDE_SAMPLES), SIDE_NEIGHBOURS, n};
    rogsure_sparse nearest;
    RGS_TRY(rgs_nearest(context, &products, search, &scratch, &nearest));
    int64_t opposed = 0;
    for (int64_t i = 0; i < nearest.rows; i++)
        for (int64_t e = nearest.offsets[i]; e < nearest.offsets[i + 1]; e++)
            opposed += rgs_sdot(unit.values + i * m, unit.values + nearest.indices[e] * m, m) < 0;
    *share = (double)opposed / (double)rgs_sparse_entries(&nearest);
    return ROGSURE_OK;
}

rogsure_status rgs_gather_evidence(rgs_context *context, const rgs_survey *survey,
                                   rgs_evidence *evidence)
{
    *evidence = (rgs_evidence){0};
    if (rgs_survey_has_categories(survey))
        return ROGSURE_OK;
    bool flat = true, wide = true, all_sparse = true;
    double opposed = 0, used = 0;
    for (const rgs_view_survey *view = survey->view; view < survey->view + survey->views; view++) {
        if (view->weight == 0 || view->varying == 0)
            continue;
        if (flat)
            RGS_TRY(test_flat(context, view, &flat));
        double share;
        RGS_TRY(measure_opposed(context, view, &share));
        opposed += share;
        used++;
        wide &= view->varying >= WIDE_FROM_FEATURES;
        all_sparse &= rgs_view_is_sparse(view);
    }
    *evidence =
        (rgs_evidence){flat && used > 0, opposed > OPPOSED_SHARE * used, wide && !all_sparse};
    return ROGSURE_OK;
}
