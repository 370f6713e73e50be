/* Compiled once per instruction set. */
#include "spectral/pivots.h"

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/vector.h"

/* Rows are handled in tiles that hold one column after another, so that a direction meets many
 * rows at once however short they are. */
enum { TILE = 64, TILES_PER_TASK = 64 };

typedef struct pivoting {
    int64_t m;
    float *tiles;     /* tile count x m x TILE */
    float *remaining; /* each row's squared distance from the span of the directions so far */
    float *farthest;  /* its maximum in each tile */
    const double *direction;
} pivoting;

static float *row_start(const pivoting *p, int64_t row)
{
    return p->tiles + row / TILE * TILE * p->m + row % TILE;
}

static rogsure_status remove_direction(void *job, int64_t first, int64_t end, int worker)
{
    const pivoting *p = job;
    for (int64_t t = first; t < end; t++) {
        float along[TILE] = {0}, *remaining = p->remaining + t * TILE, farthest = -INFINITY;
        for (int64_t j = 0; j < p->m; j++)
            rgs_saxpy((float)p->direction[j], row_start(p, t * TILE) + j * TILE, along, TILE);
#pragma omp simd reduction(max : farthest)
        for (int64_t i = 0; i < TILE; i++) {
            remaining[i] -= along[i] * along[i];
            farthest = RGS_MAX(farthest, remaining[i]);
        }
        p->farthest[t] = farthest;
    }
    return ROGSURE_OK;
}

static int64_t position_of_largest(const float *values, int64_t count)
{
    int64_t best = 0;
    for (int64_t i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

static void fill_tiles(const rgs_eigenpairs *pairs, int64_t rows, const pivoting *p)
{
    for (int64_t i = 0; i < rows; i++) {
        const float *row = pairs->vectors + i * pairs->count;
        for (int64_t j = 0; j < p->m; j++)
            row_start(p, i)[j * TILE] = row[j];
        p->remaining[i] = rgs_sdot(row, row, p->m);
        p->farthest[i / TILE] = RGS_MAX(p->farthest[i / TILE], p->remaining[i]);
    }
}

rogsure_status RGS_KERNEL(rgs_pivot_directions)(rgs_context *context, const rgs_eigenpairs *pairs,
                                                int64_t rows, int64_t m, double *directions)
{
    const int64_t tiles = rgs_ceil_div(rows, TILE);
    RGS_SCRATCH(scratch);
    pivoting p = {.m = m};
    p.tiles = RGS_ALLOC(&scratch, float, (tiles) * (m) * (TILE));
    p.remaining = RGS_ALLOC(&scratch, float, (tiles) * (TILE));
    p.farthest = RGS_ALLOC(&scratch, float, tiles);
    RGS_TRY(scratch.status);
    fill_tiles(pairs, rows, &p);
    for (int64_t step = 0; step < m; step++) {
        const int64_t first = position_of_largest(p.farthest, tiles) * TILE;
        const float *pivot = row_start(&p, first + position_of_largest(p.remaining + first, TILE));
        double *direction = directions + step * m;
        for (int64_t j = 0; j < m; j++)
            direction[j] = pivot[j * TILE];
        for (const double *earlier = directions; earlier < direction; earlier += m)
            rgs_daxpy(-rgs_ddot(earlier, direction, m), earlier, direction, m);
        rgs_dnormalise(direction, m);
        p.direction = direction;
        RGS_TRY(rgs_parallel(context, NULL, tiles, TILES_PER_TASK, remove_direction, &p));
    }
    return ROGSURE_OK;
}
