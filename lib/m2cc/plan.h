/* What a fit will do, from the options and the sizes alone. */
#ifndef RGS_M2CC_PLAN_H
#define RGS_M2CC_PLAN_H

#include "core/context.h"
#include "core/data.h"

enum { RGS_MAX_COMPONENTS = 100000, RGS_MAX_DEGREE = 16 };

typedef struct rgs_m2cc_plan {
    int64_t samples, projections, components;
    bool kpca, balanced, exact;
    bool penalise_axis, distinct_pairs;
    double ridge;                     /* n kappa */
    int64_t rank;                     /* the most for any kernel */
    double *pca;                      /* per view */
    double *kinds, *widths, *degrees; /* per projection; a width may be NaN */
} rgs_m2cc_plan;

/* Refuses options that do not suit the data, and work beyond the memory limit. */
rogsure_status rgs_plan_m2cc(const rgs_context *context, const rogsure_data *data, rgs_arena *arena,
                             rgs_m2cc_plan *plan);

/* The largest rank to which a projection's kernel is factored. */
int64_t rgs_planned_rank(const rgs_m2cc_plan *plan, int64_t projection, int64_t width);

/* An error of this size in a kernel moves an eigenvalue by 1 at most. It is 0 for KPCA. */
double rgs_kernel_error_unit(const rgs_m2cc_plan *plan);

#endif
