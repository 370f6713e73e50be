#include "linalg/sparse.h"

enum { LANES = 16 };

/* Each column's place is the number of smaller ones, which takes no branch to count. */
void RGS_KERNEL(rgs_sort_row)(const int32_t *columns, int64_t size, int32_t *order)
{
    int32_t descents = 0;
    for (int64_t e = 1; e < size; e++)
        descents += columns[e] < columns[e - 1];
    for (int64_t first = 0; first < size; first += LANES) {
        const int64_t count = size - first < LANES ? size - first : LANES;
        int32_t own[LANES] = {0}, place[LANES] = {0};
        for (int64_t e = 0; e < count; e++)
            own[e] = columns[first + e];
        for (int64_t other = 0; descents > 0 && other < size; other++)
#pragma omp simd
            for (int64_t e = 0; e < LANES; e++)
                place[e] += columns[other] < own[e];
        for (int64_t e = 0; e < count; e++)
            order[descents > 0 ? place[e] : first + e] = (int32_t)(first + e);
    }
}
