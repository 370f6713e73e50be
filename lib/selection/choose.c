/* docs/defaults.md explains these rules. */
#include "selection/choose.h"

#include <math.h>

#include "core/numbers.h"
#include "selection/evidence.h"

/* Cones are tried on this many samples, or this many a cluster, when there are far more. */
enum { TRIAL_SAMPLES = 2500, TRIAL_PER_CLUSTER = 50 };

/* Without such evidence, an estimate by subspaces wins unless this much worse than its rival. */
static const double CLEAR_EVIDENCE = 3, SUBSPACE_ALLOWANCE = 0.85;

/* Centred clouds are two-sided too. Without a clear gap, subspaces yield to distant blobs or
 * shapes, and with a gap above this to touching ones. */
static const double FAINT_GAP = 0.7;

/* Against flat, subspaces also win by a clean cut, and against a cloud by a fair one. */
static const double CLEAN_CUT = 0.002, FAIR_CUT = 0.03;

/* A cloud's cut above this is worth a rival, which wins by cutting this share of it at most. */
static const double LOOSE_CUT = 0.07, CONE_ADVANTAGE = 0.75;

/* A cut of the cones' graph finds this little noise (see rgs_graph_noise) only in real clusters. */
static const double CONE_NOISE = 0.25;

typedef struct contest {
    rgs_context *context;
    const rgs_survey *survey;
    rogsure_data data;
    int64_t clusters;
    rgs_candidate candidates[RGS_GEOMETRY_COUNT];
} contest;

static void clear_contest(contest *c)
{
    for (int geometry = 0; geometry < RGS_GEOMETRY_COUNT; geometry++) {
        rgs_arena_free(&c->candidates[geometry].memory);
        c->candidates[geometry] = (rgs_candidate){0};
    }
}

/* Each of these three steps takes those before it, and none is taken twice. */

static rogsure_status solve(contest *c, rgs_geometry geometry)
{
    rgs_candidate *candidate = &c->candidates[geometry];
    return candidate->recipe ? ROGSURE_OK
                             : rgs_candidate_solve(c->context, c->survey, &c->data, geometry,
                                                   c->clusters, candidate);
}

static rogsure_status embed(contest *c, rgs_geometry geometry)
{
    RGS_TRY(solve(c, geometry));
    rgs_candidate *candidate = &c->candidates[geometry];
    return candidate->spectrum.clusters > 0
               ? ROGSURE_OK
               : rgs_candidate_embed(c->context, candidate, c->clusters);
}

static rogsure_status label(contest *c, rgs_geometry geometry)
{
    RGS_TRY(embed(c, geometry));
    rgs_candidate *candidate = &c->candidates[geometry];
    return candidate->labels ? ROGSURE_OK : rgs_candidate_label(c->context, candidate);
}

/* The graph that suits the estimate is built afresh, since it depends on the number. */
static rogsure_status estimate(contest *c, rgs_geometry geometry, rgs_spectrum *spectrum)
{
    RGS_TRY(embed(c, geometry));
    *spectrum = c->candidates[geometry].spectrum;
    c->candidates[geometry].spectrum = (rgs_spectrum){0};
    return ROGSURE_OK;
}

static rogsure_status estimate_clusters(contest *c, rgs_geometry first, rgs_geometry rival)
{
    rgs_spectrum best, other;
    RGS_TRY(estimate(c, first, &best));
    if (first == RGS_GEOMETRY_SUBSPACES && rival != first) {
        RGS_TRY(estimate(c, rival, &other));
        /* Samples of unit length on a line form two blobs. */
        const bool lines = best.clusters > 1 && other.clusters == 2 * best.clusters;
        if ((c->candidates[rival].parting != RGS_JOINED && !lines) ||
            best.evidence < fmin(CLEAR_EVIDENCE, SUBSPACE_ALLOWANCE * other.evidence))
            best = other;
    }
    c->clusters = best.clusters;
    return ROGSURE_OK;
}

/* Graphs are only comparable if built alike, so the cloud's is built as its rival's is. */
static rogsure_status connect_cloud_like(contest *c, rgs_geometry rival, rogsure_sparse *graph)
{
    RGS_TRY(solve(c, RGS_GEOMETRY_CLOUD));
    return rgs_candidate_connect(c->context, &c->candidates[RGS_GEOMETRY_CLOUD],
                                 &rgs_recipes[rival], c->clusters, graph);
}

static rogsure_status subspaces_win(contest *c, rgs_geometry rival, bool *wins)
{
    const rgs_candidate *subspaces = &c->candidates[RGS_GEOMETRY_SUBSPACES];
    RGS_TRY(embed(c, RGS_GEOMETRY_SUBSPACES));
    const double gap = subspaces->spectrum.gap;
    *wins = gap < RGS_CLEAR_GAP;
    if (*wins)
        return ROGSURE_OK;
    double cut;
    RGS_TRY(label(c, RGS_GEOMETRY_SUBSPACES));
    RGS_TRY(rgs_normalised_cut(&subspaces->affinity, subspaces->labels, c->clusters, &cut));
    *wins = rival == RGS_GEOMETRY_FLAT && cut < CLEAN_CUT;
    if (rival == RGS_GEOMETRY_FLAT)
        return ROGSURE_OK;
    RGS_TRY(embed(c, RGS_GEOMETRY_CLOUD));
    if (c->candidates[RGS_GEOMETRY_CLOUD].parting >= (gap > FAINT_GAP ? RGS_TOUCHING : RGS_DISTANT))
        return ROGSURE_OK;
    /* A small subspace is poorly linked and blurs the gap, which then shows one place earlier. */
    *wins = cut < FAIR_CUT && c->clusters > 2 &&
            rgs_gap_after(&subspaces->spectrum, c->clusters - 1) < RGS_CLEAR_GAP;
    if (*wins)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rogsure_sparse graph;
    rgs_spectrum cloud;
    RGS_TRY(connect_cloud_like(c, RGS_GEOMETRY_SUBSPACES, &graph));
    const rgs_cut_settings settings =
        rgs_read_cut(c->context->config, rgs_recipes[RGS_GEOMETRY_SUBSPACES].cut, c->clusters);
    RGS_TRY(rgs_embed(c->context, &graph, settings, &scratch, &cloud));
    *wins = rgs_mean_gap(&subspaces->spectrum) < rgs_mean_gap(&cloud);
    return ROGSURE_OK;
}

static rogsure_status cones_win(contest *c, bool *wins)
{
    const rgs_candidate *cloud = &c->candidates[RGS_GEOMETRY_CLOUD],
                        *cones = &c->candidates[RGS_GEOMETRY_CONES];
    rogsure_sparse graph;
    double cloud_cut, cone_cut;
    *wins = false;
    RGS_TRY(label(c, RGS_GEOMETRY_CLOUD));
    if (cloud->parting != RGS_JOINED)
        return ROGSURE_OK;
    RGS_TRY(connect_cloud_like(c, RGS_GEOMETRY_CONES, &graph));
    RGS_TRY(rgs_normalised_cut(&graph, cloud->labels, c->clusters, &cloud_cut));
    if (cloud_cut <= LOOSE_CUT)
        return ROGSURE_OK;
    RGS_TRY(label(c, RGS_GEOMETRY_CONES));
    RGS_TRY(rgs_normalised_cut(&cones->affinity, cones->labels, c->clusters, &cone_cut));
    double noise;
    RGS_TRY(rgs_graph_noise(&cones->affinity, cones->labels, c->clusters, &noise));
    *wins = cone_cut < CONE_ADVANTAGE * cloud_cut && noise <= CONE_NOISE;
    return ROGSURE_OK;
}

/* The geometry to try, and the one to fall back on; they are the same if there is no doubt. */
static rogsure_status nominate(const contest *c, rgs_geometry *first, rgs_geometry *fallback)
{
    const rogsure_config *config = c->context->config;
    const double named = rgs_option_number(config, RGS_OPT_GEOMETRY);
    if (!isnan(named) || rgs_option_is(config, RGS_OPT_SOLVER, RGS_SOLVER_ADMM) ||
        rgs_option_is(config, RGS_OPT_METHOD, RGS_METHOD_JSSC)) {
        *first = *fallback = isnan(named) ? RGS_GEOMETRY_PLAIN : (rgs_geometry)named;
        return ROGSURE_OK;
    }
    rgs_evidence evidence;
    RGS_TRY(rgs_gather_evidence(c->context, c->survey, c->clusters, &evidence));
    *fallback = evidence.flat ? RGS_GEOMETRY_FLAT : RGS_GEOMETRY_CLOUD;
    *first = evidence.two_sided ? RGS_GEOMETRY_SUBSPACES
             : evidence.flat    ? RGS_GEOMETRY_FLAT
             : evidence.roomy   ? RGS_GEOMETRY_CONES
                                : RGS_GEOMETRY_CLOUD;
    return ROGSURE_OK;
}

rogsure_status rgs_choose_and_cluster(rgs_context *context, const rgs_survey *survey,
                                      const rogsure_data *data, int64_t clusters, rgs_arena *arena,
                                      rgs_candidate *winner)
{
    __attribute__((cleanup(clear_contest)))
    contest c = {.context = context, .survey = survey, .data = *data, .clusters = clusters};
    rgs_geometry first, fallback;
    RGS_TRY(nominate(&c, &first, &fallback));
    if (clusters == 0)
        RGS_TRY(estimate_clusters(&c, first == RGS_GEOMETRY_CONES ? fallback : first, fallback));

    bool first_wins = true;
    if (first != fallback) {
        const int64_t enough = RGS_MAX(TRIAL_SAMPLES, TRIAL_PER_CLUSTER * c.clusters);
        /* Subspaces mostly win unopposed, and a subset could miss a small one. */
        if (first == RGS_GEOMETRY_CONES && clusters > 0 && data->samples > 2 * enough)
            c.data.samples = enough;
        RGS_TRY(first == RGS_GEOMETRY_CONES ? cones_win(&c, &first_wins)
                                            : subspaces_win(&c, fallback, &first_wins));
        if (c.data.samples < data->samples)
            clear_contest(&c);
        c.data = *data;
    }
    const rgs_geometry chosen = first_wins ? first : fallback;
    RGS_TRY(label(&c, chosen));
    rgs_arena_move(arena, &c.candidates[chosen].memory);
    *winner = c.candidates[chosen];
    return ROGSURE_OK;
}
