/* Simulated vehicles for the examples, in C and C++. In each sensor, a kind of vehicle gives a
 * random mixture of three patterns of its own, plus noise and a rare glitch. */
#ifndef EXAMPLES_SENSORS_H
#define EXAMPLES_SENSORS_H

#include <stdint.h>

enum { KINDS = 4, PATTERNS = 3, AUDIO_FEATURES = 30, MAGNETIC_FEATURES = 50 };

/* Uniform in [-1, 1), by Knuth's 64-bit linear congruential generator. */
static inline double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) / (double)(UINT64_C(1) << 52) - 1;
}

/* Fills one row of `features` values. The same seed gives the same vehicles. */
static inline void observe(int32_t kind, int features, uint64_t *seed, double *row)
{
    double weights[PATTERNS];
    for (int p = 0; p < PATTERNS; p++)
        weights[p] = uniform(seed);
    uint64_t patterns = (uint64_t)features * KINDS + (uint64_t)kind;
    for (int j = 0; j < features; j++) {
        row[j] = uniform(seed) * 0.02;
        if (uniform(seed) > 0.98)
            row[j] += uniform(seed) * 3;
        for (int p = 0; p < PATTERNS; p++)
            row[j] += weights[p] * uniform(&patterns);
    }
}

/* Draws `count` vehicles: their kinds, and one row for each in both views. */
static inline void simulate(int64_t count, uint64_t seed, int32_t *kinds, double *audio,
                            double *magnetic)
{
    for (int64_t i = 0; i < count; i++) {
        kinds[i] = (int32_t)((uniform(&seed) + 1) / 2 * (int)KINDS);
        observe(kinds[i], AUDIO_FEATURES, &seed, audio + i * AUDIO_FEATURES);
        observe(kinds[i], MAGNETIC_FEATURES, &seed, magnetic + i * MAGNETIC_FEATURES);
    }
}

#endif
