#include "core/random.h"
#include "prepare/order.h"

uint64_t RGS_KERNEL(rgs_hash_row)(const double *row, int64_t features, uint64_t salt)
{
    uint64_t sum = 0, key = rgs_mix(salt + 1);
    for (int64_t j = 0; j < features; j++) {
        /* The data holds no infinity, so that can stand for NaN. Adding 0 turns -0 into 0. */
        const union {
            double value;
            uint64_t bits;
        } entry = {isnan(row[j]) ? INFINITY : row[j] + 0};
        key += 0x9e3779b97f4a7c15U;
        sum += rgs_mix(entry.bits ^ key);
    }
    return sum;
}
