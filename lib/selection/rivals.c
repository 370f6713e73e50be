#include "selection/rivals.h"

#include "baselines/kmeans.h"
#include "core/numbers.h"
#include "core/random.h"
#include "methods/method.h"
#include "selection/geometry.h"

enum { KMEANS_STEPS = 20, MIXTURE_STARTS = 3, LABELLING_BLOCK = 8192 };

/* A mixture is for lines and planes that cross, which they only do in few dimensions. It is fitted
 * if its covariances have at most so many entries. */
enum { MIXTURE_ENTRIES = 64 };

bool rgs_may_propose(const rgs_context *context, rgs_proposal_kind kind)
{
    const rogsure_config *config = context->config;
    if (!rgs_fit_adapts(config))
        return false;
    if (!rgs_option_is(config, RGS_OPT_PROPOSAL, RGS_AUTO))
        return rgs_option_is(config, RGS_OPT_PROPOSAL, kind);
    return rgs_option_is(config, RGS_OPT_CUT, RGS_AUTO) &&
           rgs_option_is(config, RGS_OPT_AFFINITY, RGS_AUTO);
}

rogsure_status rgs_rivals_open(rgs_context *context, const rgs_input *input, int64_t most,
                               rgs_rivals *rivals)
{
    for (rgs_proposal_kind kind = RGS_PROPOSAL_CENTRES; kind <= RGS_PROPOSAL_NEIGHBOURS; kind++)
        rivals->tables |= rgs_may_propose(context, kind);
    for (int64_t t = 0; t < rivals->tables; t++) {
        rgs_table *table = &rivals->table[t];
        RGS_TRY(rgs_table_create(context, input, t > 0, most, &rivals->memory, table));
        RGS_TRY(rgs_cells_create(context, &table->x, most, &rivals->memory, &rivals->cells[t]));
        rivals->tables += t == 0 && rgs_spreads_differ(input->survey, table);
    }
    return ROGSURE_OK;
}

/* If so, the rivals keep the proposal's `memory`. */
static bool takes_lead(rgs_rivals *rivals, rgs_proposal_kind kind, int64_t t, double separation,
                       rgs_arena *memory)
{
    if (rivals->found_on && separation <= rivals->separation)
        return false;
    rivals->kind = kind;
    rivals->found_on = &rivals->table[t];
    rivals->separation = separation;
    rgs_arena_move(&rivals->memory, memory);
    return true;
}

/* Improves the `labels` of table t, by k-means or by one assignment, since cells straddle the
 * borders. `centres` describes the result, in `arena`. */
static rogsure_status settle(rgs_context *context, const rgs_table *table, bool by_kmeans,
                             int32_t *labels, int64_t clusters, rgs_arena *arena,
                             rgs_centres *centres)
{
    RGS_SCRATCH(scratch);
    RGS_TRY(rgs_measure_centres(context, table, labels, clusters, &scratch, centres));
    if (by_kmeans) {
        const rgs_kmeans_settings settings = {clusters, 1, KMEANS_STEPS, centres->means.values};
        RGS_TRY(rgs_kmeans(context, &table->x, settings, labels, NULL, NULL));
        RGS_TRY(rgs_measure_centres(context, table, labels, clusters, &scratch, centres));
    }
    RGS_TRY(rgs_assign_to_centres(context, centres, &table->x, labels));
    return rgs_measure_centres(context, table, labels, clusters, arena, centres);
}

static rogsure_status propose_centres(rgs_context *context, rgs_proposal_kind kind, int64_t t,
                                      int32_t *labels, int64_t clusters, rgs_rivals *rivals)
{
    RGS_SCRATCH(scratch);
    rgs_centres centres;
    RGS_TRY(settle(context, &rivals->table[t], kind == RGS_PROPOSAL_CENTRES, labels, clusters,
                   &scratch, &centres));
    if (takes_lead(rivals, kind, t, centres.separation, &scratch))
        rivals->centres = centres;
    return ROGSURE_OK;
}

/* Centres and linkage on table t. Leaves the last one's `labels`. */
static rogsure_status propose_blobs(rgs_context *context, int64_t t, int32_t *labels,
                                    int64_t clusters, rgs_rivals *rivals)
{
    for (rgs_proposal_kind kind = RGS_PROPOSAL_CENTRES; kind <= RGS_PROPOSAL_LINKAGE; kind++) {
        const rgs_merging rule =
            kind == RGS_PROPOSAL_CENTRES ? RGS_MERGE_BY_VARIANCE : RGS_MERGE_BY_DISTANCE;
        RGS_TRY(rgs_merge_cells(context, &rivals->cells[t], rule, clusters, labels, NULL));
        if (rgs_may_propose(context, kind))
            RGS_TRY(propose_centres(context, kind, t, labels, clusters, rivals));
    }
    return ROGSURE_OK;
}

/* Distances mislead where clusters are long and thin. Even a wrong partition shows in which
 * directions, and each table in which they are shrunk gives a better one. */
static rogsure_status propose_on_round_tables(rgs_context *context, const rgs_input *input,
                                              int32_t *labels, rgs_rivals *rivals)
{
    const int64_t k = input->clusters;
    const rgs_table *from = rivals->found_on;
    if (!from || from->axes)
        return ROGSURE_OK;
    RGS_TRY(rgs_merge_cells(context, &rivals->cells[from - rivals->table], RGS_MERGE_BY_DISTANCE, k,
                            labels, NULL));
    for (int64_t t = rivals->tables;
         t < RGS_MOST_TABLES && rivals->separation < RGS_CLEAR_SEPARATION; t++) {
        bool changed;
        RGS_TRY(rgs_table_round(context, input, from, labels, &rivals->memory, &rivals->table[t],
                                &changed));
        if (!changed)
            break;
        from = &rivals->table[t];
        RGS_TRY(rgs_cells_create(context, &from->x, k, &rivals->memory, &rivals->cells[t]));
        RGS_TRY(propose_blobs(context, t, labels, k, rivals));
    }
    return ROGSURE_OK;
}

/* If one more cluster would be well separated too, the data has more groups than were asked for.
 * Which of them to join is then no matter of separation, and the graph knows better. If it would
 * only cut through a lump, a narrow table leaves nothing else for the graph to find. */
static rogsure_status compare_with_one_more(rgs_context *context, int32_t *labels, int64_t clusters,
                                            rgs_rivals *rivals)
{
    if (rivals->separation <= RGS_ONE_LUMP)
        return ROGSURE_OK;
    rgs_rivals finer = *rivals;
    finer.memory = (rgs_arena){0};
    finer.found_on = NULL;
    const rogsure_status status =
        propose_blobs(context, rivals->found_on - rivals->table, labels, clusters + 1, &finer);
    rgs_arena_free(&finer.memory);
    const bool narrow = rivals->table->x.columns <= 2 * RGS_FEW_FEATURES && !rivals->table->axes;
    const double inner = fmax(finer.separation, narrow ? RGS_ONE_GAUSSIAN : RGS_ONE_LUMP);
    rivals->separation = fmax(rivals->separation + 2 * (RGS_ONE_LUMP - inner), RGS_ONE_LUMP);
    return status;
}

/* The first start is Ward's. Crossing lines are far from it, so the others join cells at random. */
static rogsure_status propose_mixture(rgs_context *context, int start, int32_t *labels,
                                      int64_t clusters, rgs_rivals *rivals)
{
    const int64_t t = rivals->tables - 1;
    const rgs_cells *cells = &rivals->cells[t];
    if (start == 0)
        RGS_TRY(rgs_merge_cells(context, cells, RGS_MERGE_BY_VARIANCE, clusters, labels, NULL));
    for (int64_t i = 0; start > 0 && i < cells->rows; i++) {
        rgs_random random =
            rgs_random_stream(context->seed + (uint64_t)start, (uint64_t)cells->cell[i]);
        labels[i] = (int32_t)rgs_random_below(&random, clusters);
    }
    RGS_SCRATCH(scratch);
    rgs_centred rows;
    rgs_mixture mixture;
    RGS_TRY(rgs_centre_copy(&rivals->table[t].x, &scratch, &rows));
    const bool muted = context->muted;
    context->muted = true;
    const rogsure_status status = rgs_gmm(context, &rows, clusters, &scratch, labels, &mixture);
    context->muted = muted;
    RGS_TRY(status);
    double separation;
    RGS_TRY(rgs_assign_to_mixture(context, &mixture, &rivals->table[t].x, labels, &separation));
    if (takes_lead(rivals, RGS_PROPOSAL_MIXTURE, t, separation, &scratch))
        rivals->mixture = mixture;
    return ROGSURE_OK;
}

static rogsure_status propose_chains(rgs_context *context, int64_t t, int64_t clusters,
                                     rgs_rivals *rivals)
{
    RGS_SCRATCH(scratch);
    rgs_chains chains;
    RGS_TRY(rgs_find_chains(context, &rivals->table[t], clusters, clusters, &scratch, &chains));
    if (chains.clusters > 0 &&
        takes_lead(rivals, RGS_PROPOSAL_NEIGHBOURS, t, rgs_separation_by_gap(chains.gap), &scratch))
        rivals->chains = chains;
    return ROGSURE_OK;
}

rogsure_status rgs_rivals_propose(rgs_context *context, const rgs_input *input, bool flat,
                                  rgs_rivals *rivals)
{
    const int64_t k = input->clusters;
    if (rivals->tables == 0 || k == 1)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    int32_t *labels = RGS_ALLOC_RAW(&scratch, int32_t, rivals->table->x.rows);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < rivals->tables; t++)
        RGS_TRY(propose_blobs(context, t, labels, k, rivals));
    RGS_TRY(propose_on_round_tables(context, input, labels, rivals));
    RGS_TRY(compare_with_one_more(context, labels, k, rivals));

    const int64_t m = rivals->table->x.columns;
    if (rgs_may_propose(context, RGS_PROPOSAL_MIXTURE) &&
        (k * m * m <= MIXTURE_ENTRIES || !rivals->found_on))
        for (int start = 0; start < MIXTURE_STARTS && rivals->separation < RGS_CLEAR_SEPARATION;
             start++)
            RGS_TRY(propose_mixture(context, start, labels, k, rivals));
    /* A gap between neighbours is the weakest evidence: curves have some by chance. */
    if (rgs_may_propose(context, RGS_PROPOSAL_NEIGHBOURS) && !flat &&
        rivals->separation < (rivals->kind == RGS_PROPOSAL_MIXTURE ? rgs_separation_by_consent(0)
                                                                   : RGS_CLEAR_SEPARATION))
        for (int64_t t = 0; t < rivals->tables; t++)
            if (rgs_is_thin(&rivals->table[t], &rivals->cells[t]) || !rivals->found_on)
                RGS_TRY(propose_chains(context, t, k, rivals));
    return ROGSURE_OK;
}

static rogsure_status count_blobs(rgs_context *context, const rgs_table *table,
                                  const rgs_cells *cells, rgs_merging rule, int64_t most,
                                  int64_t *groups)
{
    RGS_SCRATCH(scratch);
    int32_t *labels = RGS_ALLOC_RAW(&scratch, int32_t, cells->rows);
    double *costs = RGS_ALLOC(&scratch, double, cells->centres.rows);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_merge_cells(context, cells, rule, 1, labels, costs));
    for (int64_t k = RGS_MIN(most, cells->centres.rows / RGS_CELLS_PER_CLUSTER);
         k > RGS_MAX(*groups, 1); k--) {
        /* Only a k after which merging gets much dearer is worth measuring. */
        if (costs[k - 1] <= 2 * costs[k])
            continue;
        rgs_centres centres;
        RGS_TRY(rgs_merge_cells(context, cells, rule, k, labels, NULL));
        RGS_TRY(settle(context, table, false, labels, k, &scratch, &centres));
        if (centres.separation >= rgs_separation_by_consent(0))
            *groups = k;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_rivals_count(rgs_context *context, const rgs_rivals *rivals, int64_t most,
                                int64_t *groups)
{
    *groups = 0;
    for (int64_t t = 0; t < rivals->tables; t++)
        for (rgs_merging rule = RGS_MERGE_BY_VARIANCE; rule <= RGS_MERGE_BY_DISTANCE; rule++)
            RGS_TRY(count_blobs(context, &rivals->table[t], &rivals->cells[t], rule, most, groups));
    for (int64_t t = 0; t < rivals->tables && *groups == 0; t++) {
        RGS_SCRATCH(scratch);
        rgs_chains chains = {0};
        if (rgs_is_thin(&rivals->table[t], &rivals->cells[t]))
            RGS_TRY(rgs_find_chains(context, &rivals->table[t], 2, most, &scratch, &chains));
        if (rgs_separation_by_gap(chains.gap) >= RGS_CLEAR_SEPARATION)
            *groups = chains.clusters;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_rivals_label(rgs_context *context, const rgs_rivals *rivals,
                                const rgs_input *input, int32_t *labels)
{
    for (int64_t first = 0; first < input->data.samples; first += LABELLING_BLOCK) {
        const int64_t count = RGS_MIN(LABELLING_BLOCK, input->data.samples - first);
        RGS_SCRATCH(scratch);
        int32_t *block = labels + first; /* first the samples, and then their labels */
        for (int64_t i = 0; i < count; i++)
            block[i] = (int32_t)(first + i);
        rgs_matrix x;
        double separation;
        RGS_TRY(rgs_table_project(context, rivals->found_on, input, block, count, &scratch, &x));
        if (rivals->kind == RGS_PROPOSAL_NEIGHBOURS)
            RGS_TRY(rgs_assign_to_chains(context, &rivals->chains, &x, block));
        else if (rivals->kind == RGS_PROPOSAL_MIXTURE)
            RGS_TRY(rgs_assign_to_mixture(context, &rivals->mixture, &x, block, &separation));
        else
            RGS_TRY(rgs_assign_to_centres(context, &rivals->centres, &x, block));
    }
    return ROGSURE_OK;
}
