#include "spectral/refine.h"

#include <math.h>

#include "core/matrix.h"
#include "spectral/cut.h"

enum { MOST_SWEEPS = 8 };

typedef struct group {
    double within, volume, worth;
    int64_t size;
    int32_t merged_into; /* itself until it is merged */
    int32_t partner;     /* the group best merged with it, and the gain of that */
    double gain;
} group;

typedef struct partition {
    const rogsure_sparse *graph;
    int32_t *labels;
    int32_t count;
    double chance; /* times volume^2: the weight that stays within a group by chance */
    group *groups;
    rgs_matrix between; /* the weight between each two groups, during the merges */
    double *pull;       /* zeros, but for the weight from the current sample to each group */
    bool *unsettled;    /* whether a sample is worth a look */
} partition;

static double worth(const partition *p, double within, double volume)
{
    return volume > 0 ? (within - p->chance * volume * volume) / cbrt(volume) : 0;
}

static double gain(const partition *p, const group *g, double more_within, double more_volume)
{
    return worth(p, g->within + more_within, g->volume + more_volume) - g->worth;
}

static void grow(const partition *p, group *g, double more_within, double more_volume,
                 int64_t more_samples)
{
    g->within += more_within;
    g->volume += more_volume;
    g->size += more_samples;
    g->worth = worth(p, g->within, g->volume);
}

static void tally(const partition *p)
{
    const rogsure_sparse *graph = p->graph;
    for (int64_t i = 0; i < graph->rows; i++) {
        const int32_t own = p->labels[i];
        if (own < 0)
            continue;
        double *between = rgs_row(&p->between, own), degree = 0, outside = 0;
        for (int64_t e = graph->offsets[i]; e < graph->offsets[i + 1]; e++) {
            const int32_t other = p->labels[graph->indices[e]];
            degree += graph->values[e];
            if (other != own) {
                outside += graph->values[e];
                between[other] += graph->values[e];
            }
        }
        p->unsettled[i] = outside > 0;
        grow(p, &p->groups[own], degree - outside, degree, 1);
    }
}

static void find_partner(const partition *p, int32_t a)
{
    group *g = &p->groups[a];
    g->gain = -INFINITY;
    for (int32_t b = 0; b < p->count; b++) {
        const group *other = &p->groups[b];
        if (b == a || other->size == 0)
            continue;
        const double joined = g->within + 2 * rgs_row(&p->between, a)[b];
        const double change = gain(p, other, joined, g->volume) - g->worth;
        if (change > g->gain) {
            g->gain = change;
            g->partner = b;
        }
    }
}

static void merge_pair(const partition *p, int32_t a, int32_t b)
{
    group *from = &p->groups[b];
    grow(p, &p->groups[a], from->within + 2 * rgs_row(&p->between, a)[b], from->volume, from->size);
    *from = (group){.merged_into = a};
    for (int32_t c = 0; c < p->count; c++) {
        rgs_row(&p->between, a)[c] += rgs_row(&p->between, b)[c];
        rgs_row(&p->between, c)[a] = rgs_row(&p->between, a)[c];
        if (p->groups[c].merged_into == b)
            p->groups[c].merged_into = a;
    }
    /* A group that now prefers `a` need not know: `a` itself holds that pair or a better one. */
    for (int32_t c = 0; c < p->count; c++)
        if (p->groups[c].size > 0 &&
            (c == a || p->groups[c].partner == a || p->groups[c].partner == b))
            find_partner(p, c);
}

static void merge_down(const partition *p, int64_t clusters)
{
    int64_t alive = 0;
    for (int32_t a = 0; a < p->count; a++) {
        p->groups[a].merged_into = a;
        alive += p->groups[a].size > 0;
        find_partner(p, a);
    }
    for (; alive > clusters; alive--) {
        int32_t best = -1;
        for (int32_t a = 0; a < p->count; a++)
            if (p->groups[a].size > 0 && (best < 0 || p->groups[a].gain > p->groups[best].gain))
                best = a;
        merge_pair(p, best, p->groups[best].partner);
    }
    for (int64_t i = 0; i < p->graph->rows; i++)
        if (p->labels[i] >= 0)
            p->labels[i] = p->groups[p->labels[i]].merged_into;
}

/* Moves sample i to the neighbouring group that gains most, if any does. */
static bool move_sample(const partition *p, int64_t i)
{
    const rogsure_sparse *graph = p->graph;
    const int32_t own = p->labels[i];
    double degree = 0;
    for (int64_t e = graph->offsets[i]; e < graph->offsets[i + 1]; e++) {
        degree += graph->values[e];
        p->pull[p->labels[graph->indices[e]]] += graph->values[e];
    }
    const double own_pull = p->pull[own];
    double best_gain = -gain(p, &p->groups[own], -2 * own_pull, -degree), best_pull = 0;
    int32_t best = own;
    p->pull[own] = 0;
    for (int64_t e = graph->offsets[i]; e < graph->offsets[i + 1]; e++) {
        const int32_t other = p->labels[graph->indices[e]];
        const double pull = p->pull[other];
        if (pull == 0)
            continue;
        p->pull[other] = 0;
        const double change = gain(p, &p->groups[other], 2 * pull, degree);
        if (change > best_gain) {
            best_gain = change;
            best_pull = pull;
            best = other;
        }
    }
    if (best == own)
        return false;
    grow(p, &p->groups[own], -2 * own_pull, -degree, -1);
    grow(p, &p->groups[best], 2 * best_pull, degree, 1);
    p->labels[i] = best;
    return true;
}

static bool sweep(const partition *p, const int32_t *order)
{
    const rogsure_sparse *graph = p->graph;
    bool moved = false;
    for (int64_t turn = 0; turn < graph->rows; turn++) {
        const int32_t i = order[turn];
        const bool movable = p->unsettled[i] && p->groups[p->labels[i]].size > 1;
        p->unsettled[i] = false;
        if (!movable || !move_sample(p, i))
            continue;
        moved = true;
        for (int64_t e = graph->offsets[i]; e < graph->offsets[i + 1]; e++)
            p->unsettled[graph->indices[e]] = true;
    }
    return moved;
}

rogsure_status rgs_refine(rgs_context *context, const rogsure_sparse *graph, const int32_t *order,
                          double noise, int64_t groups, int64_t clusters, int32_t *labels,
                          double *score)
{
    RGS_SCRATCH(scratch);
    double total = 0;
    for (int64_t e = 0; e < rgs_sparse_entries(graph); e++)
        total += graph->values[e];
    partition p = {graph, labels, .count = (int32_t)groups,
                   .chance = fmin(noise, 2 * fmax(noise - RGS_NOISY_GRAPH, 0)) / total};
    p.groups = RGS_ALLOC(&scratch, group, groups);
    p.between = rgs_matrix_alloc(&scratch, groups, groups);
    p.pull = RGS_ALLOC(&scratch, double, groups);
    p.unsettled = RGS_ALLOC(&scratch, bool, graph->rows);
    RGS_TRY(scratch.status);
    tally(&p);
    merge_down(&p, clusters);
    for (int s = 0; s < MOST_SWEEPS && sweep(&p, order); s++)
        RGS_TRY(rgs_progress(context, NULL, 0));
    *score = 0;
    for (int64_t g = 0; g < groups; g++)
        *score += p.groups[g].worth;
    return ROGSURE_OK;
}
