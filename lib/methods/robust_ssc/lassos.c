/* The active-set method as the driver's inner solver. A sample is done when a scan finds nothing
 * that improves it, which proves it optimal. */
#include "methods/robust_ssc/lassos.h"

#include <math.h>
#include <string.h>

#include "core/report.h"
#include "solvers/driver.h"

/* A scan brings this many atoms more than the support has. */
enum { HITS = 32, MOST_HITS = HITS + RGS_MOST_ACTIVE, MOST_SCANS = 100 };

typedef struct workspace {
    const rgs_products *products;
    const rgs_lassos *lassos;
    rgs_isa isa;
    rgs_active_set set;
} workspace;

static void *equip(const void *settings, const rgs_products *products, rgs_isa isa,
                   rgs_arena *arena)
{
    float *panel = RGS_ALLOC_RAW(arena, float, RGS_WIDEST_PANEL * products->stride);
    workspace *space = RGS_ALLOC_RAW(arena, workspace, 1);
    if (space) {
        space->products = products;
        space->lassos = settings;
        space->isa = isa;
        space->set.panel = panel;
    }
    return space;
}

static void restart(rgs_lasso_point *point, rgs_goal goal, double level)
{
    point->goal = goal;
    point->level = level;
    point->size = 0;
    point->lambda = 0;
    point->full = false;
}

/* Solves on the members and the hits. Returns whether the point needs another scan. */
static bool take_hits(workspace *space, rgs_slot *slot)
{
    rgs_lasso_point *point = slot->state;
    rgs_active_set *set = &space->set;
    memcpy(set->atoms, point->members, (size_t)point->size * sizeof *set->atoms);
    set->count = point->size;
    for (int64_t h = 0; h < slot->query.found; h++)
        set->atoms[set->count++] = rgs_hit_atom(slot->query.hits[h]);
    const bool moved = RGS_DISPATCH(space->isa, rgs_improve_lasso)(space->products, set, point);
    const bool exhausted = moved && slot->scans >= MOST_SCANS;
    slot->stalled |= exhausted || (point->goal == RGS_GOAL_LAMBDA && point->full);
    return moved && !exhausted && !point->full;
}

static rgs_first_step describe(const rgs_lasso_point *point)
{
    rgs_first_step step = {.unexplained = point->unexplained,
                           .size = point->size,
                           .unreachable = point->full || point->lambda <= RGS_LEAST_LAMBDA};
    for (int64_t a = 0; a < point->size; a++) {
        step.norm += fabs(point->weights[a]);
        step.squared_length += point->weights[a] * point->weights[a];
    }
    return step;
}

/* Takes a sample one stage further. Returns whether it needs another scan. */
static bool proceed(workspace *space, rgs_slot *slot)
{
    const rgs_lassos *lassos = space->lassos;
    rgs_lasso_point *point = slot->state;
    if (slot->scans == 0) {
        point->sample = slot->query.sample;
        restart(point, lassos->goal, lassos->level);
        return true;
    }
    if (take_hits(space, slot))
        return true;
    if (point->goal == RGS_GOAL_LAMBDA)
        return false;
    const rgs_first_step step = lassos->first[slot->row] = describe(point);
    if (lassos->scale == 0 || step.norm == 0)
        return false;
    /* The second lasso mostly uses atoms of the first, which are still in the set. */
    restart(point, RGS_GOAL_LAMBDA, lassos->scale / step.norm);
    RGS_DISPATCH(space->isa, rgs_improve_lasso)(space->products, &space->set, point);
    return true;
}

static bool advance(void *space, rgs_slot *slot)
{
    const bool open = proceed(space, slot);
    const rgs_lasso_point *point = slot->state;
    rgs_query *query = &slot->query;
    query->size = point->size;
    for (int64_t a = 0; a < point->size; a++) {
        query->members[a] = point->members[a];
        query->weights[a] = (float)point->weights[a];
    }
    query->floor = 0;
    query->margin = (float)point->lambda;
    query->wanted = HITS + point->size;
    return open;
}

rogsure_status rgs_solve_lassos(rgs_context *context, const rgs_products *products,
                                rgs_lassos lassos, rgs_arena *arena, rogsure_sparse *w)
{
    const rgs_inner_solver solver = {.settings = &lassos,
                                     .score = RGS_SCORE_SIGNED,
                                     .most_members = RGS_MOST_ACTIVE,
                                     .most_wanted = MOST_HITS,
                                     .state_size = sizeof(rgs_lasso_point),
                                     .equip = equip,
                                     .advance = advance};
    const rgs_scope scope = {lassos.count, NULL, lassos.scale > 0 ? "coefficients" : NULL};
    rgs_outcome outcome = {0};
    RGS_TRY(rgs_scan_and_solve(context, products, &solver, scope, arena, w, &outcome));
    return rgs_report_convergence(context, "the lasso of some samples", !outcome.stalled);
}
