/* The steps of preparation that touch every entry. */
#include "core/numbers.h"
#include "linalg/packs.h"
#include "prepare/prepare.h"

/* NaN passes through. */
static inline double limit(double x)
{
    x = x > RGS_LARGEST_ENTRY ? RGS_LARGEST_ENTRY : x;
    return x < -RGS_LARGEST_ENTRY ? -RGS_LARGEST_ENTRY : x;
}

void RGS_KERNEL(rgs_intake_scale)(const rgs_intake *intake, double *row)
{
    const double *origin = intake->origin, gain = intake->gain;
    for (int64_t j = 0; j < intake->features; j++)
        row[j] = limit((row[j] - origin[j]) * gain);
}

void RGS_KERNEL(rgs_intake_fill)(const rgs_intake *intake, double *row)
{
    const double *mean = intake->mean;
    if (intake->completion.rank > 0)
        rgs_complete_row(&intake->completion, mean, intake->features, row);
    for (int64_t j = 0; j < intake->features; j++) {
        const double x = row[j], stand_in = mean[j];
        row[j] = isnan(x) ? stand_in : x;
    }
}

bool RGS_KERNEL(rgs_intake_apply)(const rgs_intake *intake, double *row, double *scratch)
{
    const int64_t m = intake->features;
    if (!rgs_row_is_present(row, m, intake->zero_is_missing))
        return false;
    rgs_gross_apply(&intake->gross, row);
    RGS_KERNEL(rgs_intake_scale)(intake, row);
    RGS_KERNEL(rgs_intake_fill)(intake, row);
    if (intake->components > 0) {
        for (int64_t j = 0; j < m; j++)
            scratch[j] = row[j] - intake->mean[j];
        for (int64_t c = 0; c < intake->components; c++)
            row[c] = rgs_ddot(intake->axes + c * m, scratch, m);
    }
    return true;
}

void RGS_KERNEL(rgs_map_features)(const rgs_view_map *map, double *row)
{
    const int64_t m = rgs_intake_width(&map->intake);
    if (map->root)
        for (int64_t j = 0; j < m; j++)
            row[j] = copysign(sqrt(fabs(row[j])), row[j]);
    if (map->unit_first)
        rgs_dnormalise(row, m);
    const double *shift = map->shift, *scale = map->scale;
    if (shift)
        for (int64_t j = 0; j < m; j++)
            row[j] = limit((row[j] - shift[j]) * scale[j]);
}

void RGS_KERNEL(rgs_map_row)(const rgs_view_map *map, double *row, float *out)
{
    const int64_t m = rgs_intake_width(&map->intake);
    RGS_KERNEL(rgs_map_features)(map, row);
    for (int64_t j = 0; j < m; j++)
        out[j] = (float)row[j];
    if (map->lift != 0)
        out[m] = (float)map->lift;
}

/* The intake and rgs_map_row in one pass, for the usual row: one of moderate length that needs no
 * filling in, root or projection. Returns false for any other. */
static inline bool map_usual_row(const rgs_view_map *map, const double *row, float *restrict out)
{
    const rgs_intake *intake = &map->intake;
    const double *origin = intake->origin, *shift = map->shift, *scale = map->scale;
    const double gain = intake->gain;
    const int64_t m = intake->features, last = m - RGS_PACK;
    if (last < 0 || map->root || intake->components > 0 || intake->gross.detected ||
        (map->unit_first && (shift || map->lift != 0)) ||
        !rgs_row_is_present(row, m, intake->zero_is_missing))
        return false;
    rgs_dpack before = {0}, after = {0};
    for (int64_t next = 0; next < m; next += RGS_PACK) {
        const int64_t j = RGS_MIN(next, last);
        rgs_dpack x = (rgs_dload(row + j) - rgs_dload(origin + j)) * gain;
        before += x * x;
        if (shift) {
            x = (x - rgs_dload(shift + j)) * rgs_dload(scale + j);
            after += x * x;
        }
        *(rgs_spack *)(out + j) = __builtin_convertvector(x, rgs_spack);
    }
    if (map->lift != 0)
        out[m] = (float)map->lift;
    const double squares = rgs_pack_sum(before + after); /* NaN fails both comparisons */
    return squares > 1 / RGS_LARGEST_ENTRY && squares < RGS_LARGEST_ENTRY;
}

bool RGS_KERNEL(rgs_prepare_row)(const rgs_view_map *map, double *row, float *out)
{
    if (map_usual_row(map, row, out))
        return true;
    if (!RGS_KERNEL(rgs_intake_apply)(&map->intake, row, row + map->intake.features))
        return false;
    RGS_KERNEL(rgs_map_row)(map, row, out);
    return true;
}

/* The last pack is read first, because the others overwrite a part of it. */
static inline void scale_row(float factor, float *row, int64_t width)
{
    const int64_t last = width - RGS_PACK;
    if (last < 0) {
        rgs_sscale(factor, row, width);
        return;
    }
    const rgs_spack end = rgs_sload(row + last) * factor;
    for (int64_t j = 0; j < last; j += RGS_PACK)
        *(rgs_spack *)(row + j) *= factor;
    *(rgs_spack *)(row + last) = end;
}

void RGS_KERNEL(rgs_set_lengths)(float *rows, int64_t count, int64_t width, int64_t stride,
                                 float length)
{
    /* Rows go in groups, whose roots and quotients vectorise. */
    enum { GROUP = 16 };
    for (; count > 0; count -= GROUP) {
        const int64_t size = RGS_MIN(count, GROUP);
        float factors[GROUP];
        for (int64_t i = 0; i < size; i++)
            factors[i] = rgs_squared_length(rows + i * stride, width);
        for (int64_t i = 0; i < size; i++)
            factors[i] = factors[i] > 0 ? length / sqrtf(factors[i]) : 0;
        for (int64_t i = 0; i < size; i++)
            scale_row(factors[i], rows + i * stride, width);
        rows += size * stride;
    }
}
