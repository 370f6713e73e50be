/* Labels for a cloud whose graph is mostly noise. */
#ifndef RGS_SELECTION_CENTRES_H
#define RGS_SELECTION_CENTRES_H

#include "selection/candidate.h"

/* Where groups overlap, or differ in few of many features, a sample's neighbours say little about
 * it, while the mean of a whole cluster still does. If the labels of `cloud` show much noise,
 * k-means replaces them, provided that the neighbours bear it out. */
rogsure_status rgs_label_by_centres(rgs_context *context, const rgs_candidate *cloud);

#endif
