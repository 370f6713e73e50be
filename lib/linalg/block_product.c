/* The eigensolver's inner loop, compiled once per instruction set. */
#include "linalg/adjacency.h"

#include "linalg/packs.h"

enum { MOST_STEPS = 4, PER_STEP = RGS_BLOCK_STEP / RGS_REGISTER_FLOATS };

/* `steps` cache lines of each row, from `column` on. It is a constant in each inlined copy, so the
 * sums stay in registers. */
static inline __attribute__((always_inline)) void
multiply_strip(const rgs_block_product *job, int64_t first, int64_t end, int64_t column, int steps)
{
    const rgs_block_product p = *job;
    const rgs_adjacency matrix = *p.matrix;
    const float *x = p.x + column;
    for (int64_t row = first; row < end; row++) {
        rgs_register sums[MOST_STEPS * PER_STEP];
        for (int v = 0; v < steps * PER_STEP; v++)
            sums[v] = (rgs_register){0};
        for (int64_t e = matrix.offsets[row]; e < matrix.offsets[row + 1]; e++) {
            const rgs_register *neighbour = (const rgs_register *)(x + matrix.indices[e] * p.width);
            for (int v = 0; v < steps * PER_STEP; v++)
                sums[v] += matrix.values[e] * neighbour[v];
        }
        const rgs_register *own = (const rgs_register *)(x + row * p.width);
        rgs_register *y = (rgs_register *)(p.y + row * p.width + column);
        for (int v = 0; v < steps * PER_STEP; v++) {
            rgs_register term = p.scale * (sums[v] - p.shift * own[v]);
            if (p.carry != 0)
                term += p.carry * y[v];
            y[v] = term;
        }
    }
}

rogsure_status RGS_KERNEL(rgs_multiply_block)(void *job, int64_t first, int64_t end, int worker)
{
    const rgs_block_product *p = job;
    for (int64_t column = 0; column < p->width; column += MOST_STEPS * RGS_BLOCK_STEP)
        switch ((p->width - column) / RGS_BLOCK_STEP) {
        case 1: multiply_strip(p, first, end, column, 1); break;
        case 2: multiply_strip(p, first, end, column, 2); break;
        case 3: multiply_strip(p, first, end, column, 3); break;
        default: multiply_strip(p, first, end, column, MOST_STEPS);
        }
    return ROGSURE_OK;
}
