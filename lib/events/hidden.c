#include "events/hidden.h"

#include <string.h>

#include "core/numbers.h"
#include "core/team.h"
#include "events/minimise.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

enum { MAX_STEPS = 60 };
static const double TOLERANCE = 1e-3;

/* Over the pairs that a sample has, sum |h_r - h_s|^2 = count sum |h_r|^2 - |sum h_r|^2. */
static rogsure_status measure_distances(rgs_context *context, const rgs_hidden *space)
{
    const int64_t n = space->training.rows, d = space->dimension, width = space->training.columns;
    RGS_SCRATCH(scratch);
    const rgs_matrix weighted = rgs_matrix_alloc(&scratch, n, width);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        double count = 0;
        for (int64_t r = 0; r < space->sensors; r++)
            count += space->present[space->rows[i] * space->sensors + r];
        rgs_daxpy(count, rgs_row(&space->training, i), rgs_row(&weighted, i), width);
    }
    const double *p = space->training.values;
    RGS_TRY(rgs_dgram(context, RGS_TN, width, n, p, width, space->distances, width));
    for (int64_t at = 0; at < width; at += d)
        RGS_TRY(rgs_dgemm_parallel(context, RGS_TN, d, d, n, -1, p + at, width,
                                   weighted.values + at, width, 1,
                                   space->distances + at * width + at, width));
    rgs_dscale(-1 / (double)n, space->distances, width * width);
    return ROGSURE_OK;
}

rogsure_status rgs_hidden_prepare(rgs_context *context, rgs_hidden *space, const int32_t *folds,
                                  int64_t fold, rgs_arena *arena)
{
    const int64_t n = space->projected.rows, width = space->projected.columns;
    const int64_t d = space->dimension, events = space->events;
    space->rows = RGS_ALLOC_RAW(arena, int32_t, n);
    space->training = rgs_matrix_alloc(arena, n, width);
    space->distances = rgs_matrix_alloc(arena, width, width).values;
    space->context = context;
    space->classifiers = rgs_matrix_alloc(arena, space->sensors * events, d).values;
    space->scores = rgs_matrix_alloc(arena, context->threads, rgs_round_up(2 * events, 8));
    space->sums = rgs_matrix_alloc(arena, rgs_ceil_div(n, RGS_HINGE_BLOCK) * space->sensors,
                                   events * (d + 1) + 1);
    space->work = rgs_matrix_alloc(arena, d, d).values;
    RGS_TRY(arena->status);
    space->training.rows = 0;
    for (int32_t i = 0; i < n; i++) {
        if (folds && folds[i] == fold)
            continue;
        space->rows[space->training.rows] = i;
        memcpy(rgs_row(&space->training, space->training.rows++), rgs_row(&space->projected, i),
               (size_t)width * sizeof(double));
    }
    return measure_distances(context, space);
}

void rgs_hidden_classifier(const rgs_hidden *space, const double *point, int64_t sensor,
                           double *weights)
{
    const int64_t d = space->dimension;
    rgs_dgemm(RGS_NT, space->events, d, d, 1, point + rgs_hidden_maps_size(space), d,
              point + sensor * d * d, d, 0, weights, d);
}

/* Adds the blocks in their order, so that threads do not change the rounding. */
static double add_hinge(const rgs_hidden *space, int64_t sensor, const double *point,
                        double *gradient)
{
    const int64_t n = space->training.rows, d = space->dimension, events = space->events;
    const int64_t z = sensor * d * d, w = rgs_hidden_maps_size(space), size = events * d;
    const double weight = space->hinge / (double)n;
    double *sums = rgs_row(&space->sums, sensor);
    for (int64_t block = 1; block * RGS_HINGE_BLOCK < n; block++)
        rgs_daxpy(1, rgs_row(&space->sums, block * space->sensors + sensor), sums,
                  space->sums.columns);
    rgs_dgemm(RGS_NN, events, d, d, weight, sums, d, point + z, d, 1, gradient + w, d);
    rgs_dgemm(RGS_TN, d, d, events, weight, sums, d, point + w, d, 1, gradient + z, d);
    rgs_daxpy(weight, sums + size, gradient + w + size, events);
    return weight * sums[size + events];
}

static double add_commutator(const rgs_hidden *space, int64_t r, int64_t s, const double *point,
                             double *gradient)
{
    const int64_t d = space->dimension, size = d * d;
    double *k = space->work;
    rgs_dgemm(RGS_NN, d, d, d, 1, point + r * size, d, point + s * size, d, 0, k, d);
    rgs_dgemm(RGS_NN, d, d, d, -1, point + s * size, d, point + r * size, d, 1, k, d);
    for (int side = 0; side < 2; side++) {
        const double *other = point + (side ? r : s) * size;
        const double weight = side ? -space->commutation : space->commutation;
        double *own = gradient + (side ? s : r) * size;
        rgs_dgemm(RGS_NT, d, d, d, weight, k, d, other, d, 1, own, d);
        rgs_dgemm(RGS_TN, d, d, d, -weight, other, d, k, d, 1, own, d);
    }
    return 0.5 * space->commutation * rgs_ddot(k, k, size);
}

rogsure_status rgs_hidden_objective(const void *problem, const double *point, double *value,
                                    double *gradient)
{
    const rgs_hidden *space = problem;
    const int64_t d = space->dimension, width = space->training.columns;
    const int64_t maps = rgs_hidden_maps_size(space), size = rgs_hidden_size(space);
    for (int64_t r = 0; r < space->sensors; r++)
        rgs_hidden_classifier(space, point, r, space->classifiers + r * space->events * d);
    rgs_hinge_job job = {space, point + size - space->events};
    RGS_TRY(rgs_parallel(space->context, NULL, space->training.rows, RGS_HINGE_BLOCK,
                         RGS_DISPATCH(space->context->isa, rgs_sum_hinges), &job));
    /* The alignment term and the norms are quadratic forms: half the point times their gradient. */
    rgs_dgemm(RGS_NN, width, d, width, space->alignment, space->distances, width, point, d, 0,
              gradient, d);
    rgs_daxpy(space->ridge, point, gradient, maps);
    memcpy(gradient + maps, point + maps, (size_t)(size - maps) * sizeof *point);
    *value = 0.5 * rgs_ddot(point, gradient, size);
    for (int64_t r = 0; r < space->sensors; r++) {
        *value += add_hinge(space, r, point, gradient);
        for (int64_t s = 0; s < r; s++)
            *value += add_commutator(space, r, s, point, gradient);
    }
    return ROGSURE_OK;
}

static void start(const rgs_hidden *space, double *point)
{
    const int64_t d = space->dimension;
    memset(point, 0, (size_t)rgs_hidden_size(space) * sizeof *point);
    for (int64_t row = 0; row < space->sensors * d; row++)
        point[row * d + row % d] = 1;
}

rogsure_status rgs_hidden_learn(rgs_context *context, rgs_hidden space, const int32_t *folds,
                                int64_t fold, double *point)
{
    RGS_SCRATCH(scratch);
    RGS_TRY(rgs_hidden_prepare(context, &space, folds, fold, &scratch));
    const rgs_minimisation task = {rgs_hidden_objective, &space, rgs_hidden_size(&space), MAX_STEPS,
                                   TOLERANCE};
    start(&space, point);
    double value;
    return rgs_minimise(context, task, point, &value);
}
