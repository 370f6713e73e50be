/* Sums kept in vector registers. For kernels only: a register's width depends on the instruction
 * set. On short rows a compiler's own reduction spends most of its time on the last few entries and
 * on adding the lanes one by one. Here the last pack overlaps the one before it, and lanes are
 * added in halves. */
#ifndef RGS_LINALG_PACKS_H
#define RGS_LINALG_PACKS_H

#include <stdint.h>
#include <string.h>

#include "linalg/vector.h"

#ifdef __AVX512F__
enum { RGS_PACK = 8 };
#elif defined(__AVX__)
enum { RGS_PACK = 4 };
#else
enum { RGS_PACK = 2 };
#endif

#define RGS_VECTOR_OF(type, count) \
    __attribute__((vector_size((count) * sizeof(type)), aligned(sizeof(type)), may_alias))
typedef double rgs_dpack RGS_VECTOR_OF(double, RGS_PACK);
typedef float rgs_spack RGS_VECTOR_OF(float, RGS_PACK);

/* A whole register of floats; an rgs_spack fills half of one. */
enum { RGS_REGISTER_FLOATS = 2 * RGS_PACK };
typedef float rgs_register RGS_VECTOR_OF(float, RGS_REGISTER_FLOATS);

static inline rgs_dpack rgs_dload(const double *values)
{
    return *(const rgs_dpack *)values;
}

static inline rgs_spack rgs_sload(const float *values)
{
    return *(const rgs_spack *)values;
}

/* For the last pack of a row of n >= 1: ones in the lanes that no earlier pack had, else zeros. */
static inline rgs_dpack rgs_fresh_lanes(int64_t n)
{
    static const double ramp[16] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    return rgs_dload(ramp + 9 - RGS_PACK + (n - 1) % RGS_PACK);
}

static inline double rgs_pack_sum(rgs_dpack pack)
{
    typedef double pair RGS_VECTOR_OF(double, 2);
    pair pairs[RGS_PACK / 2];
    memcpy(pairs, &pack, sizeof pack);
    for (int half = RGS_PACK / 4; half > 0; half /= 2)
        for (int p = 0; p < half; p++)
            pairs[p] += pairs[p + half];
    return pairs[0][0] + pairs[0][1];
}

static inline double rgs_pack_dot(const double *a, const double *b, int64_t n)
{
    if (n < RGS_PACK)
        return rgs_ddot(a, b, n);
    const int64_t last = n - RGS_PACK;
    rgs_dpack sums = rgs_dload(a + last) * rgs_dload(b + last) * rgs_fresh_lanes(n);
    for (int64_t j = 0; j < last; j += RGS_PACK)
        sums += rgs_dload(a + j) * rgs_dload(b + j);
    return rgs_pack_sum(sums);
}

static inline float rgs_squared_length(const float *row, int64_t n)
{
    if (n < RGS_PACK)
        return rgs_sdot(row, row, n);
    const rgs_spack last = rgs_sload(row + n - RGS_PACK);
    rgs_spack even = last * last * __builtin_convertvector(rgs_fresh_lanes(n), rgs_spack);
    rgs_spack odd = {0};
    int64_t j = 0;
    for (; j + 2 * RGS_PACK < n; j += 2 * RGS_PACK) {
        even += rgs_sload(row + j) * rgs_sload(row + j);
        odd += rgs_sload(row + j + RGS_PACK) * rgs_sload(row + j + RGS_PACK);
    }
    if (j + RGS_PACK < n)
        odd += rgs_sload(row + j) * rgs_sload(row + j);
    return (float)rgs_pack_sum(__builtin_convertvector(even + odd, rgs_dpack));
}

#endif
