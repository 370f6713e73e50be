#include "recovery/repair.h"

#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "core/team.h"
#include "recovery/splits.h"

/* The share of low-rank clusters that some view must end with. Descriptors have one now and then.
 */
#define ACCEPTED_SHARE 0.8

/* Samples between two clusters can move back and forth for ever. */
enum { MAX_ROUNDS = 8 };
enum { STRAY_BLOCK = 64 }; /* of a task */

typedef struct reassignment {
    const rgs_splits *splits;
    bool *votes;     /* per view: it is low-rank, so its subspaces have a say */
    int32_t *strays; /* the samples that their cluster explains badly */
    int32_t *best;   /* per stray: its label, then the cluster that explains it best */
    int64_t stray_count;
} reassignment;

/* A view votes if some of the first `count` clusters, and at least this share, are low-rank.
 * Returns whether any does. */
static bool choose_voters(const reassignment *r, int64_t count, double share)
{
    bool any = false;
    for (int64_t t = 0; t < r->splits->data->views; t++) {
        double low_rank = 0;
        for (int64_t c = 0; c < count; c++)
            low_rank += rgs_split_of(r->splits, c, t)->is_low_rank;
        r->votes[t] = low_rank > 0 && low_rank >= share * (double)count;
        any |= r->votes[t];
    }
    return any;
}

static bool is_stray(const reassignment *r, int64_t cluster, int64_t sample)
{
    for (int64_t t = 0; t < r->splits->data->views; t++) {
        const rgs_robust_pca *pca = rgs_split_of(r->splits, cluster, t);
        if (r->votes[t] &&
            (!pca->is_low_rank || r->splits->stray[sample * r->splits->data->views + t]))
            return true;
    }
    return false;
}

static void list_strays(reassignment *r)
{
    const rgs_splits *splits = r->splits;
    r->stray_count = 0;
    for (int32_t c = 0; c < splits->clusters; c++)
        for (int64_t at = splits->start[c]; at < splits->start[c + 1]; at++)
            if (is_stray(r, c, splits->members[at])) {
                r->strays[r->stray_count] = splits->members[at];
                r->best[r->stray_count++] = c;
            }
}

/* Adds, for each row, the log of its misfit to each cluster: minus a log-likelihood per entry. */
static rogsure_status add_costs(const rgs_splits *splits, int64_t view, const rgs_matrix *rows,
                                const rgs_matrix *cost)
{
    for (int64_t c = 0; c < splits->clusters; c++) {
        const rgs_robust_pca *pca = rgs_split_of(splits, c, view);
        double misfit[STRAY_BLOCK] = {0};
        if (pca->rank > 0)
            RGS_TRY(rgs_robust_pca_misfit(pca, rows, &splits->rule[view], misfit));
        for (int64_t i = 0; i < rows->rows; i++)
            rgs_row(cost, i)[c] += pca->rank == 0 ? INFINITY : misfit[i] > 0 ? log(misfit[i]) : 0;
    }
    return ROGSURE_OK;
}

static rogsure_status place_strays(void *job, int64_t first, int64_t end, int worker)
{
    const reassignment *r = job;
    const rgs_splits *splits = r->splits;
    RGS_SCRATCH(scratch);
    const rgs_matrix cost = rgs_matrix_alloc(&scratch, end - first, splits->clusters);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < splits->data->views; t++) {
        if (!r->votes[t])
            continue;
        rgs_matrix rows;
        RGS_TRY(
            rgs_read_samples(NULL, splits->data, t, r->strays + first, cost.rows, &scratch, &rows));
        RGS_TRY(add_costs(splits, t, &rows, &cost));
    }
    for (int64_t i = first; i < end; i++) {
        const double *costs = rgs_row(&cost, i - first);
        for (int32_t c = 0; c < splits->clusters; c++)
            if (costs[c] < costs[r->best[i]])
                r->best[i] = c;
    }
    return ROGSURE_OK;
}

/* Marks the clusters that change as stale, and returns whether any does. */
static bool move_strays(const reassignment *r, int32_t *labels)
{
    const rgs_splits *splits = r->splits;
    bool moved = false;
    int64_t leavers = 0; /* of one cluster: strays are listed cluster by cluster */
    int32_t previous = -1;
    for (int64_t i = 0; i < r->stray_count; i++) {
        const int32_t from = labels[r->strays[i]], to = r->best[i];
        leavers = from == previous ? leavers : 0;
        previous = from;
        if (to == from || ++leavers >= splits->start[from + 1] - splits->start[from])
            continue;
        labels[r->strays[i]] = to;
        splits->stale[from] = splits->stale[to] = moved = true;
    }
    return moved;
}

/* A cluster that is not low-rank counts with the full width of the view. Unequal ranks
 * suggest joined subspaces, if most samples lie in one at all. */
static void assess(const rgs_splits *splits, rgs_repaired *result)
{
    const double members = (double)splits->start[splits->clusters];
    for (int64_t t = 0; t < splits->data->views; t++) {
        double explained = 0, least = INFINITY, most = 0;
        for (int64_t c = 0; c < splits->clusters; c++) {
            const rgs_robust_pca *pca = rgs_split_of(splits, c, t);
            const double share = (double)(splits->start[c + 1] - splits->start[c]) / members;
            const double rank = (double)(pca->is_low_rank ? pca->rank : splits->clean[t].columns);
            explained += pca->is_low_rank ? share : 0;
            result->mean_rank += share * rank;
            least = fmin(least, rank);
            most = fmax(most, rank);
        }
        result->suspect |= explained >= 0.5 && most > least;
    }
}

rogsure_status rgs_repair(rgs_context *context, const rogsure_data *data, int64_t clusters,
                          int32_t *labels, rgs_arena *arena, rgs_repaired *result)
{
    *result = (rgs_repaired){0};
    const int64_t n = data->samples, trial = RGS_MIN(clusters, RGS_TRIAL_CLUSTERS);
    RGS_SCRATCH(scratch);
    RGS_SCRATCH(keep);
    RGS_SPLITS(splits);
    reassignment r = {.splits = &splits,
                      .votes = RGS_ALLOC(&scratch, bool, data->views),
                      .strays = RGS_ALLOC_RAW(&scratch, int32_t, n),
                      .best = RGS_ALLOC_RAW(&scratch, int32_t, n)};
    int32_t *mended = RGS_CLONE(&scratch, int32_t, labels, n);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_splits_open(context, data, clusters, &scratch, &keep, &splits));
    RGS_TRY(rgs_splits_update(context, &splits, mended, trial));
    if (!choose_voters(&r, trial, 0))
        return ROGSURE_OK;
    for (int round = 0;; round++) {
        RGS_TRY(rgs_splits_update(context, &splits, mended, clusters));
        if (round == MAX_ROUNDS || !choose_voters(&r, clusters, 0))
            break;
        list_strays(&r);
        RGS_TRY(rgs_parallel(context, NULL, r.stray_count, STRAY_BLOCK, place_strays, &r));
        if (!move_strays(&r, mended))
            break;
    }
    assess(&splits, result);
    result->accepted = choose_voters(&r, clusters, ACCEPTED_SHARE);
    if (result->accepted)
        memcpy(labels, mended, (size_t)n * sizeof *labels);
    if (result->accepted || result->suspect) {
        result->clean = splits.clean;
        rgs_arena_move(arena, &keep);
    }
    return ROGSURE_OK;
}
