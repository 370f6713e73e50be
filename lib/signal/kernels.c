#include "signal/kernels.h"

#include "linalg/vector.h"

/* Phase by phase, so that one row of taps stays in the cache. */
void RGS_KERNEL(rgs_polyphase_apply)(const rgs_polyphase *filter, const float *input, float *output,
                                     int64_t count)
{
    const int64_t width = filter->width / RGS_TAP_LANES * RGS_TAP_LANES; /* no remainder loop */
    for (int64_t phase = 0; phase < filter->phases; phase++) {
        const float *taps = filter->taps + phase * width;
        int64_t first = phase * filter->advance / filter->phases;
        for (int64_t i = phase; i < count; i += filter->phases, first += filter->advance)
            output[i] = rgs_sdot(input + first, taps, width);
    }
}
