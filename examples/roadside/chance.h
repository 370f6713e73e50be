/* Seeded random draws. */
#ifndef ROADSIDE_CHANCE_H
#define ROADSIDE_CHANCE_H

#include <math.h>

#include "../sensors.h"

static inline double between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (uniform(seed) + 1) / 2;
}

/* From 0 to bound - 1. */
static inline int32_t below(uint64_t *seed, int32_t bound)
{
    return (int32_t)between(seed, 0, bound);
}

/* White noise of unit variance. It is uniform, which is cheap; a filter makes it Gaussian. */
static inline double white(uint64_t *seed)
{
    return sqrt(3) * uniform(seed);
}

static inline void shuffle(uint64_t *seed, int32_t *values, int32_t count)
{
    for (int32_t i = 1; i < count; i++) {
        const int32_t j = below(seed, i + 1), held = values[i];
        values[i] = values[j];
        values[j] = held;
    }
}

#endif
