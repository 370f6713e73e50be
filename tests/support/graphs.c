#include "support/graphs.h"

#include <stdlib.h>

#include "core/random.h"
#include "linalg/edges.h"

enum { COMPACT_EDGES = 6 };

/* Adds an edge to the last row of a matrix under construction. */
static void append_edge(rogsure_sparse *matrix, int64_t row, int32_t column, double weight)
{
    const int64_t place = matrix->offsets[row + 1]++;
    matrix->indices[place] = column;
    matrix->values[place] = weight;
}

typedef struct sketch {
    rogsure_sparse edges; /* directed; rows are in order, but columns are shuffled */
    int32_t *place;
    rgs_random random;
} sketch;

static void require(rogsure_status status)
{
    if (status != ROGSURE_OK)
        abort();
}

static void join(sketch *s, int64_t i, int64_t j, double weight)
{
    append_edge(&s->edges, i, s->place[j], weight);
}

/* Starts the row of sample m of a group. Every kind of group is connected. */
static void join_in_group(sketch *s, group_kind kind, int64_t first, int64_t size, int64_t m,
                          double weight)
{
    const int64_t i = first + m;
    s->edges.offsets[i + 1] = s->edges.offsets[i];
    if (kind == GROUP_CLIQUE)
        for (int64_t j = first; j < i; j++)
            join(s, i, j, weight);
    else if (kind == GROUP_TREE)
        join(s, i, first + rgs_random_below(&s->random, m), weight);
    else
        join(s, i, first + (m + 1) % size, weight);
    for (int e = 1; kind == GROUP_COMPACT && e < COMPACT_EDGES; e++)
        join(s, i, first + rgs_random_below(&s->random, size), weight);
}

/* Shuffles the rows as the columns are, and makes the result symmetric. */
static rogsure_sparse finish(const sketch *s, rgs_arena *scratch, rgs_arena *arena)
{
    rogsure_sparse transposed, sorted, graph;
    require(rgs_sparse_transpose(NULL, &s->edges, scratch, &transposed));
    for (int64_t e = 0; e < rgs_sparse_entries(&transposed); e++)
        transposed.indices[e] = s->place[transposed.indices[e]];
    require(rgs_sparse_sort(&transposed, scratch, &sorted));
    RGS_CONTEXT(context, NULL);
    require(rgs_symmetrise(&context, &sorted, arena, &graph));
    return graph;
}

labelled_graph make_graph(graph_shape shape, rgs_arena *arena)
{
    const int64_t k = shape.groups, grouped = k * shape.each + shape.growth * k * (k - 1) / 2;
    const int64_t n = grouped + shape.scraps * shape.scrap_size;
    const int64_t inner =
        shape.kind == GROUP_CLIQUE ? shape.each + k * shape.growth : COMPACT_EDGES;
    RGS_SCRATCH(scratch);
    sketch s = {rgs_sparse_alloc(&scratch, n, n, n * (inner + shape.scrap_size + 1)),
                RGS_ALLOC(&scratch, int32_t, n), rgs_random_stream(shape.seed, 0)};
    int32_t *truth = RGS_ALLOC(arena, int32_t, n);
    require(scratch.status);
    require(arena->status);
    rgs_random_order(&s.random, s.place, n);
    int64_t i = 0;
    for (int32_t g = 0; g < k; g++)
        for (int64_t m = 0, size = shape.each + g * shape.growth; m < size; m++, i++) {
            join_in_group(&s, shape.kind, i - m, size, m, 0.5 + rgs_random_uniform(&s.random));
            join(&s, i, rgs_random_below(&s.random, grouped), shape.link);
            truth[s.place[i]] = g;
        }
    while (i < n)
        for (int64_t m = 0; m < shape.scrap_size; m++, i++) {
            join_in_group(&s, GROUP_CLIQUE, i - m, shape.scrap_size, m, shape.scrap_weight);
            join(&s, i, rgs_random_below(&s.random, grouped), shape.scrap_link);
            truth[s.place[i]] = -1;
        }
    return (labelled_graph){finish(&s, &scratch, arena), truth};
}

rogsure_sparse sparse_from_dense(int64_t n, const double *dense, rgs_arena *arena)
{
    rogsure_sparse matrix = rgs_sparse_alloc(arena, n, n, n * n);
    require(arena->status);
    for (int64_t i = 0; i < n; i++) {
        matrix.offsets[i + 1] = matrix.offsets[i];
        for (int32_t j = 0; j < n; j++)
            if (dense[i * n + j] != 0)
                append_edge(&matrix, i, j, dense[i * n + j]);
    }
    return matrix;
}
