/* Distances to the clusters, and from them labels, scores and confidences. */
#include "classify/scores.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/packs.h"

/* For fewer samples a call to BLAS costs more than it saves. */
enum { MIN_PRODUCT_SAMPLES = 4 };

/* Below this share of |x|^2, expanding |x - m|^2 in single precision leaves too few digits. */
#define CANCELLATION 1e-3F

/* One view of a block. */
typedef struct view_block {
    const float *rows;
    int64_t count, width, stride;
    const float *lengths, *weights;
} view_block;

static void project(const rgs_scorer *scorer, const rgs_flats *flats, const view_block *x)
{
    const int64_t first = flats->flat[scorer->first].first;
    const int64_t end =
        scorer->end < scorer->uos->clusters ? flats->flat[scorer->end].first : flats->rows;
    float *products = scorer->products + first * x->count;
    if (x->count >= MIN_PRODUCT_SAMPLES) {
        rgs_sgemm(RGS_NT, end - first, x->count, x->width, 1, flats->axes + first * x->width,
                  x->width, x->rows, x->stride, 0, products, x->count);
        return;
    }
    for (int64_t r = first; r < end; r++)
        for (int64_t i = 0; i < x->count; i++)
            *products++ = rgs_sdot(flats->axes + r * x->width, x->rows + i * x->stride, x->width);
}

static void measure_from_centre(const rgs_flats *flats, int64_t row, const view_block *x,
                                const float *products, float *restrict distances)
{
    const float *centre = flats->axes + row * x->width, origin = flats->origin[row];
    int cancelled = 0;
    for (int64_t i = 0; i < x->count; i++) {
        distances[i] = x->lengths[i] - 2 * products[row * x->count + i] + origin;
        cancelled |= distances[i] < CANCELLATION * x->lengths[i];
    }
    for (int64_t i = 0; cancelled && i < x->count; i++) {
        if (distances[i] >= CANCELLATION * x->lengths[i])
            continue;
        const float *sample = x->rows + i * x->stride;
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t j = 0; j < x->width; j++)
            sum += (sample[j] - centre[j]) * (sample[j] - centre[j]);
        distances[i] = sum;
    }
}

/* sums += the `terms` rows of `count` entries, each times its factor. Four rows at a time save
 * loads and stores of the sums. */
static void add_rows(const float *factors, const float *rows, int64_t terms, int64_t count,
                     float *restrict sums)
{
    int64_t s = 0;
    for (; s + 4 <= terms; s += 4)
        for (int64_t i = 0; i < count; i++)
            for (int64_t t = s; t < s + 4; t++)
                sums[i] += factors[t] * rows[t * count + i];
    for (; s < terms; s++)
        rgs_saxpy(factors[s], rows + s * count, sums, count);
}

/* Overwrites the cluster's products with the RBF kernel's values. */
static void measure_from_landmarks(const rgs_scorer *scorer, const rgs_flats *flats,
                                   const rgs_flat *flat, const view_block *x,
                                   float *restrict distances)
{
    const float rate = (float)(-0.5 / (flats->kernel_width * flats->kernel_width));
    const int64_t landmarks = flat->dimension;
    float *k = scorer->products + flat->first * x->count;
    for (int64_t r = 0; r < landmarks; r++)
        for (int64_t i = 0; i < x->count; i++)
            k[r * x->count + i] = expf(
                rate * (x->lengths[i] + flats->origin[flat->first + r] - 2 * k[r * x->count + i]));
    for (int64_t i = 0; i < x->count; i++)
        distances[i] = 1;
    /* Unlike BLAS, these loops round a sample alike wherever it stands in the block. */
    float *restrict along = scorer->whitened;
    for (int64_t r = 0; r < landmarks; r++) {
        memset(along, 0, (size_t)x->count * sizeof *along);
        add_rows(flat->whitening + r * landmarks, k, r + 1, x->count, along);
        for (int64_t i = 0; i < x->count; i++)
            distances[i] -= along[i] * along[i];
    }
}

static void measure(const rgs_scorer *scorer, const rgs_flats *flats, const rgs_flat *flat,
                    const view_block *x, float *restrict distances)
{
    /* A view that the cluster never had speaks neither for it nor clearly against it. */
    if (!flat->seen) {
        for (int64_t i = 0; i < x->count; i++)
            distances[i] = (float)(RGS_DOUBTFUL_DISTANCE * flat->typical);
        return;
    }
    if (scorer->uos->kind == RGS_UOS_LANDMARKS) {
        measure_from_landmarks(scorer, flats, flat, x, distances);
        return;
    }
    const bool affine = scorer->uos->affine;
    if (affine)
        measure_from_centre(flats, flat->first, x, scorer->products, distances);
    else
        memcpy(distances, x->lengths, (size_t)x->count * sizeof *distances);
    for (int64_t r = flat->first + affine; r < flat->first + affine + flat->dimension; r++) {
        const float *along = scorer->products + r * x->count;
        const float origin = flats->origin[r], shrink = flats->shrink[r];
        for (int64_t i = 0; i < x->count; i++)
            distances[i] -= shrink * (along[i] - origin) * (along[i] - origin);
    }
}

static void add_view(const rgs_scorer *scorer, const rgs_flats *flats, const view_block *x)
{
    project(scorer, flats, x);
    for (int64_t c = scorer->first; c < scorer->end; c++) {
        const float scale = (float)flats->flat[c].scale, penalty = (float)flats->flat[c].penalty;
        float *restrict total = scorer->distances + c * x->count;
        measure(scorer, flats, &flats->flat[c], x, scorer->view_distances);
        for (int64_t i = 0; i < x->count; i++)
            total[i] += x->weights[i] * (scale * scorer->view_distances[i] + penalty);
    }
}

static void measure_flats(const rgs_scorer *scorer, const float *rows, int64_t count)
{
    const rogsure_uos *uos = scorer->uos;
    memset(scorer->distances + scorer->first * count, 0,
           (size_t)((scorer->end - scorer->first) * count) * sizeof(float));
    for (int64_t view = 0; view < uos->preparation.views; view++) {
        float *weights = scorer->weights + view * count;
        const view_block x = {rows + uos->preparation.offset[view],
                              count,
                              rgs_uos_view_width(uos, view),
                              rgs_uos_width(uos),
                              scorer->lengths,
                              weights};
        bool used = false;
        for (int64_t i = 0; i < count; i++) {
            scorer->lengths[i] = rgs_squared_length(x.rows + i * x.stride, x.width);
            if (scorer->lengths[i] == 0 && rgs_uos_zero_is_missing(uos))
                weights[i] = 0;
            used |= weights[i] != 0;
        }
        if (used)
            add_view(scorer, &uos->view[view], &x);
    }
}

static void find_nearest(const rgs_scorer *scorer, int64_t count)
{
    int32_t *restrict nearest = scorer->nearest;
    float *restrict least = scorer->view_distances;
    for (int64_t i = 0; i < count; i++) {
        nearest[i] = -1;
        least[i] = INFINITY;
    }
    for (int32_t c = scorer->first; c < scorer->end; c++) {
        if (!scorer->uos->occupied[c])
            continue;
        const float *distances = scorer->distances + c * count;
        for (int64_t i = 0; i < count; i++) {
            nearest[i] = distances[i] < least[i] ? c : nearest[i];
            least[i] = RGS_MIN(distances[i], least[i]);
        }
    }
}

static void find_likeliest(const rgs_scorer *scorer, const float *rows, int64_t count)
{
    const rogsure_uos *uos = scorer->uos;
    const int64_t size = count * rgs_uos_width(uos);
    rgs_widen(rows, scorer->exact, size);
    rgs_mixture_log_densities(scorer->isa, &uos->mixture, scorer->exact, count,
                              scorer->exact + size, scorer->densities);
    for (int64_t i = 0; i < count; i++) {
        const double *densities = scorer->densities + i * uos->clusters;
        int32_t best = -1;
        for (int32_t c = 0; c < uos->clusters; c++)
            if (uos->occupied[c] && (best < 0 || densities[c] > densities[best]))
                best = c;
        scorer->nearest[i] = best;
    }
}

static double score(const rgs_scorer *scorer, int64_t count, int64_t sample, int64_t cluster)
{
    const rogsure_uos *uos = scorer->uos;
    return uos->kind == RGS_UOS_MIXTURE ? scorer->densities[sample * uos->clusters + cluster]
                                        : -scorer->distances[cluster * count + sample];
}

/* A sample's distance from a cluster, in units of the typical one. */
static double remoteness(const rgs_scorer *scorer, int64_t count, int64_t sample, int64_t cluster)
{
    const rogsure_uos *uos = scorer->uos;
    double distance = -score(scorer, count, sample, cluster), typical = 0;
    if (uos->kind == RGS_UOS_MIXTURE) /* the squared Mahalanobis distance is chi-squared */
        return 2 * (distance + uos->mixture.offsets[cluster]) / (double)uos->mixture.features;
    for (int64_t view = 0; view < uos->preparation.views; view++) {
        const double weight = scorer->weights[view * count + sample];
        distance -= weight * uos->view[view].flat[cluster].penalty;
        typical += weight * uos->view[view].flat[cluster].typical;
    }
    return distance > 0 ? distance / typical : 0;
}

static void give_verdict(const rgs_scorer *scorer, int64_t count, int64_t i, rgs_verdicts out)
{
    const rogsure_uos *uos = scorer->uos;
    bool usable = false;
    for (int64_t view = 0; view < uos->preparation.views; view++)
        usable |= scorer->weights[view * count + i] != 0;
    const int32_t label = usable ? scorer->nearest[i] : -1;
    double confidence = 0;
    if (label >= 0 && (out.confidence || scorer->min_confidence > 0)) {
        const double doubt = remoteness(scorer, count, i, label) / RGS_DOUBTFUL_DISTANCE;
        confidence = 1 / (1 + doubt * doubt);
    }
    if (out.labels)
        out.labels[i] = confidence >= scorer->min_confidence ? label : -1;
    if (out.confidence)
        out.confidence[i] = confidence;
    for (int64_t c = 0; out.scores && c < uos->clusters; c++)
        out.scores[i * uos->clusters + c] =
            usable && uos->occupied[c] ? score(scorer, count, i, c) : -INFINITY;
}

void RGS_KERNEL(rgs_score_block)(const rgs_scorer *scorer, const float *rows, int64_t count,
                                 rgs_verdicts out)
{
    if (scorer->uos->kind == RGS_UOS_MIXTURE) {
        find_likeliest(scorer, rows, count);
    } else {
        measure_flats(scorer, rows, count);
        find_nearest(scorer, count);
    }
    for (int64_t i = 0; i < count; i++)
        give_verdict(scorer, count, i, out);
}
