#include "classify/landmarks.h"

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/kernel.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* Added to the kernel matrix's diagonal of ones: the share of a sample that counts as noise. */
static const double RIDGE = 0.01;

/* Landmarks enough to measure their mean distance. */
enum { WIDTH_SAMPLES = 256 };

/* Of `count` rows that are `stride` apart. */
static rogsure_status find_gram(rgs_context *context, const float *rows, int64_t count,
                                int64_t width, int64_t stride, rgs_arena *arena, rgs_matrix *gram)
{
    float *products = RGS_ALLOC(arena, float, (count) * (count));
    *gram = rgs_matrix_alloc(arena, count, count);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_sgram(context, RGS_NT, count, width, rows, stride, products, count));
    rgs_widen(products, gram->values, count * count);
    return ROGSURE_OK;
}

static rogsure_status find_kernel_width(rgs_context *context, rgs_flats *flats, int64_t width)
{
    const int64_t step = 1 + flats->rows / WIDTH_SAMPLES;
    RGS_SCRATCH(scratch);
    rgs_matrix gram;
    double mean;
    RGS_TRY(find_gram(context, flats->axes, rgs_ceil_div(flats->rows, step), width, step * width,
                      &scratch, &gram));
    RGS_TRY(rgs_mean_distance(context, &gram, &mean));
    flats->kernel_width = fmax(mean, RGS_MIN_KERNEL_WIDTH);
    return ROGSURE_OK;
}

/* With K + ridge I = L L', the whitening is the inverse of L. The distance of landmark j from the
 * span of the others, as of a new member, is 1 / inverse(K + ridge I)[j, j] - ridge. */
static rogsure_status whiten(rgs_context *context, const rgs_flats *flats, int64_t width,
                             rgs_flat *flat)
{
    const int64_t count = flat->dimension;
    RGS_SCRATCH(scratch);
    rgs_matrix k;
    RGS_TRY(
        find_gram(context, flats->axes + flat->first * width, count, width, width, &scratch, &k));
    for (int64_t j = 0; j < count; j++)
        flats->origin[flat->first + j] = (float)rgs_row(&k, j)[j];
    RGS_TRY(rgs_kernel_matrix(context, (rgs_kernel){RGS_KERNEL_RBF, flats->kernel_width, 0}, &k));
    rgs_add_identity(RIDGE, k.values, count);
    RGS_TRY(rgs_inverse_cholesky(NULL, count, k.values,
                                 "a cluster's kernel matrix is not positive definite"));
    for (int64_t j = 0; j < count; j++) {
        double precision = 0;
        for (int64_t r = j; r < count; r++) {
            flat->whitening[r * count + j] = (float)rgs_row(&k, r)[j];
            precision += rgs_row(&k, r)[j] * rgs_row(&k, r)[j];
        }
        flat->typical += (1 / precision - RIDGE) / (double)count;
    }
    /* Where all samples are equally far apart, this makes small clusters as near as large ones. */
    const double usual = exp(-0.5);
    flat->scale = 1 - usual / (1 + usual * (double)count);
    flat->typical *= flat->scale;
    return ROGSURE_OK;
}

rogsure_status rgs_span_landmarks(rgs_context *context, rgs_flats *flats, int64_t clusters,
                                  int64_t width, rgs_arena *arena)
{
    RGS_TRY(find_kernel_width(context, flats, width));
    double pooled = 0;
    for (rgs_flat *flat = flats->flat; flat < flats->flat + clusters; flat++) {
        flat->whitening = RGS_ALLOC(arena, float, (flat->dimension) * (flat->dimension));
        RGS_TRY(arena->status);
        if (!flat->seen)
            continue;
        RGS_TRY(whiten(context, flats, width, flat));
        pooled += flat->typical * (double)flat->dimension / (double)flats->rows;
    }
    for (rgs_flat *flat = flats->flat; flat < flats->flat + clusters; flat++)
        flat->typical = flat->seen ? (flat->typical + pooled) / 2 : pooled;
    return ROGSURE_OK;
}
