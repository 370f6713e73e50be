#include "solvers/block_solver.h"

#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "neighbours/lanes.h"

/* A sample's set grows by about GROWTH atoms a scan, to at most LARGEST_SET. */
enum { GROWTH = 32, LARGEST_SET = 512, MOST_SCANS = 50 };

/* Correlations of unit vectors are only this accurate in single precision. */
static const float RESOLUTION = 2e-6F;

static int64_t largest_set(rgs_penalty penalty, int64_t atoms)
{
    const int64_t reachable =
        penalty.scans > 0 ? (penalty.scans + 1) * penalty.scans * GROWTH / 2 : atoms + 1;
    return RGS_MIN(LARGEST_SET, rgs_round_up(RGS_MIN(reachable + RGS_LANES, atoms + 1), RGS_LANES));
}

void rgs_block_solver_init(rgs_block_solver *s, const rgs_products *products, rgs_penalty penalty,
                           rgs_isa isa, rgs_arena *arena)
{
    const int64_t views = products->views;
    const int64_t capacity = largest_set(penalty, products->atoms);
    *s = (rgs_block_solver){.penalty = penalty, .isa = isa};
    const int64_t hits = rgs_hit_capacity(capacity / 2 + GROWTH);
    int64_t widest = 0;
    for (int64_t t = 0; t < views; t++)
        widest = RGS_MAX(widest, products->view[t].width);
    int32_t *members = RGS_ALLOC_RAW(arena, int32_t, RGS_SCAN_BLOCK * capacity);
    float *weights = RGS_ALLOC_RAW(arena, float, (RGS_SCAN_BLOCK) * (views) * (capacity));
    double *all_hits = RGS_ALLOC_RAW(arena, double, (RGS_SCAN_BLOCK) * (hits));
    s->problem = (rgs_group_lasso){
        .views = views,
        .gram = RGS_ALLOC_RAW(arena, float, (views) * (capacity) * (capacity)),
        .target = RGS_ALLOC_RAW(arena, float, (views) * (capacity)),
        .weights = RGS_ALLOC_RAW(arena, float, (views) * (capacity)),
        .rho = (float)s->penalty.rho,
        .tau = (float)s->penalty.tau,
        .nonnegative = s->penalty.nonnegative,
    };
    s->gathered = RGS_ALLOC_RAW(arena, float, (capacity) * (widest));
    s->scan_scratch = RGS_ALLOC_RAW(arena, float, rgs_scan_scratch(products));
    s->lasso_scratch = RGS_ALLOC_RAW(arena, float, rgs_group_lasso_scratch(views, capacity));
    for (int64_t q = 0; q < RGS_SCAN_BLOCK && arena->status == ROGSURE_OK; q++)
        s->query[q] = (rgs_query){.capacity = capacity,
                                  .members = members + q * capacity,
                                  .weights = weights + q * views * capacity,
                                  .hits = all_hits + q * hits};
}

/* Fills the problem's Gram matrix and correlations for one view. */
static void gather_view(const rgs_products *products, int64_t t, const rgs_query *query,
                        const rgs_block_solver *s)
{
    const rgs_view_products *view = &products->view[t];
    const int64_t size = query->size, stride = s->problem.stride, m = view->width;
    const int32_t *members = query->members;
    float *gram = s->problem.gram + t * size * stride;
    float *target = s->problem.target + t * stride;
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
        memcpy(s->gathered + a * m, view->atoms + members[a] * products->stride,
               (size_t)m * sizeof(float));
    rgs_sgemm(RGS_NT, size, size, m, 1, s->gathered, m, s->gathered, m, 0, gram, stride);
    rgs_sgemm(RGS_NT, 1, size, m, 1, view->samples + query->sample * products->stride, m,
              s->gathered, m, 0, target, stride);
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
static bool extend_and_solve(rgs_block_solver *s, const rgs_products *products, rgs_query *query,
                             float lambda)
{
    rgs_group_lasso *problem = &s->problem;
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
        gather_view(products, t, query, s);
        memcpy(problem->weights + t * stride, query->weights + t * query->capacity,
               (size_t)known * sizeof(float));
    }
    const bool converged = RGS_DISPATCH(s->isa, rgs_group_lasso_solve)(problem, s->lasso_scratch);
    drop_unused(problem, query);
    return converged;
}

static float choose_lambda(const rgs_block_solver *s, const rgs_query *query)
{
    if (s->penalty.lambda > 0)
        return (float)s->penalty.lambda;
    float best = 0;
    for (int64_t h = 0; h < query->found; h++)
        best = fmaxf(best, rgs_hit_score(query->hits[h]));
    const double spread = 1 + s->penalty.rho * sqrt((double)s->problem.views);
    return (float)(sqrtf(best) / (s->penalty.gamma * spread));
}

/* Sets up the next scan to fill the set to whole groups of lanes. False if there is no room. */
static bool ask_for_violators(const rgs_block_solver *s, rgs_query *query, float lambda)
{
    const float bound = lambda + fmaxf((float)s->penalty.tolerance * lambda, 4 * RESOLUTION);
    const int64_t grown = query->size + RGS_MAX(GROWTH - RGS_LANES / 2, query->size / 2);
    query->floor = bound * bound;
    query->margin = (float)s->penalty.rho * lambda;
    query->wanted = RGS_MIN(rgs_round_up(grown, RGS_LANES), query->capacity) - query->size;
    return query->wanted > 0;
}

void rgs_solve_block(rgs_block_solver *s, const rgs_products *products, int64_t first, int64_t end,
                     rgs_outcome *outcome)
{
    const rgs_score score = s->penalty.nonnegative ? RGS_SCORE_POSITIVE : RGS_SCORE_SIGNED;
    rgs_query *open[RGS_SCAN_BLOCK];
    int64_t count = end - first;
    for (int64_t q = 0; q < count; q++) {
        open[q] = &s->query[q];
        open[q]->sample = (int32_t)(first + q);
        open[q]->size = 0;
        ask_for_violators(s, open[q], 0);
    }
    const int64_t scans = s->penalty.scans > 0 ? s->penalty.scans : MOST_SCANS;
    for (int64_t scan = 0; scan < scans && count > 0; scan++) {
        RGS_DISPATCH(s->isa, rgs_scan)
        (products, score, 0, products->atoms, open, count, s->scan_scratch);
        outcome->scans += count;
        int64_t still_open = 0;
        for (int64_t q = 0; q < count; q++) {
            rgs_query *query = open[q];
            float *lambda = &s->lambda[query - s->query];
            if (query->found == 0)
                continue;
            if (scan == 0)
                *lambda = choose_lambda(s, query);
            if (extend_and_solve(s, products, query, *lambda) &&
                ask_for_violators(s, query, *lambda))
                open[still_open++] = query;
            else
                outcome->stalled = true;
        }
        count = still_open;
    }
    outcome->stalled |= count > 0 && s->penalty.scans == 0;
}
