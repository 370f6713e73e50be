#include <string.h>

#include "selection/linkage.h"

float RGS_KERNEL(rgs_claim_rows)(const float *columns, int64_t n, int64_t m, int64_t seed,
                                 int32_t cell, float *restrict distances, float *restrict nearest,
                                 int32_t *restrict owner)
{
    memset(distances, 0, (size_t)n * sizeof *distances);
    for (const float *column = columns; column < columns + n * m; column += n)
        for (int64_t i = 0; i < n; i++)
            distances[i] += (column[i] - column[seed]) * (column[i] - column[seed]);
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (int64_t i = 0; i < n; i++) {
        owner[i] = distances[i] < nearest[i] ? cell : owner[i];
        total += nearest[i] = distances[i] < nearest[i] ? distances[i] : nearest[i];
    }
    return total;
}
