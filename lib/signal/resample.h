/* Changing the rate of audio, and the length of a matrix, without aliasing. */
#ifndef RGS_SIGNAL_RESAMPLE_H
#define RGS_SIGNAL_RESAMPLE_H

#include "signal/recording.h"

#define RGS_MAX_RATE_RATIO 256 /* the filter grows with the ratio */

/* One channel at the analysis rate. */
typedef struct rgs_sound {
    float *samples; /* divided by `unit`, so that their squares fit a float */
    int64_t length;
    double unit;
} rgs_sound;

static inline int64_t rgs_resampled_length(int64_t length, int64_t from, int64_t to)
{
    return (length * to + from - 1) / from;
}

/* Averages the channels of a surveyed recording of floats, and lowers its rate to `to` <= `from`.
 */
rogsure_status rgs_sound_create(const rgs_recording *recording, int64_t from, int64_t to,
                                rgs_cancel cancel, rgs_arena *memory, rgs_sound *sound);

/* Resamples rows x columns to new_rows x columns, mirrored at its ends. The filter reaches over
 * `lobes` rows of the coarser grid on each side: more is sharper, and rings longer. */
rogsure_status rgs_stretch(const double *values, int64_t rows, int64_t columns, double lobes,
                           rgs_cancel cancel, double *stretched, int64_t new_rows);

#endif
