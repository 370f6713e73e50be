/* Robust PCA of one cluster in one view: X = U V' + sparse errors + noise, at a rank that it finds.
 * Workers may call all of this. */
#ifndef RGS_RECOVERY_ROBUST_PCA_H
#define RGS_RECOVERY_ROBUST_PCA_H

#include "prepare/gross.h"
#include "recovery/robust_pca_lines.h"

/* A matrix with fewer rows or columns can fit a low rank by luck. */
enum { RGS_MIN_SIDE = 8 };

typedef struct rgs_robust_pca {
    rgs_lines samples, features; /* U and V */
    int64_t rank;
    double usual_unit;     /* of a sample: about X's median magnitude */
    bool is_low_rank;      /* U V' is far above what it leaves, and most entries agree with it */
    bool trusts_residuals; /* a large residual alone marks an error */
    bool converged;
} rgs_robust_pca;

/* Turns `x`, which may hold NaN, into L: gross and missing entries take their value in U V', and
 * the others stay. Unless `x` is low-rank, only entries that `rule` suspects can be gross. A row or
 * column without a usable entry stays as it is. */
rogsure_status rgs_robust_pca_split(const rgs_matrix *x, const rgs_gross_rule *rule,
                                    rgs_arena *arena, rgs_robust_pca *pca);

/* The same for further rows of the cluster, with V held fixed. Their `lines` live in `arena`. */
rogsure_status rgs_robust_pca_extend(const rgs_robust_pca *pca, const rgs_matrix *rows,
                                     const rgs_gross_rule *rule, rgs_arena *arena,
                                     rgs_lines *lines);

/* How far each of `rows` lies from the subspace, gross entries aside: its mean residual in the
 * units of X, or 0 for a row that is all zeros and NaN. */
rogsure_status rgs_robust_pca_misfit(const rgs_robust_pca *pca, const rgs_matrix *rows,
                                     const rgs_gross_rule *rule, double *misfit);

#endif
