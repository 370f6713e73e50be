/* Spectral clustering in steps, so that graphs can be compared by their spectra and only the best
 * one cut. A graph is as rgs_affinity returns it: symmetric and positive, without a diagonal. */
#ifndef RGS_SPECTRAL_CUT_H
#define RGS_SPECTRAL_CUT_H

#include "linalg/eigen.h"

typedef struct rgs_cut_settings {
    rgs_cut_kind kind;
    int64_t clusters;      /* 1..n, or 0 to estimate */
    double regularisation; /* see rgs_normalise_graph */
    double tolerance;      /* see rgs_eigen_request */
    /* Clusters may form families, whose few wide gaps outdo the right one. An estimate then leans
     * to more clusters, which would cut rings and chains to pieces. */
    bool families;
} rgs_cut_settings;

/* From the options; `kind` applies if the option `cut` is "auto". */
rgs_cut_settings rgs_read_cut(const rogsure_config *config, rgs_cut_kind kind, int64_t clusters);

typedef struct rgs_spectrum {
    rgs_cut_settings settings;
    int64_t clusters; /* as given or estimated */
    rgs_components components;
    int64_t kept;         /* the embedding covers so many of the largest components */
    rgs_eigenpairs pairs; /* row r of its vectors is sample components.order[r] */
    /* (1.002 - value k) / (1.002 - value k + 1): near 0 for k clear groups, near 1 for no gap. */
    double gap;
    double evidence; /* if k was estimated, how clearly: 1 is not at all, 3 is clear */
    double
        rise; /* (1 - value k + 1) / (1 - value k); infinite if the components are the clusters */
} rgs_spectrum;

/* Whether the k groups are nearly disconnected, however thinly each holds together. */
static inline bool rgs_is_separated(const rgs_spectrum *spectrum)
{
    return spectrum->rise > 2;
}

/* The number of samples in the embedding. */
static inline int64_t rgs_spectrum_members(const rgs_spectrum *spectrum)
{
    return spectrum->components.starts[spectrum->kept];
}

/* A group is tiny below the square root of the mean size of a cluster, unless it has five samples
 * and half a percent of all. */
static inline bool rgs_is_tiny(int64_t size, int64_t samples, int64_t clusters)
{
    return size * size < samples / clusters && (size < 5 || 200 * size < samples);
}

/* The eigenpairs that the cut needs, in `arena`. Only rgs_report_cut writes to the report. */
rogsure_status rgs_embed(rgs_context *context, const rogsure_sparse *graph,
                         rgs_cut_settings settings, rgs_arena *arena, rgs_spectrum *spectrum);

/* Replaces the eigenpairs with `count` of them. */
rogsure_status rgs_embed_more(rgs_context *context, const rogsure_sparse *graph, int64_t count,
                              rgs_arena *arena, rgs_spectrum *spectrum);

/* Like `gap`, for eigenvalues 2 to k on average. It still tells graphs apart where neither has a
 * gap.
 */
double rgs_mean_gap(const rgs_spectrum *spectrum);

/* Labels 0..k-1, numbered by first appearance; every cluster has a sample. */
rogsure_status rgs_label(rgs_context *context, const rogsure_sparse *graph,
                         const rgs_spectrum *spectrum, int32_t *labels);

/* The size of each cluster, in `arena`. Test arena->status before use. */
int64_t *rgs_cluster_sizes(const int32_t *labels, int64_t samples, int64_t clusters,
                           rgs_arena *arena);

/* The share of a cluster's edge weight that leaves it, averaged over the clusters: 0 to 1. Whole
 * components may have label -1, and are then left out. */
rogsure_status rgs_normalised_cut(const rogsure_sparse *graph, const int32_t *labels,
                                  int64_t clusters, double *value);

/* The share of the edges that would have to fall at random to explain that cut: 0 to 1. */
rogsure_status rgs_graph_noise(const rogsure_sparse *graph, const int32_t *labels, int64_t clusters,
                               double *noise);

/* From this noise a cut begins to follow chance edges. */
#define RGS_NOISY_GRAPH 0.28

/* Enters the cut that was kept into the report, and warns if it is not to be trusted. */
rogsure_status rgs_report_cut(rgs_context *context, const rogsure_sparse *graph,
                              const rgs_spectrum *spectrum, const int32_t *labels);

#endif
