#include "baselines/kernels.h"

#include <math.h>

#include "core/numbers.h"

double RGS_KERNEL(rgs_squared_distance)(const double *a, const double *b, int64_t n)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < n; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

void RGS_KERNEL(rgs_two_least)(const double *scores, const double *offsets, int64_t rows,
                               int64_t count, double *restrict least, double *restrict second,
                               int64_t *restrict row)
{
    for (int64_t i = 0; i < count; i++) {
        least[i] = second[i] = INFINITY;
        row[i] = 0;
    }
    for (int64_t r = 0; r < rows; r++)
        for (int64_t i = 0; i < count; i++) {
            const double score = scores[r * count + i] + offsets[r], best = least[i];
            const double loser = RGS_MAX(score, best);
            second[i] = RGS_MIN(loser, second[i]);
            row[i] = score < best ? r : row[i];
            least[i] = RGS_MIN(score, best);
        }
}

double RGS_KERNEL(rgs_cap_distances)(double *restrict products, double centre_norm,
                                     const double *norms, const double *caps, int64_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++) {
        const double distance = RGS_MAX(products[i] + centre_norm + norms[i], 0);
        products[i] = RGS_MIN(distance, caps[i]);
        sum += products[i];
    }
    return sum;
}
