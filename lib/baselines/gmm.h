/* Gaussian mixtures, fitted by expectation-maximisation. */
#ifndef RGS_BASELINES_GMM_H
#define RGS_BASELINES_GMM_H

#include "core/context.h"
#include "linalg/centred.h"

/* The log of component c's weighted density at x is offsets[c] - |P_c (x - mean_c)|^2 / 2. */
typedef struct rgs_mixture {
    int64_t components, features;
    bool diagonal;
    double *means;   /* components x features */
    double *factors; /* each P_c: its diagonal, or else all of it, which is lower triangular */
    double *offsets; /* components; all are finite */
} rgs_mixture;

/* The length of one P_c in `factors`. */
static inline int64_t rgs_mixture_factor_size(const rgs_mixture *mixture)
{
    return mixture->diagonal ? mixture->features : mixture->features * mixture->features;
}

/* Fills `densities` (count x components) with the weighted log densities of `rows` (count x
 * features). `work` holds 2 count features values. Allocates nothing; workers may call it. */
void rgs_mixture_log_densities(rgs_isa isa, const rgs_mixture *mixture, const double *rows,
                               int64_t count, double *work, double *densities);

/* Fits from the partition in `labels`, then relabels and reports. The mixture is in the original's
 * units and its arrays come from `arena`. */
rogsure_status rgs_gmm(rgs_context *context, const rgs_centred *data, int64_t clusters,
                       rgs_arena *arena, int32_t *labels, rgs_mixture *mixture);

#endif
