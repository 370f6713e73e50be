#include "linalg/components.h"

#include <stdbool.h>
#include <stdlib.h>

#include "linalg/vector.h"

typedef struct span {
    int32_t first, size;
} span;

static int larger_first(const void *left, const void *right)
{
    const span *a = left, *b = right;
    return a->size != b->size ? b->size - a->size : a->first - b->first;
}

/* A vertex, and the weight by which it is ranked. */
typedef struct ranked {
    double weight;
    int32_t vertex;
} ranked;

static int heavier_first(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : a->vertex - b->vertex;
}

/* Writes the component of `seed` to `queue`, by heavier edges first, and returns its size. */
static int32_t explore(const rogsure_sparse *graph, int32_t seed, bool *seen, ranked *queue)
{
    int32_t size = 1;
    queue[0].vertex = seed;
    seen[seed] = true;
    for (int32_t next = 0; next < size; next++) {
        const int32_t known = size, vertex = queue[next].vertex;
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
    span *spans = RGS_ALLOC_RAW(&scratch, span, n);
    RGS_TRY(scratch.status);
    for (int32_t i = 0; i < n; i++)
        seeds[i] = (ranked){
            rgs_dsum(graph->values + graph->offsets[i], graph->offsets[i + 1] - graph->offsets[i]),
            i};
    qsort(seeds, (size_t)n, sizeof *seeds, heavier_first);
    int64_t count = 0;
    for (int32_t i = 0, placed = 0; i < n; i++)
        if (!seen[seeds[i].vertex]) {
            spans[count] = (span){placed, explore(graph, seeds[i].vertex, seen, queue + placed)};
            placed += spans[count++].size;
        }
    qsort(spans, (size_t)count, sizeof *spans, larger_first);

    int64_t *starts = RGS_ALLOC(arena, int64_t, count + 1);
    int32_t *order = RGS_ALLOC_RAW(arena, int32_t, n);
    RGS_TRY(arena->status);
    for (int64_t c = 0; c < count; c++) {
        for (int64_t i = 0; i < spans[c].size; i++)
            order[starts[c] + i] = queue[spans[c].first + i].vertex;
        starts[c + 1] = starts[c] + spans[c].size;
    }
    *components = (rgs_components){count, starts, order};
    return ROGSURE_OK;
}
