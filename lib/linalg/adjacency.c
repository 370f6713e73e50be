#include "linalg/adjacency.h"

#include <math.h>

#include "core/numbers.h"
#include "core/team.h"

/* A vertex is very weak below this share of its component's mean degree. Components without one
 * are left alone, because regularising blurs the eigenvectors of long, thin groups. */
static const double WEAK_DEGREE = 0.1;

enum { ROWS_PER_TASK = 4096 };

typedef struct hub {
    double weight; /* of each of its edges; 0 if the component has no hub */
    int32_t row;
} hub;

typedef struct vertex {
    double scale; /* 1 / sqrt(degree), with the hub's edge */
    int32_t row;
} vertex;

typedef struct builder {
    const rogsure_sparse *graph;
    const rgs_components *components;
    vertex *vertices;
    hub *hubs;
    rgs_adjacency out;
} builder;

/* Fills everything about component c but its entries, with row lengths in place of offsets. */
static void lay_out_component(builder *b, int32_t c, double regularisation)
{
    const int64_t first = b->components->starts[c], size = rgs_component_size(b->components, c);
    const int32_t *members = b->components->order + first;
    double volume = 0, least = INFINITY;
    for (int64_t m = 0; m < size; m++) {
        const double degree = rgs_row_sum(b->graph, members[m]);
        volume += degree;
        least = RGS_MIN(least, degree);
    }
    const double mean = volume / (double)size;
    const double added = least < WEAK_DEGREE * mean ? regularisation * mean : 0;
    volume += 2 * added * (double)size;
    for (int64_t m = 0; m < size; m++) {
        const int32_t i = members[m];
        const double degree = rgs_row_sum(b->graph, i) + added;
        b->vertices[i] = (vertex){1 / sqrt(degree), (int32_t)(first + m)};
        b->out.offsets[first + m + 1] =
            b->graph->offsets[i + 1] - b->graph->offsets[i] + (added > 0);
        b->out.component[first + m] = c;
        b->out.stationary[first + m] = size > 1 ? (float)sqrt(degree / volume) : 1;
    }
    if (added > 0) {
        const int64_t row = b->out.rows++;
        b->hubs[c] = (hub){added, (int32_t)row};
        b->out.offsets[row + 1] = size;
        b->out.component[row] = c;
        b->out.stationary[row] = (float)sqrt(added * (double)size / volume);
    }
}

/* Drops what would be slow to multiply, as a subnormal number, and could not change a sum. */
static float narrow(double value)
{
    return value > 1e-15 ? (float)value : 0;
}

static rogsure_status fill_rows(void *job, int64_t first, int64_t end, int worker)
{
    const builder *b = job;
    const rogsure_sparse *graph = b->graph;
    for (int64_t row = first; row < end; row++) {
        const int32_t i = b->components->order[row], c = b->out.component[row];
        const double scale = b->vertices[i].scale;
        int64_t place = b->out.offsets[row];
        for (int64_t e = graph->offsets[i]; e < graph->offsets[i + 1]; e++, place++) {
            const vertex other = b->vertices[graph->indices[e]];
            b->out.indices[place] = other.row;
            b->out.values[place] = narrow(graph->values[e] * scale * other.scale);
        }
        const hub centre = b->hubs[c];
        if (centre.weight > 0) {
            const int64_t back = b->out.offsets[centre.row] + row - b->components->starts[c];
            const double size = (double)rgs_component_size(b->components, c);
            b->out.indices[place] = centre.row;
            b->out.indices[back] = (int32_t)row;
            b->out.values[place] = b->out.values[back] = narrow(scale * sqrt(centre.weight / size));
        }
    }
    return ROGSURE_OK;
}

rogsure_status rgs_normalise_graph(rgs_context *context, const rogsure_sparse *graph,
                                   const rgs_components *components, int64_t kept,
                                   double regularisation, rgs_arena *arena,
                                   rgs_adjacency *adjacency)
{
    const int64_t members = components->starts[kept];
    RGS_SCRATCH(scratch);
    builder b = {graph, components, .out = {.rows = members, .components = kept}};
    b.vertices = RGS_ALLOC_RAW(&scratch, vertex, graph->rows);
    b.hubs = RGS_ALLOC(&scratch, hub, kept);
    RGS_TRY(scratch.status);
    b.out.offsets = RGS_ALLOC(arena, int64_t, members + kept + 1);
    b.out.component = RGS_ALLOC_RAW(arena, int32_t, members + kept);
    b.out.stationary = RGS_ALLOC_RAW(arena, float, members + kept);
    RGS_TRY(arena->status);
    for (int32_t c = 0; c < kept; c++)
        lay_out_component(&b, c, regularisation);
    for (int64_t row = 0; row < b.out.rows; row++)
        b.out.offsets[row + 1] += b.out.offsets[row];
    b.out.indices = RGS_ALLOC_RAW(arena, int32_t, b.out.offsets[b.out.rows]);
    b.out.values = RGS_ALLOC_RAW(arena, float, b.out.offsets[b.out.rows]);
    RGS_TRY(arena->status);
    *adjacency = b.out;
    return rgs_parallel(context, NULL, members, ROWS_PER_TASK, fill_rows, &b);
}
