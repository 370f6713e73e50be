/* The steps of preparation that touch every entry. */
#include "linalg/vector.h"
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

void RGS_KERNEL(rgs_set_lengths)(float *rows, int64_t count, int64_t width, int64_t stride,
                                 float length)
{
    for (float *row = rows; count > 0; count--, row += stride) {
        const float squared = rgs_sdot(row, row, width);
        rgs_sscale(squared > 0 ? length / sqrtf(squared) : 0, row, width);
    }
}
