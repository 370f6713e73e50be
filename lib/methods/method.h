/* What a clustering method is: prepared views in, coefficients out. To add one, write an
 * rgs_representer, and give it a word in core/options.def and a row in methods.c. */
#ifndef RGS_METHODS_METHOD_H
#define RGS_METHODS_METHOD_H

#include "prepare/prepare.h"
#include "solvers/working_set.h"

typedef struct rgs_prepared {
    const rgs_preparation *preparation;
    const rgs_samples *samples;
    rgs_products *products;   /* in the views that are in use; may gain Gram matrices */
    const rogsure_data *data; /* the same samples as the caller gave them */
    /* For the bi-sparse methods. */
    rgs_penalty penalty; /* applies where the options are "auto" */
    int64_t clusters;    /* expected; 0 if unknown */
    bool shuffled;       /* the samples are in random order, as the approximate search needs */
} rgs_prepared;

/* Samples are rows, so W is the transpose of the papers' W, C or Z. */
typedef struct rgs_representation {
    rogsure_sparse *w;    /* per prepared view; those in use may share one matrix */
    rogsure_sparse edges; /* directed, to make the affinity of; signs are ignored */
    /* From the bi-sparse methods, which leave `edges` to the step of fusion. */
    rgs_matrix *errors; /* E per prepared view, from the ADMM alone; otherwise NULL */
    rgs_penalty penalty;
    rgs_outcome outcome;
} rgs_representation;

/* `result` arrives with empty matrices, which the method replaces with its own, in `arena`. */
typedef rogsure_status rgs_representer(rgs_context *context, const rgs_prepared *prepared,
                                       rgs_arena *arena, rgs_representation *result);

/* How a model describes a cluster. The numbers are saved in files. */
typedef enum rgs_uos_kind {
    RGS_UOS_SUBSPACES = 0,
    RGS_UOS_CENTROIDS = 1,
    RGS_UOS_MIXTURE = 2,
    RGS_UOS_LANDMARKS = 3
} rgs_uos_kind;

typedef struct rgs_method {
    rgs_method_name name;
    rgs_representer *represent; /* NULL for a baseline, which clusters without a graph */
    rgs_uos_kind description;
    bool bisparse;         /* one W per view, from either solver; works with a dictionary */
    bool robust;           /* models gross errors, and lets the fit adapt to the data */
    bool has_outlier_rule; /* see the option robust_outliers */
    bool adds_views;       /* as published, it fuses by the sum and not by the product */
} rgs_method;

/* That of the option `method`. */
const rgs_method *rgs_read_method(const rogsure_config *config);

/* Whether the fit sets gross errors aside and chooses a geometry. The ADMM needs neither. */
bool rgs_fit_adapts(const rogsure_config *config);

/* Runs the method, which is not a baseline, on any number of samples. */
rogsure_status rgs_represent(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                             rgs_representation *result);

/* Samples x width, from rows that are `stride` apart. Test arena->status before use. */
rgs_matrix rgs_widen_rows(const float *rows, int64_t samples, int64_t width, int64_t stride,
                          rgs_arena *arena);

#endif
