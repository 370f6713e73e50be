/* Inner products of scattered rows, in vector registers. For kernels only.
 *
 * A few rows are transposed into a panel, one row to a lane, and the others pass by it in groups.
 * Unlike BLAS, this reads those others where they lie, and leaves each product in the cache. */
#ifndef RGS_NEIGHBOURS_PANEL_H
#define RGS_NEIGHBOURS_PANEL_H

#include "core/numbers.h"
#include "neighbours/lanes.h"

/* The sums of a panel with a group take three quarters of the registers. */
enum {
    RGS_PANEL_REGISTERS = 3,
    RGS_PANEL = RGS_PANEL_REGISTERS * RGS_REGISTER_FLOATS,
    RGS_GROUP = RGS_REGISTER_FLOATS == 16 ? 8 : 4
};

/* Longer sums are added up in parts, or they would lose accuracy. */
enum { RGS_TERMS_AT_ONCE = 256 };

/* out[j][i] = rows[i][column + j] for a register of columns. Compilers make shuffles of this. */
static inline __attribute__((always_inline)) void
rgs_transpose_group(const float *const *rows, int64_t column, float *out, int64_t stride)
{
    float turned[RGS_REGISTER_FLOATS][RGS_GROUP];
    for (int j = 0; j < RGS_REGISTER_FLOATS; j++)
        for (int i = 0; i < RGS_GROUP; i++)
            turned[j][i] = rows[i][column + j];
    for (int j = 0; j < RGS_REGISTER_FLOATS; j++)
        memcpy(out + j * stride, turned[j], sizeof turned[j]);
}

/* Fills `panel`, width x RGS_PANEL, from `count` rows. Up to `lanes`, the last is repeated. */
static inline void rgs_pack_panel(const float *const *rows, int64_t count, int64_t lanes,
                                  int64_t width, float *panel)
{
    for (int64_t lane = 0; lane < lanes; lane += RGS_GROUP) {
        const float *group[RGS_GROUP];
        for (int i = 0; i < RGS_GROUP; i++)
            group[i] = rows[RGS_MIN(lane + i, count - 1)];
        for (int64_t j = 0; width >= RGS_REGISTER_FLOATS && j < width; j += RGS_REGISTER_FLOATS) {
            const int64_t column = RGS_MIN(j, width - RGS_REGISTER_FLOATS);
            rgs_transpose_group(group, column, panel + column * RGS_PANEL + lane, RGS_PANEL);
        }
        for (int64_t j = 0; width < RGS_REGISTER_FLOATS && j < width; j++)
            for (int i = 0; i < RGS_GROUP; i++)
                panel[j * RGS_PANEL + lane + i] = group[i][j];
    }
}

typedef float rgs_group_sums[RGS_GROUP][RGS_PANEL];

static inline __attribute__((always_inline)) void
rgs_multiply_terms(const float *panel, int registers, const float *const *group, int64_t first,
                   int64_t end, rgs_group_sums out)
{
    rgs_register sums[RGS_GROUP][RGS_PANEL_REGISTERS];
    for (int i = 0; i < RGS_GROUP; i++)
        for (int r = 0; r < registers; r++)
            sums[i][r] = (rgs_register){0};
    for (int64_t j = first; j < end; j++)
        for (int i = 0; i < RGS_GROUP; i++)
            for (int r = 0; r < registers; r++)
                sums[i][r] += group[i][j] * ((const rgs_register *)(panel + j * RGS_PANEL))[r];
    for (int i = 0; i < RGS_GROUP; i++)
        for (int r = 0; r < registers; r++) {
            rgs_register *sum = (rgs_register *)out[i] + r;
            if (first > 0)
                sums[i][r] += *sum;
            *sum = sums[i][r];
        }
}

/* out[i][lane] = group[i] . the panel's row in that lane, for whole registers of `lanes`. */
static inline void rgs_multiply_group(const float *panel, int64_t lanes, const float *const *group,
                                      int64_t width, rgs_group_sums out)
{
    for (int64_t first = 0; first < width; first += RGS_TERMS_AT_ONCE) {
        const int64_t end = RGS_MIN(first + RGS_TERMS_AT_ONCE, width);
        switch (lanes / RGS_REGISTER_FLOATS) {
        case 1: rgs_multiply_terms(panel, 1, group, first, end, out); break;
        case 2: rgs_multiply_terms(panel, 2, group, first, end, out); break;
        default: rgs_multiply_terms(panel, 3, group, first, end, out); break;
        }
    }
}

#endif
