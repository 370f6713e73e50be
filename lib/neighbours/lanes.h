/* Combinations of rows, summed in vector registers. For kernels only: the width of a register
 * depends on the instruction set. */
#ifndef RGS_NEIGHBOURS_LANES_H
#define RGS_NEIGHBOURS_LANES_H

#include "linalg/packs.h"

/* Floats in the widest register. Rows are padded to a multiple of it. */
enum { RGS_LANES = 16 };

enum { RGS_STRIP = 4 };

typedef struct rgs_rows {
    const float *values;
    int64_t stride;
    const int32_t *index; /* the rows to combine; NULL for the first ones */
    const float *weights;
    int64_t count;
} rgs_rows;

/* Odd and even rows go to separate sums, which hides the latency of an addition. */
static inline __attribute__((always_inline)) void
rgs_subtract_strip(float *out, const float *from, rgs_rows rows, int64_t column, int registers)
{
    rgs_register even[RGS_STRIP], odd[RGS_STRIP];
    for (int r = 0; r < registers; r++) {
        even[r] = ((const rgs_register *)(from + column))[r];
        odd[r] = (rgs_register){0};
    }
    for (int64_t a = 0; a < rows.count; a += 2) {
        const int64_t b = a + 1 < rows.count ? a + 1 : a;
        const float *first = rows.values + (rows.index ? rows.index[a] : a) * rows.stride + column;
        const float *second = rows.values + (rows.index ? rows.index[b] : b) * rows.stride + column;
        const float second_weight = b > a ? rows.weights[b] : 0;
        for (int r = 0; r < registers; r++) {
            even[r] -= rows.weights[a] * ((const rgs_register *)first)[r];
            odd[r] -= second_weight * ((const rgs_register *)second)[r];
        }
    }
    for (int r = 0; r < registers; r++)
        ((rgs_register *)(out + column))[r] = even[r] + odd[r];
}

/* out = from - sum_a weights[a] rows[a], over `length` entries, a multiple of RGS_LANES. */
static inline __attribute__((always_inline)) void rgs_subtract_rows(float *out, const float *from,
                                                                    rgs_rows rows, int64_t length)
{
    int64_t column = 0;
    for (; column + RGS_STRIP * RGS_REGISTER_FLOATS <= length;
         column += RGS_STRIP * RGS_REGISTER_FLOATS)
        rgs_subtract_strip(out, from, rows, column, RGS_STRIP);
    switch ((length - column) / RGS_REGISTER_FLOATS) {
    case 3: rgs_subtract_strip(out, from, rows, column, 3); break;
    case 2: rgs_subtract_strip(out, from, rows, column, 2); break;
    case 1: rgs_subtract_strip(out, from, rows, column, 1); break;
    default: break;
    }
}

#endif
