/* What a UoS holds. */
#ifndef RGS_CLASSIFY_LAYOUT_H
#define RGS_CLASSIFY_LAYOUT_H

#include <stdatomic.h>

#include "baselines/gmm.h"
#include "classify/uos.h"
#include "inputs/inputs.h"
#include "prepare/prepare.h"

/* A sample at this multiple of the typical distance has confidence 1/2. */
#define RGS_DOUBTFUL_DISTANCE 3

/* For samples of unit length: a narrower kernel would measure their rounding errors. */
#define RGS_MIN_KERNEL_WIDTH 0.05

enum { RGS_MAX_DIMENSION = 256 }; /* as in the option subspace_dimension */

/* One cluster in one view. With centre m (0 unless affine) and directions u_j, a sample's distance
 * is |x - m|^2 - sum_j shrink_j (u_j . (x - m))^2. A centroid is a flat without directions.
 * Landmarks take the place of directions, and with k their kernel values at x the distance is
 * 1 - |whitening k|^2. */
typedef struct rgs_flat {
    bool seen;         /* whether any of the cluster's samples had this view */
    int64_t dimension; /* the number of directions */
    int64_t first;     /* its first row of `axes`: the centre if affine, then the directions */
    double typical;    /* the distance expected of a new member */
    double scale;      /* of the distance: it allows for the error in a fit to few members */
    double penalty;    /* for its width */
    float *whitening;  /* landmarks only: dimension x dimension */
} rgs_flat;

/* All clusters of a view, stacked so that one product projects onto them. */
typedef struct rgs_flats {
    rgs_flat *flat;
    int64_t rows;
    float *axes;         /* rows x the view's prepared width */
    float *origin;       /* per row: its product with the centre, or a landmark's with itself */
    float *shrink;       /* per row */
    double kernel_width; /* landmarks only */
} rgs_flats;

struct rogsure_uos {
    rgs_arena memory;
    atomic_llong references;
    rgs_uos_kind kind;
    rogsure_inputs inputs;
    rgs_preparation preparation;
    int64_t clusters;
    bool *occupied; /* per cluster: an empty one is never predicted */
    bool affine;
    rgs_flats *view;     /* unless the kind is a mixture */
    rgs_mixture mixture; /* if it is */
};

static inline int64_t rgs_uos_view_width(const rogsure_uos *uos, int64_t view)
{
    return uos->preparation.offset[view + 1] - uos->preparation.offset[view];
}

static inline int64_t rgs_uos_width(const rogsure_uos *uos)
{
    return uos->preparation.offset[uos->preparation.views];
}

/* Zeros mark a missing view, except in rows that were only centred. */
static inline bool rgs_uos_zero_is_missing(const rogsure_uos *uos)
{
    return uos->preparation.scaling != RGS_SCALING_RAW;
}

/* Whether clusters are scored as probabilistic PCA, which alone scales distances down. */
static inline bool rgs_uos_is_soft(const rogsure_uos *uos)
{
    for (int64_t view = 0; uos->kind == RGS_UOS_SUBSPACES && view < uos->preparation.views; view++)
        for (int64_t c = 0; c < uos->clusters; c++)
            if (uos->view[view].flat[c].scale < 1)
                return true;
    return false;
}

/* Whether a view that the caller gave counts in a sample's scores. */
static inline bool rgs_view_is_used(const rgs_view_map *map, const double *row)
{
    return map->weight > 0 &&
           rgs_row_is_present(row, map->intake.features, map->intake.zero_is_missing);
}

static inline bool rgs_is_zero(const float *row, int64_t width)
{
    for (int64_t j = 0; j < width; j++)
        if (row[j] != 0)
            return false;
    return true;
}

/* rgs_transfer_inputs for a model whose views go through `preparation`. */
rogsure_status rgs_transfer_prepared_inputs(rgs_archive *archive,
                                            const rgs_preparation *preparation,
                                            rogsure_inputs *inputs);

/* Turns a UoS that lives in `arena` into a caller's handle, which takes the arena over. */
rogsure_status rgs_uos_publish(const rogsure_uos *uos, rgs_arena *arena, rogsure_uos **handle);

#endif
