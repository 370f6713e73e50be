#include "linalg/components.h"

#include <stdbool.h>
#include <stdlib.h>

/* A vertex with its degree or the weight of an edge, or a place in the queue with the size of the
 * component that starts there. */
typedef struct ranked {
    double weight;
    int32_t index;
} ranked;

static int heavier_first(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : a->index - b->index;
}

/* Writes the component of `seed` to `queue`, by heavier edges first, and returns its size. */
static int32_t explore(const rogsure_sparse *graph, int32_t seed, bool *seen, ranked *queue)
{
    int32_t size = 1;
    queue[0].index = seed;
    seen[seed] = true;
    for (int32_t next = 0; next < size; next++) {
        const int32_t known = size, vertex = queue[next].index;
        for (int64_t e = graph->offsets[vertex]; e < graph->offsets[vertex + 1]; e++)
            if (!seen[graph->indices[e]]) {
                seen[graph->indices[e]] = true;
                queue[size++] = (ranked){graph->values[e], graph->indices[e]};
            }
        qsort(queue + known, (size_t)(size - known), sizeof *queue, heavier_first);
    }
    return size;
}

rogsure_status rgs_find_components(const rogsure_sparse *graph, rgs_arena *arena,
                                   rgs_components *components)
{
    const int64_t n = graph->rows;
    RGS_SCRATCH(scratch);
    bool *seen = RGS_ALLOC(&scratch, bool, n);
    ranked *queue = RGS_ALLOC_RAW(&scratch, ranked, n), *seeds = RGS_ALLOC(&scratch, ranked, n);
    ranked *found = RGS_ALLOC_RAW(&scratch, ranked, n);
    RGS_TRY(scratch.status);
    for (int32_t i = 0; i < n; i++)
        seeds[i] = (ranked){rgs_row_sum(graph, i), i};
    qsort(seeds, (size_t)n, sizeof *seeds, heavier_first);
    int64_t count = 0;
    for (int32_t i = 0, placed = 0; i < n; i++)
        if (!seen[seeds[i].index]) {
            const int32_t size = explore(graph, seeds[i].index, seen, queue + placed);
            found[count++] = (ranked){size, placed};
            placed += size;
        }
    qsort(found, (size_t)count, sizeof *found, heavier_first);

    int64_t *starts = RGS_ALLOC(arena, int64_t, count + 1);
    int32_t *order = RGS_ALLOC_RAW(arena, int32_t, n);
    RGS_TRY(arena->status);
    for (int64_t c = 0; c < count; c++) {
        starts[c + 1] = starts[c] + (int64_t)found[c].weight;
        for (int64_t i = starts[c]; i < starts[c + 1]; i++)
            order[i] = queue[found[c].index + i - starts[c]].index;
    }
    *components = (rgs_components){count, starts, order};
    return ROGSURE_OK;
}
