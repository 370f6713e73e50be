/* Each sample lies in the cell of its nearest landmark, and votes for the cells of the next few.
 * Cells that vote for each other form a group, and the cells that it votes for fill its pool. */
#include "neighbours/pools.h"

#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "neighbours/nearest.h"

enum {
    VOTES = 8,
    SMALLEST_CELL = 16, /* on average */
    USUAL_LANDMARKS = 384,
    LANDMARKS_PER_CLUSTER = 32,
    MOST_PROBES = 32768,
    FULL_GROUP = 2 * RGS_SCAN_BLOCK,
    MOST_FROM_A_CELL = 48, /* so that a pool spans several cells, however large they are */
};

/* A quarter of the landmarks are the samples that the others cover worst, which finds clusters too
 * small to get a landmark by chance. */
static rogsure_status choose_landmarks(rgs_context *context, const rgs_products *products,
                                       rgs_score score, int64_t count, int32_t *landmarks)
{
    const int64_t chosen = count / 4, drawn = count - chosen;
    const int64_t probes = RGS_MAX(count, RGS_MIN(products->samples / 4, MOST_PROBES));
    RGS_SCRATCH(scratch);
    rgs_products first = *products;
    first.atoms = drawn;
    rogsure_sparse nearest;
    RGS_TRY(
        rgs_nearest(context, &first, (rgs_search){score, probes, 1, drawn}, &scratch, &nearest));
    double *cover = RGS_CLONE(&scratch, double, nearest.values + drawn, probes - drawn);
    RGS_TRY(scratch.status);
    const double poor = rgs_select(cover, probes - drawn, chosen - 1);
    for (int32_t i = 0, found = 0; found < count; i++)
        if (i < drawn || nearest.values[i] <= poor)
            landmarks[found++] = i;
    return ROGSURE_OK;
}

typedef struct planner {
    int64_t cells;
    rogsure_sparse votes; /* samples x cells */
    int64_t *start;       /* cell c has the samples members[start[c]..start[c + 1] - 1], */
    int64_t *next;        /* of which those from next[c] are in no group yet */
    int32_t *members;
    int32_t *pooled_in; /* per sample: one more than the last pool that took it */
    int32_t *tally;     /* per cell: the current group's votes */
    int32_t *voted;     /* the cells that have any */
    int64_t voted_count;
    rgs_random random;
} planner;

static rogsure_status sort_into_cells(planner *p, rgs_arena *arena)
{
    const int64_t n = p->votes.rows;
    int32_t *cell = p->pooled_in = RGS_ALLOC_RAW(arena, int32_t, n);
    p->members = RGS_ALLOC_RAW(arena, int32_t, n);
    p->start = RGS_ALLOC(arena, int64_t, p->cells + 1);
    p->next = RGS_ALLOC(arena, int64_t, p->cells);
    p->tally = RGS_ALLOC(arena, int32_t, p->cells);
    p->voted = RGS_ALLOC(arena, int32_t, p->cells);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++) {
        int64_t best = p->votes.offsets[i];
        for (int64_t e = best; e < p->votes.offsets[i + 1]; e++)
            best = p->votes.values[e] > p->votes.values[best] ? e : best;
        p->start[(cell[i] = p->votes.indices[best]) + 1]++;
    }
    for (int64_t c = 0; c < p->cells; c++)
        p->next[c] = p->start[c + 1] += p->start[c];
    for (int64_t i = n - 1; i >= 0; i--)
        p->members[--p->next[cell[i]]] = (int32_t)i;
    memset(p->pooled_in, 0, (size_t)n * sizeof *p->pooled_in);
    return ROGSURE_OK;
}

static int64_t ungrouped(const planner *p, int64_t cell)
{
    return p->start[cell + 1] - p->next[cell];
}

/* The cell with the most votes, of those that would fit into `room` places of a group, or of all if
 * that is 0. -1 if there is none. */
static int64_t most_voted(const planner *p, int64_t room)
{
    int64_t best = -1;
    for (int64_t v = 0; v < p->voted_count; v++) {
        const int64_t cell = p->voted[v];
        const bool eligible = room == 0 || (ungrouped(p, cell) > 0 && ungrouped(p, cell) <= room);
        if (eligible && p->tally[cell] > (best < 0 ? 0 : p->tally[best]))
            best = cell;
    }
    return best;
}

static int64_t form_group(planner *p, int64_t cell, int32_t number, int32_t *samples)
{
    int64_t size = 0;
    p->voted_count = 0;
    while (cell >= 0) {
        const int64_t left = ungrouped(p, cell);
        for (int64_t taken = left / rgs_ceil_div(left, RGS_LARGEST_GROUP); taken > 0; taken--) {
            const int32_t sample = samples[size++] = p->members[p->next[cell]++];
            p->pooled_in[sample] = number;
            for (int64_t e = p->votes.offsets[sample]; e < p->votes.offsets[sample + 1]; e++)
                if (p->tally[p->votes.indices[e]]++ == 0)
                    p->voted[p->voted_count++] = p->votes.indices[e];
        }
        cell = size < FULL_GROUP ? most_voted(p, RGS_LARGEST_GROUP - size) : -1;
    }
    return size;
}

static int64_t fill_pool(planner *p, int32_t number, int32_t *samples, int64_t size)
{
    /* A small group cannot pay for a full pool. */
    const int64_t full = RGS_MIN(RGS_POOL_SIZE, RGS_POOL_SIZE / 3 + 2 * size);
    for (int64_t cell; size < full && (cell = most_voted(p, 0)) >= 0; p->tally[cell] = 0) {
        const int64_t count = p->start[cell + 1] - p->start[cell];
        const int64_t from = rgs_random_below(&p->random, count);
        const int64_t end = RGS_MIN(full, size + MOST_FROM_A_CELL);
        for (int64_t i = 0; i < count && size < end; i++) {
            const int32_t sample = p->members[p->start[cell] + (from + i) % count];
            if (p->pooled_in[sample] != number)
                samples[size++] = sample;
        }
    }
    for (int64_t v = 0; v < p->voted_count; v++)
        p->tally[p->voted[v]] = 0;
    return size;
}

static rogsure_status plan(planner *p, rgs_arena *arena, rgs_pools *pools)
{
    /* Each pool but the last of a cell has at least half the largest group. */
    const int64_t most = p->cells + 2 * p->votes.rows / RGS_LARGEST_GROUP;
    *pools = (rgs_pools){0, RGS_ALLOC(arena, rgs_pool, most)};
    RGS_TRY(arena->status);
    for (int64_t cell = 0; cell < p->cells; cell++)
        while (ungrouped(p, cell) > 0) {
            int32_t samples[RGS_POOL_SIZE];
            rgs_pool *pool = &pools->pool[pools->count++];
            pool->group = form_group(p, cell, (int32_t)pools->count, samples);
            pool->size = fill_pool(p, (int32_t)pools->count, samples, pool->group);
            pool->samples = RGS_CLONE(arena, int32_t, samples, pool->size);
            RGS_TRY(arena->status);
        }
    return ROGSURE_OK;
}

rogsure_status rgs_find_pools(rgs_context *context, const rgs_products *products, rgs_score score,
                              int64_t clusters, rgs_arena *arena, rgs_pools *pools)
{
    const int64_t n = products->samples;
    const int64_t wanted = RGS_MAX(USUAL_LANDMARKS, LANDMARKS_PER_CLUSTER * clusters);
    planner p = {.cells = RGS_MIN(wanted, n / SMALLEST_CELL),
                 .random = rgs_random_stream(context->seed, 0)};
    RGS_SCRATCH(scratch);
    int32_t *landmarks = RGS_ALLOC_RAW(&scratch, int32_t, p.cells);
    RGS_TRY(scratch.status);
    RGS_TRY(choose_landmarks(context, products, score, p.cells, landmarks));

    rgs_products dictionary;
    RGS_TRY(rgs_products_select(products, landmarks, p.cells, &scratch, &dictionary));
    dictionary.samples = n;
    dictionary.self = false;
    for (int64_t t = 0; t < products->views; t++)
        dictionary.view[t].samples = products->view[t].samples;
    RGS_TRY(rgs_nearest(context, &dictionary, (rgs_search){score, n, VOTES, p.cells}, &scratch,
                        &p.votes));
    RGS_TRY(sort_into_cells(&p, &scratch));
    return plan(&p, arena, pools);
}
