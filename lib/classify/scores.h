/* Scoring blocks of prepared samples against a UoS. */
#ifndef RGS_CLASSIFY_SCORES_H
#define RGS_CLASSIFY_SCORES_H

#include "classify/layout.h"

/* Where the results of samples go. Each may be NULL. */
typedef struct rgs_verdicts {
    int32_t *labels;
    double *scores; /* samples x clusters */
    double *confidence;
} rgs_verdicts;

/* One worker's space for a block of samples. Arrays with a value per sample and
 * something else have the samples last, so that loops over them vectorise. */
typedef struct rgs_scorer {
    const rogsure_uos *uos;
    rgs_isa isa;
    double min_confidence;
    int32_t first, end; /* the clusters to consider; a mixture considers all */
    float *weights;     /* views x samples, set by the caller: 1, or 0 to leave the view out */
    float *lengths, *view_distances;
    int32_t *nearest;
    float *products;           /* a view's axes x samples */
    float *whitened;           /* one direction of a cluster's landmarks */
    float *distances;          /* clusters x samples, with the penalties */
    double *exact, *densities; /* for a mixture: the rows with room to work, and the results */
} rgs_scorer;

/* Classifies `count` prepared rows into the first entries of `out`, without allocating. */
RGS_DECLARE_KERNEL(void, rgs_score_block,
                   (const rgs_scorer *scorer, const float *rows, int64_t count, rgs_verdicts out));

#endif
