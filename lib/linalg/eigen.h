/* The largest eigenpairs of a normalised graph, by Chebyshev-filtered subspace iteration (Zhou and
 * Saad, 2007). Unlike Lanczos methods it finds every copy of a repeated eigenvalue. */
#ifndef RGS_LINALG_EIGEN_H
#define RGS_LINALG_EIGEN_H

#include "linalg/adjacency.h"

/* A pair is accepted once |N x - value x| <= tolerance (1 - value) + slack, or is as small as
 * single precision allows. The first `leading` pairs matter only as a subspace, so they are held
 * to the bound of the pair that follows them. */
typedef struct rgs_eigen_request {
    int64_t count; /* from the number of components to the number of rows */
    int64_t leading;
    double tolerance, slack;
} rgs_eigen_request;

typedef struct rgs_eigenpairs {
    int64_t count;
    double *values;  /* descending; first an exact 1 for each component */
    float *vectors;  /* rows x count, with orthonormal columns */
    double residual; /* the largest; 0 if a direct method was used */
    bool converged;
} rgs_eigenpairs;

rogsure_status rgs_graph_eigenpairs(rgs_context *context, const rgs_adjacency *matrix,
                                    rgs_eigen_request request, rgs_arena *arena,
                                    rgs_eigenpairs *pairs);

#endif
