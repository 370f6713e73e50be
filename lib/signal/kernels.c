#include "signal/kernels.h"

#include "linalg/vector.h"

void RGS_KERNEL(rgs_decimate)(const float *input, const float *taps, int64_t factor, float *output,
                              int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        output[i] = rgs_sdot(input + i * factor, taps, RGS_TAPS_PER_FACTOR * factor);
}
