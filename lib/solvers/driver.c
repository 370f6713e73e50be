#include "solvers/driver.h"

#include <string.h>

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/vector.h"

/* A scan of cells splits its queries up, so it needs more of them to fill its blocks. */
enum { SLOTS_FOR_CELLS = 8 * RGS_SCAN_BLOCK };

typedef struct worker_state {
    void *workspace;
    rgs_slot *slots;
    float *scan_scratch;
    rgs_arena results;
    rgs_outcome outcome;
} worker_state;

/* A solution, kept until the sizes of all are known. */
typedef struct row {
    const int32_t *members;
    const float *weights; /* views x size */
} row;

typedef struct job {
    const rgs_context *context;
    const rgs_products *products;
    const rgs_inner_solver *solver;
    rgs_scope scope;
    worker_state *workers;
    row *rows;
    int64_t *offsets; /* first each row's size, one place on */
    rogsure_sparse *w;
} job;

static rogsure_status equip(const job *j, int64_t slots, rgs_arena *arena, worker_state *worker)
{
    const rgs_inner_solver *solver = j->solver;
    const int64_t capacity = solver->most_members, views = j->products->views;
    const int64_t room = rgs_hit_capacity(solver->most_wanted), stride = j->products->stride;
    worker->workspace = solver->equip(solver->settings, j->products, j->context->isa, arena);
    worker->slots = RGS_ALLOC_RAW(arena, rgs_slot, slots);
    worker->scan_scratch = RGS_ALLOC_RAW(arena, float, rgs_scan_scratch(j->products));
    int32_t *members = RGS_ALLOC_RAW(arena, int32_t, (slots) * (capacity));
    float *weights = RGS_ALLOC_RAW(arena, float, (slots) * (views) * (capacity));
    float *residuals = RGS_ALLOC_RAW(arena, float, (slots) * (stride));
    double *hits = RGS_ALLOC_RAW(arena, double, (slots) * (room));
    char *states = rgs_alloc_raw(arena, slots, solver->state_size);
    RGS_TRY(arena->status);
    for (int64_t s = 0; s < slots; s++)
        worker->slots[s] = (rgs_slot){.query = {.capacity = capacity,
                                                .members = members + s * capacity,
                                                .weights = weights + s * views * capacity,
                                                .residual = residuals + s * stride,
                                                .hits = hits + s * room},
                                      .state = states + (size_t)s * solver->state_size};
    return ROGSURE_OK;
}

/* With cells, the samples are taken cell by cell, so that those of a task look in the same ones. */
static void begin(const job *j, int64_t item, rgs_slot *slot)
{
    const rgs_cell_index *cells = j->scope.cells;
    slot->row = cells ? cells->order.atom[item] : item;
    slot->scans = slot->query.size = slot->query.found = 0;
    slot->stalled = false;
    slot->query.sample = (int32_t)(slot->row * j->products->samples / j->scope.count);
}

static rogsure_status keep_rows(const job *j, worker_state *worker, int64_t count)
{
    const int64_t views = j->products->views;
    int64_t entries = 0;
    for (int64_t s = 0; s < count; s++)
        entries += worker->slots[s].query.size;
    int32_t *members = RGS_ALLOC_RAW(&worker->results, int32_t, entries);
    float *weights = RGS_ALLOC_RAW(&worker->results, float, (entries) * (views));
    RGS_TRY(worker->results.status);
    for (const rgs_slot *slot = worker->slots; slot < worker->slots + count; slot++) {
        const rgs_query *query = &slot->query;
        j->rows[slot->row] = (row){members, weights};
        j->offsets[slot->row + 1] = query->size;
        memcpy(members, query->members, (size_t)query->size * sizeof *members);
        members += query->size;
        for (int64_t t = 0; t < views; t++, weights += query->size)
            memcpy(weights, query->weights + t * query->capacity,
                   (size_t)query->size * sizeof *weights);
        worker->outcome.scans += slot->scans;
        worker->outcome.stalled |= slot->stalled;
    }
    return ROGSURE_OK;
}

static rogsure_status solve_items(void *argument, int64_t first, int64_t end, int index)
{
    const job *j = argument;
    worker_state *worker = &j->workers[index];
    rgs_slot *open[SLOTS_FOR_CELLS];
    rgs_query *queries[SLOTS_FOR_CELLS];
    int64_t count = end - first;
    for (int64_t s = 0; s < count; s++)
        begin(j, first + s, open[s] = &worker->slots[s]);
    for (;;) {
        int64_t asking = 0;
        for (int64_t s = 0; s < count; s++) {
            rgs_slot *slot = open[s];
            if (!j->solver->advance(worker->workspace, slot))
                continue;
            RGS_DISPATCH(j->context->isa, rgs_renew_query)(j->products, &slot->query);
            slot->scans++;
            open[asking] = slot;
            queries[asking++] = &slot->query;
        }
        count = asking;
        if (count == 0)
            return keep_rows(j, worker, end - first);
        if (j->scope.cells)
            RGS_TRY(rgs_scan_cells(j->context, j->products, j->scope.cells, j->solver->score,
                                   queries, count, worker->scan_scratch));
        else
            rgs_scan(j->context->isa, j->products, j->solver->score, 0, j->products->atoms, queries,
                     count, worker->scan_scratch);
    }
}

static rogsure_status place_rows(void *argument, int64_t first, int64_t end, int worker)
{
    const job *j = argument;
    for (int64_t i = first; i < end; i++) {
        const int64_t at = j->offsets[i], size = j->offsets[i + 1] - at;
        memcpy(j->w->indices + at, j->rows[i].members, (size_t)size * sizeof *j->w->indices);
        for (int64_t t = 0; t < j->products->views; t++)
            for (int64_t a = 0; a < size; a++)
                j->w[t].values[at + a] = j->rows[i].weights[t * size + a];
    }
    return ROGSURE_OK;
}

static rogsure_status assemble(rgs_context *context, job *j, rgs_arena *arena)
{
    const int64_t n = j->scope.count, views = j->products->views;
    for (int64_t i = 0; i < n; i++)
        j->offsets[i + 1] += j->offsets[i];
    const int64_t entries = j->offsets[n];
    int32_t *indices = RGS_ALLOC_RAW(arena, int32_t, entries);
    double *values = RGS_ALLOC_RAW(arena, double, (views) * (entries));
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        j->w[t] =
            (rogsure_sparse){{0}, n, j->products->atoms, j->offsets, indices, values + t * entries};
    return rgs_parallel(context, NULL, n, SLOTS_FOR_CELLS, place_rows, j);
}

rogsure_status rgs_scan_and_solve(rgs_context *context, const rgs_products *products,
                                  const rgs_inner_solver *solver, rgs_scope scope, rgs_arena *arena,
                                  rogsure_sparse *w, rgs_outcome *outcome)
{
    const int64_t slots = scope.cells ? SLOTS_FOR_CELLS : RGS_SCAN_BLOCK;
    RGS_SCRATCH(scratch);
    job j = {.context = context,
             .products = products,
             .solver = solver,
             .scope = scope,
             .workers = RGS_ALLOC(&scratch, worker_state, context->threads),
             .rows = RGS_ALLOC_RAW(&scratch, row, scope.count),
             .offsets = RGS_ALLOC(arena, int64_t, scope.count + 1),
             .w = w};
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int worker = 0; worker < context->threads; worker++)
        RGS_TRY(equip(&j, slots, &scratch, &j.workers[worker]));
    const rogsure_status status =
        rgs_parallel(context, scope.stage, scope.count, slots, solve_items, &j);
    for (worker_state *worker = j.workers; worker < j.workers + context->threads; worker++) {
        rgs_arena_move(&scratch, &worker->results);
        outcome->scans += worker->outcome.scans;
        outcome->stalled |= worker->outcome.stalled;
    }
    RGS_TRY(status);
    outcome->approximate |= scope.cells != NULL;
    return assemble(context, &j, arena);
}
