#include "linalg/components.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct span {
    int32_t first, size;
} span;

static int larger_first(const void *left, const void *right)
{
    const span *a = left, *b = right;
    return a->size != b->size ? b->size - a->size : a->first - b->first;
}

/* Writes the component of `seed` to `queue` and returns its size. */
static int32_t explore(const rogsure_sparse *graph, int32_t seed, bool *seen, int32_t *queue)
{
    int32_t size = 1;
    queue[0] = seed;
    seen[seed] = true;
    for (int32_t next = 0; next < size; next++)
        for (int64_t e = graph->offsets[queue[next]]; e < graph->offsets[queue[next] + 1]; e++)
            if (!seen[graph->indices[e]]) {
                seen[graph->indices[e]] = true;
                queue[size++] = graph->indices[e];
            }
    return size;
}

rogsure_status rgs_find_components(const rogsure_sparse *graph, rgs_arena *arena,
                                   rgs_components *components)
{
    const int64_t n = graph->rows;
    RGS_SCRATCH(scratch);
    bool *seen = RGS_ALLOC(&scratch, bool, n);
    int32_t *queue = RGS_ALLOC_RAW(&scratch, int32_t, n);
    span *spans = RGS_ALLOC_RAW(&scratch, span, n);
    RGS_TRY(scratch.status);
    int64_t count = 0;
    for (int32_t i = 0, placed = 0; i < n; i++)
        if (!seen[i]) {
            spans[count] = (span){placed, explore(graph, i, seen, queue + placed)};
            placed += spans[count++].size;
        }
    qsort(spans, (size_t)count, sizeof *spans, larger_first);

    int64_t *starts = RGS_ALLOC(arena, int64_t, count + 1);
    int32_t *order = RGS_ALLOC_RAW(arena, int32_t, n);
    RGS_TRY(arena->status);
    for (int64_t c = 0; c < count; c++) {
        memcpy(order + starts[c], queue + spans[c].first, (size_t)spans[c].size * sizeof *order);
        starts[c + 1] = starts[c] + spans[c].size;
    }
    *components = (rgs_components){count, starts, order};
    return ROGSURE_OK;
}
