/* Saving and loading an M2CC model: see docs/format.md. */
#include "m2cc/model.h"

#include "core/storage.h"

/* The caller gives the shape, which saving leaves alone. */
static rogsure_status transfer_matrix(rgs_archive *archive, rgs_matrix *matrix, int64_t rows,
                                      int64_t columns)
{
    if (archive->arena)
        *matrix = (rgs_matrix){rows, columns, NULL};
    return rgs_transfer_doubles(archive, &matrix->values, rows * columns);
}

static rogsure_status transfer_view(rgs_archive *archive, rgs_m2cc_view *view)
{
    RGS_TRY(rgs_transfer_integer(archive, &view->features, 1, ROGSURE_MAX_FEATURES));
    if (archive->format >= 2)
        RGS_TRY(rgs_transfer_double(archive, &view->indicator));
    RGS_TRY(rgs_transfer_doubles(archive, &view->origin, view->features));
    RGS_TRY(rgs_transfer_double(archive, &view->gain));
    RGS_TRY(rgs_transfer_integer(archive, &view->axes.rows, 0, view->features));
    return transfer_matrix(archive, &view->axes, view->axes.rows, view->features);
}

static rogsure_status transfer_landmarks(rgs_archive *archive, rgs_m2cc_projection *projection,
                                         int64_t width)
{
    rgs_kernel_sum *sum = &projection->sum;
    const int64_t count = projection->coefficients.rows;
    RGS_TRY(rgs_transfer_double(archive, &sum->width));
    RGS_TRY(rgs_transfer_integer(archive, &sum->degree, 1, RGS_MAX_DEGREE));
    RGS_TRY(rgs_transfer_doubles(archive, &sum->anchor, width));
    if (archive->arena && width > archive->size / count) /* or their product overflows */
        return rgs_archive_damaged(archive, "its contents end too early");
    RGS_TRY(transfer_matrix(archive, &projection->landmarks.x, count, width));
    if (!archive->arena)
        return ROGSURE_OK;
    if (sum->width <= 0)
        return rgs_archive_damaged(archive, "a kernel's width is not positive");
    projection->landmarks = rgs_points_around(archive->arena, projection->landmarks.x);
    RGS_TRY(archive->arena->status);
    rgs_points_measure(sum, &projection->landmarks);
    return ROGSURE_OK;
}

static rogsure_status transfer_projection(rgs_archive *archive, const rogsure_m2cc *m2cc, int64_t p)
{
    rgs_m2cc_projection *projection = &m2cc->projection[p];
    rgs_kernel_sum *sum = &projection->sum;
    rgs_matrix *coefficients = &projection->coefficients;
    const int64_t width = rgs_m2cc_width(m2cc, p);
    RGS_TRY(rgs_transfer_integer(archive, &sum->kinds, 0, (1 << RGS_KERNEL_KINDS) - 1));
    RGS_TRY(rgs_transfer_integer(archive, &sum->terms, 1, ROGSURE_MAX_FEATURES));
    RGS_TRY(rgs_transfer_doubles(archive, &sum->weights, sum->terms));
    RGS_TRY(rgs_transfer_integer(archive, &coefficients->rows, 1, ROGSURE_MAX_SAMPLES));
    if (sum->kinds ? sum->terms != RGS_KERNEL_KINDS : sum->terms * coefficients->rows != width)
        return rgs_archive_damaged(archive, "the weights do not match the kernels");
    RGS_TRY(transfer_matrix(archive, coefficients, coefficients->rows, m2cc->components));
    RGS_TRY(rgs_transfer_doubles(archive, &projection->offset, m2cc->components));
    return sum->kinds ? transfer_landmarks(archive, projection, width) : ROGSURE_OK;
}

static rogsure_status transfer_labelled(rgs_archive *archive, rogsure_m2cc *m2cc)
{
    rgs_matrix *known = &m2cc->known;
    RGS_TRY(rgs_transfer_integer(archive, &known->rows, 0, ROGSURE_MAX_SAMPLES));
    RGS_TRY(transfer_matrix(archive, known, known->rows, m2cc->projections * m2cc->components));
    RGS_TRY(rgs_make_room(archive, (void **)&m2cc->labels, known->rows, sizeof(int64_t)));
    for (int64_t i = 0; i < known->rows; i++)
        RGS_TRY(rgs_transfer_integer(archive, &m2cc->labels[i], 0, INT32_MAX));
    return ROGSURE_OK;
}

static int64_t features_of(const void *model, int64_t view)
{
    return ((const rogsure_m2cc *)model)->view[view].features;
}

static rogsure_status transfer_m2cc(rgs_archive *archive, void *object)
{
    rogsure_m2cc *m2cc = object;
    RGS_TRY(rgs_transfer_classes(archive, &m2cc->inputs));
    RGS_TRY(rgs_transfer_integer(archive, &m2cc->views, 1, ROGSURE_MAX_VIEWS));
    RGS_TRY(rgs_transfer_integer(archive, &m2cc->projections, 1, m2cc->views));
    RGS_TRY(rgs_transfer_integer(archive, &m2cc->components, 1, RGS_MAX_COMPONENTS));
    const int64_t m = m2cc->projections, d = m2cc->components;
    if (m != 1 && m != m2cc->views)
        return rgs_archive_damaged(archive, "the projections do not match the views");
    RGS_TRY(rgs_make_room(archive, (void **)&m2cc->view, m2cc->views, sizeof(rgs_m2cc_view)));
    RGS_TRY(rgs_make_room(archive, (void **)&m2cc->projection, m, sizeof(rgs_m2cc_projection)));
    RGS_TRY(rgs_transfer_doubles(archive, &m2cc->eigenvalues, d));
    RGS_TRY(rgs_transfer_doubles(archive, &m2cc->correlations, d * m * m));
    for (int64_t v = 0; v < m2cc->views; v++)
        RGS_TRY(transfer_view(archive, &m2cc->view[v]));
    for (int64_t p = 0; p < m; p++)
        RGS_TRY(transfer_projection(archive, m2cc, p));
    RGS_TRY(transfer_labelled(archive, m2cc));
    return rgs_transfer_inputs(archive, &m2cc->inputs, m2cc->views, features_of, m2cc);
}

/* rogsure_m2cc_save, _load, _save_memory and _load_memory */
RGS_DEFINE_STORAGE(m2cc, ROGSURE_SAVED_M2CC, transfer_m2cc, RGS_PUBLISH)
