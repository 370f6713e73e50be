/* Small arithmetic shared by all modules. */
#ifndef RGS_CORE_NUMBERS_H
#define RGS_CORE_NUMBERS_H

#include <stdint.h>

#define RGS_LENGTH(array) ((int64_t)(sizeof(array) / sizeof((array)[0])))

/* Unlike fmin and fmax these vectorise. Arguments are evaluated twice. */
#define RGS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RGS_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline int64_t rgs_ceil_div(int64_t count, int64_t step)
{
    return (count + step - 1) / step;
}

static inline int64_t rgs_round_up(int64_t count, int64_t step)
{
    return rgs_ceil_div(count, step) * step;
}

/* The value that sorting would put at `rank`, in linear time. Reorders `values`; no NaN. */
double rgs_select(double *values, int64_t count, int64_t rank);

/* The median of count >= 1 values. Reorders them. */
double rgs_median(double *values, int64_t count);

#endif
