#include "neighbours/products.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"

/* Below this width, multiplying features again is faster than fetching rows of a Gram matrix. */
enum { STORED_FROM_WIDTH = 128 };
static const double STORED_BYTES = 128e6;

static bool is_all_zero(const rgs_samples *samples, int64_t view)
{
    for (int64_t i = 0; i < samples->count; i++)
        if (rgs_has_view(samples, i, view))
            return false;
    return true;
}

rogsure_status rgs_products_create(const rgs_samples *samples, const rgs_samples *dictionary,
                                   rgs_arena *arena, rgs_products *products)
{
    const rgs_samples *atoms = dictionary ? dictionary : samples;
    *products = (rgs_products){
        .samples = samples->count,
        .atoms = atoms->count,
        .self = !dictionary,
        .stride = samples->width,
        .gram_stride = rgs_round_up(atoms->count, RGS_PADDING),
        .view = RGS_ALLOC(arena, rgs_view_products, samples->views),
    };
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < samples->views; t++)
        if (!is_all_zero(atoms, t))
            products->view[products->views++] =
                (rgs_view_products){t, rgs_view_width(samples, t), rgs_sample(samples, 0, t),
                                    rgs_sample(atoms, 0, t), NULL};
    if (products->views == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "no view is usable: each is missing, constant or has weight 0");
    return ROGSURE_OK;
}

static rgs_view_products *widest_unstored(const rgs_products *products)
{
    rgs_view_products *widest = NULL;
    for (rgs_view_products *view = products->view; view < products->view + products->views; view++)
        if (!view->gram && view->width >= (widest ? widest->width + 1 : STORED_FROM_WIDTH))
            widest = view;
    return widest;
}

rogsure_status rgs_products_store(rgs_context *context, rgs_products *products, rgs_arena *arena)
{
    const int64_t n = products->atoms, stride = products->gram_stride;
    int64_t room = products->self ? (int64_t)(STORED_BYTES / sizeof(float)) / (n * stride) : 0;
    for (rgs_view_products *view; room > 0 && (view = widest_unstored(products)); room--) {
        /* A sweep that starts at any column may read a padding's length past the last row. */
        float *gram = RGS_ALLOC_RAW(arena, float, (n)*stride + RGS_PADDING);
        RGS_TRY(arena->status);
        for (int64_t i = 0; i < n; i++)
            memset(gram + i * stride + n, 0, (size_t)(stride - n) * sizeof *gram);
        memset(gram + n * stride, 0, RGS_PADDING * sizeof *gram);
        RGS_TRY(rgs_sgram(context, RGS_NT, n, view->width, view->atoms, products->stride, gram,
                          stride));
        view->gram = gram;
    }
    return ROGSURE_OK;
}
