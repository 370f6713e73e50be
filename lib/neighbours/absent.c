#include "neighbours/absent.h"

#include "linalg/vector.h"
#include "neighbours/nearest.h"

/* Of CANDIDATES similar samples among at most WINDOW, the best DONORS that have the view give it.
 */
enum { CANDIDATES = 24, DONORS = 4, WINDOW = 8192 };

/* `absent` is NULL if every atom may give. */
static void borrow_view(const rgs_samples *samples, const rgs_view_products *view,
                        const rogsure_sparse *nearest, const bool *absent, int64_t i)
{
    const int64_t t = view->number;
    float *row = rgs_sample(samples, i, t);
    const int64_t width = rgs_view_width(samples, t);
    double ceiling = INFINITY;
    int donors = 0;
    for (; donors < DONORS; donors++) {
        int64_t best = -1;
        for (int64_t e = nearest->offsets[i]; e < nearest->offsets[i + 1]; e++)
            if (!(absent && absent[nearest->indices[e] * samples->views + t]) &&
                nearest->values[e] < ceiling &&
                nearest->values[e] > (best < 0 ? 0 : nearest->values[best]))
                best = e;
        if (best < 0)
            break;
        ceiling = nearest->values[best];
        rgs_saxpy(1, view->atoms + nearest->indices[best] * samples->width, row, width);
    }
    if (donors > 0)
        rgs_sscale(1 / (float)donors, row, width);
}

rogsure_status rgs_fill_absent_views(rgs_context *context, const rgs_products *products,
                                     rgs_score score, const rgs_samples *samples)
{
    const int64_t n = samples->count, views = samples->views;
    RGS_SCRATCH(scratch);
    bool *absent = RGS_ALLOC(&scratch, bool, (n) * (views)), any = false;
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t v = 0; v < products->views; v++) {
            const int64_t t = products->view[v].number;
            any |= absent[i * views + t] = !rgs_has_view(samples, i, t);
        }
    if (!any || products->views < 2)
        return ROGSURE_OK;

    /* A window on a dictionary would make a sample's donors depend on its place. */
    const int64_t window = products->self ? WINDOW : products->atoms;
    rogsure_sparse nearest;
    RGS_TRY(rgs_nearest(context, products, (rgs_search){score, n, CANDIDATES, window}, &scratch,
                        &nearest));
    for (int64_t i = 0; i < n; i++)
        for (int64_t v = 0; v < products->views; v++)
            if (absent[i * views + products->view[v].number])
                borrow_view(samples, &products->view[v], &nearest, products->self ? absent : NULL,
                            i);
    return ROGSURE_OK;
}
