#include "solvers/working_set.h"

#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "neighbours/lanes.h"
#include "neighbours/scan.h"
#include "solvers/group_lasso.h"

/* A sample's set grows by about GROWTH atoms a scan, to at most LARGEST_SET. */
enum { GROWTH = 32, LARGEST_SET = 512, MOST_SCANS = 50 };

/* Correlations of unit vectors are only this accurate in single precision. */
static const float RESOLUTION = 2e-6F;

/* The results of one block of samples, kept until the sizes of all are known. */
typedef struct block_result {
    rgs_arena memory;
    int32_t *members;
    float *weights; /* entries x views */
    rgs_outcome outcome;
} block_result;

typedef struct workspace {
    rgs_query query[RGS_SCAN_BLOCK];
    float lambda[RGS_SCAN_BLOCK];
    rgs_group_lasso problem;
    float *gathered; /* the features of a set's atoms, and of its sample, in one view */
    float *scan_scratch, *lasso_scratch;
    int32_t *index;
} workspace;

typedef struct solver {
    const rgs_products *products;
    rgs_penalty penalty;
    rgs_isa isa;
    int64_t capacity;
    workspace *workspaces;
    block_result *results;
    int64_t *offsets; /* first each sample's size, one place on */
} solver;

static void allocate_workspace(const solver *s, rgs_arena *arena, workspace *space)
{
    const int64_t views = s->products->views, capacity = s->capacity;
    const int64_t hits = rgs_hit_capacity(capacity / 2 + GROWTH);
    int64_t widest = 0;
    for (int64_t t = 0; t < views; t++)
        if (!s->products->view[t].gram)
            widest = RGS_MAX(widest, s->products->view[t].width);
    int32_t *members = RGS_ALLOC_RAW(arena, int32_t, RGS_SCAN_BLOCK * capacity);
    float *weights = RGS_ALLOC_RAW(arena, float, RGS_SCAN_BLOCK *views *capacity);
    double *all_hits = RGS_ALLOC_RAW(arena, double, RGS_SCAN_BLOCK *hits);
    space->problem = (rgs_group_lasso){
        .views = views,
        .gram = RGS_ALLOC_RAW(arena, float, views *capacity *capacity),
        .target = RGS_ALLOC_RAW(arena, float, views *capacity),
        .weights = RGS_ALLOC_RAW(arena, float, views *capacity),
        .rho = (float)s->penalty.rho,
        .tau = (float)s->penalty.tau,
        .nonnegative = s->penalty.nonnegative,
    };
    space->gathered = RGS_ALLOC_RAW(arena, float, capacity *widest);
    space->scan_scratch = RGS_ALLOC_RAW(arena, float, rgs_scan_scratch(s->products));
    space->lasso_scratch = RGS_ALLOC_RAW(arena, float, rgs_group_lasso_scratch(views, capacity));
    space->index = RGS_ALLOC_RAW(arena, int32_t, capacity);
    for (int64_t q = 0; q < RGS_SCAN_BLOCK && arena->status == ROGSURE_OK; q++)
        space->query[q] = (rgs_query){.capacity = capacity,
                                      .members = members + q * capacity,
                                      .weights = weights + q * views * capacity,
                                      .hits = all_hits + q * hits};
}

/* Fills the problem's Gram matrix and correlations for one view. */
static void gather_view(const rgs_products *products, int64_t t, const rgs_query *query,
                        workspace *space)
{
    const rgs_view_products *view = &products->view[t];
    const int64_t size = query->size, stride = space->problem.stride, m = view->width;
    const int32_t *members = query->members;
    float *gram = space->problem.gram + t * size * stride;
    float *target = space->problem.target + t * stride;
    if (view->gram) {
        for (int64_t a = 0; a < size; a++) {
            const float *row = view->gram + members[a] * products->gram_stride;
            for (int64_t b = 0; b <= a; b++)
                gram[a * stride + b] = gram[b * stride + a] = row[members[b]];
            target[a] = view->gram[query->sample * products->gram_stride + members[a]];
        }
        return;
    }
    for (int64_t a = 0; a < size; a++)
        memcpy(space->gathered + a * m, view->atoms + members[a] * products->stride,
               (size_t)m * sizeof(float));
    rgs_sgemm(RGS_NT, size, size, m, 1, space->gathered, m, space->gathered, m, 0, gram, stride);
    rgs_sgemm(RGS_NT, 1, size, m, 1, view->samples + query->sample * products->stride, m,
              space->gathered, m, 0, target, stride);
}

static void drop_unused(const rgs_group_lasso *problem, rgs_query *query)
{
    int64_t kept = 0;
    for (int64_t a = 0; a < query->size; a++) {
        bool used = false;
        for (int64_t t = 0; t < problem->views; t++) {
            const float weight = problem->weights[t * problem->stride + a];
            query->weights[t * query->capacity + kept] = weight;
            used |= weight != 0;
        }
        query->members[kept] = query->members[a];
        kept += used;
    }
    query->size = kept;
}

/* Adds the atoms that the scan found, and solves on the set. Returns whether that converged. */
static bool extend_and_solve(const solver *s, workspace *space, rgs_query *query, float lambda)
{
    rgs_group_lasso *problem = &space->problem;
    const int64_t views = problem->views, known = query->size;
    for (int64_t h = 0; h < query->found; h++)
        query->members[query->size++] = rgs_hit_atom(query->hits[h]);
    const int64_t stride = problem->stride = rgs_round_up(query->size, RGS_LANES);
    problem->size = query->size;
    problem->lambda = lambda;
    problem->tolerance = fmaxf(0.5F * (float)s->penalty.tolerance * lambda, RESOLUTION);
    if (stride > query->size)
        memset(problem->gram, 0, (size_t)(views * query->size * stride) * sizeof(float));
    memset(problem->target, 0, (size_t)(views * stride) * sizeof(float));
    memset(problem->weights, 0, (size_t)(views * stride) * sizeof(float));
    for (int64_t t = 0; t < views; t++) {
        gather_view(s->products, t, query, space);
        memcpy(problem->weights + t * stride, query->weights + t * query->capacity,
               (size_t)known * sizeof(float));
    }
    const bool converged =
        RGS_DISPATCH(s->isa, rgs_group_lasso_solve)(problem, space->lasso_scratch, space->index);
    drop_unused(problem, query);
    return converged;
}

static float choose_lambda(const solver *s, const rgs_query *query)
{
    float best = 0;
    for (int64_t h = 0; h < query->found; h++)
        best = fmaxf(best, rgs_hit_score(query->hits[h]));
    const double spread = 1 + s->penalty.rho * sqrt((double)s->products->views);
    return (float)(sqrtf(best) / (s->penalty.gamma * spread));
}

/* Sets up the next scan to fill the set to whole groups of lanes. False if there is no room. */
static bool ask_for_violators(const solver *s, rgs_query *query, float lambda)
{
    const float bound = lambda + fmaxf((float)s->penalty.tolerance * lambda, 4 * RESOLUTION);
    const int64_t grown = query->size + RGS_MAX(GROWTH - RGS_LANES / 2, query->size / 2);
    query->floor = bound * bound;
    query->margin = (float)s->penalty.rho * lambda;
    query->wanted = RGS_MIN(rgs_round_up(grown, RGS_LANES), s->capacity) - query->size;
    return query->wanted > 0;
}

static rogsure_status keep_block(const solver *s, const workspace *space, int64_t first,
                                 int64_t end, block_result *result)
{
    const int64_t views = s->products->views;
    int64_t entries = 0;
    for (int64_t i = first; i < end; i++)
        entries += s->offsets[i + 1] = space->query[i - first].size;
    int32_t *members = result->members = RGS_ALLOC_RAW(&result->memory, int32_t, entries);
    float *weights = result->weights = RGS_ALLOC_RAW(&result->memory, float, entries *views);
    RGS_TRY(result->memory.status);
    for (const rgs_query *query = space->query; query < space->query + (end - first); query++)
        for (int64_t a = 0; a < query->size; a++) {
            *members++ = query->members[a];
            for (int64_t t = 0; t < views; t++)
                *weights++ = query->weights[t * query->capacity + a];
        }
    return ROGSURE_OK;
}

static rogsure_status solve_block(void *argument, int64_t first, int64_t end, int worker)
{
    const solver *s = argument;
    workspace *space = &s->workspaces[worker];
    block_result *result = &s->results[first / RGS_SCAN_BLOCK];
    const rgs_score score = s->penalty.nonnegative ? RGS_SCORE_POSITIVE : RGS_SCORE_SIGNED;
    rgs_query *open[RGS_SCAN_BLOCK];
    int64_t count = end - first;
    for (int64_t q = 0; q < count; q++) {
        open[q] = &space->query[q];
        open[q]->sample = (int32_t)(first + q);
        open[q]->size = 0;
        ask_for_violators(s, open[q], 0);
    }
    const int64_t scans = s->penalty.scans > 0 ? s->penalty.scans : MOST_SCANS;
    for (int64_t scan = 0; scan < scans && count > 0; scan++) {
        RGS_DISPATCH(s->isa, rgs_scan)
        (s->products, score, 0, s->products->atoms, open, count, space->scan_scratch);
        result->outcome.scans += count;
        int64_t still_open = 0;
        for (int64_t q = 0; q < count; q++) {
            rgs_query *query = open[q];
            float *lambda = &space->lambda[query - space->query];
            if (query->found == 0)
                continue;
            if (scan == 0)
                *lambda = choose_lambda(s, query);
            if (extend_and_solve(s, space, query, *lambda) && ask_for_violators(s, query, *lambda))
                open[still_open++] = query;
            else
                result->outcome.stalled = true;
        }
        count = still_open;
    }
    result->outcome.stalled |= count > 0 && s->penalty.scans == 0;
    return keep_block(s, space, first, end, result);
}

static rogsure_status assemble(const solver *s, rgs_arena *arena, rogsure_sparse *w,
                               rgs_outcome *outcome)
{
    const rgs_products *products = s->products;
    const int64_t n = products->samples, views = products->views;
    for (int64_t i = 0; i < n; i++)
        s->offsets[i + 1] += s->offsets[i];
    const int64_t entries = s->offsets[n];
    int32_t *indices = RGS_ALLOC_RAW(arena, int32_t, entries);
    double *values = RGS_ALLOC_RAW(arena, double, views *entries);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        w[products->view[t].number] =
            (rogsure_sparse){{0}, n, products->atoms, s->offsets, indices, values + t * entries};

    for (int64_t first = 0; first < n; first += RGS_SCAN_BLOCK) {
        block_result *result = &s->results[first / RGS_SCAN_BLOCK];
        const int64_t start = s->offsets[first],
                      end = s->offsets[RGS_MIN(first + RGS_SCAN_BLOCK, n)];
        for (int64_t e = start; e < end; e++) {
            indices[e] = result->members[e - start];
            for (int64_t t = 0; t < views; t++)
                values[t * entries + e] = result->weights[(e - start) * views + t];
        }
        outcome->scans += result->outcome.scans;
        outcome->stalled |= result->outcome.stalled;
        rgs_arena_free(&result->memory);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_working_set(rgs_context *context, const rgs_products *products,
                               rgs_penalty penalty, rgs_arena *arena, rogsure_sparse *w,
                               rgs_outcome *outcome)
{
    const int64_t n = products->samples, blocks = rgs_ceil_div(n, RGS_SCAN_BLOCK);
    RGS_SCRATCH(scratch);
    solver s = {
        .products = products,
        .penalty = penalty,
        .isa = context->isa,
        .capacity = RGS_MIN(LARGEST_SET, rgs_round_up(products->atoms + 1, RGS_LANES)),
        .workspaces = RGS_ALLOC_RAW(&scratch, workspace, context->threads),
        .results = RGS_ALLOC(&scratch, block_result, blocks),
        .offsets = RGS_ALLOC(arena, int64_t, n + 1),
    };
    for (int worker = 0; worker < context->threads && scratch.status == ROGSURE_OK; worker++)
        allocate_workspace(&s, &scratch, &s.workspaces[worker]);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    rogsure_status status =
        rgs_parallel(context, "coefficients", n, RGS_SCAN_BLOCK, solve_block, &s);
    if (status == ROGSURE_OK)
        status = assemble(&s, arena, w, outcome);
    for (int64_t block = 0; block < blocks; block++)
        rgs_arena_free(&s.results[block].memory);
    return status;
}
