/* Proximal maps of the sparsity penalties. */
#ifndef RGS_SOLVERS_PROXIMAL_H
#define RGS_SOLVERS_PROXIMAL_H

#include "core/isa.h"
#include "core/numbers.h"

/* sign(x) max(|x| - threshold, 0) */
static inline double rgs_soft(double x, double threshold)
{
    const double capped = RGS_MIN(x, threshold);
    return x - RGS_MAX(capped, -threshold);
}

/* The map of entry |w|_1 + group |w|_2 for `count` groups w, in place: entries shrink first, then
 * the group. Member t of group i is values[t * stride + i]. `scratch` holds `count` numbers. */
RGS_DECLARE_KERNEL(void, rgs_shrink_groups,
                   (double *values, int64_t members, int64_t stride, int64_t count, double entry,
                    double group, double *scratch));

#endif
