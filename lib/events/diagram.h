/* Compiling formulas into a reduced decision diagram, in which equal formulas are one node. */
#ifndef RGS_EVENTS_DIAGRAM_H
#define RGS_EVENTS_DIAGRAM_H

#include "events/scenario.h"

/* Bit 2 a + b is the result for the truth values a and b. */
typedef enum rgs_connective { RGS_AND = 8, RGS_OR = 14, RGS_XOR = 6 } rgs_connective;

/* Starts zeroed but for the first two fields. Its calls fail with ROGSURE_ERROR_TOO_LARGE once they
 * have considered ROGSURE_SCENARIO_MAX_STEPS edges in all. */
typedef struct rgs_compiler {
    rgs_arena *scratch;
    const rgs_feature *feature;
    rgs_diagram diagram;
    int64_t steps, node_room, edge_room;
    int32_t *slots;                /* a hash table of the nodes, twice node_room long */
    struct rgs_combination *cache; /* recent results, node_room long */
    /* A feature is asked for before those that the formulas used earlier. That keeps together what
     * the text does, on which the diagram's size depends. */
    int32_t rank[ROGSURE_SCENARIO_MAX_FEATURES], ranked;
    int32_t *pending; /* the edges of a node being made, at its feature's pieces */
} rgs_compiler;

rogsure_status rgs_compiler_open(rgs_compiler *compiler);

/* The node of a feature's class or interval number `event`. */
rogsure_status rgs_compile_event(rgs_compiler *compiler, int32_t feature, int64_t event,
                                 int32_t *node);

/* Recurses no deeper than there are features. */
rogsure_status rgs_compile_pair(rgs_compiler *compiler, rgs_connective connective, int32_t left,
                                int32_t right, int32_t *node);

static inline rogsure_status rgs_compile_not(rgs_compiler *compiler, int32_t *node)
{
    return rgs_compile_pair(compiler, RGS_XOR, RGS_NODE_TRUE, *node, node);
}

/* Copies the nodes that the roots lead to into `arena`, and renumbers the roots. */
rogsure_status rgs_compiler_finish(const rgs_compiler *compiler, int32_t *root, int64_t roots,
                                   rgs_arena *arena, rgs_diagram *diagram);

#endif
