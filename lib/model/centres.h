/* Labels for a cloud whose graph is mostly noise. */
#ifndef RGS_MODEL_CENTRES_H
#define RGS_MODEL_CENTRES_H

#include "core/context.h"
#include "linalg/sparse.h"
#include "prepare/samples.h"

/* Where groups overlap, or differ in few of many features, a sample's neighbours say little about
 * it, while the mean of a whole cluster still does. If the graph's cut, `labels`, shows much
 * noise, k-means replaces them, provided that the graph bears it out. */
rogsure_status rgs_label_by_centres(rgs_context *context, const rgs_samples *samples,
                                    const rogsure_sparse *graph, int64_t clusters, int32_t *labels);

#endif
