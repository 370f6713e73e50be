/* Robust sparse subspace clustering: see docs/robust-ssc.md. */
#ifndef RGS_ROBUST_SSC_ROBUST_SSC_H
#define RGS_ROBUST_SSC_ROBUST_SSC_H

#include "comparison/comparison.h"

rgs_representer rgs_robust_ssc;

#endif
