/* Two steps of subspace iteration (Halko, Martinsson and Tropp, 2011), with the outliers that the
 * first one exposes left out of the second. */
#include "classify/subspace.h"

#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* A drop by this factor between two variances can mark the rank. */
#define RANK_GAP 3.0
/* A spectrum that falls by less than this over all the probes may drop beyond them. */
#define LEVEL_SPECTRUM 8.0
/* A member this many times as far as the median one is an outlier. */
#define OUTLIER_DISTANCE 3.0

enum {
    FIRST_PROBES = 16,   /* more are tried only if these show a level spectrum */
    SPARE_PROBES = 2,    /* the last directions of a block converge too slowly to keep */
    LINEAR_DIMENSION = 9 /* without a gap; it holds a surface under any light (Basri and Jacobs) */
};

typedef struct sketch {
    rgs_subspace *fit;
    int64_t probes;     /* directions examined */
    double negligible;  /* a variance that counts as 0 */
    float *rows;        /* members x width, centred if affine */
    float *lengths;     /* their squares, per member */
    float *coordinates; /* probes x members */
    float *mixed;       /* probes x width: combinations of members */
    float *directions;  /* probes x width */
    float *square;      /* probes x probes, as are the next two */
    double *gram, *vectors;
    double *distances; /* 2 x members */
} sketch;

/* Larger clusters can support, and pay for, a search for a higher rank. */
static int64_t most_probes(const rgs_subspace *fit)
{
    int64_t probes = fit->dimension + (int64_t)2 * SPARE_PROBES;
    if (fit->dimension == RGS_AUTO_DIMENSION)
        probes = fit->affine ? RGS_MIN(RGS_MAX(fit->members / 8, 7), FIRST_PROBES)
                             : RGS_MIN(RGS_MAX(fit->members / 4, LINEAR_DIMENSION + 3), 64);
    return RGS_MIN(probes, RGS_MIN(fit->members - fit->affine, fit->width));
}

/* Centres the rows if affine, adding to the centre so far, and measures them. */
static void centre_rows(sketch *s)
{
    rgs_subspace *fit = s->fit;
    const int64_t width = fit->width;
    float *shift = s->mixed;
    if (fit->affine) {
        memset(shift, 0, (size_t)width * sizeof *shift);
        for (int64_t i = 0; i < fit->members; i++)
            rgs_saxpy(1 / (float)fit->members, s->rows + i * width, shift, width);
        rgs_saxpy(1, shift, fit->axes, width);
    }
    fit->spread = 0;
    for (int64_t i = 0; i < fit->members; i++) {
        float *row = s->rows + i * width;
        if (fit->affine)
            rgs_saxpy(-1, shift, row, width);
        s->lengths[i] = rgs_sdot(row, row, width);
        fit->spread += s->lengths[i] / (double)fit->members;
    }
    const double offset = fit->affine ? rgs_sdot(fit->axes, fit->axes, width) : 0;
    s->negligible = RGS_NEGLIGIBLE_VARIANCE * (fit->spread + RGS_NEGLIGIBLE_VARIANCE * offset);
}

/* Gram-Schmidt, repeated where cancellation spoils it. A dependent row becomes 0. */
static void orthonormalise(float *rows, int64_t count, int64_t length)
{
    for (int64_t i = 0; i < count; i++) {
        float *row = rows + i * length;
        float before, after = rgs_sdot(row, row, length);
        const float vanished = after * 1e-12F;
        do {
            before = after;
            for (int64_t j = 0; j < i; j++)
                rgs_saxpy(-rgs_sdot(rows + j * length, row, length), rows + j * length, row,
                          length);
            after = rgs_sdot(row, row, length);
        } while (after < before / 16 && after > vanished);
        rgs_sscale(after > vanished ? 1 / sqrtf(after) : 0, row, length);
    }
}

static void project(sketch *s)
{
    const int64_t members = s->fit->members, width = s->fit->width;
    rgs_sgemm(RGS_NT, s->probes, members, width, 1, s->directions, width, s->rows, width, 0,
              s->coordinates, members);
}

/* From the members' coordinates to better directions, and the variance along each. */
static rogsure_status improve(sketch *s)
{
    const int64_t members = s->fit->members, width = s->fit->width, probes = s->probes;
    double *variance = s->fit->variance;
    orthonormalise(s->coordinates, probes, members);
    rgs_sgemm(RGS_NN, probes, width, members, 1, s->coordinates, members, s->rows, width, 0,
              s->mixed, width);
    for (int64_t a = 0; a < probes; a++)
        for (int64_t b = 0; b <= a; b++)
            s->gram[a * probes + b] = s->gram[b * probes + a] =
                rgs_sdot(s->mixed + a * width, s->mixed + b * width, width);
    RGS_TRY(rgs_top_eigenpairs(NULL, probes, s->gram, probes, variance, s->vectors));
    for (int64_t a = 0; a < probes; a++) {
        const double energy = variance[a];
        variance[a] = energy / (double)members;
        const double scale = variance[a] > s->negligible ? 1 / sqrt(energy) : 0;
        for (int64_t b = 0; b < probes; b++)
            s->square[a * probes + b] = (float)(scale * s->vectors[a * probes + b]);
    }
    rgs_sgemm(RGS_NN, probes, width, probes, 1, s->square, probes, s->mixed, width, 0,
              s->directions, width);
    return ROGSURE_OK;
}

/* The spectrum shows a rank where it drops by more than it does in all the rest; else returns 0.
 * Variances below `least` count as equal to it. */
static int64_t rank_shown(const sketch *s, double least)
{
    const double *variance = s->fit->variance, last = fmax(variance[s->probes - 1], least);
    for (int64_t rank = 1; rank < s->probes; rank++) {
        const double next = fmax(variance[rank], least);
        if (variance[rank - 1] > next * fmax(RANK_GAP, next / last))
            return rank;
    }
    return 0;
}

static int64_t choose_dimension(const sketch *s, double least)
{
    const rgs_subspace *fit = s->fit;
    if (fit->dimension != RGS_AUTO_DIMENSION)
        return RGS_MIN(fit->dimension, s->probes);
    const int64_t rank = rank_shown(s, least);
    if (rank > 0)
        return rank;
    /* A subspace that fills its view, or passes through every member, tells nothing apart. */
    const int64_t room = RGS_MIN(2 * fit->width / 3, (fit->members + 1) / 2);
    const int64_t usual = fit->affine ? s->probes - SPARE_PROBES : LINEAR_DIMENSION;
    return RGS_MAX(RGS_MIN(usual, room), 1);
}

/* An outlier makes a direction of its own, with about the variance that one member can supply.
 * Directions that weak are therefore discounted here. */
static void measure_members(sketch *s)
{
    const int64_t members = s->fit->members;
    const double one_member = s->fit->spread / (double)members;
    const int64_t dimension = choose_dimension(s, one_member);
    for (int64_t i = 0; i < members; i++)
        s->distances[i] = s->lengths[i] + s->negligible;
    for (int64_t j = 0; j < dimension; j++) {
        const double shrink = s->fit->variance[j] / (s->fit->variance[j] + one_member);
        const float *along = s->coordinates + j * members;
        for (int64_t i = 0; i < members; i++)
            s->distances[i] -= shrink * along[i] * along[i];
    }
}

static void drop_outliers(sketch *s)
{
    const int64_t members = s->fit->members, width = s->fit->width;
    measure_members(s);
    double *sorted = memcpy(s->distances + members, s->distances, (size_t)members * sizeof *sorted);
    const double limit = OUTLIER_DISTANCE * rgs_median(sorted, members);
    int64_t kept = 0;
    for (int64_t i = 0; i < members; i++)
        kept += s->distances[i] <= limit;
    if (kept == members || kept <= s->probes)
        return;
    for (int64_t i = 0, to = 0; i < members; i++)
        if (s->distances[i] <= limit && to++ != i)
            memcpy(s->rows + (to - 1) * width, s->rows + i * width, (size_t)width * sizeof(float));
    float *to = s->coordinates;
    for (int64_t j = 0; j < s->probes; j++)
        for (int64_t i = 0; i < members; i++)
            if (s->distances[i] <= limit)
                *to++ = s->coordinates[j * members + i];
    s->fit->members = kept;
    centre_rows(s);
}

static rogsure_status find_directions(sketch *s)
{
    const int64_t members = s->fit->members, width = s->fit->width;
    /* Every member enters the start, so that repeated or sorted rows cannot hide a direction. */
    rgs_random random = rgs_random_stream(0, 0);
    memset(s->directions, 0, (size_t)(s->probes * width) * sizeof(float));
    for (int64_t i = 0; i < members; i++)
        rgs_saxpy((float)rgs_random_uniform(&random) + 0.5F, s->rows + i * width,
                  s->directions + i % s->probes * width, width);
    project(s);
    RGS_TRY(improve(s));
    project(s);
    drop_outliers(s);
    return improve(s);
}

static rogsure_status search(sketch *s)
{
    const rgs_subspace *fit = s->fit;
    if (fit->dimension == RGS_AUTO_DIMENSION && s->probes > FIRST_PROBES) {
        s->probes = FIRST_PROBES;
        RGS_TRY(find_directions(s));
        if (rank_shown(s, s->negligible) > 0 ||
            fit->variance[0] > LEVEL_SPECTRUM * fit->variance[FIRST_PROBES - 1])
            return ROGSURE_OK;
        s->probes = most_probes(fit);
    }
    return find_directions(s);
}

rogsure_status RGS_KERNEL(rgs_fit_subspace)(float *rows, rgs_arena *arena, rgs_subspace *subspace)
{
    const int64_t members = subspace->members, width = subspace->width;
    const int64_t probes = most_probes(subspace);
    RGS_SCRATCH(scratch);
    sketch s = {.fit = subspace, .probes = probes, .rows = rows};
    s.lengths = RGS_ALLOC_RAW(&scratch, float, members);
    s.coordinates = RGS_ALLOC_RAW(&scratch, float, (probes) * (members));
    s.mixed = RGS_ALLOC_RAW(&scratch, float, RGS_MAX(probes, 1) * width);
    s.square = RGS_ALLOC_RAW(&scratch, float, (probes) * (probes));
    s.gram = RGS_ALLOC_RAW(&scratch, double, (probes) * (probes));
    s.vectors = RGS_ALLOC_RAW(&scratch, double, (probes) * (probes));
    s.distances = RGS_ALLOC_RAW(&scratch, double, 2 * members);
    RGS_TRY(scratch.status);
    subspace->axes = RGS_ALLOC(arena, float, (subspace->affine + probes) * width);
    subspace->variance = RGS_ALLOC(arena, double, probes);
    RGS_TRY(arena->status);
    s.directions = subspace->axes + subspace->affine * width;

    centre_rows(&s);
    int64_t dimension = 0;
    if (probes > 0 && subspace->spread > s.negligible) {
        RGS_TRY(search(&s));
        dimension = choose_dimension(&s, s.negligible);
        subspace->shows_rank = rank_shown(&s, s.negligible) > 0;
    }
    while (dimension > 0 && subspace->variance[dimension - 1] <= s.negligible)
        dimension--;
    orthonormalise(s.directions, dimension, width);
    subspace->dimension = dimension;
    return ROGSURE_OK;
}
