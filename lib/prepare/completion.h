/* Filling the gaps of a view that has a low rank, such as tracked points: a feature's mean would
 * be a gross error there. The model is probabilistic PCA of the standardised features. */
#ifndef RGS_PREPARE_COMPLETION_H
#define RGS_PREPARE_COMPLETION_H

#include "core/context.h"
#include "core/matrix.h"

enum { RGS_COMPLETION_RANK = 24 };

typedef struct rgs_completion {
    int64_t rank;   /* 0 for none; at most RGS_COMPLETION_RANK */
    double *spread; /* per feature */
    double *basis;  /* features x rank, with orthonormal columns */
    double *ridge;  /* per column: the noise's variance over that of the signal */
} rgs_completion;

/* Replaces each NaN of a row with its expected value, given the other entries. */
void rgs_complete_row(const rgs_completion *completion, const double *mean, int64_t features,
                      double *row);

/* Fits by alternating with the gaps of `rows`, which hold NaN and stay as they are. The rank is 0
 * if the view does not turn out to have a low one. */
rogsure_status rgs_completion_fit(rgs_context *context, const rgs_matrix *rows, const double *mean,
                                  rgs_arena *arena, rgs_completion *completion);

#endif
