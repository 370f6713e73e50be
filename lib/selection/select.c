/* Several proposals and one judge: the partition with the highest separation wins, unless the data
 * is plainly blobs. */
#include "selection/select.h"

#include "baselines/kmeans.h"
#include "classify/uos.h"
#include "core/report.h"
#include "linalg/vector.h"
#include "prepare/scaling.h"
#include "recovery/repair.h"
#include "selection/cloud.h"
#include "selection/graphs.h"
#include "selection/likelihood.h"
#include "selection/repair.h"
#include "selection/rivals.h"

/* The rivals' time grows with the square of the number of clusters, so they look for no more than
 * these: if that number is given, and if it is not. */
enum { MOST_GIVEN = 1000, MOST_COUNTED = 30 };

/* In log-likelihood a row. Blobs cut across rings and moons gain up to half as much. */
static const double LIKELIER_BY = 0.3;

enum { KMEANS_STARTS = 5, KMEANS_STEPS = 100 };

typedef struct contest {
    rgs_context *context;
    rgs_input input;
    rgs_graphs graphs;
    rgs_rivals rivals;
    /* The proposal in the lead, and the candidate that it goes with. A rival has neither labels nor
     * a candidate until it has won. */
    rgs_proposal_kind proposal;
    double separation;
    int32_t *labels;
    rgs_candidate *candidate;
    const rgs_rival *rival; /* the one that leads among the rivals */
} contest;

static void close_contest(contest *c)
{
    rgs_graphs_close(&c->graphs);
    rgs_arena_free(&c->rivals.memory);
}

/* The judge. A tie goes to the earlier proposal. */
static void consider(contest *c, rgs_proposal_kind kind, double separation, int32_t *labels)
{
    if (separation > c->separation || rgs_option_is(c->context->config, RGS_OPT_PROPOSAL, kind)) {
        c->proposal = kind;
        c->separation = separation;
        c->labels = labels;
    }
}

/* A graph misplaces samples where subspaces cross, and the subspaces themselves do not. */
static rogsure_status propose_nearest_subspaces(contest *c, double noise)
{
    rgs_candidate *graph = c->candidate;
    const int64_t n = graph->samples.count, k = c->input.clusters;
    int32_t *nearest = RGS_ALLOC_RAW(&graph->memory, int32_t, n);
    int64_t *balance = RGS_ALLOC(&graph->memory, int64_t, k); /* members that stay, less the rest */
    RGS_TRY(graph->memory.status);
    RGS_TRY(rgs_nearest_subspaces(c->context, &graph->preparation, &graph->samples, graph->labels,
                                  k, nearest));
    double moved = 0;
    for (int64_t i = 0; i < n; i++) {
        moved += nearest[i] != graph->labels[i];
        balance[graph->labels[i]] += nearest[i] == graph->labels[i] ? 1 : -1;
    }
    bool all_hold = true;
    for (int64_t cluster = 0; cluster < k; cluster++)
        all_hold &= balance[cluster] > 0;
    /* They keep the graph's separation, and gain if they contradict it less than its edges do. */
    const double gain =
        rgs_separation_by_consent(moved / (double)n) - rgs_separation_by_consent(noise);
    if (all_hold)
        consider(c, RGS_PROPOSAL_SUBSPACES, c->separation + gain, nearest);
    return rgs_report_number(c->context, "reassigned", c->labels == nearest ? moved : 0);
}

/* Where groups overlap, a sample's neighbours say little about it, while the mean of a whole
 * cluster still does. Such centres have no separation to show, so they can only take the place of
 * the cut, as the edges judge. k-means runs on all features, of which faint groups need every one,
 * from the cut and afresh. */
static rogsure_status propose_overlapping_centres(contest *c, double cut_noise)
{
    rgs_candidate *graph = c->candidate;
    const int64_t n = graph->samples.count, m = graph->samples.width, k = c->input.clusters;
    RGS_SCRATCH(scratch);
    const rgs_centred rows = {rgs_matrix_alloc(&scratch, n, m), RGS_ALLOC(&scratch, double, m), 1};
    int32_t *labels = RGS_ALLOC_RAW(&graph->memory, int32_t, n);
    RGS_TRY(scratch.status);
    RGS_TRY(graph->memory.status);
    rgs_widen(graph->samples.values, rows.x.values, n * m);
    rgs_matrix means;
    double *sizes, noise;
    RGS_TRY(rgs_cluster_means(&rows.x, graph->labels, k, &scratch, &means, &sizes));
    const rgs_kmeans_settings settings = {k, KMEANS_STARTS, KMEANS_STEPS, means.values};
    RGS_TRY(rgs_kmeans_centred(c->context, &rows, settings, labels, NULL, NULL));
    RGS_TRY(rgs_graph_noise(&graph->affinity, labels, k, &noise));
    /* The cut was fitted to these edges, which flatters it the more, the noisier they are. */
    if (noise < cut_noise * (1 + cut_noise) ||
        rgs_option_is(c->context->config, RGS_OPT_PROPOSAL, RGS_PROPOSAL_CENTRES)) {
        c->proposal = RGS_PROPOSAL_CENTRES;
        c->labels = labels;
    }
    return ROGSURE_OK;
}

static rogsure_status propose_from_graph(contest *c)
{
    rgs_context *context = c->context;
    RGS_TRY(rgs_graphs_cut(context, &c->input, &c->graphs, &c->candidate));
    const rgs_candidate *graph = c->candidate;
    double noise;
    RGS_TRY(rgs_graph_noise(&graph->affinity, graph->labels, c->input.clusters, &noise));
    const double gap = graph->geometry == RGS_GEOMETRY_SUBSPACES ? graph->spectrum.gap : 1;
    consider(c, RGS_PROPOSAL_GRAPH, rgs_separation_by_graph(noise, gap), graph->labels);
    if (rgs_option_is(context->config, RGS_OPT_PROPOSAL, RGS_PROPOSAL_SUBSPACES) ||
        (graph->geometry == RGS_GEOMETRY_SUBSPACES &&
         rgs_may_propose(context, RGS_PROPOSAL_SUBSPACES)))
        RGS_TRY(propose_nearest_subspaces(c, noise));
    if (c->rivals.best && graph->geometry == RGS_GEOMETRY_CLOUD && noise > RGS_NOISY_GRAPH &&
        rgs_may_propose(context, RGS_PROPOSAL_CENTRES))
        RGS_TRY(propose_overlapping_centres(c, noise));
    return ROGSURE_OK;
}

/* Separation says little about blobs of a few samples, and a graph cuts through a large blob almost
 * as cleanly as around a small one. So a rival also wins if, as blobs of one shape, it predicts the
 * rows better than a single blob does, and than the leader does with a shape for each cluster. */
static rogsure_status prefer_plain_blobs(contest *c)
{
    rgs_context *context = c->context;
    const rgs_survey *survey = c->input.survey;
    /* Each leading axis of texts belongs to a few of them, which would pass for a blob. */
    for (const rgs_view_survey *view = survey->view; view < survey->view + survey->views; view++)
        if (view->weight > 0 && rgs_view_is_text(view))
            return ROGSURE_OK;
    const rgs_rivals *rivals = &c->rivals;
    const rgs_table *tables = rivals->table;
    const int64_t k = c->input.clusters, count = rivals->tables;
    RGS_SCRATCH(scratch);
    int32_t *labels = RGS_ALLOC(&scratch, int32_t, tables->x.rows);
    RGS_TRY(scratch.status);
    double single, leader, likelihood;
    RGS_TRY(rgs_likelihood(context, tables, count, labels, 1, RGS_ONE_SHAPE, &single));
    for (int64_t i = 0; i < tables->x.rows; i++)
        labels[i] = c->labels ? c->labels[tables->sample[i]] : c->rival->labels[i];
    RGS_TRY(rgs_likelihood(context, tables, count, labels, k, RGS_OWN_SHAPES, &leader));
    double best = fmax(single, leader) + LIKELIER_BY;
    for (const rgs_rival *rival = rivals->rival; rival < rivals->rival + rivals->count; rival++) {
        RGS_TRY(
            rgs_likelihood(context, tables, count, rival->labels, k, RGS_ONE_SHAPE, &likelihood));
        if (likelihood > best) {
            best = likelihood;
            c->rival = rival;
            c->proposal = rival->kind;
            c->separation = rival->separation;
            c->labels = NULL;
        }
    }
    return ROGSURE_OK;
}

/* Within a cluster, rare categories pass for gross errors. So do the rare answers of a yes/no
 * table, which would undo a rival's sound lead. */
static bool may_repair(const contest *c)
{
    const rgs_survey *survey = c->input.survey;
    const bool by_answers = !c->labels && c->rivals.table->blur.values;
    if (rgs_survey_has_categories(survey) || (by_answers && !rgs_survey_has_errors(survey)))
        return false;
    return c->input.may_have_errors &&
           rgs_option_or(c->context->config, RGS_OPT_PROPOSAL, RGS_PROPOSAL_SUBSPACES) ==
               RGS_PROPOSAL_SUBSPACES;
}

/* Clusters that are exactly subspaces but for gross errors leave no doubt. They are then described
 * from L, without those errors. */
static rogsure_status propose_repair(contest *c)
{
    rgs_candidate *graph = c->candidate;
    bool due, accepted;
    RGS_TRY(rgs_repair_is_due(&c->input.data, c->input.survey, c->input.clusters, c->labels, &due));
    if (!due)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rogsure_data cleaned;
    RGS_TRY(rgs_propose_repair(c->context, &c->input,
                               !rgs_preparation_is_linear(&graph->preparation), c->labels, &scratch,
                               &cleaned, &accepted));
    RGS_TRY(rgs_report_number(c->context, "repaired", accepted));
    if (!accepted)
        return ROGSURE_OK;
    c->proposal = RGS_PROPOSAL_SUBSPACES;
    c->separation = fmax(c->separation, RGS_CLEAR_SEPARATION);
    return rgs_prepare_all(c->context, &graph->preparation, &cleaned, &graph->memory,
                           &graph->samples);
}

/* The model still gets coefficients and a graph, of the features as the winner saw them. */
static rogsure_status adopt_rival(contest *c)
{
    rgs_context *context = c->context;
    const int64_t k = c->input.clusters;
    RGS_TRY(
        rgs_graphs_cloud(context, &c->input, &c->graphs, &c->rival->table->cloud, &c->candidate));
    rgs_candidate *cloud = c->candidate;
    c->labels = RGS_ALLOC_RAW(&cloud->memory, int32_t, cloud->samples.count);
    RGS_TRY(cloud->memory.status);
    RGS_TRY(rgs_rival_label(context, c->rival, &c->input, c->labels));
    RGS_TRY(c->separation > RGS_ONE_LUMP ? rgs_connect_within(context, cloud, c->labels, k)
                                         : rgs_connect_widely(context, cloud, NULL, k));
    return rgs_candidate_embed(context, cloud, k);
}

static rogsure_status count_clusters(contest *c)
{
    int64_t groups, clusters;
    RGS_TRY(rgs_rivals_count(c->context, &c->rivals, MOST_COUNTED, &groups));
    RGS_TRY(rgs_graphs_count(c->context, &c->input, &c->graphs, groups, &clusters));
    c->input.clusters = clusters;
    return ROGSURE_OK;
}

rogsure_status rgs_select_partition(rgs_context *context, const rgs_input *input, rgs_arena *arena,
                                    rgs_selection *selection)
{
    __attribute__((cleanup(close_contest)))
    contest c = {.context = context, .input = *input, .separation = -INFINITY};
    const int64_t given = input->clusters;
    const bool is_open = rgs_option_is(context->config, RGS_OPT_PROPOSAL, RGS_AUTO);
    RGS_TRY(rgs_graphs_open(context, input, &c.graphs));
    if ((c.graphs.may_choose || c.graphs.usual == RGS_GEOMETRY_CLOUD) && given != 1 &&
        given <= MOST_GIVEN)
        RGS_TRY(rgs_rivals_open(context, input, given > 0 ? given : MOST_COUNTED, &c.rivals));
    if (given == 0)
        RGS_TRY(count_clusters(&c));

    RGS_TRY(rgs_rivals_propose(context, &c.input, c.graphs.evidence.flat, &c.rivals));
    c.rival = c.rivals.best;
    if (!c.rival || c.rival->separation < RGS_CLEAR_SEPARATION || c.graphs.evidence.two_sided)
        RGS_TRY(propose_from_graph(&c));
    /* On axes that were fitted to it, any partition has some separation. */
    if (c.rival && (c.rival->separation > RGS_ONE_LUMP || !c.rival->table->axes || !is_open))
        consider(&c, c.rival->kind, c.rival->separation, NULL);
    if (c.rival && c.separation < RGS_CLEAR_SEPARATION && is_open)
        RGS_TRY(prefer_plain_blobs(&c));
    const bool repairs = may_repair(&c);
    if (!c.labels)
        RGS_TRY(adopt_rival(&c));
    if (repairs)
        RGS_TRY(propose_repair(&c));

    c.candidate->labels = c.labels;
    rgs_arena_move(arena, &c.candidate->memory);
    *selection = (rgs_selection){*c.candidate, c.proposal, c.separation};
    return ROGSURE_OK;
}
