/* Clusters as subspaces of an RBF kernel's feature space, each spanned by some of its members. */
#ifndef RGS_CLASSIFY_LANDMARKS_H
#define RGS_CLASSIFY_LANDMARKS_H

#include "classify/layout.h"

/* Completes the flats of one view, whose rows are the landmarks: finds the kernel's width, and each
 * cluster's whitening and typical distance. */
rogsure_status rgs_span_landmarks(rgs_context *context, rgs_flats *flats, int64_t clusters,
                                  int64_t width, rgs_arena *arena);

#endif
