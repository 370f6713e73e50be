#include "inputs/profile.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

enum { LEAST_HALF = 12, ROUNDS = 2, SWEEPS = 10 };

/* The noise has at least this share of the mean variance. */
static const double LEAST_NOISE = 0.02;

/* Entries are clipped, and misfits kept from 0, so that all stays finite. */
static const double LARGEST = 1e12, TINY = 1e-9;

/* So that a sample is never blamed unless it is nearer when reversed. */
static const double LEAST_REVERSAL = 0.6;

/* The least share of the held-out samples that counts as usual. */
static const double USUAL_SHARE[RGS_MISFITS] = {0.98, 0.95, 0.95, 0.98};

/* Pools the features of every sample. A row of zeros is a silent sensor, and becomes NaN. */
static rogsure_status read_pooled(const rgs_profile *profile, const rogsure_data *data, int64_t t,
                                  rgs_arena *arena, rgs_matrix *x)
{
    const int64_t width = profile->width;
    rgs_view view = profile->folded ? rgs_folded_view(data->view[t], width) : data->view[t];
    rogsure_data alone = rgs_data_select(data, data->selection, data->samples);
    alone.view = &view;
    double *given = RGS_ALLOC_RAW(arena, double, view.features);
    *x = rgs_matrix_alloc(arena, data->samples, width);
    RGS_TRY(arena->status);
    int64_t ends[RGS_PROFILE_WIDTH];
    double shares[RGS_PROFILE_WIDTH];
    for (int64_t j = 0, start = 0; j < width; start = ends[j++]) {
        ends[j] = (j + 1) * view.features / width;
        shares[j] = 1 / (double)(ends[j] - start);
    }
    for (int64_t i = 0; i < x->rows; i++) {
        RGS_TRY(rgs_data_read(&alone, 0, i, given));
        double *row = rgs_row(x, i);
        bool silent = true;
        for (int64_t j = 0, at = 0; j < width; j++) {
            double mean = 0;
            while (at < ends[j])
                mean += shares[j] * given[at++];
            row[j] = mean;
            silent &= mean == 0;
        }
        for (int64_t j = 0; silent && j < width; j++)
            row[j] = NAN;
    }
    return ROGSURE_OK;
}

static void divide(const rgs_matrix *x, double unit)
{
#pragma omp simd
    for (int64_t e = 0; e < x->rows * x->columns; e++)
        x->values[e] /= unit;
}

static int64_t count_gaps(const double *row, int64_t width)
{
    double missing = 0;
#pragma omp simd reduction(+ : missing)
    for (int64_t j = 0; j < width; j++)
        missing += isnan(row[j]) ? 1 : 0;
    return (int64_t)missing;
}

/* Feature j takes the entry order[j], or its own if `order` is NULL. A gap becomes 0. */
static void standardise(const rgs_profile *profile, const double *row, const int32_t *order,
                        float *z)
{
    double moved[RGS_PROFILE_WIDTH];
    for (int64_t j = 0; order && j < profile->width; j++)
        moved[j] = row[order[j]];
    const double *x = order ? moved : row;
#pragma omp simd
    for (int64_t j = 0; j < profile->width; j++) {
        const double score = (x[j] - profile->mean[j]) / profile->deviation[j];
        const double known = isnan(score) ? 0 : score, capped = RGS_MIN(known, LARGEST);
        z[j] = (float)RGS_MAX(capped, -LARGEST);
    }
}

/* Gives each gap of `z` in turn the value that brings the sample nearest. `along` has z's
 * coordinates. */
static void fill_gaps(const rgs_profile *profile, const double *row, const int32_t *order, float *z,
                      float *along)
{
    const int64_t width = profile->width;
    for (int64_t j = 0; j < width; j++) {
        if (!isnan(row[order ? order[j] : j]))
            continue;
        const float *axis = profile->axes + j;
        float fitted = 0, own = 0;
        for (int64_t a = 0; a < profile->rank; a++) {
            fitted += axis[a * width] * along[a];
            own += axis[a * width] * axis[a * width];
        }
        const float step = (fitted - z[j]) / (1 - own);
        z[j] += step;
        for (int64_t a = 0; a < profile->rank; a++)
            along[a] += step * axis[a * width];
    }
}

/* Writes the distance of each row of `x` to every RGS_MISFITS-th place of `distances`. */
static rogsure_status measure_distances(const rgs_profile *profile, const rgs_matrix *x,
                                        const int32_t *order, double *distances)
{
    const int64_t width = profile->width, rank = profile->rank;
    RGS_SCRATCH(scratch);
    float *z = RGS_ALLOC_RAW(&scratch, float, (x->rows) * (width));
    float *along = RGS_ALLOC_RAW(&scratch, float, (x->rows) * (rank));
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < x->rows; i++)
        standardise(profile, rgs_row(x, i), order, z + i * width);
    rgs_sgemm(RGS_NT, x->rows, rank, width, 1, z, width, profile->axes, width, 0, along, rank);
    for (int64_t i = 0; i < x->rows; i++, z += width, along += rank) {
        double *distance = distances + i * RGS_MISFITS;
        *distance = NAN;
        const int64_t gaps = count_gaps(rgs_row(x, i), width);
        if (2 * gaps > width)
            continue;
        for (int sweep = 0; gaps > 0 && sweep < SWEEPS; sweep++)
            fill_gaps(profile, rgs_row(x, i), order, z, along);
        *distance = fmax(rgs_sdot(z, z, width) - rgs_sdot(along, along, rank), TINY);
    }
    return ROGSURE_OK;
}

/* The tangent of the angle between a row and the mean, each less its own average. */
static double measure_shape(const rgs_profile *profile, const double *row)
{
    const double *mean = profile->mean;
    double count = 0, sum_x = 0, sum_m = 0, xx = 0, xm = 0, mm = 0;
    for (int64_t j = 0; j < profile->width; j++) {
        const double x = row[j] - mean[0], m = mean[j] - mean[0];
        if (isnan(x))
            continue;
        count++;
        sum_x += x;
        sum_m += m;
        xx += x * x;
        xm += x * m;
        mm += m * m;
    }
    const double lengths = (xx - sum_x * sum_x / count) * (mm - sum_m * sum_m / count);
    const double cosine = fmax((xm - sum_x * sum_m / count) / sqrt(lengths), TINY);
    return sqrt(fmax(1 / (cosine * cosine) - 1, TINY));
}

static rogsure_status measure(const rgs_profile *profile, const rgs_matrix *x, rgs_arena *arena,
                              rgs_matrix *misfits)
{
    *misfits = rgs_matrix_alloc(arena, x->rows, RGS_MISFITS);
    RGS_TRY(arena->status);
    int32_t shuffled[RGS_PROFILE_WIDTH], reversed[RGS_PROFILE_WIDTH];
    for (int64_t j = 0; j < profile->width; j++)
        reversed[j] = (int32_t)(profile->width - 1 - j);
    rgs_random random = rgs_random_stream(0, 0);
    rgs_random_order(&random, shuffled, profile->width);
    RGS_TRY(measure_distances(profile, x, NULL, misfits->values + RGS_MISFIT_DISTANCE));
    RGS_TRY(measure_distances(profile, x, shuffled, misfits->values + RGS_MISFIT_DISORDER));
    RGS_TRY(measure_distances(profile, x, reversed, misfits->values + RGS_MISFIT_REVERSAL));
    for (int64_t i = 0; i < x->rows; i++) {
        double *misfit = rgs_row(misfits, i);
        const double growth = misfit[RGS_MISFIT_DISORDER] / misfit[RGS_MISFIT_DISTANCE];
        misfit[RGS_MISFIT_DISORDER] = 1 / fmax(log(growth), TINY);
        misfit[RGS_MISFIT_REVERSAL] =
            fmax(misfit[RGS_MISFIT_DISTANCE] / misfit[RGS_MISFIT_REVERSAL], LEAST_REVERSAL);
        misfit[RGS_MISFIT_SHAPE] = measure_shape(profile, rgs_row(x, i));
    }
    return ROGSURE_OK;
}

rogsure_status rgs_profile_measure(const rgs_profile *profile, const rogsure_data *data,
                                   int64_t view, rgs_arena *arena, rgs_matrix *misfits)
{
    RGS_SCRATCH(scratch);
    rgs_matrix x;
    RGS_TRY(read_pooled(profile, data, view, &scratch, &x));
    divide(&x, profile->unit);
    return measure(profile, &x, arena, misfits);
}

/* No deviation is below their median, or a feature that seldom varies would outweigh the rest.
 * Divides `x` by the unit, and returns whether any feature varies. */
static bool fit_moments(const rgs_matrix *x, rgs_profile *profile)
{
    double *mean = profile->mean, *deviation = profile->deviation, counts[RGS_PROFILE_WIDTH] = {0};
    for (int64_t e = 0; e < x->rows * x->columns; e++)
        if (fabs(x->values[e]) > profile->unit)
            profile->unit = fabs(x->values[e]);
    divide(x, profile->unit);
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < x->columns; j++) {
            const double value = rgs_row(x, i)[j], step = value - mean[j];
            if (isnan(value))
                continue;
            mean[j] += step / ++counts[j];
            deviation[j] += step * (value - mean[j]);
        }
    double varying[RGS_PROFILE_WIDTH];
    int64_t count = 0;
    for (int64_t j = 0; j < x->columns; j++) {
        deviation[j] = sqrt(deviation[j] / fmax(counts[j], 1));
        if (deviation[j] > 0)
            varying[count++] = deviation[j];
    }
    const double least = count > 0 ? rgs_median(varying, count) : 0;
    for (int64_t j = 0; j < x->columns; j++)
        deviation[j] = fmax(deviation[j], least);
    return count > 0;
}

static rogsure_status fit_axes(rgs_context *context, const rgs_matrix *x, rgs_arena *arena,
                               rgs_profile *profile)
{
    const int64_t width = x->columns, most = RGS_MIN(RGS_MIN(RGS_PROFILE_RANK, width), x->rows / 2);
    RGS_SCRATCH(scratch);
    float *z = RGS_ALLOC_RAW(&scratch, float, (x->rows) * (width));
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < x->rows; i++)
        standardise(profile, rgs_row(x, i), NULL, z + i * width);
    const rgs_operand operand = {.floats = z, .rows = x->rows, .columns = width, .stride = width};
    rgs_sketch sketch;
    RGS_TRY(rgs_sketch_start(context, &operand, most, &scratch, &sketch));
    for (int round = 0; round < ROUNDS; round++) {
        RGS_TRY(rgs_sketch_project(context, &operand, &sketch));
        RGS_TRY(rgs_sketch_improve(context, &operand, &sketch));
    }
    const int64_t rank = profile->rank = sketch.axes.rows;
    profile->axes = RGS_ALLOC_RAW(arena, float, (rank) * (width));
    RGS_TRY(arena->status);
    const double total = rgs_sdot(z, z, x->rows * width);
    const double left = total - rgs_ddot(sketch.singular, sketch.singular, rank);
    const double noise =
        fmax(left / (double)RGS_MAX(width - rank, 1), LEAST_NOISE * total / (double)width);
    for (int64_t a = 0; a < rank; a++) {
        const double length = sketch.singular[a] / hypot(sketch.singular[a], sqrt(noise));
        for (int64_t j = 0; j < width; j++)
            profile->axes[a * width + j] = (float)(length * rgs_row(&sketch.axes, a)[j]);
    }
    return ROGSURE_OK;
}

/* Most of every class must be usual, however many there are. */
static rogsure_status find_usual(const rgs_matrix *x, int64_t classes, rgs_profile *profile)
{
    RGS_SCRATCH(scratch);
    double *values = RGS_ALLOC_RAW(&scratch, double, x->rows);
    rgs_matrix misfits;
    RGS_TRY(measure(profile, x, &scratch, &misfits));
    for (int kind = 0; kind < RGS_MISFITS; kind++) {
        for (int64_t i = 0; i < x->rows; i++)
            values[i] = rgs_row(&misfits, i)[kind];
        const double share = fmax(USUAL_SHARE[kind], 1 - 0.5 / (double)classes);
        const int64_t rank = (int64_t)(share * (double)x->rows);
        profile->usual[kind] = rgs_select(values, x->rows, rank);
    }
    return ROGSURE_OK;
}

/* Moves the rows from `first` to before `end` that are mostly present to their front. */
static rgs_matrix present_rows(const rgs_matrix *x, int64_t first, int64_t end)
{
    rgs_matrix kept = {0, x->columns, rgs_row(x, first)};
    for (int64_t i = first; i < end; i++)
        if (2 * count_gaps(rgs_row(x, i), x->columns) <= x->columns)
            memmove(rgs_row(&kept, kept.rows++), rgs_row(x, i),
                    (size_t)x->columns * sizeof(double));
    return kept;
}

rogsure_status rgs_profile_fit(rgs_context *context, const rgs_drawn *drawn, int64_t view,
                               rgs_arena *arena, rgs_profile *profile)
{
    const rgs_view *given = &drawn->data.view[view];
    rgs_profile fresh = {.width = RGS_MIN(given->features, RGS_PROFILE_WIDTH),
                         .folded = given->offsets && given->features > RGS_PROFILE_WIDTH};
    *profile = (rgs_profile){0};
    RGS_SCRATCH(scratch);
    rgs_matrix x;
    RGS_TRY(read_pooled(&fresh, &drawn->data, view, &scratch, &x));
    const rgs_matrix taught = present_rows(&x, 0, x.rows / 2);
    const rgs_matrix held_out = present_rows(&x, x.rows / 2, x.rows);
    fresh.mean = RGS_ALLOC(arena, double, fresh.width);
    fresh.deviation = RGS_ALLOC(arena, double, fresh.width);
    RGS_TRY(arena->status);
    if (RGS_MIN(taught.rows, held_out.rows) < LEAST_HALF || !fit_moments(&taught, &fresh))
        return ROGSURE_OK;
    RGS_TRY(fit_axes(context, &taught, arena, &fresh));
    divide(&held_out, fresh.unit);
    RGS_TRY(find_usual(&held_out, drawn->labels, &fresh));
    *profile = fresh;
    return ROGSURE_OK;
}
