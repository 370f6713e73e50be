/* Each sample alternates between a scan of all atoms, shared with other samples as one matrix
 * product, and an exact solve on what the scan found. It is done when a scan finds nothing that
 * improves it, which proves it optimal. */
#include "methods/robust_ssc/lassos.h"

#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "core/report.h"
#include "core/team.h"
#include "neighbours/scan.h"

/* A scan brings this many atoms more than the support has. */
enum { HITS = 32, MOST_HITS = HITS + RGS_MOST_ACTIVE, MOST_SCANS = 100 };

/* Tasks are long enough to keep the scans full, but leave work for all threads. */
enum { TASKS = 16, LONGEST_TASK = 8 * RGS_SCAN_BLOCK };

/* Atoms with this share of lambda are not violators yet, but may soon be. */
static const double NEAR = 0.6;

typedef struct slot {
    rgs_query query;
    rgs_lasso_point point;
    int64_t item, scans; /* `item` is -1 while the slot is free */
    bool second;
    int64_t neighbours; /* found by the first scan */
    int32_t neighbour[HITS];
    float weights[RGS_MOST_ACTIVE];
    double hits[2 * MOST_HITS + RGS_PADDING];
} slot;

typedef struct workspace {
    rgs_arena results;
    slot *slots;
    rgs_active_set *set;
    float *scan;
    bool stalled;
} workspace;

typedef struct lasso_row {
    int64_t size;
    const int32_t *members;
    const double *weights;
} lasso_row;

typedef struct lasso_job {
    const rgs_context *context;
    const rgs_products *products;
    rgs_lassos lassos;
    workspace *workspaces;
    lasso_row *rows; /* one for each item, in a workspace's arena */
} lasso_job;

static void restart(rgs_lasso_point *point, rgs_goal goal, double level)
{
    point->goal = goal;
    point->level = level;
    point->size = 0;
    point->lambda = 0;
    point->full = false;
}

static void begin(const lasso_job *job, slot *s, int64_t item)
{
    s->item = item;
    s->scans = 0;
    s->second = false;
    s->point.sample = (int32_t)(item * job->products->samples / job->lassos.count);
    restart(&s->point, job->lassos.goal, job->lassos.level);
}

static rgs_query *ask(slot *s)
{
    rgs_lasso_point *point = &s->point;
    for (int64_t a = 0; a < point->size; a++)
        s->weights[a] = (float)point->weights[a];
    s->query = (rgs_query){.sample = point->sample,
                           .size = point->size,
                           .capacity = RGS_MOST_ACTIVE,
                           .members = point->members,
                           .weights = s->weights,
                           .margin = (float)(NEAR * point->lambda),
                           .wanted = HITS + point->size,
                           .hits = s->hits};
    return &s->query;
}

/* Solves on the members and the hits. Returns whether the point needs another scan. */
static bool take_hits(const lasso_job *job, workspace *space, slot *s)
{
    rgs_active_set *set = space->set;
    memcpy(set->atoms, s->point.members, (size_t)s->point.size * sizeof *set->atoms);
    set->count = s->point.size;
    for (int64_t h = 0; h < s->query.found; h++)
        set->atoms[set->count++] = rgs_hit_atom(s->hits[h]);
    if (s->scans++ == 0) {
        s->neighbours = set->count;
        memcpy(s->neighbour, set->atoms, (size_t)set->count * sizeof *set->atoms);
    }
    const bool moved =
        RGS_DISPATCH(job->context->isa, rgs_improve_lasso)(job->products, set, &s->point);
    const bool exhausted = moved && s->scans >= MOST_SCANS;
    space->stalled |= exhausted || (s->second && s->point.full);
    return moved && !exhausted && !s->point.full;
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

/* The second lasso mostly uses members of the first, and the sample's nearest neighbours. */
static void begin_second(const lasso_job *job, rgs_active_set *set, slot *s, double lambda)
{
    const int64_t size = set->count = s->point.size;
    memcpy(set->atoms, s->point.members, (size_t)size * sizeof *set->atoms);
    for (int64_t h = 0; h < s->neighbours; h++) {
        int32_t repeats = 0;
        for (int64_t a = 0; a < size; a++)
            repeats += set->atoms[a] == s->neighbour[h];
        if (repeats == 0)
            set->atoms[set->count++] = s->neighbour[h];
    }
    s->second = true;
    restart(&s->point, RGS_GOAL_LAMBDA, lambda);
    RGS_DISPATCH(job->context->isa, rgs_improve_lasso)(job->products, set, &s->point);
}

/* Takes a slot one stage further after a scan, and frees it once its row is stored. */
static rogsure_status proceed(const lasso_job *job, workspace *space, slot *s)
{
    if (take_hits(job, space, s))
        return ROGSURE_OK;
    if (!s->second) {
        const rgs_first_step step = job->lassos.first[s->item] = describe(&s->point);
        if (job->lassos.scale > 0 && step.norm > 0) {
            begin_second(job, space->set, s, job->lassos.scale / step.norm);
            return ROGSURE_OK;
        }
    }
    const rgs_lasso_point *point = &s->point;
    job->rows[s->item] =
        (lasso_row){point->size, RGS_CLONE(&space->results, int32_t, point->members, point->size),
                    RGS_CLONE(&space->results, double, point->weights, point->size)};
    s->item = -1;
    return space->results.status;
}

static rogsure_status solve_items(void *argument, int64_t first, int64_t end, int worker)
{
    const lasso_job *job = argument;
    workspace *space = &job->workspaces[worker];
    slot *last = space->slots + RGS_MIN(RGS_SCAN_BLOCK, end - first);
    for (slot *s = space->slots; s < last; s++)
        s->item = -1;
    for (;;) {
        rgs_query *queries[RGS_SCAN_BLOCK];
        int64_t count = 0;
        for (slot *s = space->slots; s < last; s++) {
            if (s->item < 0 && first < end)
                begin(job, s, first++);
            if (s->item >= 0)
                queries[count++] = ask(s);
        }
        if (count == 0)
            return ROGSURE_OK;
        RGS_DISPATCH(job->context->isa, rgs_scan)
        (job->products, RGS_SCORE_SIGNED, 0, job->products->atoms, queries, count, space->scan);
        for (slot *s = space->slots; s < last; s++)
            if (s->item >= 0)
                RGS_TRY(proceed(job, space, s));
    }
}

static rogsure_status equip(const rgs_products *products, rgs_arena *arena, workspace *space)
{
    const int64_t rows = products->view->gram ? 0 : RGS_MIN(products->atoms, RGS_MOST_WORKING + 1);
    const int64_t features = rows * products->view->width;
    space->slots = RGS_ALLOC_RAW(arena, slot, RGS_SCAN_BLOCK);
    space->scan = RGS_ALLOC_RAW(arena, float, rgs_scan_scratch(products));
    space->set = RGS_ALLOC_RAW(arena, rgs_active_set, 1);
    RGS_TRY(arena->status);
    space->set->rows = RGS_ALLOC_RAW(arena, float, features);
    return arena->status;
}

static rogsure_status collect_rows(const lasso_job *job, rgs_arena *arena, rogsure_sparse *w)
{
    int64_t entries = 0;
    for (int64_t i = 0; i < job->lassos.count; i++)
        entries += job->rows[i].size;
    *w = rgs_sparse_alloc(arena, job->lassos.count, job->products->atoms, entries);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < w->rows; i++) {
        const lasso_row *row = &job->rows[i];
        memcpy(w->indices + w->offsets[i], row->members, (size_t)row->size * sizeof *w->indices);
        memcpy(w->values + w->offsets[i], row->weights, (size_t)row->size * sizeof *w->values);
        w->offsets[i + 1] = w->offsets[i] + row->size;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_solve_lassos(rgs_context *context, const rgs_products *products,
                                rgs_lassos lassos, rgs_arena *arena, rogsure_sparse *w)
{
    const int64_t share = RGS_MIN(lassos.count / TASKS, LONGEST_TASK);
    const int64_t length = RGS_MAX(share, RGS_SCAN_BLOCK);
    RGS_SCRATCH(scratch);
    lasso_job job = {context, products, lassos, RGS_ALLOC(&scratch, workspace, context->threads),
                     RGS_ALLOC(&scratch, lasso_row, lassos.count)};
    RGS_TRY(scratch.status);
    for (int worker = 0; worker < context->threads; worker++)
        RGS_TRY(equip(products, &scratch, &job.workspaces[worker]));
    const rogsure_status status = rgs_parallel(context, lassos.scale > 0 ? "coefficients" : NULL,
                                               lassos.count, length, solve_items, &job);
    bool stalled = false;
    for (int worker = 0; worker < context->threads; worker++) {
        stalled |= job.workspaces[worker].stalled;
        rgs_arena_move(&scratch, &job.workspaces[worker].results);
    }
    RGS_TRY(status);
    RGS_TRY(collect_rows(&job, arena, w));
    return rgs_report_convergence(context, "the lasso of some samples", !stalled);
}
