/* Equipping menders, and reading samples into them. */
#include "classify/mend.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

/* After the intake's gain the fitted entries are below 2. An entry is out of range at this many
 * times the larger of 1 and its row's usual entry: a row may well be loud as a whole. */
#define OUT_OF_RANGE 8.0
#define RIDGE 1e-9

/* The damping is I - sum d d' over orthogonal d, so its inverse is I + sum d d' / (1 - d'd). */
static void undamp(const rgs_view_map *map, const float *axis, int64_t width, double *out)
{
    for (int64_t j = 0; j < width; j++)
        out[j] = axis[j];
    for (int64_t c = 0; c < map->damped; c++) {
        const float *d = map->damping + c * width;
        const double along = rgs_sdot(d, axis, width) / (1.0 - rgs_sdot(d, d, width));
        for (int64_t j = 0; j < width; j++)
            out[j] += along * d[j];
    }
}

/* A direction's ridge is the variance of the noise over its own, as in probabilistic PCA. */
static rogsure_status lay_out_view(const rgs_mender *mender, int64_t view, rgs_arena *arena)
{
    const rogsure_uos *uos = mender->uos;
    const rgs_flats *flats = &uos->view[view];
    const int64_t width = rgs_uos_view_width(uos, view);
    double *axes = mender->axes[view] = RGS_ALLOC_RAW(arena, double, (flats->rows) * (width));
    RGS_TRY(arena->status);
    for (int64_t r = 0; r < flats->rows; r++)
        undamp(&uos->preparation.view[view], flats->axes + r * width, width, axes + r * width);
    for (int64_t c = 0; c < uos->clusters; c++) {
        const int64_t first = flats->flat[c].first, rank = uos->affine + flats->flat[c].dimension;
        double *gram = RGS_ALLOC_RAW(arena, double, (rank) * (rank));
        RGS_TRY(arena->status);
        mender->gram[view * uos->clusters + c] = gram;
        const double *own = axes + first * width;
        rgs_dgemm(RGS_NT, rank, rank, width, 1, own, width, own, width, 0, gram, rank);
        for (int64_t a = 0; a < rank; a++)
            gram[a * rank + a] += RIDGE + (a < uos->affine ? 0 : 1 / flats->shrink[first + a] - 1);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_mender_create(const rogsure_uos *uos, const rgs_mender *sibling,
                                 rgs_arena *arena, const rgs_mender **made)
{
    const int64_t views = uos->preparation.views, width = rgs_uos_width(uos);
    int64_t rank = 0;
    for (int64_t view = 0; view < views; view++)
        for (int64_t c = 0; c < uos->clusters; c++)
            rank = RGS_MAX(rank, uos->affine + uos->view[view].flat[c].dimension);
    const rgs_mender mender = {
        .uos = uos,
        .axes = sibling ? sibling->axes : RGS_ALLOC(arena, double *, views),
        .gram = sibling ? sibling->gram : RGS_ALLOC(arena, double *, views * uos->clusters),
        .sample = RGS_ALLOC_RAW(arena, float, width),
        .known = RGS_ALLOC_RAW(arena, bool, width),
        .kept = RGS_ALLOC_RAW(arena, bool, width),
        .work = RGS_ALLOC_RAW(arena, double, 2 * width),
        .normal = RGS_ALLOC_RAW(arena, double, (rank + 2) * rank),
        .reading = RGS_ALLOC_RAW(arena, double, rgs_preparation_scratch(&uos->preparation))};
    *made = RGS_CLONE(arena, rgs_mender, &mender, 1);
    RGS_TRY(arena->status);
    for (int64_t view = 0; !sibling && view < views; view++)
        RGS_TRY(lay_out_view(&mender, view, arena));
    return ROGSURE_OK;
}

/* Turns the raw entries that are out of range into NaN. */
static void drop_out_of_range(const rgs_intake *intake, double *row, double *scratch)
{
    int64_t nonzero = 0;
    for (int64_t j = 0; j < intake->features; j++)
        if (fabs(row[j] - intake->origin[j]) > 0)
            scratch[nonzero++] = fabs(row[j] - intake->origin[j]) * intake->gain;
    if (nonzero == 0)
        return;
    const double limit = OUT_OF_RANGE * fmax(1, rgs_select(scratch, nonzero, nonzero / 3));
    for (int64_t j = 0; j < intake->features; j++)
        if (fabs(row[j] - intake->origin[j]) * intake->gain > limit)
            row[j] = NAN;
}

rogsure_status rgs_mender_finds_gaps(const rgs_mender *mender, const rogsure_data *data,
                                     int64_t sample, bool *found)
{
    double *row = mender->reading, gaps = 0;
    for (int64_t view = 0; view < data->views; view++) {
        const rgs_view_map *map = &mender->uos->preparation.view[view];
        RGS_TRY(rgs_data_read(data, view, sample, row));
        if (!rgs_view_is_used(map, row))
            continue;
        rgs_gross_apply(&map->intake.gross, row);
        const double *origin = map->intake.origin, range = OUT_OF_RANGE / map->intake.gain;
#pragma omp simd reduction(+ : gaps)
        for (int64_t j = 0; j < map->intake.features; j++)
            gaps += fabs(row[j] - origin[j]) <= range ? 0 : 1;
    }
    *found = gaps > 0;
    return ROGSURE_OK;
}

rogsure_status rgs_mender_read(const rgs_mender *mender, rgs_isa isa, const rogsure_data *data,
                               int64_t sample)
{
    const rgs_preparation *preparation = &mender->uos->preparation;
    for (int64_t view = 0; view < data->views; view++) {
        const rgs_view_map *map = &preparation->view[view];
        const rgs_intake *intake = &map->intake;
        const int64_t width = rgs_uos_view_width(mender->uos, view);
        double *row = mender->reading, *scratch = row + intake->features;
        float *mapped = mender->sample + preparation->offset[view];
        bool *known = mender->known + preparation->offset[view];
        memset(mapped, 0, (size_t)width * sizeof *mapped);
        memset(known, true, (size_t)width * sizeof *known);
        RGS_TRY(rgs_data_read(data, view, sample, row));
        if (!rgs_view_is_used(map, row))
            continue;
        rgs_gross_apply(&intake->gross, row);
        drop_out_of_range(intake, row, scratch);
        /* Principal components spread a gap over all of them. */
        for (int64_t j = 0; intake->components == 0 && j < intake->features; j++)
            known[j] = !isnan(row[j]);
        if (RGS_DISPATCH(isa, rgs_intake_apply)(intake, row, scratch))
            RGS_DISPATCH(isa, rgs_map_row)(map, row, mapped);
    }
    return ROGSURE_OK;
}
