/* Projection on a simplex, which both the SVM's dual step and the smoothed hinge come down to. */
#ifndef RGS_EVENTS_SIMPLEX_H
#define RGS_EVENTS_SIMPLEX_H

#include <math.h>
#include <stdint.h>

#include "core/numbers.h"

static inline double rgs_largest(const double *values, int64_t count)
{
    double largest = values[0];
    for (int64_t t = 1; t < count; t++)
        largest = RGS_MAX(largest, values[t]);
    return largest;
}

/* Replaces `values` with the nearest point whose entries are not negative and sum to `total` > 0.
 * The threshold rises until no more entries fall below it (Michelot, 1986), so nothing is sorted.
 */
static inline void rgs_project_on_simplex(double *values, int64_t count, double total)
{
    const double largest = rgs_largest(values, count);
    double threshold = -total;
    for (int64_t before = count + 1;;) {
        double sum = 0;
        int64_t above = 0;
        for (int64_t t = 0; t < count; t++) {
            sum += values[t] - largest > threshold ? values[t] - largest : 0;
            above += values[t] - largest > threshold;
        }
        if (above >= before)
            break;
        threshold = (sum - total) / (double)above;
        before = above;
    }
    for (int64_t t = 0; t < count; t++)
        values[t] = RGS_MAX(values[t] - largest - threshold, 0);
}

#endif
