/* The sum of eq. 6 and the product of eq. 16 in the paper on RoGSuRe. */
#include "core/numbers.h"
#include "linalg/edges.h"
#include "methods/method.h"
#include "spectral/graph.h"

/* The edges given to a sample that the product leaves without any. */
enum { REPAIR_EDGES = 3 };

rgs_fusion rgs_read_fusion(const rogsure_config *config)
{
    const bool paper = rgs_option_is(config, RGS_OPT_PRESET, RGS_PRESET_PAPER);
    const rgs_fusion published =
        rgs_read_method(config)->adds_views ? RGS_FUSION_SUM : RGS_FUSION_PRODUCT;
    return (rgs_fusion)rgs_option_or(config, RGS_OPT_FUSION, paper ? published : RGS_FUSION_SUM);
}

/* 1 for an edge above the median and 0 for the others. The median is that of the edges: over all
 * pairs of samples it would be 0. */
static rogsure_status binarise(rgs_context *context, const rogsure_sparse *view, rgs_arena *arena,
                               rogsure_sparse *votes)
{
    RGS_TRY(rgs_add_edges(context, view, 1, arena, votes));
    const int64_t edges = rgs_sparse_entries(votes);
    RGS_SCRATCH(scratch);
    double *weights = RGS_CLONE(&scratch, double, votes->values, edges);
    RGS_TRY(scratch.status);
    /* For an even count the lower middle value selects the same edges as the median. */
    const double median = edges > 0 ? rgs_select(weights, edges, (edges - 1) / 2) : 0;
    for (int64_t e = 0; e < edges; e++)
        votes->values[e] = votes->values[e] > median;
    return ROGSURE_OK;
}

static rogsure_status multiply_views(rgs_context *context, const rogsure_sparse *coefficients,
                                     int64_t views, rgs_arena *arena, rogsure_sparse *product)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse *votes = RGS_ALLOC(&scratch, rogsure_sparse, views);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < views; t++)
        RGS_TRY(binarise(context, &coefficients[t], &scratch, &votes[t]));
    RGS_TRY(rgs_add_edges(context, votes, views, arena, product));
    for (int64_t e = 0; e < rgs_sparse_entries(product); e++)
        product->values[e] = product->values[e] == (double)views;
    return ROGSURE_OK;
}

static rogsure_status fuse_by_product(rgs_context *context, const rogsure_sparse *coefficients,
                                      int64_t views, rgs_arena *arena, rogsure_sparse *fused)
{
    const int64_t n = coefficients[0].rows;
    RGS_SCRATCH(scratch);
    rogsure_sparse sum, terms[2], *product = &terms[0], *repairs = &terms[1];
    RGS_TRY(multiply_views(context, coefficients, views, &scratch, product));
    RGS_TRY(rgs_add_edges(context, coefficients, views, &scratch, &sum));
    RGS_TRY(rgs_strongest_edges(context, &sum, REPAIR_EDGES, 1, &scratch, repairs));
    bool *linked = RGS_ALLOC(&scratch, bool, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t e = product->offsets[i]; e < product->offsets[i + 1]; e++)
            if (product->values[e] > 0)
                linked[i] = linked[product->indices[e]] = true;
    for (int64_t i = 0; i < n; i++)
        for (int64_t e = repairs->offsets[i]; e < repairs->offsets[i + 1]; e++)
            repairs->values[e] *= !linked[i];
    return rgs_add_edges(context, terms, 2, arena, fused);
}

rogsure_status rgs_fuse(rgs_context *context, const rogsure_sparse *coefficients, int64_t views,
                        rgs_fusion fusion, rgs_arena *arena, rogsure_sparse *fused)
{
    return fusion == RGS_FUSION_PRODUCT
               ? fuse_by_product(context, coefficients, views, arena, fused)
               : rgs_add_edges(context, coefficients, views, arena, fused);
}
