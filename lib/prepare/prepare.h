/* The fitted transform from a caller's views to prepared samples. */
#ifndef RGS_PREPARE_PREPARE_H
#define RGS_PREPARE_PREPARE_H

#include "core/archive.h"
#include "core/context.h"
#include "prepare/intake.h"
#include "prepare/samples.h"

typedef enum rgs_scaling {
    RGS_SCALING_RAW = 0,    /* centred, with the caller's distances up to one common factor */
    RGS_SCALING_UNIT = 1,   /* each view's row at unit length */
    RGS_SCALING_DAMPED = 2, /* unit length, with the view's dominant directions damped */
    RGS_SCALING_CLOUD = 3   /* centred, lifted by a constant last feature, unit length */
} rgs_scaling;

enum { RGS_MAX_DAMPED = 16 };

/* One view's steps after the intake, in order. */
typedef struct rgs_view_map {
    rgs_intake intake;
    bool root;             /* signed square root */
    bool unit_first;       /* scale the row to unit length */
    double *shift, *scale; /* per feature: (x - shift) scale; both NULL to skip */
    bool standardised;     /* for the report: `scale` differs between features */
    double lift;           /* appended as one more feature, unless 0 */
    int64_t damped;        /* subtract D'D x, where D is `damping`, damped x width */
    float *damping;
    double weight; /* the row's final squared length, except with RAW; 0 switches the view off */
} rgs_view_map;

typedef struct rgs_preparation {
    rgs_scaling scaling;
    int64_t views;
    rgs_view_map *view;
    int64_t *offset; /* as in rgs_samples */
} rgs_preparation;

/* Whether samples of a cluster are expected in a subspace through the origin, of either sign. */
static inline bool rgs_preparation_is_linear(const rgs_preparation *preparation)
{
    return preparation->scaling == RGS_SCALING_UNIT || preparation->scaling == RGS_SCALING_DAMPED;
}

/* The caller's data, folded as the fitted data was. `views` has room for all, and may be its own.
 */
rogsure_data rgs_preparation_fold(const rgs_preparation *preparation, const rogsure_data *data,
                                  rgs_view *views);

/* Doubles of scratch space for rgs_prepare_rows, however many rows it is given. */
int64_t rgs_preparation_scratch(const rgs_preparation *preparation);

/* Prepares the samples first..end-1 into the rows of `out`, without allocating. `data` must have
 * the fitted shape. A view that is missing or switched off gives zeros; missing entries are filled
 * in. Fails only on an infinity. */
rogsure_status rgs_prepare_rows(const rgs_preparation *preparation, rgs_isa isa,
                                const rogsure_data *data, int64_t first, int64_t end, float *out,
                                double *scratch);

/* The same for all samples, in parallel. */
rogsure_status rgs_prepare_all(rgs_context *context, const rgs_preparation *preparation,
                               const rogsure_data *data, rgs_arena *arena, rgs_samples *samples);

/* Fills in `offset` from the views' maps. */
rogsure_status rgs_preparation_lay_out(rgs_preparation *preparation, rgs_arena *arena);

rogsure_status rgs_preparation_transfer(rgs_archive *archive, rgs_preparation *preparation);
rogsure_status rgs_preparation_copy(const rgs_preparation *preparation, rgs_arena *arena,
                                    rgs_preparation *copy);

/* The double-precision steps of a map on one row, in place: root, unit_first, shift and scale. */
RGS_DECLARE_KERNEL(void, rgs_map_features, (const rgs_view_map *map, double *row));

/* All steps after the intake but the damping and the final length. */
RGS_DECLARE_KERNEL(void, rgs_map_row, (const rgs_view_map *map, double *row, float *out));

/* The intake and then rgs_map_row, up to a factor that the final length removes. `row` is followed
 * by the intake's scratch space. Returns false, with `out` unspecified, if the view is missing from
 * this sample. */
RGS_DECLARE_KERNEL(bool, rgs_prepare_row, (const rgs_view_map *map, double *row, float *out));

/* Scales each of `count` rows to the given length, leaving zero rows alone. */
RGS_DECLARE_KERNEL(void, rgs_set_lengths,
                   (float *rows, int64_t count, int64_t width, int64_t stride, float length));

#endif
