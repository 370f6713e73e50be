/* min |W|_1 + a |X - W X|^2 / 2 with a zero diagonal, by the working-set solver. */
#ifndef RGS_METHODS_COMPARISON_LASSO_H
#define RGS_METHODS_COMPARISON_LASSO_H

#include "linalg/sparse.h"
#include "neighbours/products.h"

/* a = alpha / m, where m is the least of the samples' largest |product| with another. `products`
 * has one view. Reports "loss_weight". */
rogsure_status rgs_loss_weight(rgs_context *context, const rgs_products *products, double *a);

/* With that weight. */
rogsure_status rgs_lasso(rgs_context *context, const rgs_products *products, rgs_arena *arena,
                         rogsure_sparse *w);

#endif
