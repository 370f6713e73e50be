/* One sensor's training data, and the scaled copies of it that are learnt from. */
#ifndef RGS_EVENTS_READINGS_H
#define RGS_EVENTS_READINGS_H

#include <stdbool.h>

#include "core/data.h"

typedef struct rgs_readings {
    rgs_matrix x;                       /* centred; a missing entry is 0, the mean */
    bool *present;                      /* for each row, whether it has any entry */
    bool *indicator;                    /* for each column, whether it marks a category */
    double *mean, *deviation, *largest; /* of each column; the last is its largest magnitude */
    double overall;                     /* the root mean square of the numbers' deviations */
} rgs_readings;

/* Takes over `x`, which has the views from `views` on side by side. NaN marks a missing entry. */
rogsure_status rgs_readings_of(rgs_matrix x, const rgs_view *views, rgs_arena *arena,
                               rgs_readings *readings);

/* Subtracts the mean, and puts zeros for NaN. Returns whether the row had any entry. */
bool rgs_centre_row(double *row, const double *mean, int64_t columns);

/* Each row scaled, then `constant`, then zeros up to a multiple of RGS_SVM_PADDING. */
rogsure_status rgs_scaled_rows(const rgs_readings *readings, rgs_svm_scaling scaling,
                               double constant, rgs_arena *arena, rgs_matrix *scaled);

/* Restates rows of weights on such a row, without its zeros, as on a centred row and a 1. */
void rgs_unscale_weights(const rgs_readings *readings, rgs_svm_scaling scaling,
                         const rgs_matrix *weights);

#endif
