#include "neighbours/absent.h"

#include "linalg/vector.h"
#include "neighbours/nearest.h"

/* Of CANDIDATES similar samples among at most WINDOW, the best DONORS that have the view give it.
 */
enum { CANDIDATES = 24, DONORS = 4, WINDOW = 8192 };

static void borrow_view(const rgs_samples *samples, const rogsure_sparse *nearest,
                        const bool *absent, int64_t i, int64_t t)
{
    float *row = rgs_sample(samples, i, t);
    const int64_t width = rgs_view_width(samples, t);
    double ceiling = INFINITY;
    int donors = 0;
    for (; donors < DONORS; donors++) {
        int64_t best = -1;
        for (int64_t e = nearest->offsets[i]; e < nearest->offsets[i + 1]; e++)
            if (!absent[nearest->indices[e] * samples->views + t] && nearest->values[e] < ceiling &&
                nearest->values[e] > (best < 0 ? 0 : nearest->values[best]))
                best = e;
        if (best < 0)
            break;
        ceiling = nearest->values[best];
        rgs_saxpy(1, rgs_sample(samples, nearest->indices[best], t), row, width);
    }
    if (donors > 0)
        rgs_sscale(1 / (float)donors, row, width);
}

rogsure_status rgs_fill_absent_views(rgs_context *context, const rgs_products *products,
                                     rgs_score score, const rgs_samples *samples)
{
    const int64_t n = samples->count, views = samples->views;
    RGS_SCRATCH(scratch);
    bool *absent = RGS_ALLOC(&scratch, bool, (n)*views), any = false;
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t v = 0; v < products->views; v++) {
            const int64_t t = products->view[v].number;
            any |= absent[i * views + t] = !rgs_has_view(samples, i, t);
        }
    if (!any || products->views < 2)
        return ROGSURE_OK;

    rogsure_sparse nearest;
    RGS_TRY(rgs_nearest(context, products, (rgs_search){score, n, CANDIDATES, WINDOW}, &scratch,
                        &nearest));
    for (int64_t i = 0; i < n; i++)
        for (int64_t t = 0; t < views; t++)
            if (absent[i * views + t])
                borrow_view(samples, &nearest, absent, i, t);
    return ROGSURE_OK;
}
