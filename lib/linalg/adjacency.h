/* The normalised adjacency matrix N = D^(-1/2) A D^(-1/2) of a graph, in single precision. */
#ifndef RGS_LINALG_ADJACENCY_H
#define RGS_LINALG_ADJACENCY_H

#include "core/context.h"
#include "linalg/components.h"

/* Row r is vertex order[r] of the components, which keeps neighbours close in memory. Any hubs
 * come last. */
typedef struct rgs_adjacency {
    int64_t rows, components;
    int64_t *offsets;
    int32_t *indices;
    float *values;
    int32_t *component; /* of each row */
    float *stationary;  /* on each component, its unit eigenvector of eigenvalue 1 */
} rgs_adjacency;

/* N for the `kept` largest components of a symmetric graph with positive weights.
 *
 * A component with very weak vertices gains a hub: a vertex joined to all of it by edges of
 * `regularisation` times its mean degree. That acts like a uniform weight on every pair (Amini et
 * al., 2013), but keeps the matrix sparse and the components apart. */
rogsure_status rgs_normalise_graph(rgs_context *context, const rogsure_sparse *graph,
                                   const rgs_components *components, int64_t kept,
                                   double regularisation, rgs_arena *arena,
                                   rgs_adjacency *adjacency);

/* A block holds vectors as columns. Its width is a multiple of this, a cache line. */
enum { RGS_BLOCK_STEP = 16 };

/* y = scale (N - shift I) x + carry y, for blocks x and y. y is not read if carry is 0. */
typedef struct rgs_block_product {
    const rgs_adjacency *matrix;
    int64_t width;
    float scale, shift, carry;
    const float *x;
    float *y;
} rgs_block_product;

/* An rgs_task over the rows of an rgs_block_product. */
RGS_DECLARE_KERNEL(rogsure_status, rgs_multiply_block,
                   (void *job, int64_t first, int64_t end, int worker));

#endif
