/* Standing in for the views that some samples lack. */
#ifndef RGS_NEIGHBOURS_ABSENT_H
#define RGS_NEIGHBOURS_ABSENT_H

#include "neighbours/scan.h"

/* Fills each all-zero view of a sample with the mean of that view over the atoms that are most
 * like it in the others. Without this, samples would group by which views they have. Call it before
 * any Gram matrix is stored: `products` refers to `samples`, whose values change. */
rogsure_status rgs_fill_absent_views(rgs_context *context, const rgs_products *products,
                                     rgs_score score, const rgs_samples *samples);

#endif
