/* From coefficients to labels: fusion, affinity and spectral clustering. See docs/graph.md.
 *
 * Every matrix here is n x n. Of a coefficient, only the magnitude counts. */
#ifndef ROGSURE_SPECTRAL_H
#define ROGSURE_SPECTRAL_H

#include <rogsure/config.h>
#include <rogsure/report.h>
#include <rogsure/sparse.h>

ROGSURE_BEGIN_DECLS

/* Joins the coefficients of `views` views as the option `fusion` says. Row j of each holds the
 * samples that explain sample j; diagonals are ignored. Time and memory are linear in the entries.
 * A sum too large for a double is ROGSURE_ERROR_DATA. */
ROGSURE_API rogsure_status rogsure_fuse(const rogsure_sparse *const *coefficients, int64_t views,
                                        const rogsure_config *config, rogsure_sparse **fused);

/* Makes a symmetric, non-negative graph without a diagonal from fused coefficients, as the options
 * `affinity` and `edges` say. A sum too large for a double is ROGSURE_ERROR_DATA. */
ROGSURE_API rogsure_status rogsure_affinity(const rogsure_sparse *fused,
                                            const rogsure_config *config,
                                            rogsure_sparse **affinity);

/* Cuts a graph into as many clusters as the option `clusters` says, or estimates their number.
 * `labels` has length n = `samples` and receives 0..k-1; every cluster has a sample.
 *
 * The graph that is cut is |G| + |G|' without its diagonal, so G need not be symmetric. But in a
 * symmetric G, a negative weight means "unlike" and is no edge; one with only such weights is
 * ROGSURE_ERROR_DATA. The scale does not matter, but a weight below 1e-100 of the largest counts as
 * no edge. A sample without an edge joins the smallest cluster, unless it is needed to make up k.
 *
 * Memory is linear in the entries and in n k. The report has "clusters", "components",
 * "eigenvalues", "embedding", "spectral_gap", "normalised_cut" and "converged". */
ROGSURE_API rogsure_status rogsure_spectral_cluster(const rogsure_sparse *graph,
                                                    const rogsure_config *config, int32_t *labels,
                                                    int64_t samples, rogsure_report **report);

ROGSURE_END_DECLS

#endif
