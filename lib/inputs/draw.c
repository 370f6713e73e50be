#include "inputs/draw.h"

#include <stdlib.h>

#include "core/numbers.h"

/* Labels that differ by a multiple of this count as one. */
enum { GROUPS = 1024 };

typedef struct candidate {
    int32_t turn; /* the number of candidates before it that have its label */
    int32_t group, row;
} candidate;

static int by_turn(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->turn != b->turn ? a->turn - b->turn : a->group - b->group;
}

static int by_group(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->group != b->group ? a->group - b->group : a->turn - b->turn;
}

rogsure_status rgs_draw_samples(const rogsure_data *data, const int32_t *labels, int64_t most,
                                rgs_arena *arena, rgs_drawn *drawn)
{
    const int64_t n = data->samples, count = RGS_MIN(n, most);
    RGS_SCRATCH(scratch);
    int32_t *order = RGS_ALLOC_RAW(&scratch, int32_t, n), met[GROUPS] = {0};
    candidate *candidates = RGS_ALLOC_RAW(&scratch, candidate, RGS_MIN(n, most * GROUPS));
    RGS_TRY(scratch.status);
    int32_t *rows = RGS_ALLOC_RAW(arena, int32_t, count);
    RGS_TRY(arena->status);
    rgs_random random = rgs_random_stream(0, 0);
    rgs_random_order(&random, order, n);
    size_t found = 0;
    for (int64_t i = 0; i < n; i++) {
        const int32_t group = labels ? (int32_t)((uint32_t)labels[order[i]] % GROUPS) : 0;
        if (met[group] < most)
            candidates[found++] = (candidate){met[group]++, group, order[i]};
    }
    qsort(candidates, found, sizeof *candidates, by_turn);
    qsort(candidates, (size_t)count, sizeof *candidates, by_group);
    *drawn = (rgs_drawn){rgs_data_select(data, rows, count), 0};
    for (int64_t i = 0; i < count; i++) {
        rows[i / 2 + (i % 2 ? 0 : count / 2)] = (int32_t)rgs_callers_row(data, candidates[i].row);
        drawn->labels += candidates[i].turn == 0;
    }
    return ROGSURE_OK;
}
