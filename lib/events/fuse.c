/* The joint distribution P = rho P_max + (1 - rho) P_min of features with given marginals, and the
 * objects' probabilities under it (Roheda, Krim, Luo and Wu, "Event Driven Sensor Fusion"). P_min
 * is their product. P_max is the greedy coupling of Kocaoglu et al., "Entropic Causal Inference".
 */
#include "events/scenario.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"
#include "core/numbers.h"
#include "core/team.h"
#include "linalg/vector.h"

static const double sum_tolerance = 1e-3; /* allows for probabilities that were printed or f32 */
static const double negligible_mass = 1e-15;

/* Copies a sample's probabilities, scaled to sum to 1 in each feature. Clears `known` at a NaN. */
static rogsure_status read_marginals(const rogsure_scenario *scenario, const double *pieces,
                                     int64_t sample, double *marginals, bool *known)
{
    const double *row = pieces + sample * scenario->pieces;
    *known = true;
    for (int64_t k = 0; k < scenario->features; k++) {
        const rgs_feature *feature = &scenario->feature[k];
        const int64_t first = feature->first_piece, end = first + feature->pieces;
        double sum = 0;
        for (int64_t j = first; j < end; j++) {
            if (row[j] < 0)
                return RGS_FAIL(ROGSURE_ERROR_DATA,
                                "row %" PRId64 ", column %" PRId64
                                " (counted from 0) gives '%s' the negative probability %g",
                                sample, j, feature->name, row[j]);
            sum += row[j];
        }
        if (fabs(sum - 1) > sum_tolerance)
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "the probabilities of '%s' in row %" PRId64 ", columns %" PRId64
                            " to %" PRId64 " (counted from 0) sum to %g, not 1",
                            feature->name, sample, first, end - 1, sum);
        *known &= !isnan(sum);
        for (int64_t j = first; j < end; j++)
            marginals[j] = row[j] / sum;
    }
    return ROGSURE_OK;
}

/* Finds the next cell of P_max, takes its mass out of what is `left` of the marginals and returns
 * it. Each call empties a piece. */
static double couple(const rogsure_scenario *scenario, double *left, int32_t *cell)
{
    double mass = 1;
    for (int64_t k = 0; k < scenario->features; k++) {
        const double *marginal = left + scenario->feature[k].first_piece;
        cell[k] = rgs_argmax(marginal, scenario->feature[k].pieces);
        mass = RGS_MIN(marginal[cell[k]], mass);
    }
    for (int64_t k = 0; k < scenario->features; k++)
        left[scenario->feature[k].first_piece + cell[k]] -= mass;
    return mass;
}

/* The probability under P_min that each node is true. A node's edges are disjoint cases, and what
 * follows them is independent of its feature. */
static void weigh_nodes(const rogsure_scenario *scenario, const double *marginals, double *chance)
{
    const rgs_diagram *diagram = &scenario->diagram;
    chance[RGS_NODE_FALSE] = 0;
    chance[RGS_NODE_TRUE] = 1;
    for (int64_t i = RGS_FIRST_QUESTION; i < diagram->nodes; i++) {
        const rgs_feature *feature = &scenario->feature[diagram->node[i].feature];
        const int32_t *edge = diagram->edge + diagram->node[i].first_edge;
        double sum = 0;
        for (int64_t j = 0; j < feature->pieces; j++)
            sum += marginals[feature->first_piece + j] * chance[edge[j]];
        chance[i] = sum;
    }
}

/* Uses up `marginals`. `chance` has room for the nodes. */
static void fuse_sample(const rogsure_scenario *scenario, double rho, double *marginals,
                        double *chance, double *objects)
{
    if (rho < 1)
        weigh_nodes(scenario, marginals, chance);
    for (int64_t o = 0; o <= scenario->objects; o++)
        objects[o] = rho < 1 ? (1 - rho) * chance[scenario->root[o]] : 0;
    int32_t cell[ROGSURE_SCENARIO_MAX_FEATURES];
    for (double mass; rho > 0 && (mass = couple(scenario, marginals, cell)) > negligible_mass;)
        for (int64_t o = 0; o <= scenario->objects; o++)
            objects[o] += rho * mass * rgs_object_holds(scenario, o, cell);
    for (int64_t o = 0; o <= scenario->objects; o++)
        objects[o] = RGS_MIN(objects[o], 1);
}

typedef struct fusion {
    const rogsure_scenario *scenario;
    const double *pieces;
    double rho;
    double *objects;
    int32_t *decisions;
    rgs_matrix work; /* for each worker: marginals, the nodes' chances and a row of objects */
} fusion;

static rogsure_status fuse_samples(void *argument, int64_t first, int64_t end, int worker)
{
    const fusion *job = argument;
    const rogsure_scenario *scenario = job->scenario;
    const int64_t width = scenario->objects + 1;
    double *marginals = rgs_row(&job->work, worker), *chance = marginals + scenario->pieces;
    for (int64_t i = first; i < end; i++) {
        double *objects =
            job->objects ? job->objects + i * width : chance + scenario->diagram.nodes;
        bool known;
        RGS_TRY(read_marginals(scenario, job->pieces, i, marginals, &known));
        if (known)
            fuse_sample(scenario, job->rho, marginals, chance, objects);
        else
            for (int64_t o = 0; o < width; o++)
                objects[o] = NAN;
        if (job->decisions)
            job->decisions[i] = known ? rgs_argmax(objects, width) : -1;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_fuse_events(rgs_context *context, const rogsure_scenario *scenario,
                               const double *pieces, int64_t samples, double rho, double *objects,
                               int32_t *decisions)
{
    enum { BLOCK_COST = 1 << 20, CACHE_LINE_DOUBLES = 8 };
    const int64_t width = scenario->objects + 1;
    const int64_t cost = scenario->diagram.edges + scenario->pieces * (scenario->pieces + width);
    const int64_t room = scenario->pieces + scenario->diagram.nodes + width;
    RGS_SCRATCH(scratch);
    fusion job = {
        scenario,
        pieces,
        rho,
        objects,
        decisions,
        rgs_matrix_alloc(&scratch, context->threads, rgs_round_up(room, CACHE_LINE_DOUBLES))};
    RGS_TRY(scratch.status);
    return rgs_parallel(context, "fusing events", samples, rgs_ceil_div(BLOCK_COST, cost),
                        fuse_samples, &job);
}

rogsure_status rgs_check_fusion(const rogsure_scenario *scenario, const double *pieces,
                                int64_t pieces_length, const double *objects,
                                int64_t objects_length, int64_t samples)
{
    RGS_TRY(rgs_check_count("samples", samples, ROGSURE_MAX_SAMPLES));
    if (pieces)
        RGS_TRY(rgs_check_length("pieces", pieces_length, samples * scenario->pieces));
    if (objects)
        RGS_TRY(rgs_check_length("objects", objects_length, (scenario->objects + 1) * samples));
    return ROGSURE_OK;
}

static rogsure_status check_rho(double rho)
{
    if (rho >= 0 && rho <= 1)
        return ROGSURE_OK;
    return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "rho is %g, but must be from 0 to 1", rho);
}

rogsure_status rogsure_scenario_fuse(const rogsure_scenario *scenario, const double *pieces,
                                     int64_t pieces_length, double rho,
                                     const rogsure_config *config, double *objects,
                                     int64_t objects_length, int32_t *decisions, int64_t samples)
{
    RGS_REQUIRE(scenario);
    RGS_REQUIRE(pieces);
    RGS_CONTEXT(context, config);
    RGS_TRY(rgs_check_fusion(scenario, pieces, pieces_length, objects, objects_length, samples));
    RGS_TRY(check_rho(rho));
    return rgs_fuse_events(&context, scenario, pieces, samples, rho, objects, decisions);
}

static rogsure_status check_cells(const rogsure_scenario *scenario, int64_t cells)
{
    int64_t needed = 1;
    for (int64_t k = 0; k < scenario->features; k++) {
        needed *= scenario->feature[k].pieces;
        if (needed > ROGSURE_SCENARIO_MAX_CELLS)
            return RGS_FAIL(ROGSURE_ERROR_TOO_LARGE,
                            "the joint distribution has more than the limit of %d cells",
                            ROGSURE_SCENARIO_MAX_CELLS);
    }
    return rgs_check_length("table", cells, needed);
}

/* Fills `table` with weight P_min, by adding an axis at a time. */
static void multiply_out(const rogsure_scenario *scenario, const double *marginals, double weight,
                         double *table)
{
    table[0] = weight;
    for (int64_t k = 0, cells = 1; k < scenario->features; k++) {
        const rgs_feature *feature = &scenario->feature[k];
        for (int64_t c = cells - 1; c >= 0; c--)
            for (int64_t j = feature->pieces - 1; j >= 0; j--)
                table[c * feature->pieces + j] = table[c] * marginals[feature->first_piece + j];
        cells *= feature->pieces;
    }
}

rogsure_status rogsure_scenario_joint(const rogsure_scenario *scenario, const double *pieces,
                                      int64_t pieces_length, double rho, double *table,
                                      int64_t cells)
{
    RGS_REQUIRE(scenario);
    RGS_REQUIRE(pieces);
    RGS_REQUIRE(table);
    RGS_WITHOUT_TRAPS();
    RGS_TRY(rgs_check_length("pieces", pieces_length, scenario->pieces));
    RGS_TRY(check_rho(rho));
    RGS_TRY(check_cells(scenario, cells));
    RGS_SCRATCH(scratch);
    double *marginals = RGS_ALLOC(&scratch, double, scenario->pieces);
    RGS_TRY(scratch.status);
    bool known;
    RGS_TRY(read_marginals(scenario, pieces, 0, marginals, &known));
    if (!known)
        return RGS_FAIL(ROGSURE_ERROR_DATA, "a probability is NaN");
    multiply_out(scenario, marginals, 1 - rho, table);
    int32_t cell[ROGSURE_SCENARIO_MAX_FEATURES];
    for (double mass; (mass = couple(scenario, marginals, cell)) > negligible_mass;) {
        int64_t index = 0;
        for (int64_t k = 0; k < scenario->features; k++)
            index = index * scenario->feature[k].pieces + cell[k];
        table[index] += rho * mass;
    }
    return ROGSURE_OK;
}
