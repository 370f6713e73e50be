#include "neighbours/products.h"

#include <string.h>

#include "core/numbers.h"
#include "core/team.h"

/* Until the scans together have multiplied this many features, that is faster than making a Gram
 * matrix and fetching its rows. One that fits the cache pays off sooner: from a feature for every
 * so many atoms. Until convergence, a lasso takes about USUAL_SCANS. */
enum { STORED_FROM_FEATURES = 640, ATOMS_PER_FEATURE = 4, USUAL_SCANS = 6 };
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
        .gram_bytes = STORED_BYTES,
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

static rgs_view_products *widest_unstored(const rgs_products *products, int64_t scans)
{
    const int64_t least = RGS_MIN(STORED_FROM_FEATURES, products->atoms / ATOMS_PER_FEATURE) /
                          (scans > 0 ? scans : USUAL_SCANS);
    rgs_view_products *widest = NULL;
    for (rgs_view_products *view = products->view; view < products->view + products->views; view++)
        if (!view->gram && view->width >= (widest ? widest->width + 1 : least))
            widest = view;
    return widest;
}

/* A sweep that starts at any column may read a padding's length past the last row. */
static float *allocate_gram(int64_t n, int64_t stride, rgs_arena *arena)
{
    return RGS_ALLOC_RAW(arena, float, (n)*stride + RGS_PADDING);
}

static void clear_padding(float *gram, int64_t n, int64_t stride)
{
    for (int64_t i = 0; i < n; i++)
        memset(gram + i * stride + n, 0, (size_t)(stride - n) * sizeof *gram);
    memset(gram + n * stride, 0, RGS_PADDING * sizeof *gram);
}

rogsure_status rgs_products_of_gram(const rgs_matrix *gram, rgs_arena *arena,
                                    rgs_products *products)
{
    const int64_t n = gram->rows, stride = rgs_round_up(n, RGS_PADDING);
    float *stored = allocate_gram(n, stride, arena);
    rgs_view_products *view = RGS_ALLOC(arena, rgs_view_products, 1);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            stored[i * stride + j] = (float)rgs_row(gram, i)[j];
    clear_padding(stored, n, stride);
    view->gram = stored;
    *products = (rgs_products){
        .samples = n, .atoms = n, .self = true, .gram_stride = stride, .views = 1, .view = view};
    return ROGSURE_OK;
}

typedef struct gram_job {
    rgs_isa isa;
    rgs_gram_task task;
    float *panels; /* one for each worker */
} gram_job;

static rogsure_status multiply_columns(void *argument, int64_t first, int64_t end, int worker)
{
    const gram_job *job = argument;
    float *panel = job->panels + worker * job->task.width * RGS_WIDEST_PANEL;
    RGS_DISPATCH(job->isa, rgs_multiply_rows)(&job->task, first, end, panel);
    return ROGSURE_OK;
}

static rogsure_status store_gram(rgs_context *context, const rgs_products *products,
                                 rgs_arena *arena, rgs_view_products *view)
{
    const int64_t n = products->atoms, stride = products->gram_stride;
    RGS_SCRATCH(scratch);
    const float **rows = RGS_ALLOC_RAW(&scratch, const float *, n);
    float *panels =
        RGS_ALLOC_RAW(&scratch, float, (view->width) * RGS_WIDEST_PANEL * context->threads);
    float *gram = allocate_gram(n, stride, arena);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++)
        rows[i] = view->atoms + i * products->stride;
    gram_job job = {context->isa, {rows, n, n, view->width, gram, stride}, panels};
    RGS_TRY(rgs_parallel(context, NULL, n, RGS_WIDEST_PANEL, multiply_columns, &job));
    clear_padding(gram, n, stride);
    view->gram = gram;
    return ROGSURE_OK;
}

rogsure_status rgs_products_store(rgs_context *context, rgs_products *products, int64_t scans,
                                  rgs_arena *arena)
{
    const int64_t n = products->atoms, stride = products->gram_stride;
    int64_t room =
        products->self ? (int64_t)(products->gram_bytes / sizeof(float)) / (n * stride) : 0;
    for (rgs_view_products *view; room > 0 && (view = widest_unstored(products, scans)); room--)
        RGS_TRY(store_gram(context, products, arena, view));
    return ROGSURE_OK;
}
