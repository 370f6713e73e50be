/* Shares the samples out among threads, and joins their coefficients. */
#include "solvers/working_set.h"

#include "core/numbers.h"
#include "core/team.h"
#include "solvers/block_solver.h"

/* The results of one block of samples, kept until the sizes of all are known. */
typedef struct block {
    struct block *next;
    int64_t count;
    int32_t samples[RGS_SCAN_BLOCK];
    int32_t *members;
    float *weights; /* entries x views */
} block;

typedef struct worker_state {
    rgs_block_solver solver;
    rgs_arena memory; /* holds `blocks` */
    block *blocks;
    rgs_outcome outcome;
} worker_state;

typedef struct job {
    const rgs_products *products;
    const rgs_pools *pools;
    worker_state *workers;
    int64_t *offsets; /* first each sample's size, one place on */
} job;

/* `names` translates the indices of `products` into those of the whole problem; NULL if it is that.
 */
static rogsure_status solve_and_keep(const job *j, worker_state *state,
                                     const rgs_products *products, const int32_t *names,
                                     int64_t first, int64_t end)
{
    rgs_solve_block(&state->solver, products, first, end, &state->outcome);
    const rgs_query *queries = state->solver.query;
    const int64_t views = products->views, count = end - first;
    int64_t entries = 0;
    for (int64_t q = 0; q < count; q++)
        entries += queries[q].size;
    block *kept = RGS_ALLOC_RAW(&state->memory, block, 1);
    int32_t *members = RGS_ALLOC_RAW(&state->memory, int32_t, entries);
    float *weights = RGS_ALLOC_RAW(&state->memory, float, (entries) * (views));
    RGS_TRY(state->memory.status);
    *kept = (block){.next = state->blocks, .count = count, .members = members, .weights = weights};
    state->blocks = kept;
    for (int64_t q = 0; q < count; q++) {
        const rgs_query *query = &queries[q];
        kept->samples[q] = names ? names[query->sample] : query->sample;
        j->offsets[kept->samples[q] + 1] = query->size;
        for (int64_t a = 0; a < query->size; a++) {
            *members++ = names ? names[query->members[a]] : query->members[a];
            for (int64_t t = 0; t < views; t++)
                *weights++ = query->weights[t * query->capacity + a];
        }
    }
    return ROGSURE_OK;
}

static rogsure_status solve_on_all_atoms(void *argument, int64_t first, int64_t end, int worker)
{
    const job *j = argument;
    return solve_and_keep(j, &j->workers[worker], j->products, NULL, first, end);
}

static rogsure_status solve_on_pool(void *argument, int64_t index, int64_t end, int worker)
{
    const job *j = argument;
    const rgs_pool *pool = &j->pools->pool[index];
    RGS_SCRATCH(scratch);
    rgs_context alone = {.threads = 1};
    rgs_products local;
    RGS_TRY(rgs_products_select(j->products, pool->samples, pool->size, &scratch, &local));
    RGS_TRY(rgs_products_store(&alone, &local, &scratch));
    for (int64_t first = 0; first < pool->group; first += RGS_SCAN_BLOCK)
        RGS_TRY(solve_and_keep(j, &j->workers[worker], &local, pool->samples, first,
                               RGS_MIN(first + RGS_SCAN_BLOCK, pool->group)));
    return ROGSURE_OK;
}

typedef struct assembly {
    const block **blocks;
    const int64_t *offsets;
    int64_t views, entries;
    int32_t *indices;
    double *values; /* views x entries */
} assembly;

static rogsure_status place_block(void *argument, int64_t index, int64_t end, int worker)
{
    const assembly *all = argument;
    const block *kept = all->blocks[index];
    const int32_t *members = kept->members;
    const float *weights = kept->weights;
    for (int64_t q = 0; q < kept->count; q++)
        for (int64_t e = all->offsets[kept->samples[q]]; e < all->offsets[kept->samples[q] + 1];
             e++) {
            all->indices[e] = *members++;
            for (int64_t t = 0; t < all->views; t++)
                all->values[t * all->entries + e] = *weights++;
        }
    return ROGSURE_OK;
}

static rogsure_status assemble(rgs_context *context, const job *j, rgs_arena *arena,
                               rogsure_sparse *w, rgs_outcome *outcome)
{
    const rgs_products *products = j->products;
    const int64_t n = products->samples, views = products->views;
    for (int64_t i = 0; i < n; i++)
        j->offsets[i + 1] += j->offsets[i];
    const int64_t entries = j->offsets[n];
    RGS_SCRATCH(scratch);
    assembly all = {RGS_ALLOC_RAW(&scratch, const block *, n),
                    j->offsets,
                    views,
                    entries,
                    RGS_ALLOC_RAW(arena, int32_t, entries),
                    RGS_ALLOC_RAW(arena, double, (views) * (entries))};
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        w[products->view[t].number] = (rogsure_sparse){
            {0}, n, products->atoms, j->offsets, all.indices, all.values + t * entries};
    int64_t count = 0;
    for (const worker_state *state = j->workers; state < j->workers + context->threads; state++) {
        for (const block *kept = state->blocks; kept; kept = kept->next)
            all.blocks[count++] = kept;
        outcome->scans += state->outcome.scans;
        outcome->stalled |= state->outcome.stalled;
    }
    return rgs_parallel(context, NULL, count, 1, place_block, &all);
}

rogsure_status rgs_working_set(rgs_context *context, const rgs_products *products,
                               const rgs_pools *pools, rgs_penalty penalty, rgs_arena *arena,
                               rogsure_sparse *w, rgs_outcome *outcome)
{
    const int64_t n = products->samples;
    RGS_SCRATCH(scratch);
    job j = {products, pools, RGS_ALLOC(&scratch, worker_state, context->threads),
             RGS_ALLOC(arena, int64_t, n + 1)};
    for (int worker = 0; worker < context->threads && scratch.status == ROGSURE_OK; worker++)
        rgs_block_solver_init(&j.workers[worker].solver, products, penalty, context->isa, &scratch);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    const rogsure_status status =
        pools ? rgs_parallel(context, "coefficients", pools->count, 1, solve_on_pool, &j)
              : rgs_parallel(context, "coefficients", n, RGS_SCAN_BLOCK, solve_on_all_atoms, &j);
    for (int worker = 0; worker < context->threads; worker++)
        rgs_arena_move(&scratch, &j.workers[worker].memory);
    RGS_TRY(status);
    return assemble(context, &j, arena, w, outcome);
}
