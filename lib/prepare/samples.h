/* Prepared samples: all views side by side, in single precision. */
#ifndef RGS_PREPARE_SAMPLES_H
#define RGS_PREPARE_SAMPLES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rgs_samples {
    int64_t count, views;
    int64_t width;         /* of a row: offset[views] */
    const int64_t *offset; /* view t has the columns offset[t]..offset[t + 1] - 1 */
    float *values;         /* count x width; zeros where a view is missing */
} rgs_samples;

static inline int64_t rgs_view_width(const rgs_samples *samples, int64_t view)
{
    return samples->offset[view + 1] - samples->offset[view];
}

static inline float *rgs_sample(const rgs_samples *samples, int64_t sample, int64_t view)
{
    return samples->values + sample * samples->width + samples->offset[view];
}

static inline bool rgs_has_view(const rgs_samples *samples, int64_t sample, int64_t view)
{
    const float *row = rgs_sample(samples, sample, view);
    for (int64_t j = 0; j < rgs_view_width(samples, view); j++)
        if (row[j] != 0)
            return true;
    return false;
}

#endif
