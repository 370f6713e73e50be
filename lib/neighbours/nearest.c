#include "neighbours/nearest.h"

#include <math.h>

#include "core/numbers.h"
#include "core/random.h"
#include "core/team.h"

typedef struct nearest_job {
    const rgs_context *context;
    const rgs_products *products;
    rgs_search search;
    const rogsure_sparse *nearest;
    float *scratch; /* per worker, as is the next */
    double *hits;
} nearest_job;

static rogsure_status search_block(void *argument, int64_t first, int64_t end, int worker)
{
    const nearest_job *job = argument;
    const int64_t count = job->search.count, window = job->search.window;
    rgs_query storage[RGS_SCAN_BLOCK], *queries[RGS_SCAN_BLOCK];
    for (int64_t q = 0; q < end - first; q++) {
        storage[q] = (rgs_query){
            .sample = (int32_t)(first + q),
            .floor = -INFINITY,
            .wanted = count,
            .hits = job->hits + (worker * RGS_SCAN_BLOCK + q) * rgs_hit_capacity(count),
        };
        queries[q] = &storage[q];
    }
    /* A window may be drawn to stick out, and is moved back in, or the ends would be missed. */
    rgs_random random = rgs_random_stream(job->context->seed, (uint64_t)first);
    const int64_t drawn = rgs_random_below(&random, job->products->atoms + window) - window;
    const int64_t start = RGS_MAX(0, RGS_MIN(drawn, job->products->atoms - window));
    rgs_scan(job->context->isa, job->products, job->search.score, start, start + window, queries,
             end - first, job->scratch + worker * rgs_scan_scratch(job->products));
    for (int64_t q = 0; q < end - first; q++)
        for (int64_t h = 0; h < count; h++) {
            job->nearest->indices[(first + q) * count + h] = rgs_hit_atom(storage[q].hits[h]);
            job->nearest->values[(first + q) * count + h] = rgs_hit_score(storage[q].hits[h]);
        }
    return ROGSURE_OK;
}

rogsure_status rgs_nearest(rgs_context *context, const rgs_products *products, rgs_search search,
                           rgs_arena *arena, rogsure_sparse *nearest)
{
    search.window = RGS_MIN(search.window, products->atoms);
    search.count = RGS_MIN(search.count, search.window - products->self);
    const int64_t n = search.samples, workers = context->threads;
    *nearest = rgs_sparse_alloc(arena, n, products->atoms, n * search.count);
    RGS_SCRATCH(scratch);
    nearest_job job = {
        context,
        products,
        search,
        nearest,
        RGS_ALLOC_RAW(&scratch, float, workers *rgs_scan_scratch(products)),
        RGS_ALLOC_RAW(&scratch, double, workers *RGS_SCAN_BLOCK *rgs_hit_capacity(search.count))};
    RGS_TRY(arena->status);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i <= n; i++)
        nearest->offsets[i] = i * search.count;
    /* Smaller blocks see more different windows. */
    const int64_t block = search.window < products->atoms ? RGS_SCAN_BLOCK / 3 : RGS_SCAN_BLOCK;
    return rgs_parallel(context, NULL, search.count > 0 ? n : 0, block, search_block, &job);
}
