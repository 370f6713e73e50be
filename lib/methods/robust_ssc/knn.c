/* The baseline: a Gaussian kernel on the edges of the nearest-neighbour graph. */
#include <math.h>

#include "linalg/edges.h"
#include "linalg/vector.h"
#include "methods/robust_ssc/forms.h"
#include "methods/robust_ssc/robust_ssc.h"
#include "neighbours/nearest.h"

rogsure_status rgs_knn(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                       rgs_representation *result)
{
    const int64_t n = prepared->samples->count;
    const int64_t count = rgs_option_integer(context->config, RGS_OPT_KNN_NEIGHBOURS);
    const double width = rgs_option_number(context->config, RGS_OPT_KNN_WIDTH);
    RGS_SCRATCH(scratch);
    rgs_samples y;
    rgs_products products;
    rogsure_sparse nearest, *w = &result->edges;
    RGS_TRY(rgs_join_views(context, prepared->samples, &scratch, &y, &products));
    RGS_TRY(rgs_nearest(context, &products, (rgs_search){RGS_SCORE_SUM, n, count, n}, &scratch,
                        &nearest));
    for (int64_t i = 0; i < n; i++)
        for (int64_t e = nearest.offsets[i]; e < nearest.offsets[i + 1]; e++)
            nearest.values[e] = rgs_has_view(&y, i, 0) && rgs_has_view(&y, nearest.indices[e], 0);
    RGS_TRY(rgs_symmetrise(context, &nearest, arena, w));
    for (int64_t i = 0; i < n; i++)
        for (int64_t e = w->offsets[i]; e < w->offsets[i + 1]; e++) {
            const double cosine =
                rgs_sdot(rgs_sample(&y, i, 0), rgs_sample(&y, w->indices[e], 0), y.width);
            w->values[e] = exp(2 * (cosine - 1) / width);
        }
    return rgs_share_edges(prepared, "two samples must differ from zero", result);
}
