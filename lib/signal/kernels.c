#include "signal/kernels.h"

#include "linalg/vector.h"

/* Four outputs share each load of the taps, and their sums do not wait for each other. */
static inline void four_outputs(const float *taps, int64_t width, const float *input,
                                int64_t advance, float *output, int64_t stride)
{
    float a = 0, b = 0, c = 0, d = 0;
#pragma omp simd reduction(+ : a, b, c, d)
    for (int64_t j = 0; j < width; j++) {
        a += taps[j] * input[j];
        b += taps[j] * input[j + advance];
        c += taps[j] * input[j + 2 * advance];
        d += taps[j] * input[j + 3 * advance];
    }
    output[0] = a;
    output[stride] = b;
    output[2 * stride] = c;
    output[3 * stride] = d;
}

/* Phase by phase, so that one row of taps stays in the cache. */
void RGS_KERNEL(rgs_polyphase_apply)(const rgs_polyphase *filter, const float *input, float *output,
                                     int64_t count)
{
    const int64_t phases = filter->phases, advance = filter->advance;
    const int64_t width = filter->width / RGS_TAP_LANES * RGS_TAP_LANES; /* no remainder loop */
    float *restrict taps = filter->taps;
    for (int64_t phase = 0; phase < phases && phase < count; phase++) {
        const int64_t place = phase * advance % phases * filter->rows;
        const float *row = filter->table + place / phases * width;
        const float share = (float)(place % phases) / (float)phases;
        for (int64_t j = 0; j < width; j++)
            taps[j] = row[j] + share * (row[width + j] - row[j]);
        int64_t i = phase, first = phase * advance / phases;
        for (; i + 3 * phases < count; i += 4 * phases, first += 4 * advance)
            four_outputs(taps, width, input + first, advance, output + i, phases);
        for (; i < count; i += phases, first += advance)
            output[i] = rgs_sdot(input + first, taps, width);
    }
}
