/* From eigenvectors to clusters, by k-means on their rows scaled to unit length. */
#ifndef RGS_SPECTRAL_ASSIGN_H
#define RGS_SPECTRAL_ASSIGN_H

#include "spectral/cut.h"

/* Makes as many `clusters` as it uses eigenvectors. Labels only the samples in the embedding. */
rogsure_status rgs_assign(rgs_context *context, const rgs_spectrum *spectrum, int64_t clusters,
                          int32_t *labels);

#endif
