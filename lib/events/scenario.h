/* A parsed scenario, and the probabilities of its objects. */
#ifndef RGS_EVENTS_SCENARIO_H
#define RGS_EVENTS_SCENARIO_H

#include <rogsure/events.h>

#include "core/context.h"

/* n intervals make at most 2 n pieces. */
enum { RGS_MAX_PIECES = 2 * ROGSURE_SCENARIO_MAX_EVENTS };

typedef struct rgs_interval {
    double low, high;
    bool has_low, has_high; /* whether the ends belong to it */
} rgs_interval;

typedef struct rgs_feature {
    const char *name;
    int64_t sensor; /* or -1 */
    int64_t first_piece, pieces;
    int64_t intervals; /* 0 if the pieces are classes */
    rgs_interval *interval;
    uint64_t *members; /* for each piece, the intervals that hold it: see rgs_interval_bit */
} rgs_feature;

/* The formulas are one decision diagram (Bryant, 1986). A node asks for the piece of one feature
 * and has an edge for each answer, to an earlier node. No path asks for a feature twice. */
enum { RGS_NODE_FALSE, RGS_NODE_TRUE, RGS_FIRST_QUESTION };

typedef struct rgs_node {
    int32_t feature, first_edge;
} rgs_node;

typedef struct rgs_diagram {
    int64_t nodes, edges;
    rgs_node *node;
    int32_t *edge;
} rgs_diagram;

struct rogsure_scenario {
    rgs_arena memory;
    char *text;
    int64_t size;
    int64_t sensors, features, pieces, objects;
    const char **sensor_name, **piece_name, **object_name;
    rgs_feature *feature;
    rgs_diagram diagram;
    int32_t *root; /* of each object, then of "none" */
};

/* All that `scenario` points to comes from `arena`. */
rogsure_status rgs_scenario_parse(const char *text, int64_t size, rgs_arena *arena,
                                  rogsure_scenario *scenario);

/* The first interval has the highest bit, so that descending masks follow the order of events. */
static inline uint64_t rgs_interval_bit(int64_t interval)
{
    return (uint64_t)1 << (ROGSURE_SCENARIO_MAX_INTERVALS - 1 - interval);
}

/* Sets `pieces` and `members` from the intervals, and the pieces' `names` from theirs. */
rogsure_status rgs_split_intervals(rgs_feature *feature, const char *const *interval_names,
                                   rgs_arena *arena, const char **names);

/* Fills a cell, which holds a piece of each feature, from one row of `values`. NaN gives -1. */
rogsure_status rgs_find_cell(const rogsure_scenario *scenario, const double *values, int64_t sample,
                             int32_t *cell);

static inline bool rgs_object_holds(const rogsure_scenario *scenario, int64_t object,
                                    const int32_t *cell)
{
    const rgs_diagram *diagram = &scenario->diagram;
    int32_t at = scenario->root[object];
    while (at >= RGS_FIRST_QUESTION)
        at = diagram->edge[diagram->node[at].first_edge + cell[diagram->node[at].feature]];
    return at == RGS_NODE_TRUE;
}

/* Checks a caller's count of samples and the lengths of those of its arrays that are not NULL. */
rogsure_status rgs_check_fusion(const rogsure_scenario *scenario, const double *pieces,
                                int64_t pieces_length, const double *objects,
                                int64_t objects_length, int64_t samples);

/* rogsure_scenario_fuse, once the arguments are checked. */
rogsure_status rgs_fuse_events(rgs_context *context, const rogsure_scenario *scenario,
                               const double *pieces, int64_t samples, double rho, double *objects,
                               int32_t *decisions);

/* The default rho: the mean association over all pairs of features. `values` is samples x features,
 * and rgs_find_cell has accepted its rows. */
rogsure_status rgs_mean_association(const rgs_context *context, const rogsure_scenario *scenario,
                                    const double *values, int64_t samples, double *mean);

#endif
