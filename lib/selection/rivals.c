#include "selection/rivals.h"

#include "baselines/kmeans.h"
#include "core/numbers.h"
#include "core/random.h"
#include "methods/method.h"

enum { KMEANS_STEPS = 20, LABELLING_BLOCK = 8192 };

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

/* Starts a proposal on table t. Test the arena's status before use. */
static rgs_rival *add_rival(rgs_rivals *rivals, rgs_proposal_kind kind, int64_t t)
{
    rgs_rival *rival = &rivals->rival[rivals->count++];
    *rival = (rgs_rival){kind, .table = &rivals->table[t],
                         .labels = RGS_ALLOC(&rivals->memory, int32_t, rivals->table->x.rows)};
    return rival;
}

static void rank(rgs_rivals *rivals, rgs_rival *rival)
{
    if (!rivals->best || rival->separation > rivals->best->separation)
        rivals->best = rival;
}

static bool is_below(const rgs_rivals *rivals, double separation)
{
    return !rivals->best || rivals->best->separation < separation;
}

/* Merges the cells of a table, and improves the `labels` by k-means or by one assignment, since
 * cells straddle the borders. `centres` describes the result, in `arena`. */
static rogsure_status find_blobs(rgs_context *context, const rgs_table *table,
                                 const rgs_cells *cells, rgs_merging rule, bool by_kmeans,
                                 int64_t clusters, int32_t *labels, rgs_arena *arena,
                                 rgs_centres *centres)
{
    RGS_SCRATCH(scratch);
    RGS_TRY(rgs_merge_cells(context, cells, rule, clusters, labels, NULL));
    RGS_TRY(rgs_measure_centres(context, table, labels, clusters, &scratch, centres));
    if (by_kmeans) {
        const rgs_kmeans_settings settings = {clusters, 1, KMEANS_STEPS, centres->means.values};
        RGS_TRY(rgs_kmeans(context, &table->x, settings, labels, NULL, NULL));
        RGS_TRY(rgs_measure_centres(context, table, labels, clusters, &scratch, centres));
    }
    RGS_TRY(rgs_assign_to_centres(context, centres, &table->x, labels));
    return rgs_measure_centres(context, table, labels, clusters, arena, centres);
}

/* Centres and linkage on table t. */
static rogsure_status propose_blobs(rgs_context *context, int64_t t, int64_t clusters,
                                    rgs_rivals *rivals)
{
    for (rgs_proposal_kind kind = RGS_PROPOSAL_CENTRES; kind <= RGS_PROPOSAL_LINKAGE; kind++) {
        if (!rgs_may_propose(context, kind))
            continue;
        rgs_rival *blobs = add_rival(rivals, kind, t);
        RGS_TRY(rivals->memory.status);
        const bool centres = kind == RGS_PROPOSAL_CENTRES;
        RGS_TRY(find_blobs(context, blobs->table, &rivals->cells[t],
                           centres ? RGS_MERGE_BY_VARIANCE : RGS_MERGE_BY_DISTANCE, centres,
                           clusters, blobs->labels, &rivals->memory, &blobs->centres));
        blobs->separation = blobs->centres.separation;
        rank(rivals, blobs);
    }
    return ROGSURE_OK;
}

/* Distances mislead where clusters are long and thin. Even a wrong partition shows in which
 * directions, and each table in which they are shrunk gives a better one. */
static rogsure_status propose_on_round_tables(rgs_context *context, const rgs_input *input,
                                              rgs_rivals *rivals)
{
    if (!rivals->best || rivals->best->table->axes)
        return ROGSURE_OK;
    /* The last proposal on a table is its linkage, which cuts through long clusters least. */
    const rgs_rival *from = &rivals->rival[rivals->count - 1];
    while (from->table != rivals->best->table)
        from--;
    for (int64_t t = rivals->tables; t < RGS_MOST_TABLES && is_below(rivals, RGS_CLEAR_SEPARATION);
         t++) {
        bool changed;
        RGS_TRY(rgs_table_round(context, input, from->table, from->labels, &rivals->memory,
                                &rivals->table[t], &changed));
        if (!changed)
            break;
        RGS_TRY(rgs_cells_create(context, &rivals->table[t].x, input->clusters, &rivals->memory,
                                 &rivals->cells[t]));
        RGS_TRY(propose_blobs(context, t, input->clusters, rivals));
        from = &rivals->rival[rivals->count - 1];
    }
    return ROGSURE_OK;
}

/* If one more cluster would be well separated too, the data has more groups than were asked for.
 * Which of them to join is then no matter of separation, and the graph knows better. */
static rogsure_status compare_with_one_more(rgs_context *context, int64_t clusters,
                                            rgs_rivals *rivals)
{
    rgs_rival *best = rivals->best;
    if (!best || best->separation <= RGS_ONE_LUMP)
        return ROGSURE_OK;
    const int64_t count = rivals->count;
    RGS_TRY(propose_blobs(context, best->table - rivals->table, clusters + 1, rivals));
    double excess = 0;
    for (int64_t finer = count; finer < rivals->count; finer++)
        excess = fmax(excess, rivals->rival[finer].separation - RGS_ONE_LUMP);
    best->separation = fmax(best->separation - 2 * excess, RGS_ONE_LUMP);
    rivals->best = best;
    rivals->count = count;
    return ROGSURE_OK;
}

/* The first start is Ward's. Crossing lines are far from it, so the others join cells at random. */
static rogsure_status propose_mixture(rgs_context *context, int start, int64_t clusters,
                                      rgs_rivals *rivals)
{
    const rgs_cells *cells = &rivals->cells[rivals->tables - 1];
    rgs_rival *rival = add_rival(rivals, RGS_PROPOSAL_MIXTURE, rivals->tables - 1);
    int32_t *labels = rival->labels;
    RGS_TRY(rivals->memory.status);
    if (start == 0)
        RGS_TRY(rgs_merge_cells(context, cells, RGS_MERGE_BY_VARIANCE, clusters, labels, NULL));
    for (int64_t i = 0; start > 0 && i < cells->rows; i++) {
        rgs_random random =
            rgs_random_stream(context->seed + (uint64_t)start, (uint64_t)cells->cell[i]);
        labels[i] = (int32_t)rgs_random_below(&random, clusters);
    }
    rgs_centred rows;
    RGS_TRY(rgs_centre_copy(&rival->table->x, &rivals->memory, &rows));
    const bool muted = context->muted;
    context->muted = true;
    const rogsure_status status =
        rgs_gmm(context, &rows, clusters, &rivals->memory, labels, &rival->mixture);
    context->muted = muted;
    RGS_TRY(status);
    RGS_TRY(rgs_assign_to_mixture(context, &rival->mixture, &rival->table->x, labels,
                                  &rival->separation));
    rank(rivals, rival);
    return ROGSURE_OK;
}

static rogsure_status propose_chains(rgs_context *context, int64_t t, int64_t clusters,
                                     rgs_rivals *rivals)
{
    rgs_chains chains;
    RGS_TRY(
        rgs_find_chains(context, &rivals->table[t], clusters, clusters, &rivals->memory, &chains));
    if (chains.clusters == 0)
        return ROGSURE_OK;
    rgs_rival *rival = add_rival(rivals, RGS_PROPOSAL_NEIGHBOURS, t);
    RGS_TRY(rivals->memory.status);
    rival->chains = chains;
    rival->separation = rgs_separation_by_gap(chains.gap);
    rank(rivals, rival);
    return rgs_assign_to_chains(context, &chains, &rival->table->x, rival->labels);
}

rogsure_status rgs_rivals_propose(rgs_context *context, const rgs_input *input, bool flat,
                                  rgs_rivals *rivals)
{
    const int64_t k = input->clusters, m = rivals->table->x.columns;
    if (rivals->tables == 0 || k == 1)
        return ROGSURE_OK;
    for (int64_t t = 0; t < rivals->tables; t++)
        RGS_TRY(propose_blobs(context, t, k, rivals));
    RGS_TRY(propose_on_round_tables(context, input, rivals));
    RGS_TRY(compare_with_one_more(context, k, rivals));
    if (rgs_may_propose(context, RGS_PROPOSAL_MIXTURE) &&
        (k * m * m <= MIXTURE_ENTRIES || !rivals->best))
        for (int start = 0; start < RGS_MIXTURE_STARTS && is_below(rivals, RGS_CLEAR_SEPARATION);
             start++)
            RGS_TRY(propose_mixture(context, start, k, rivals));
    /* A gap between neighbours is the weakest evidence: curves have some by chance. */
    const bool by_mixture = rivals->best && rivals->best->kind == RGS_PROPOSAL_MIXTURE;
    if (rgs_may_propose(context, RGS_PROPOSAL_NEIGHBOURS) && !flat &&
        is_below(rivals, by_mixture ? rgs_separation_by_consent(0) : RGS_CLEAR_SEPARATION))
        for (int64_t t = 0; t < rivals->tables; t++)
            if (rgs_is_thin(&rivals->table[t], &rivals->cells[t]) || !rivals->best)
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
        RGS_TRY(find_blobs(context, table, cells, rule, false, k, labels, &scratch, &centres));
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

rogsure_status rgs_rival_label(rgs_context *context, const rgs_rival *rival, const rgs_input *input,
                               int32_t *labels)
{
    for (int64_t first = 0; first < input->data.samples; first += LABELLING_BLOCK) {
        const int64_t count = RGS_MIN(LABELLING_BLOCK, input->data.samples - first);
        RGS_SCRATCH(scratch);
        int32_t *block = labels + first; /* first the samples, and then their labels */
        for (int64_t i = 0; i < count; i++)
            block[i] = (int32_t)(first + i);
        rgs_matrix x;
        double separation;
        RGS_TRY(rgs_table_project(context, rival->table, input, block, count, &scratch, &x));
        if (rival->kind == RGS_PROPOSAL_NEIGHBOURS)
            RGS_TRY(rgs_assign_to_chains(context, &rival->chains, &x, block));
        else if (rival->kind == RGS_PROPOSAL_MIXTURE)
            RGS_TRY(rgs_assign_to_mixture(context, &rival->mixture, &x, block, &separation));
        else
            RGS_TRY(rgs_assign_to_centres(context, &rival->centres, &x, block));
    }
    return ROGSURE_OK;
}
