/* The methods that the paper compares itself with: see docs/comparison.md. Each takes the products
 * of two or more samples with themselves. */
#ifndef RGS_METHODS_COMPARISON_COMPARISON_H
#define RGS_METHODS_COMPARISON_COMPARISON_H

#include "linalg/kernel.h"
#include "methods/method.h"

/* Makes result->edges the W of every view in use. Refuses one without entries, naming `remedy`. */
rogsure_status rgs_share_edges(const rgs_prepared *prepared, const char *remedy,
                               const rgs_representation *result);

/* MSSC, KMSSC, KMLRR or squared-loss MLRR, as the option `method` says. */
rgs_representer rgs_squared_loss;
rgs_representer rgs_mlrr, rgs_ltmsc;

#endif
