/* Methods that go straight from prepared views to a graph: see docs/comparison.md. Samples are rows
 * throughout this module, so W is the transpose of the papers' C or Z. */
#ifndef RGS_METHODS_COMPARISON_COMPARISON_H
#define RGS_METHODS_COMPARISON_COMPARISON_H

#include "linalg/kernel.h"
#include "linalg/sparse.h"
#include "neighbours/products.h"
#include "prepare/prepare.h"

/* Two or more samples. */
typedef struct rgs_prepared {
    const rgs_preparation *preparation;
    const rgs_samples *samples;
    const rgs_products *products; /* of the samples with themselves, in the views that are in use */
    const rogsure_data *data;     /* the same samples as the caller gave them */
} rgs_prepared;

typedef struct rgs_representation {
    rogsure_sparse *w;    /* per prepared view; those in use may share one matrix */
    rogsure_sparse edges; /* directed, to make the affinity of; signs are ignored */
    rgs_kernel *kernels;  /* per prepared view, for its rows at unit length; NULL without kernels */
} rgs_representation;

/* `result` arrives with empty matrices, which the method replaces with its own, in `arena`. */
typedef rogsure_status rgs_representer(rgs_context *context, const rgs_prepared *prepared,
                                       rgs_arena *arena, rgs_representation *result);

/* Makes result->edges the W of every view in use. Refuses one without entries, naming `remedy`. */
rogsure_status rgs_share_edges(const rgs_prepared *prepared, const char *remedy,
                               const rgs_representation *result);

rgs_representer rgs_mssc, rgs_mlrr, rgs_kmssc, rgs_kmlrr, rgs_ltmsc;

#endif
