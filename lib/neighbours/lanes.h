/* Sums of rows, sixteen floats at a time. For kernels: the compiler maps a group of lanes to the
 * registers of their instruction set. */
#ifndef RGS_NEIGHBOURS_LANES_H
#define RGS_NEIGHBOURS_LANES_H

#include <stdint.h>

enum { RGS_LANES = 16 };

/* out -= sum_a weights[a] rows[index[a]], over `length` entries, a multiple of RGS_LANES. */
static inline void rgs_subtract_rows(float *restrict out, int64_t length, const float *rows,
                                     int64_t stride, const int32_t *index, const float *weights,
                                     int64_t count)
{
    int64_t a = 0;
    for (; a + 4 <= count; a += 4) {
        const float *r0 = rows + index[a] * stride, *r1 = rows + index[a + 1] * stride;
        const float *r2 = rows + index[a + 2] * stride, *r3 = rows + index[a + 3] * stride;
        const float w0 = weights[a], w1 = weights[a + 1], w2 = weights[a + 2], w3 = weights[a + 3];
        for (int64_t group = 0; group < length; group += RGS_LANES)
#pragma omp simd
            for (int64_t i = group; i < group + RGS_LANES; i++)
                out[i] -= w0 * r0[i] + w1 * r1[i] + w2 * r2[i] + w3 * r3[i];
    }
    for (; a < count; a++) {
        const float *row = rows + index[a] * stride, weight = weights[a];
        for (int64_t group = 0; group < length; group += RGS_LANES)
#pragma omp simd
            for (int64_t i = group; i < group + RGS_LANES; i++)
                out[i] -= weight * row[i];
    }
}

#endif
