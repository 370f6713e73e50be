/* The linearised ADMM of Ghanem et al. (Algorithm 1), dense: see docs/recovery.md.
 *
 *     min  sum_kj |W[k,j]|_2 + rho sum_t |W_t|_1 + lambda sum_t |E_t|_1
 *     s.t. X_t = L_t + E_t,  L_t = W_t L_t,  diag W_t = 0 */
#ifndef RGS_SOLVERS_ADMM_H
#define RGS_SOLVERS_ADMM_H

#include "core/context.h"
#include "core/matrix.h"
#include "linalg/sparse.h"

/* What tells the methods apart; the rest are options. RoSuRe is one view with rho = 0. */
typedef struct rgs_admm_settings {
    double rho;
    bool error_free; /* holds E at 0, as JSSC does */
} rgs_admm_settings;

/* The views are finite, with samples of about unit length in their rows. Fills one W and one E per
 * view, in `arena`. Row j of W holds the samples that explain sample j. Reports "admm_iterations",
 * "admm_residual" and "admm_objective". Fails if W ends at 0. */
rogsure_status rgs_admm(rgs_context *context, const rgs_matrix *views, int64_t view_count,
                        rgs_admm_settings settings, rgs_arena *arena, rogsure_sparse *w,
                        rgs_matrix *errors);

#endif
