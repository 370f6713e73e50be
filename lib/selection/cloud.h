/* The edges by which a cloud's graph departs from its coefficients. Results live in `arena`. */
#ifndef RGS_SELECTION_CLOUD_H
#define RGS_SELECTION_CLOUD_H

#include "linalg/sparse.h"
#include "neighbours/scan.h"
#include "selection/blobs.h"

/* A few edges drawn from each sample's n / k nearest, weighted by how much nearer they are than the
 * last of those. They hold together a cluster whose close neighbourhoods fall apart. */
rogsure_status rgs_find_wide_edges(rgs_context *context, const rgs_products *products,
                                   rgs_score score, int64_t clusters, rgs_arena *arena,
                                   rogsure_sparse *wide);

/* `inside` is `edges` without those between blobs, and `ties` makes each blob connected. */
rogsure_status rgs_confine_edges(const rgs_context *context, const rgs_blobs *blobs,
                                 const rogsure_sparse *edges, rgs_arena *arena,
                                 rogsure_sparse *inside, rogsure_sparse *ties);

/* Weakens the edges that are far longer than their sample's shortest. That only matters if the
 * cloud is `thin`, with few dimensions around each sample; otherwise `faded` is not to be used. */
rogsure_status rgs_fade_long_edges(const rgs_context *context, const rgs_metric *metric,
                                   const rogsure_sparse *edges, rgs_arena *arena,
                                   rogsure_sparse *faded, bool *thin);

#endif
