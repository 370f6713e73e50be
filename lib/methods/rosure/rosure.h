/* RoSuRe, the robust subspace recovery of Bian and Krim, "Bi-sparsity pursuit for robust subspace
 * recovery". Equation numbers are those of the paper on RoGSuRe (see rogsure.h).
 *
 *     min  |W|_1 + lambda |E|_1   s.t. X = L + E,  L = L W,  diag W = 0                   (eq. 4)
 *
 * Several views are solved one by one, and spectral/fusion.c adds their W (eq. 6). */
#ifndef RGS_METHODS_ROSURE_ROSURE_H
#define RGS_METHODS_ROSURE_ROSURE_H

#include "methods/method.h"

rgs_representer rgs_rosure;

#endif
