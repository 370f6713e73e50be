/* One geometry's way from the data to labels: preparation, coefficients, graph and cut. */
#ifndef RGS_SELECTION_CANDIDATE_H
#define RGS_SELECTION_CANDIDATE_H

#include "methods/method.h"
#include "selection/geometry.h"
#include "selection/input.h"

typedef struct rgs_candidate {
    rgs_arena memory;
    rgs_geometry geometry;
    rgs_preparation preparation;
    rgs_samples samples;
    rgs_products products;
    rgs_representation found; /* with the views fused in `edges` */
    rgs_affinity_settings settings;
    rogsure_sparse affinity;
    rgs_spectrum spectrum;
    int32_t *labels;
} rgs_candidate;

static inline void rgs_candidate_clear(rgs_candidate *candidate)
{
    rgs_arena_free(&candidate->memory);
    *candidate = (rgs_candidate){0};
}

/* Declares a candidate that is cleared when its scope ends. */
#define RGS_CANDIDATE(name) __attribute__((cleanup(rgs_candidate_clear))) rgs_candidate name = {0}

/* Prepares the samples and their products. `preparation` is NULL for the geometry's own. */
rogsure_status rgs_candidate_prepare(rgs_context *context, const rgs_input *input,
                                     rgs_geometry geometry, const rgs_preparation *preparation,
                                     rgs_candidate *candidate);

/* Finds the coefficients of prepared samples by the option `method`, and fuses them. */
rogsure_status rgs_candidate_solve(rgs_context *context, const rgs_input *input,
                                   rgs_candidate *candidate);

/* The directed edges of the coefficients, for so many clusters or 0, to make an affinity of. */
rogsure_status rgs_candidate_edges(rgs_context *context, rgs_candidate *candidate, int64_t clusters,
                                   rgs_arena *arena, rogsure_sparse *directed);

/* Makes the affinity of those alone. */
rogsure_status rgs_candidate_connect(rgs_context *context, rgs_candidate *candidate,
                                     int64_t clusters);

/* The spectrum of the affinity. 0 clusters estimates their number. */
rogsure_status rgs_candidate_embed(rgs_context *context, rgs_candidate *candidate,
                                   int64_t clusters);

rogsure_status rgs_candidate_label(rgs_context *context, rgs_candidate *candidate);

/* Enters a labelled candidate's geometry, solver and cut into the report. */
rogsure_status rgs_candidate_report(rgs_context *context, const rgs_candidate *candidate);

#endif
