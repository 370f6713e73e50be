#include "solvers/proximal.h"

#include <math.h>
#include <string.h>

void RGS_KERNEL(rgs_shrink_groups)(double *values, int64_t members, int64_t stride, int64_t count,
                                   double entry, double group, double *scratch)
{
    memset(scratch, 0, (size_t)count * sizeof *scratch);
    for (int64_t t = 0; t < members; t++) {
        double *member = values + t * stride;
        for (int64_t i = 0; i < count; i++) {
            member[i] = rgs_soft(member[i], entry);
            scratch[i] += member[i] * member[i];
        }
    }
    for (int64_t i = 0; i < count; i++) {
        const double length = sqrt(scratch[i]);
        scratch[i] = length > group ? 1 - group / length : 0;
    }
    for (int64_t t = 0; t < members; t++)
        for (int64_t i = 0; i < count; i++)
            values[t * stride + i] *= scratch[i];
}
