/* The width and the weights of a view's kernels, which are means over pairs of samples. */
#include "m2cc/kernels.h"

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/blas.h"

enum { STRIP = 32 };

typedef rogsure_status (*statistic)(rgs_context *context, const rgs_kernel_sum *sum,
                                    const rgs_points *group, double *value);

static rogsure_status mean_distance(rgs_context *context, const rgs_kernel_sum *sum,
                                    const rgs_points *group, double *value)
{
    const rgs_matrix *x = &group->x;
    RGS_SCRATCH(scratch);
    const rgs_matrix gram = rgs_matrix_alloc(&scratch, x->rows, x->rows);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_dgram(context, RGS_NT, x->rows, x->columns, x->values, x->columns, gram.values,
                      x->rows));
    return rgs_mean_distance(context, &gram, value);
}

/* The mean on the kernel's diagonal less the mean off it: its centred trace over n - 1. */
static rogsure_status variance(rgs_context *context, const rgs_kernel_sum *sum,
                               const rgs_points *group, double *value)
{
    const int64_t n = group->x.rows;
    RGS_SCRATCH(scratch);
    const rgs_matrix tile = rgs_matrix_alloc(&scratch, STRIP, n);
    RGS_TRY(scratch.status);
    double on = 0, below = 0;
    for (int64_t first = 0; first < n; first += STRIP) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        const rgs_points strip = rgs_points_slice(group, first, STRIP);
        const rgs_points so_far = rgs_points_slice(group, 0, first + STRIP);
        rgs_kernel_sum_tile(sum, &strip, &so_far, tile.values);
        for (int64_t i = 0; i < strip.x.rows; i++) {
            const double *row = tile.values + i * so_far.x.rows;
            on += row[first + i];
#pragma omp simd reduction(+ : below)
            for (int64_t j = 0; j < first + i; j++)
                below += row[j];
        }
    }
    *value = (on - 2 * below / (double)(n - 1)) / (double)n;
    return ROGSURE_OK;
}

/* Every sample is in one group, so the error is far below that of a subsample. */
static rogsure_status average(rgs_context *context, const rgs_points *shuffled, int64_t group,
                              const rgs_kernel_sum *sum, statistic measure, double *mean)
{
    const int64_t n = shuffled->x.rows, groups = RGS_MAX(n / group, 1);
    *mean = 0;
    for (int64_t g = 0; g < groups; g++) {
        const int64_t first = g * n / groups, size = (g + 1) * n / groups - first;
        const rgs_points members = rgs_points_slice(shuffled, first, size);
        double value;
        RGS_TRY(measure(context, sum, &members, &value));
        *mean += value * (double)size / (double)n;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_calibrate_kernels(rgs_context *context, const rgs_points *points, int64_t group,
                                     bool balanced, rgs_kernel_sum *sum)
{
    const int64_t n = points->x.rows;
    RGS_SCRATCH(scratch);
    int32_t *order = RGS_ALLOC(&scratch, int32_t, n);
    RGS_TRY(scratch.status);
    rgs_random random = rgs_random_stream(context->seed, 0);
    rgs_random_order(&random, order, n);
    rgs_points shuffled;
    RGS_TRY(rgs_points_gather(points, order, n, &scratch, &shuffled));
    if (isnan(sum->width))
        RGS_TRY(average(context, &shuffled, group, sum, mean_distance, &sum->width));
    const double used = __builtin_popcountll((uint64_t)sum->kinds);
    for (rgs_kernel_kind kind = 0; kind <= RGS_KERNEL_POLYNOMIAL; kind++) {
        sum->weights[kind] = rgs_has_kernel(sum, kind);
        if (!balanced || !rgs_has_kernel(sum, kind))
            continue;
        rgs_kernel_sum alone = *sum;
        alone.kinds = (int64_t)1 << kind;
        double spread;
        RGS_TRY(average(context, &shuffled, group, &alone, variance, &spread));
        sum->weights[kind] = (double)n / (used * (double)(n - 1) * spread);
    }
    return ROGSURE_OK;
}
