#include "linalg/centred.h"

#include <float.h>

#include "core/numbers.h"
#include "linalg/vector.h"

double rgs_unit_of(const double *values, int64_t count)
{
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (int64_t i = 0; i < count; i++)
        largest = RGS_MAX(largest, fabs(values[i]));
    return largest > 0 ? ldexp(1, ilogb(RGS_MAX(largest, DBL_MIN))) : 1;
}

rogsure_status rgs_centre(rgs_matrix x, rgs_arena *arena, rgs_centred *centred)
{
    double *mean = RGS_ALLOC(arena, double, x.columns);
    RGS_TRY(arena->status);
    /* Averaging differences from the first row makes a constant feature exactly zero. */
    const double share = 1 / (double)x.rows;
    for (int64_t i = 1; i < x.rows; i++)
        for (int64_t j = 0; j < x.columns; j++)
            mean[j] += share * (rgs_row(&x, i)[j] - x.values[j]);
    rgs_daxpy(1, x.values, mean, x.columns);
    for (int64_t i = 0; i < x.rows; i++)
        rgs_daxpy(-1, mean, rgs_row(&x, i), x.columns);
    const double unit = rgs_unit_of(x.values, x.rows * x.columns);
    if (isinf(unit) || isnan(rgs_ddot(mean, mean, x.columns)))
        return RGS_FAIL(ROGSURE_ERROR_DATA, "differences between samples overflow: rescale them");
    rgs_dscale(1 / unit, x.values, x.rows * x.columns);
    *centred = (rgs_centred){x, mean, unit};
    return ROGSURE_OK;
}

rogsure_status rgs_centre_copy(const rgs_matrix *x, rgs_arena *arena, rgs_centred *centred)
{
    double *copy = RGS_CLONE(arena, double, x->values, (x->rows) * (x->columns));
    RGS_TRY(arena->status);
    return rgs_centre((rgs_matrix){x->rows, x->columns, copy}, arena, centred);
}

void rgs_uncentre(const rgs_centred *centred, double *rows, int64_t count)
{
    const int64_t features = centred->x.columns;
    rgs_dscale(centred->unit, rows, count * features);
    for (int64_t i = 0; i < count; i++)
        rgs_daxpy(1, centred->mean, rows + i * features, features);
}
