/* A small part of a view, and whether its extreme entries lie where chance would put them. */
#ifndef RGS_PREPARE_GROSS_PROBE_H
#define RGS_PREPARE_GROSS_PROBE_H

#include <stdbool.h>

#include "core/matrix.h"

enum { RGS_MAX_PROBE_FEATURES = 128 };

/* Some features of some rows. */
typedef struct rgs_probe {
    int64_t rows, features;
    const double **row; /* the chosen rows, whole */
    double *deviation;  /* rows x features: distance from the feature's median; 0 if missing */
    double *spread;     /* per feature: the median deviation */
    float *traits;      /* rows x features x 2, standardised: is it high? is it far out? */
    float *trait_sum;   /* features x 2 */
    int32_t *together;  /* features x features: rows in which both are extreme */
    double *per_row, *per_feature, *scratch;
} rgs_probe;

rogsure_status rgs_probe_take(const rgs_matrix *rows, rgs_arena *arena, rgs_probe *p);

/* The median of any of the view's features and the median distance from it; zeros if it is all
 * missing. */
void rgs_probe_locate(const rgs_probe *p, int64_t feature, double *centre, double *spread);

/* Tests the deviations from `cut` up, which are a share `share` of all. */
bool rgs_probe_is_scattered(const rgs_probe *p, double cut, double share);

#endif
