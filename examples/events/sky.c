#include "sky.h"

#include <complex.h>
#include <stdbool.h>
#include <stdlib.h>

#include "../roadside/chance.h"

static const double TURN = 6.283185307179586;
static const double RADAR_NOISE = 1.4142135623730951, TELESCOPE_NOISE = 0.35; /* per real number */

static bool happens(uint64_t *seed, double probability)
{
    return between(seed, 0, 1) < probability;
}

/* Box and Muller's method. */
static double gaussian(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(1 - between(seed, 0, 1)));
    return radius * cos(between(seed, 0, TURN));
}

/* Displacement follows speed, and large objects tend to be long: the sensors overlap. */
static int32_t draw_object(uint64_t *seed, double *feature)
{
    const bool is_fast = happens(seed, 0.3), is_large = happens(seed, 0.3);
    const bool is_long = happens(seed, 0.8) == is_large;
    feature[SPEED] = is_fast ? between(seed, 15, 35) : between(seed, 1, 10);
    feature[RANGE] = between(seed, 50, 550);
    feature[CROSS_SECTION] = is_large ? between(seed, 20, 50) : between(seed, 2, 20);
    feature[DISPLACEMENT] = 6 * feature[SPEED];
    feature[ASPECT_RATIO] = is_long ? between(seed, 1.5, 3) : between(seed, 1, 1.5);
    const bool is_far = feature[RANGE] > 300, is_striking = is_fast || is_large || is_long;
    return is_far == is_striking ? NEITHER : is_far ? SAFE : DANGEROUS;
}

/* Range and speed each give a tone, whose power is the cross-section. */
static void observe_by_radar(const double *feature, uint64_t *seed, double *power)
{
    const double amplitude = sqrt(feature[CROSS_SECTION] / 20);
    const double range_phase = between(seed, 0, 1), speed_phase = between(seed, 0, 1);
    double complex echo[RADAR_BINS], root[RADAR_BINS];
    for (int n = 0; n < RADAR_BINS; n++) {
        echo[n] = amplitude * (cexp(I * TURN * (range_phase + n * feature[RANGE] / 1200)) +
                               cexp(I * TURN * (speed_phase - n * feature[SPEED] / 80)));
        echo[n] += RADAR_NOISE * gaussian(seed);
        echo[n] += RADAR_NOISE * gaussian(seed) * I;
        root[n] = cexp(-I * TURN * n / RADAR_BINS);
    }
    for (int bin = 0; bin < RADAR_BINS; bin++) {
        double complex sum = 0;
        for (int n = 0; n < RADAR_BINS; n++)
            sum += echo[n] * root[n * bin % RADAR_BINS];
        power[bin] = pow(cabs(sum) / RADAR_BINS, 2);
    }
}

static void draw_spot(double centre, int pixels, uint64_t *seed, double *line)
{
    for (int j = 0; j < pixels; j++)
        line[j] = exp(-pow(j - centre, 2) / 2) + TELESCOPE_NOISE * gaussian(seed);
}

static void *allocate(int64_t rows, size_t row_size)
{
    void *array = calloc((size_t)rows, row_size);
    if (!array)
        exit(EXIT_FAILURE);
    return array;
}

sky sky_watch(int64_t count, uint64_t seed)
{
    const sky seen = {count, allocate(count, sizeof(double[RADAR_BINS])),
                      allocate(count, sizeof(double[TELESCOPE_PIXELS])),
                      allocate(count, sizeof(double[SKY_FEATURES])),
                      allocate(count, sizeof(int32_t))};
    for (int64_t i = 0; i < count; i++) {
        double *feature = seen.features + i * SKY_FEATURES;
        double *image = seen.telescope + i * TELESCOPE_PIXELS;
        seen.kind[i] = draw_object(&seed, feature);
        observe_by_radar(feature, &seed, seen.radar + i * RADAR_BINS);
        draw_spot(feature[DISPLACEMENT] / 7, TRACK_PIXELS, &seed, image);
        draw_spot(7 * (feature[ASPECT_RATIO] - 1), OUTLINE_PIXELS, &seed, image + TRACK_PIXELS);
    }
    return seen;
}

void sky_free(sky *seen)
{
    free(seen->radar);
    free(seen->telescope);
    free(seen->features);
    free(seen->kind);
}
