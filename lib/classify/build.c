/* From labelled samples to a UoS. */
#include "classify/layout.h"

#include <float.h>
#include <string.h>

#include "classify/landmarks.h"
#include "classify/subspace.h"
#include "core/numbers.h"
#include "core/team.h"
#include "linalg/vector.h"

/* More members than this barely move a subspace. */
enum { MAX_MEMBERS = 512 };

/* A prediction's cost grows with the square of this. */
enum { MAX_LANDMARKS = 128 };

/* A direction counts half if its variance is this share of a member's residual. */
#define SOFTNESS 0.04

typedef struct build {
    rogsure_uos uos;
    const rgs_samples *samples;
    rgs_isa isa;
    bool soft;         /* false for centroids and for the plain projection rule */
    int64_t dimension; /* as asked for */
    int64_t *start;    /* cluster c has the samples member[start[c]..start[c + 1] - 1] */
    int32_t *member;
    rgs_subspace *fit; /* views x clusters */
    rgs_arena *arena;  /* per worker */
} build;

static rogsure_status group_members(build *b, const int32_t *labels, rgs_arena *arena)
{
    const int64_t count = b->samples->count;
    b->start = RGS_ALLOC(arena, int64_t, b->uos.clusters + 2);
    b->member = RGS_ALLOC_RAW(arena, int32_t, count);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < count; i++)
        if (labels[i] >= 0)
            b->start[labels[i] + 2]++;
    for (int64_t c = 0; c < b->uos.clusters; c++)
        b->start[c + 2] += b->start[c + 1];
    for (int64_t i = 0; i < count; i++)
        if (labels[i] >= 0)
            b->member[b->start[labels[i] + 1]++] = (int32_t)i;
    return ROGSURE_OK;
}

/* One member's view, or NULL if it is missing. */
static const float *member_view(const build *b, int64_t position, int64_t view)
{
    const float *row = rgs_sample(b->samples, b->member[position], view);
    const bool missing =
        rgs_uos_zero_is_missing(&b->uos) && rgs_is_zero(row, rgs_view_width(b->samples, view));
    return missing ? NULL : row;
}

/* Copies the first member that has the view from each of at most `most` equal runs, and counts them
 * in `fit`. Returns NULL if `arena` fails. */
static float *gather(const build *b, int64_t cluster, int64_t view, int64_t most, rgs_arena *arena,
                     rgs_subspace *fit)
{
    const int64_t first = b->start[cluster], size = b->start[cluster + 1] - first;
    const int64_t runs = RGS_MIN(size, most), width = fit->width;
    float *rows = RGS_ALLOC_RAW(arena, float, (runs) * (width));
    for (int64_t run = 0; rows && run < runs; run++) {
        const float *row = NULL;
        for (int64_t i = run * size / runs; !row && i < (run + 1) * size / runs; i++)
            row = member_view(b, first + i, view);
        if (row)
            memcpy(rows + fit->members++ * width, row, (size_t)width * sizeof *row);
    }
    return rows;
}

/* Takes every member, so that the centroid is the one that k-means ended with. */
static rogsure_status fit_centroid(const build *b, int64_t cluster, int64_t view, rgs_arena *arena,
                                   rgs_subspace *fit)
{
    double *sum = RGS_ALLOC(arena, double, fit->width);
    fit->axes = RGS_ALLOC(arena, float, fit->width);
    RGS_TRY(arena->status);
    double squares = 0;
    for (int64_t i = b->start[cluster]; i < b->start[cluster + 1]; i++) {
        const float *row = member_view(b, i, view);
        if (!row)
            continue;
        fit->members++;
#pragma omp simd reduction(+ : squares)
        for (int64_t j = 0; j < fit->width; j++) {
            sum[j] += row[j];
            squares += (double)row[j] * row[j];
        }
    }
    const double share = 1 / (double)RGS_MAX(fit->members, 1);
    for (int64_t j = 0; j < fit->width; j++)
        fit->axes[j] = (float)(sum[j] * share);
    fit->spread = fmax(share * (squares - share * rgs_ddot(sum, sum, fit->width)), 0);
    return ROGSURE_OK;
}

static rogsure_status fit_flat(const build *b, int64_t cluster, int64_t view, rgs_arena *arena)
{
    rgs_subspace *fit = &b->fit[view * b->uos.clusters + cluster];
    *fit = (rgs_subspace){.affine = b->uos.affine, .width = rgs_view_width(b->samples, view)};
    if (b->uos.kind == RGS_UOS_CENTROIDS)
        return fit_centroid(b, cluster, view, arena, fit);
    if (b->uos.kind == RGS_UOS_LANDMARKS) {
        fit->axes = gather(b, cluster, view, MAX_LANDMARKS, arena, fit);
        fit->dimension = fit->members;
        return arena->status;
    }
    RGS_SCRATCH(scratch);
    float *rows = gather(b, cluster, view, MAX_MEMBERS, &scratch, fit);
    if (fit->members == 0)
        return scratch.status;
    fit->dimension = b->dimension;
    return RGS_DISPATCH(b->isa, rgs_fit_subspace)(rows, arena, fit);
}

static rogsure_status fit_flats(void *job, int64_t first, int64_t end, int worker)
{
    const build *b = job;
    for (int64_t item = first; item < end; item++)
        RGS_TRY(fit_flat(b, item % b->uos.clusters, item / b->uos.clusters, &b->arena[worker]));
    return ROGSURE_OK;
}

static rogsure_status fit_all(rgs_context *context, build *b, rgs_arena *arena)
{
    const int64_t items = b->samples->views * b->uos.clusters;
    b->arena = RGS_ALLOC(arena, rgs_arena, context->threads);
    b->fit = RGS_ALLOC(arena, rgs_subspace, items);
    RGS_TRY(arena->status);
    const rogsure_status status = rgs_parallel(context, "subspaces", items, 1, fit_flats, b);
    for (int worker = 0; worker < context->threads; worker++)
        rgs_arena_move(arena, &b->arena[worker]);
    return status;
}

/* What the clusters of a view have in common. */
typedef struct view_noise {
    double residual; /* a new member's mean squared distance from its subspace */
    double variance; /* the same per direction outside the subspace */
    double half;     /* the variance at which a direction counts half */
} view_noise;

/* A fit lies closer to the members that shaped it than to new ones: this allows for that. */
static double new_member_residual(const rgs_subspace *fit)
{
    double residual = fit->spread;
    for (int64_t j = 0; j < fit->dimension; j++)
        residual -= fit->variance[j];
    const int64_t fitted = fit->affine + fit->dimension;
    return fmax(residual, 0) * (double)(fit->members + fitted) /
           (double)RGS_MAX(fit->members - fitted, 1);
}

static view_noise pool_noise(const rgs_subspace *fits, int64_t clusters)
{
    double members = 0, residual = 0, directions = 0, spread = 0;
    for (const rgs_subspace *fit = fits; fit < fits + clusters; fit++) {
        const double weight = (double)fit->members;
        members += weight;
        residual += weight * new_member_residual(fit);
        directions += weight * (double)(fit->width - fit->dimension);
        spread += weight * fit->spread;
    }
    members = fmax(members, 1);
    const double negligible =
        RGS_NEGLIGIBLE_VARIANCE * spread / members + FLT_EPSILON * FLT_EPSILON;
    const double variance = residual / fmax(directions, members) + negligible;
    return (view_noise){residual / members + negligible, variance,
                        fmax(variance, SOFTNESS * residual / members)};
}

/* Probabilistic PCA (Tipping and Bishop, 1999), scaled by the noise variance: shrinking gives its
 * Mahalanobis distance, and the penalty is its log determinant. */
static void store_flat(const rgs_subspace *fit, view_noise noise, bool soft, rgs_flats *flats,
                       rgs_flat *flat)
{
    flat->typical = noise.residual;
    if (!flat->seen)
        return;
    flat->typical = (noise.residual + new_member_residual(fit)) / 2;
    const int64_t width = fit->width, rows = fit->affine + fit->dimension;
    for (int64_t r = 0; fit->affine && r < rows; r++)
        flats->origin[flat->first + r] = rgs_sdot(fit->axes + r * width, fit->axes, width);
    for (int64_t j = 0; j < fit->dimension; j++) {
        const double variance = fit->variance[j],
                     shrink = soft ? variance / (variance + noise.half) : 1;
        flats->shrink[flat->first + fit->affine + j] = (float)shrink;
        flat->typical += (1 - shrink) * variance;
        flat->penalty += soft ? noise.variance * log1p(variance / noise.half) : 0;
    }
    flat->scale = soft ? (double)fit->members / ((double)fit->members + 0.5) : 1;
    flat->typical *= flat->scale;
}

static rogsure_status store_view(rgs_context *context, const build *b, int64_t view,
                                 rgs_arena *arena)
{
    const int64_t clusters = b->uos.clusters;
    const rgs_subspace *fits = b->fit + view * clusters;
    rgs_flats *flats = &b->uos.view[view];
    flats->flat = RGS_ALLOC(arena, rgs_flat, clusters);
    RGS_TRY(arena->status);
    for (int64_t c = 0; c < clusters; c++) {
        flats->flat[c] = (rgs_flat){.seen = fits[c].members > 0,
                                    .dimension = fits[c].dimension,
                                    .first = flats->rows,
                                    .scale = 1};
        flats->rows += b->uos.affine + fits[c].dimension;
        b->uos.occupied[c] |= flats->flat[c].seen;
    }
    flats->axes = RGS_ALLOC(arena, float, flats->rows * fits->width);
    flats->origin = RGS_ALLOC(arena, float, flats->rows);
    flats->shrink = RGS_ALLOC(arena, float, flats->rows);
    RGS_TRY(arena->status);
    for (int64_t c = 0; c < clusters; c++)
        if (flats->flat[c].seen)
            memcpy(flats->axes + flats->flat[c].first * fits->width, fits[c].axes,
                   (size_t)((b->uos.affine + fits[c].dimension) * fits->width) * sizeof(float));
    if (b->uos.kind == RGS_UOS_LANDMARKS)
        return rgs_span_landmarks(context, flats, clusters, fits->width, arena);
    const view_noise noise = pool_noise(fits, clusters);
    for (int64_t c = 0; c < clusters; c++)
        store_flat(&fits[c], noise, b->soft, flats, &flats->flat[c]);
    return ROGSURE_OK;
}

static rogsure_status build_flats(rgs_context *context, build *b, const int32_t *labels,
                                  rgs_arena *memory)
{
    RGS_SCRATCH(scratch);
    b->soft = b->uos.kind == RGS_UOS_SUBSPACES &&
              rgs_option_is(context->config, RGS_OPT_SUBSPACE_RULE, RGS_SUBSPACE_RULE_DISTANCE);
    b->dimension =
        (int64_t)rgs_option_or(context->config, RGS_OPT_SUBSPACE_DIMENSION, RGS_AUTO_DIMENSION);
    b->uos.affine = b->uos.kind == RGS_UOS_CENTROIDS ||
                    (b->soft && !rgs_preparation_is_linear(&b->uos.preparation));
    b->uos.view = RGS_ALLOC(memory, rgs_flats, b->samples->views);
    RGS_TRY(memory->status);
    RGS_TRY(group_members(b, labels, &scratch));
    RGS_TRY(fit_all(context, b, &scratch));
    for (int64_t view = 0; view < b->samples->views; view++)
        RGS_TRY(store_view(context, b, view, memory));
    return ROGSURE_OK;
}

static rogsure_status keep_mixture(build *b, const int32_t *labels, const rgs_mixture *mixture,
                                   rgs_arena *memory)
{
    for (int64_t i = 0; i < b->samples->count; i++)
        if (labels[i] >= 0)
            b->uos.occupied[labels[i]] = true;
    const int64_t count = mixture->components;
    rgs_mixture *copy = &b->uos.mixture;
    *copy = *mixture;
    copy->means = RGS_CLONE(memory, double, mixture->means, (count) * (mixture->features));
    copy->factors =
        RGS_CLONE(memory, double, mixture->factors, (count)*rgs_mixture_factor_size(mixture));
    copy->offsets = RGS_CLONE(memory, double, mixture->offsets, count);
    return memory->status;
}

rogsure_status rgs_uos_build(rgs_context *context, const rogsure_data *given,
                             const rgs_preparation *preparation, const rgs_samples *samples,
                             const int32_t *labels, int64_t clusters, rgs_uos_kind kind,
                             const rgs_mixture *mixture, rogsure_uos **uos)
{
    RGS_SCRATCH(memory);
    build b = {
        .uos = {.kind = kind, .clusters = clusters}, .samples = samples, .isa = context->isa};
    b.uos.occupied = RGS_ALLOC(&memory, bool, clusters);
    RGS_TRY(memory.status);
    RGS_TRY(rgs_preparation_copy(preparation, &memory, &b.uos.preparation));
    RGS_TRY(kind == RGS_UOS_MIXTURE ? keep_mixture(&b, labels, mixture, &memory)
                                    : build_flats(context, &b, labels, &memory));
    if (given)
        RGS_TRY(rgs_inputs_learn(context, given, labels, &memory, &b.uos.inputs));
    return rgs_uos_publish(&b.uos, &memory, uos);
}
