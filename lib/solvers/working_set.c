#include "solvers/working_set.h"

#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "neighbours/lanes.h"
#include "solvers/group_lasso.h"

/* A sample's set grows by about GROWTH atoms a scan, two whole groups of lanes. The other two
 * bound the memory and the time of a sample that no few atoms explain. */
enum { GROWTH = 32, LARGEST_SET = 512, MOST_SCANS = 50 };

/* Correlations of unit vectors are only this accurate in single precision. */
static const float RESOLUTION = 2e-6F;

typedef struct workspace {
    const rgs_products *products;
    rgs_penalty penalty;
    rgs_isa isa;
    rgs_group_lasso problem;
    float *panel, *lasso_scratch;
} workspace;

static int64_t largest_set(rgs_penalty penalty, int64_t atoms)
{
    const int64_t reachable =
        penalty.scans > 0 ? (penalty.scans + 1) * penalty.scans * GROWTH / 2 : atoms + 1;
    return RGS_MIN(LARGEST_SET, rgs_round_up(RGS_MIN(reachable + RGS_LANES, atoms + 1), RGS_LANES));
}

static void *equip(const void *settings, const rgs_products *products, rgs_isa isa,
                   rgs_arena *arena)
{
    const rgs_penalty *penalty = settings;
    const int64_t views = products->views, capacity = largest_set(*penalty, products->atoms);
    const workspace space = {
        .products = products,
        .penalty = *penalty,
        .isa = isa,
        .problem = {.views = views,
                    .gram = RGS_ALLOC_RAW(arena, float, (views * capacity + 1) * capacity),
                    .target = RGS_ALLOC_RAW(arena, float, (views) * (capacity)),
                    .weights = RGS_ALLOC_RAW(arena, float, (views) * (capacity)),
                    .rho = (float)penalty->rho,
                    .tau = (float)penalty->tau,
                    .nonnegative = penalty->nonnegative},
        .panel = RGS_ALLOC_RAW(arena, float, RGS_WIDEST_PANEL * products->stride),
        .lasso_scratch = RGS_ALLOC_RAW(arena, float, rgs_group_lasso_scratch(views, capacity)),
    };
    return RGS_CLONE(arena, workspace, &space, 1);
}

/* Fills the problem's Gram matrix and correlations for one view. The correlations are made as one
 * more row of the matrix, where the next view will start. */
static void gather_view(const workspace *s, int64_t t, const rgs_query *query)
{
    const rgs_products *products = s->products;
    const rgs_view_products *view = &products->view[t];
    const int64_t size = query->size, stride = s->problem.stride;
    const int32_t *members = query->members;
    float *gram = s->problem.gram + t * size * stride, *target = gram + size * stride;
    if (view->gram) {
        for (int64_t a = 0; a < size; a++) {
            const float *row = view->gram + members[a] * products->gram_stride;
            for (int64_t b = 0; b <= a; b++)
                gram[a * stride + b] = gram[b * stride + a] = row[members[b]];
            target[a] = view->gram[query->sample * products->gram_stride + members[a]];
        }
    } else {
        const float *rows[LARGEST_SET + 1];
        for (int64_t a = 0; a < size; a++)
            rows[a] = view->atoms + members[a] * products->stride;
        rows[size] = view->samples + query->sample * products->stride;
        const rgs_gram_task task = {rows, size + 1, size, view->width, gram, stride};
        RGS_DISPATCH(s->isa, rgs_multiply_rows)(&task, 0, size, s->panel);
    }
    for (int64_t a = 0; stride > size && a <= size; a++)
        memset(gram + a * stride + size, 0, (size_t)(stride - size) * sizeof *gram);
    memcpy(s->problem.target + t * stride, target, (size_t)stride * sizeof *target);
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
static bool extend_and_solve(workspace *s, rgs_query *query, float lambda)
{
    rgs_group_lasso *problem = &s->problem;
    const int64_t views = problem->views, known = query->size;
    for (int64_t h = 0; h < query->found; h++)
        query->members[query->size++] = rgs_hit_atom(query->hits[h]);
    const int64_t stride = problem->stride = rgs_round_up(query->size, RGS_LANES);
    problem->size = query->size;
    problem->lambda = lambda;
    /* Well inside the scan's bound, so that an atom just dropped is not found again. */
    problem->tolerance = fmaxf(0.5F * (float)s->penalty.tolerance * lambda, RESOLUTION);
    memset(problem->weights, 0, (size_t)(views * stride) * sizeof(float));
    for (int64_t t = 0; t < views; t++) {
        gather_view(s, t, query);
        memcpy(problem->weights + t * stride, query->weights + t * query->capacity,
               (size_t)known * sizeof(float));
    }
    const bool converged = RGS_DISPATCH(s->isa, rgs_group_lasso_solve)(problem, s->lasso_scratch);
    drop_unused(problem, query);
    return converged;
}

static float choose_lambda(const workspace *s, const rgs_query *query)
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
static bool ask_for_violators(const workspace *s, rgs_query *query, float lambda)
{
    const float bound = lambda + fmaxf((float)s->penalty.tolerance * lambda, 4 * RESOLUTION);
    const int64_t grown = query->size + RGS_MAX(GROWTH - RGS_LANES / 2, query->size / 2);
    query->floor = bound * bound;
    query->margin = (float)s->penalty.rho * lambda;
    query->wanted = RGS_MIN(rgs_round_up(grown, RGS_LANES), query->capacity) - query->size;
    return query->wanted > 0;
}

/* A slot's state is its lambda. */
static bool advance(void *space, rgs_slot *slot)
{
    workspace *s = space;
    rgs_query *query = &slot->query;
    float *lambda = slot->state;
    if (slot->scans == 0)
        return ask_for_violators(s, query, 0);
    if (query->found == 0)
        return false;
    if (slot->scans == 1)
        *lambda = choose_lambda(s, query);
    slot->stalled = !extend_and_solve(s, query, *lambda) || !ask_for_violators(s, query, *lambda) ||
                    (s->penalty.scans == 0 && slot->scans == MOST_SCANS);
    return !slot->stalled && slot->scans != s->penalty.scans;
}

rgs_inner_solver rgs_working_set_solver(const rgs_penalty *penalty, const rgs_products *products)
{
    const int64_t capacity = largest_set(*penalty, products->atoms);
    return (rgs_inner_solver){.settings = penalty,
                              .score = penalty->nonnegative ? RGS_SCORE_POSITIVE : RGS_SCORE_SIGNED,
                              .most_members = capacity,
                              .most_wanted = capacity / 2 + GROWTH,
                              .state_size = sizeof(float),
                              .equip = equip,
                              .advance = advance};
}
