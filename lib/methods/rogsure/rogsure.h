/* RoGSuRe, robust group subspace recovery. Equation numbers are those of Ghanem, Panahi, Krim and
 * Kerekes, "Robust Group Subspace Recovery: A New Approach for Multi-Modality Data Fusion".
 *
 *     min  sum_kj sqrt(sum_t W_t[k,j]^2) + rho sum_t |W_t|_1 + lambda sum_t |E_t|_1      (eq. 10)
 *     s.t. X_t = L_t + E_t,  L_t = L_t W_t,  diag W_t = 0
 *
 * The first term makes the views agree on which samples explain a sample, while each keeps its own
 * coefficients. Algorithm 1 is solvers/admm.c, and the product of eq. 16 is in spectral/fusion.c.
 */
#ifndef RGS_METHODS_ROGSURE_ROGSURE_H
#define RGS_METHODS_ROGSURE_ROGSURE_H

#include "methods/method.h"

rgs_representer rgs_rogsure;

/* Joint sparse subspace clustering (eq. 8): the same with E = 0, which is convex. */
rgs_representer rgs_jssc;

#endif
