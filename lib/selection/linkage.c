#include "selection/linkage.h"

#include "baselines/kernels.h"
#include "core/numbers.h"
#include "core/random.h"
#include "linalg/vector.h"
#include "selection/separation.h"

enum { SPARE_CELLS = 24 };

/* Gives each row the cell of its nearest seed, and counts the cells. Seeds take turns: the row
 * farthest from those before it, which finds small clusters, and one drawn by its squared distance,
 * which finds the bulk. */
static rogsure_status cut_into_cells(rgs_context *context, const rgs_matrix *x, int64_t most,
                                     int32_t *cell, int32_t *count)
{
    const int64_t n = x->rows, m = x->columns;
    RGS_SCRATCH(scratch);
    float *columns = RGS_ALLOC_RAW(&scratch, float, n *m);
    float *nearest = RGS_ALLOC_RAW(&scratch, float, n),
          *distances = RGS_ALLOC_RAW(&scratch, float, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        nearest[i] = INFINITY;
        for (int64_t j = 0; j < m; j++)
            columns[j * n + i] = (float)rgs_row(x, i)[j];
    }
    rgs_random random = rgs_random_stream(context->seed, 0);
    double total = INFINITY;
    *count = 0;
    for (int64_t seed = 0; *count < most && total > 0; ++*count) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        total = RGS_DISPATCH(context->isa, rgs_claim_rows)(columns, n, m, seed, *count, distances,
                                                           nearest, cell);
        double mass = rgs_random_uniform(&random) * total;
        seed = 0;
        for (int64_t i = 1; i < n; i++)
            if (*count % 2 ? nearest[i] > nearest[seed] : (mass -= nearest[i - 1]) >= 0)
                seed = i;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_cells_create(rgs_context *context, const rgs_matrix *x, int64_t clusters,
                                rgs_arena *arena, rgs_cells *cells)
{
    *cells = (rgs_cells){.rows = x->rows, .cell = RGS_ALLOC(arena, int32_t, x->rows)};
    RGS_TRY(arena->status);
    int32_t count;
    RGS_TRY(cut_into_cells(context, x, RGS_CELLS_PER_CLUSTER * clusters + SPARE_CELLS, cells->cell,
                           &count));
    RGS_TRY(rgs_cluster_means(x, cells->cell, count, arena, &cells->centres, &cells->sizes));
    for (int64_t i = 0; i < x->rows; i++)
        cells->variance +=
            rgs_ddistance(rgs_row(x, i), rgs_row(&cells->centres, cells->cell[i]), x->columns) /
            (double)RGS_MAX(x->rows - count, 1);
    return ROGSURE_OK;
}

typedef struct group {
    double size;     /* 0 once it is merged into another */
    int32_t parent;  /* that other, or itself */
    int32_t partner; /* the group that it is cheapest to merge with, */
    double cost;     /* and at what cost */
} group;

typedef struct merger {
    rgs_isa isa;
    rgs_merging rule;
    double variance;
    rgs_matrix centres;
    group *groups;
} merger;

static double merging_cost(const merger *m, int32_t a, int32_t b)
{
    const double inverse_sizes = 1 / m->groups[a].size + 1 / m->groups[b].size;
    const double distance = RGS_DISPATCH(m->isa, rgs_squared_distance)(
        rgs_row(&m->centres, a), rgs_row(&m->centres, b), m->centres.columns);
    /* The centre of a few rows is noisy, which makes it seem farther than it is. */
    return m->rule == RGS_MERGE_BY_VARIANCE ? distance / inverse_sizes
                                            : distance - m->variance * inverse_sizes;
}

/* Also tells every other group if `a` is now its best partner. */
static void find_partner(const merger *m, int32_t a)
{
    group *own = &m->groups[a];
    own->cost = INFINITY;
    for (int32_t b = 0; b < m->centres.rows; b++) {
        group *other = &m->groups[b];
        if (b == a || other->size == 0)
            continue;
        const double cost = merging_cost(m, a, b);
        if (cost < own->cost)
            *own = (group){own->size, a, b, cost};
        if (cost < other->cost)
            *other = (group){other->size, b, a, cost};
    }
}

static void merge_with_partner(const merger *m, int32_t gone)
{
    const int32_t kept = m->groups[gone].partner;
    const double share = m->groups[gone].size / (m->groups[kept].size += m->groups[gone].size);
    rgs_dscale(1 - share, rgs_row(&m->centres, kept), m->centres.columns);
    rgs_daxpy(share, rgs_row(&m->centres, gone), rgs_row(&m->centres, kept), m->centres.columns);
    m->groups[gone].size = 0;
    for (int32_t c = 0; c < m->centres.rows; c++) {
        group *g = &m->groups[c];
        g->parent = g->parent == gone ? kept : g->parent;
        if (g->size > 0 && (c == kept || g->partner == kept || g->partner == gone))
            find_partner(m, c);
    }
}

/* The group of the cheapest merge. Once no sound group can be spared, only outliers may go. */
static int32_t next_to_merge(const merger *m, int64_t rows, int64_t clusters)
{
    int32_t cheapest = -1, outlier = -1;
    int64_t sound = 0;
    for (int32_t c = 0; c < m->centres.rows; c++) {
        const group *g = &m->groups[c];
        if (g->size == 0)
            continue;
        cheapest = cheapest < 0 || g->cost < m->groups[cheapest].cost ? c : cheapest;
        if (!rgs_are_outliers(g->size, (double)rows / (double)clusters))
            sound++;
        else if (outlier < 0 || g->cost < m->groups[outlier].cost)
            outlier = c;
    }
    return sound <= clusters && outlier >= 0 ? outlier : cheapest;
}

rogsure_status rgs_merge_cells(const rgs_context *context, const rgs_cells *cells, rgs_merging rule,
                               int64_t clusters, int32_t *labels, double *costs)
{
    const int64_t count = cells->centres.rows;
    RGS_SCRATCH(scratch);
    merger m = {context->isa, rule, cells->variance, cells->centres,
                RGS_ALLOC(&scratch, group, count)};
    m.centres.values = RGS_CLONE(&scratch, double, m.centres.values, count *m.centres.columns);
    int32_t *number = RGS_ALLOC(&scratch, int32_t, count);
    RGS_TRY(scratch.status);
    int64_t alive = 0;
    for (int32_t c = 0; c < count; c++) {
        m.groups[c] = (group){cells->sizes[c], c, c, INFINITY};
        alive += cells->sizes[c] > 0;
        if (cells->sizes[c] > 0)
            find_partner(&m, c);
    }
    for (; alive > clusters; alive--) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        const int32_t gone = next_to_merge(&m, cells->rows, clusters);
        if (costs)
            costs[alive - 1] = m.groups[gone].cost;
        merge_with_partner(&m, gone);
    }
    for (int32_t c = 0, seen = 0; c < count; c++)
        number[c] = m.groups[c].size > 0 ? seen++ : -1;
    for (int64_t i = 0; i < cells->rows; i++)
        labels[i] = number[m.groups[cells->cell[i]].parent];
    return ROGSURE_OK;
}
