#include "neighbours/products.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"

/* For a narrower view, multiplying features again is faster than fetching rows of a Gram matrix.
 * One that fits the cache pays off sooner: from a feature for every so many atoms. */
enum { STORED_FROM_WIDTH = 128, ATOMS_PER_FEATURE = 24 };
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

rogsure_status rgs_products_select(const rgs_products *products, const int32_t *atoms,
                                   int64_t count, rgs_arena *arena, rgs_products *selected)
{
    const int64_t stride = products->stride;
    float *rows = RGS_ALLOC_RAW(arena, float, (count) * (stride));
    rgs_view_products *views = RGS_CLONE(arena, rgs_view_products, products->view, products->views);
    RGS_TRY(arena->status);
    *selected = (rgs_products){
        count, count, true, stride, rgs_round_up(count, RGS_PADDING), products->views, views, NULL};
    for (rgs_view_products *view = views; view < views + products->views; view++) {
        for (int64_t a = 0; a < count; a++)
            memcpy(rows + a * stride, view->atoms + atoms[a] * stride,
                   (size_t)view->width * sizeof *rows);
        *view = (rgs_view_products){view->number, view->width, rows, rows, NULL};
        rows += view->width;
    }
    return ROGSURE_OK;
}

static rgs_view_products *widest_unstored(const rgs_products *products)
{
    const int64_t least = RGS_MIN(STORED_FROM_WIDTH, products->atoms / ATOMS_PER_FEATURE);
    rgs_view_products *widest = NULL;
    for (rgs_view_products *view = products->view; view < products->view + products->views; view++)
        if (!view->gram && view->width >= (widest ? widest->width + 1 : least))
            widest = view;
    return widest;
}

/* Only the padding is set. A sweep that starts at any column may read a padding's length past the
 * last row. Test arena->status before use. */
static float *padded_gram(int64_t n, int64_t stride, rgs_arena *arena)
{
    float *gram = RGS_ALLOC_RAW(arena, float, (n)*stride + RGS_PADDING);
    if (!gram)
        return NULL;
    for (int64_t i = 0; i < n; i++)
        memset(gram + i * stride + n, 0, (size_t)(stride - n) * sizeof *gram);
    memset(gram + n * stride, 0, RGS_PADDING * sizeof *gram);
    return gram;
}

rogsure_status rgs_products_of_gram(const rgs_matrix *gram, rgs_arena *arena,
                                    rgs_products *products)
{
    const int64_t n = gram->rows, stride = rgs_round_up(n, RGS_PADDING);
    float *stored = padded_gram(n, stride, arena);
    rgs_view_products *view = RGS_ALLOC(arena, rgs_view_products, 1);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            stored[i * stride + j] = (float)rgs_row(gram, i)[j];
    view->gram = stored;
    *products = (rgs_products){
        .samples = n, .atoms = n, .self = true, .gram_stride = stride, .views = 1, .view = view};
    return ROGSURE_OK;
}

rogsure_status rgs_products_store(rgs_context *context, rgs_products *products, rgs_arena *arena)
{
    const int64_t n = products->atoms, stride = products->gram_stride;
    int64_t room = products->self ? (int64_t)(STORED_BYTES / sizeof(float)) / (n * stride) : 0;
    for (rgs_view_products *view; room > 0 && (view = widest_unstored(products)); room--) {
        float *gram = padded_gram(n, stride, arena);
        RGS_TRY(arena->status);
        RGS_TRY(rgs_sgram(context, RGS_NT, n, view->width, view->atoms, products->stride, gram,
                          stride));
        view->gram = gram;
    }
    return ROGSURE_OK;
}
