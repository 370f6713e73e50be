/* The fitted model. A view becomes a point by its rgs_m2cc_view; a projection gives that point the
 * features C'k - offset, where k holds its kernel values at the landmarks. */
#ifndef RGS_M2CC_MODEL_H
#define RGS_M2CC_MODEL_H

#include <rogsure/m2cc.h>

#include "inputs/inputs.h"
#include "m2cc/kernels.h"
#include "m2cc/plan.h"

/* x becomes axes (x - origin) gain. */
typedef struct rgs_m2cc_view {
    int64_t features;
    double indicator; /* what a category's 1 in x becomes first, to match the view's numbers */
    double *origin;
    double gain;
    rgs_matrix axes; /* no rows without PCA */
} rgs_m2cc_view;

typedef struct rgs_m2cc_projection {
    rgs_kernel_sum sum;
    rgs_points landmarks;    /* none if the kernels are precomputed */
    rgs_matrix coefficients; /* landmarks, or else training samples, x components */
    double *offset;
} rgs_m2cc_projection;

struct rogsure_m2cc {
    rgs_arena memory;
    int64_t views, projections, components;
    rogsure_inputs inputs;
    rgs_m2cc_view *view;
    rgs_m2cc_projection *projection;
    double *eigenvalues, *correlations;
    rgs_matrix known; /* the labelled samples' stacked features */
    int64_t *labels;
};

static inline int64_t rgs_m2cc_view_width(const rgs_m2cc_view *view)
{
    return view->axes.rows > 0 ? view->axes.rows : view->features;
}

/* Projection p reads this many views, from view p on: one, or for KPCA all. */
static inline int64_t rgs_m2cc_span(const rogsure_m2cc *m2cc)
{
    return m2cc->views / m2cc->projections;
}

/* What takes an RBF width from the caller's units to those of a projection's points. */
static inline double rgs_m2cc_width_gain(const rogsure_m2cc *m2cc, int64_t projection)
{
    return rgs_m2cc_span(m2cc) == 1 ? m2cc->view[projection].gain : 1;
}

/* The length of the points that a projection takes. */
int64_t rgs_m2cc_width(const rogsure_m2cc *m2cc, int64_t projection);

/* The length of a row of fused features. Refuses a fusion that does not exist. */
rogsure_status rgs_m2cc_fused_width(const rogsure_m2cc *m2cc, rogsure_m2cc_fusion fusion,
                                    int64_t *width);

/* Multiplies the indicators in rows of `view`, as they were read. */
void rgs_m2cc_scale_indicators(const rogsure_m2cc *m2cc, int64_t view, const rgs_matrix *rows);

/* Fits the views that a projection reads. Gives the training points, from `scratch`, and the
 * anchor of its kernels, which like the views comes from the model's memory. */
rogsure_status rgs_m2cc_prepare(rgs_context *context, const rogsure_data *data,
                                const rgs_m2cc_plan *plan, rogsure_m2cc *m2cc, int64_t projection,
                                rgs_arena *scratch, rgs_matrix *points);

/* rogsure_m2cc_transform within a call. `features` has a row for each sample. */
rogsure_status rgs_m2cc_transform(rgs_context *context, const rogsure_m2cc *m2cc,
                                  const rogsure_data *data, const rgs_matrix *features);

#endif
