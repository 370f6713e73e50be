/* Graphs with known groups. These functions abort if memory runs out. */
#ifndef TESTS_GRAPHS_H
#define TESTS_GRAPHS_H

#include "linalg/sparse.h"

typedef enum group_kind { GROUP_COMPACT, GROUP_RING, GROUP_TREE, GROUP_CLIQUE } group_kind;

/* `groups` groups of each, each + growth, ... samples, then `scraps` cliques of `scrap_size`. */
typedef struct graph_shape {
    group_kind kind;
    int64_t groups, each, growth;
    double link; /* the weight of an edge from each grouped sample to a random one */
    int64_t scraps, scrap_size;
    double scrap_weight, scrap_link; /* of the edges inside a scrap, and of one to a group */
    uint64_t seed;
} graph_shape;

typedef struct labelled_graph {
    rogsure_sparse matrix; /* symmetric, with its samples in random order */
    int32_t *truth;        /* -1 in a scrap */
} labelled_graph;

labelled_graph make_graph(graph_shape shape, rgs_arena *arena);

/* The nonzero entries of a dense n x n matrix. */
rogsure_sparse sparse_from_dense(int64_t n, const double *dense, rgs_arena *arena);

#endif
