#include <float.h>
#include <math.h>

#include "core/data.h"

static inline bool copy(const rgs_view *view, bool is_double, int64_t start, int64_t stride,
                        double *restrict row)
{
    const double *doubles = view->values;
    const float *floats = view->values;
    const int64_t features = view->features;
    int64_t finite = 0;
    for (int64_t j = 0; j < features; j++) {
        row[j] = is_double ? doubles[start + j * stride] : floats[start + j * stride];
        finite += fabs(row[j]) <= DBL_MAX;
    }
    return finite == features;
}

/* Each case is compiled on its own, and the contiguous ones vectorise. */
bool RGS_KERNEL(rgs_view_copy_row)(const rgs_view *view, int64_t index, double *row)
{
    const int64_t start = index * view->row_stride;
    if (view->column_stride != 1)
        return copy(view, view->is_double, start, view->column_stride, row);
    return view->is_double ? copy(view, true, start, 1, row) : copy(view, false, start, 1, row);
}
