#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "prepare/moments.h"

void RGS_KERNEL(rgs_tally_row)(rgs_tally *tally, const double *row, int64_t features, double share)
{
    double *count = tally->count, *sum = tally->sum, *low = tally->low, *high = tally->high;
    int64_t zeros = 0, negatives = 0;
#pragma omp simd reduction(+ : zeros, negatives)
    for (int64_t j = 0; j < features; j++) {
        const double x = row[j], known = isnan(x) ? 0 : x;
        const double lowest = count[j] == 0 ? known : low[j];
        const double highest = count[j] == 0 ? known : high[j];
        low[j] = x < lowest ? x : lowest;
        high[j] = x > highest ? x : highest;
        count[j] += isnan(x) ? 0 : 1;
        sum[j] += known * share;
        zeros += x == 0;
        negatives += x < 0;
    }
    tally->zeros += zeros;
    tally->negatives += negatives;
}

void RGS_KERNEL(rgs_find_ends)(const rgs_matrix *rows, const rgs_ends *ends)
{
    const int64_t m = rows->columns;
    double *low = ends->low, *next_low = ends->next_low;
    double *high = ends->high, *next_high = ends->next_high;
    for (int64_t j = 0; j < m; j++) {
        low[j] = next_low[j] = INFINITY;
        high[j] = next_high[j] = -INFINITY;
    }
    for (int64_t i = 0; i < rows->rows; i++) {
        const double *row = rgs_row(rows, i);
#pragma omp simd
        for (int64_t j = 0; j < m; j++) {
            const double x = row[j], least = low[j], most = high[j];
            const double above = next_low[j], below = next_high[j];
            const double up = x > least ? x : above, down = x < most ? x : below;
            next_low[j] = x < least ? least : RGS_MIN(up, above);
            next_high[j] = x > most ? most : RGS_MAX(down, below);
            low[j] = RGS_MIN(x, least);
            high[j] = RGS_MAX(x, most);
        }
    }
}

void RGS_KERNEL(rgs_measure_moments)(const rgs_matrix *rows, const rgs_view_map *map, double *row,
                                     const rgs_moments *moments)
{
    /* Powers are summed about the first row, which keeps a large offset from cancelling. */
    const int64_t m = rows->columns;
    double *restrict first = row + m, *restrict sum = moments->mean;
    double *restrict squares = moments->deviation, *restrict cubes = moments->skewness;
    for (int64_t i = 0; i < rows->rows; i++) {
        memcpy(row, rgs_row(rows, i), (size_t)m * sizeof *row);
        RGS_KERNEL(rgs_map_features)(map, row);
        if (i == 0)
            memcpy(first, row, (size_t)m * sizeof *row);
#pragma omp simd
        for (int64_t j = 0; j < m; j++) {
            const double x = row[j] - first[j];
            sum[j] += x;
            squares[j] += x * x;
            cubes[j] += x * x * x;
        }
    }
    const double n = (double)rows->rows;
    for (int64_t j = 0; j < m && n > 0; j++) {
        const double mean = sum[j] / n, variance = fmax(squares[j] / n - mean * mean, 0);
        const double third = cubes[j] / n - 3 * mean * variance - mean * mean * mean;
        const double deviation = sqrt(variance), cubed = deviation * variance;
        sum[j] = first[j] + mean;
        squares[j] = deviation;
        cubes[j] = cubed > 0 ? third / cubed : 0;
    }
}
