#include "events/diagram.h"

#include <string.h>

#include "core/numbers.h"
#include "core/random.h"

enum { FIRST_NODE_ROOM = 1024 };

typedef struct rgs_combination {
    uint64_t operands;
    int32_t node;
} rgs_combination;

/* The slot that holds the node with these edges, or the empty one where it belongs. */
static int32_t *find_slot(const rgs_compiler *compiler, int32_t feature, const int32_t *edges)
{
    const rgs_diagram *diagram = &compiler->diagram;
    const size_t count = (size_t)compiler->feature[feature].pieces;
    uint64_t hash = rgs_mix((uint64_t)feature + 1);
    for (size_t j = 0; j < count; j++)
        hash = rgs_mix(hash + (uint64_t)edges[j]);
    for (;; hash++) {
        int32_t *slot = &compiler->slots[hash & (uint64_t)(2 * compiler->node_room - 1)];
        if (!*slot)
            return slot;
        const rgs_node node = diagram->node[*slot];
        if (node.feature == feature &&
            memcmp(diagram->edge + node.first_edge, edges, count * sizeof *edges) == 0)
            return slot;
    }
}

static rogsure_status grow_nodes(rgs_compiler *compiler)
{
    rgs_diagram *diagram = &compiler->diagram;
    const int64_t room = compiler->node_room = RGS_MAX(2 * compiler->node_room, FIRST_NODE_ROOM);
    rgs_node *node = RGS_ALLOC(compiler->scratch, rgs_node, room);
    compiler->slots = RGS_ALLOC(compiler->scratch, int32_t, 2 * room);
    compiler->cache = RGS_ALLOC(compiler->scratch, rgs_combination, room);
    RGS_TRY(compiler->scratch->status);
    for (int64_t i = RGS_FIRST_QUESTION; i < diagram->nodes; i++)
        node[i] = diagram->node[i];
    diagram->node = node;
    for (int32_t i = RGS_FIRST_QUESTION; i < diagram->nodes; i++)
        *find_slot(compiler, node[i].feature, diagram->edge + node[i].first_edge) = i;
    return ROGSURE_OK;
}

/* Makes room for at least one more node's edges. */
static rogsure_status grow_edges(rgs_compiler *compiler)
{
    rgs_diagram *diagram = &compiler->diagram;
    compiler->edge_room = RGS_MAX(2 * compiler->edge_room, RGS_MAX_PIECES);
    int32_t *edge = RGS_ALLOC_RAW(compiler->scratch, int32_t, compiler->edge_room);
    RGS_TRY(compiler->scratch->status);
    for (int64_t j = 0; j < diagram->edges; j++)
        edge[j] = diagram->edge[j];
    diagram->edge = edge;
    return ROGSURE_OK;
}

rogsure_status rgs_compiler_open(rgs_compiler *compiler)
{
    compiler->diagram.nodes = RGS_FIRST_QUESTION;
    compiler->pending = RGS_ALLOC_RAW(compiler->scratch, int32_t, RGS_MAX_PIECES);
    RGS_TRY(grow_edges(compiler));
    return grow_nodes(compiler);
}

/* The node with these edges: an existing one if possible, and no question if all answers agree. */
static rogsure_status make_node(rgs_compiler *compiler, int32_t feature, const int32_t *edges,
                                int32_t *node)
{
    rgs_diagram *diagram = &compiler->diagram;
    const int64_t count = compiler->feature[feature].pieces;
    compiler->steps += count;
    if (compiler->steps > ROGSURE_SCENARIO_MAX_STEPS)
        return ROGSURE_ERROR_TOO_LARGE;
    if (memcmp(edges, edges + 1, (size_t)(count - 1) * sizeof *edges) == 0) {
        *node = edges[0];
        return ROGSURE_OK;
    }
    if (diagram->nodes == compiler->node_room)
        RGS_TRY(grow_nodes(compiler));
    if (diagram->edges + count > compiler->edge_room)
        RGS_TRY(grow_edges(compiler));
    int32_t *slot = find_slot(compiler, feature, edges);
    if (!*slot) {
        *slot = (int32_t)diagram->nodes++;
        diagram->node[*slot] = (rgs_node){feature, (int32_t)diagram->edges};
        memcpy(diagram->edge + diagram->edges, edges, (size_t)count * sizeof *edges);
        diagram->edges += count;
    }
    *node = *slot;
    return ROGSURE_OK;
}

rogsure_status rgs_compile_event(rgs_compiler *compiler, int32_t feature, int64_t event,
                                 int32_t *node)
{
    const rgs_feature *asked = &compiler->feature[feature];
    if (!compiler->rank[feature])
        compiler->rank[feature] = ++compiler->ranked;
    for (int64_t j = 0; j < asked->pieces; j++) {
        const bool holds =
            asked->intervals ? (asked->members[j] & rgs_interval_bit(event)) != 0 : j == event;
        compiler->pending[j] = holds ? RGS_NODE_TRUE : RGS_NODE_FALSE;
    }
    return make_node(compiler, feature, compiler->pending, node);
}

static int32_t rank_of(const rgs_compiler *compiler, int32_t node)
{
    return node < RGS_FIRST_QUESTION ? 0 : compiler->rank[compiler->diagram.node[node].feature];
}

/* What remains of `node` once `feature` is known to lie in `piece`. */
static int32_t answered(const rgs_diagram *diagram, int32_t node, int32_t feature, int64_t piece)
{
    if (node < RGS_FIRST_QUESTION || diagram->node[node].feature != feature)
        return node;
    return diagram->edge[diagram->node[node].first_edge + piece];
}

/* The result if it needs no question, otherwise -1; low <= high. */
static int32_t shortcut(rgs_connective connective, int32_t low, int32_t high)
{
    if (high < RGS_FIRST_QUESTION)
        return (int32_t)connective >> (2 * low + high) & 1;
    if (low == high)
        return connective == RGS_XOR ? RGS_NODE_FALSE : low;
    if (low == RGS_NODE_FALSE)
        return connective == RGS_AND ? low : high;
    if (low == RGS_NODE_TRUE && connective != RGS_XOR)
        return connective == RGS_OR ? low : high;
    return -1;
}

static rgs_combination *cached(const rgs_compiler *compiler, uint64_t operands)
{
    return &compiler->cache[rgs_mix(operands) & (uint64_t)(compiler->node_room - 1)];
}

rogsure_status rgs_compile_pair(rgs_compiler *compiler, rgs_connective connective, int32_t left,
                                int32_t right, int32_t *node)
{
    const int32_t low = RGS_MIN(left, right), high = RGS_MAX(left, right);
    *node = shortcut(connective, low, high);
    if (*node >= 0)
        return ROGSURE_OK;
    const uint64_t operands = (uint64_t)connective << 60 | (uint64_t)low << 30 | (uint64_t)high;
    const rgs_combination known = *cached(compiler, operands);
    if (known.operands == operands) {
        *node = known.node;
        return ROGSURE_OK;
    }
    const rgs_diagram *diagram = &compiler->diagram;
    const int32_t top = rank_of(compiler, low) > rank_of(compiler, high) ? low : high;
    const int32_t feature = diagram->node[top].feature;
    int32_t *edges = compiler->pending + compiler->feature[feature].first_piece;
    for (int64_t j = 0; j < compiler->feature[feature].pieces; j++)
        RGS_TRY(rgs_compile_pair(compiler, connective, answered(diagram, low, feature, j),
                                 answered(diagram, high, feature, j), &edges[j]));
    RGS_TRY(make_node(compiler, feature, edges, node));
    *cached(compiler, operands) = (rgs_combination){operands, *node};
    return ROGSURE_OK;
}

/* Copies a node after all that it leads to, unless it has its `number` in `kept` already. */
static int32_t keep(const rgs_compiler *compiler, int32_t node, int32_t *number, rgs_diagram *kept)
{
    if (node < RGS_FIRST_QUESTION)
        return node;
    if (number[node])
        return number[node];
    const rgs_node old = compiler->diagram.node[node], copy = {old.feature, (int32_t)kept->edges};
    kept->edges += compiler->feature[old.feature].pieces;
    for (int64_t j = 0; j < compiler->feature[old.feature].pieces; j++)
        kept->edge[copy.first_edge + j] =
            keep(compiler, compiler->diagram.edge[old.first_edge + j], number, kept);
    kept->node[kept->nodes] = copy;
    return number[node] = (int32_t)kept->nodes++;
}

rogsure_status rgs_compiler_finish(const rgs_compiler *compiler, int32_t *root, int64_t roots,
                                   rgs_arena *arena, rgs_diagram *diagram)
{
    const rgs_diagram *all = &compiler->diagram;
    int32_t *number = RGS_ALLOC(compiler->scratch, int32_t, all->nodes);
    *diagram = (rgs_diagram){.nodes = RGS_FIRST_QUESTION,
                             .node = RGS_ALLOC(compiler->scratch, rgs_node, all->nodes),
                             .edge = RGS_ALLOC_RAW(compiler->scratch, int32_t, all->edges)};
    RGS_TRY(compiler->scratch->status);
    for (int64_t i = 0; i < roots; i++)
        root[i] = keep(compiler, root[i], number, diagram);
    diagram->node = RGS_CLONE(arena, rgs_node, diagram->node, diagram->nodes);
    diagram->edge = RGS_CLONE(arena, int32_t, diagram->edge, diagram->edges);
    return arena->status;
}
