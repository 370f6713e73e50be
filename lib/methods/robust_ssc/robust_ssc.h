/* Robust sparse subspace clustering: see docs/robust-ssc.md. */
#ifndef RGS_METHODS_ROBUST_SSC_ROBUST_SSC_H
#define RGS_METHODS_ROBUST_SSC_ROBUST_SSC_H

#include "methods/comparison/comparison.h"

rgs_representer rgs_robust_ssc, rgs_knn;

/* Applies the outlier rule whatever the form, and reports "l1_norms" and "outliers" per sample. */
rogsure_status rgs_report_outliers(rgs_context *context, const rgs_prepared *prepared);

#endif
