/* SplitMix64 random numbers, the same on every platform. */
#ifndef RGS_CORE_RANDOM_H
#define RGS_CORE_RANDOM_H

#include <math.h>
#include <stdint.h>

typedef struct rgs_random {
    uint64_t state;
} rgs_random;

/* A bijection in which every input bit affects every output bit. */
static inline uint64_t rgs_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Give each parallel task a stream of its own, so that the thread count cannot matter. */
static inline rgs_random rgs_random_stream(uint64_t seed, uint64_t stream)
{
    return (rgs_random){rgs_mix(rgs_mix(seed + 1) + stream)};
}

static inline uint64_t rgs_random_bits(rgs_random *random)
{
    return rgs_mix(random->state += 0x9e3779b97f4a7c15U);
}

/* Uniform in [0, 1). */
static inline double rgs_random_uniform(rgs_random *random)
{
    return (double)(rgs_random_bits(random) >> 11) * 0x1p-53;
}

/* Uniform in 0..bound-1. */
static inline int64_t rgs_random_below(rgs_random *random, int64_t bound)
{
    return (int64_t)(rgs_random_uniform(random) * (double)bound);
}

static inline double rgs_random_normal(rgs_random *random)
{
    const double radius = sqrt(-2 * log(1 - rgs_random_uniform(random)));
    return radius * cos(2 * M_PI * rgs_random_uniform(random));
}

/* Fills `order` with a random permutation of 0..count-1. */
static inline void rgs_random_order(rgs_random *random, int32_t *order, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        const int64_t j = rgs_random_below(random, i + 1);
        order[i] = j < i ? order[j] : 0;
        order[j] = (int32_t)i;
    }
}

#endif
