/* The connected components of a symmetric graph. */
#ifndef RGS_LINALG_COMPONENTS_H
#define RGS_LINALG_COMPONENTS_H

#include "linalg/sparse.h"

typedef struct rgs_components {
    int64_t count;
    int64_t *starts; /* component c is order[starts[c]] to order[starts[c + 1] - 1] */
    int32_t *order;  /* the largest component first, and each one breadth first */
} rgs_components;

/* The order follows the weights, so unless those tie it does not depend on the numbering. */
rogsure_status rgs_find_components(const rogsure_sparse *graph, rgs_arena *arena,
                                   rgs_components *components);

static inline int64_t rgs_component_size(const rgs_components *components, int64_t c)
{
    return components->starts[c + 1] - components->starts[c];
}

#endif
