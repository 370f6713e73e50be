/* A finished fit. Everything is in the caller's row order. */
#ifndef RGS_MODEL_MODEL_H
#define RGS_MODEL_MODEL_H

#include <rogsure/model.h>
#include <rogsure/uos.h>

#include "core/matrix.h"
#include "core/options.h"
#include "linalg/sparse.h"

struct rogsure_model {
    rgs_arena memory;
    int64_t samples, views, clusters;
    int32_t *labels;
    rgs_geometry geometry;
    bool by_centres; /* each label is that of the nearest centre, among clusters that overlap */
    rogsure_sparse *coefficients; /* per view; NULL for a method without a graph */
    rogsure_sparse affinity;
    rgs_matrix *errors; /* E per view in the caller's units, if the solver found it; else NULL */
    rogsure_report *report;
    rogsure_uos *uos;
};

#endif
