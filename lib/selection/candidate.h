/* One geometry carried through the pipeline, a step at a time. */
#ifndef RGS_SELECTION_CANDIDATE_H
#define RGS_SELECTION_CANDIDATE_H

#include "prepare/survey.h"
#include "selection/blobs.h"
#include "selection/geometry.h"
#include "solvers/coefficients.h"

/* A gap (see rgs_spectrum) below this leaves no doubt about a graph. */
#define RGS_CLEAR_GAP 0.35

typedef struct rgs_candidate {
    rgs_arena memory;
    const rgs_recipe *recipe; /* NULL until solved */
    rgs_preparation preparation;
    rgs_samples samples;
    rgs_products products;
    rgs_coefficients coefficients;
    rogsure_sparse fused;
    int64_t edges;
    rgs_parting parting; /* of a cloud's blobs or thin shapes; RGS_JOINED if it has neither */
    rogsure_sparse affinity;
    rgs_spectrum spectrum;
    int32_t *labels; /* NULL until labelled */
} rgs_candidate;

/* Prepares the samples and their products. `candidate` starts zeroed, and its arena must be freed
 * whatever happens. */
rogsure_status rgs_candidate_prepare(rgs_context *context, const rgs_survey *survey,
                                     const rogsure_data *data, rgs_geometry geometry,
                                     rgs_candidate *candidate);

/* Does that, and finds and fuses their coefficients. */
rogsure_status rgs_candidate_solve(rgs_context *context, const rgs_survey *survey,
                                   const rogsure_data *data, rgs_geometry geometry,
                                   int64_t clusters, rgs_candidate *candidate);

/* Builds a graph of the coefficients alone as another geometry would, for a comparison. */
rogsure_status rgs_candidate_connect(rgs_context *context, rgs_candidate *candidate,
                                     const rgs_recipe *recipe, int64_t clusters,
                                     rogsure_sparse *affinity);

/* Builds the candidate's own graph and its spectrum. 0 clusters estimates their number. */
rogsure_status rgs_candidate_embed(rgs_context *context, rgs_candidate *candidate,
                                   int64_t clusters);

rogsure_status rgs_candidate_label(rgs_context *context, rgs_candidate *candidate);

/* Enters a labelled candidate's geometry and cut into the report. */
rogsure_status rgs_candidate_report(rgs_context *context, const rgs_candidate *candidate);

#endif
