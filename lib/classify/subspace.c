/* Two rounds of a sketch, with the outliers that the first one exposes left out of the second. */
#include "classify/subspace.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/pca.h"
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

typedef struct fitting {
    rgs_subspace *fit;
    int64_t probes;    /* directions examined */
    double negligible; /* a variance that counts as 0 */
    float *rows;       /* members x width, centred if affine */
    float *lengths;    /* their squares, per member */
    float *shift;      /* as long as a row */
    double *distances; /* 2 x members */
    rgs_context alone; /* of one thread: this may be a worker */
    rgs_sketch found;
} fitting;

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
static void centre_rows(fitting *s)
{
    rgs_subspace *fit = s->fit;
    const int64_t width = fit->width;
    float *shift = s->shift;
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

static rgs_operand members_of(const fitting *s)
{
    return (rgs_operand){NULL, s->rows, s->fit->members, s->fit->width, s->fit->width};
}

/* Finds better directions, and the variance along each. */
static rogsure_status improve(fitting *s)
{
    const rgs_operand members = members_of(s);
    RGS_TRY(rgs_sketch_improve(&s->alone, &members, &s->found));
    for (int64_t a = 0; a < s->probes; a++)
        s->fit->variance[a] = s->found.singular[a] * s->found.singular[a] / (double)members.rows;
    return ROGSURE_OK;
}

/* The spectrum shows a rank where it drops by more than it does in all the rest; else returns 0.
 * Variances below `least` count as equal to it. */
static int64_t rank_shown(const fitting *s, double least)
{
    const double *variance = s->fit->variance, last = fmax(variance[s->probes - 1], least);
    for (int64_t rank = 1; rank < s->probes; rank++) {
        const double next = fmax(variance[rank], least);
        if (variance[rank - 1] > next * fmax(RANK_GAP, next / last))
            return rank;
    }
    return 0;
}

static int64_t choose_dimension(const fitting *s, double least)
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
static void measure_members(fitting *s)
{
    const int64_t members = s->fit->members;
    const double one_member = s->fit->spread / (double)members;
    const int64_t dimension = RGS_MIN(choose_dimension(s, one_member), s->found.scores.rows);
    for (int64_t i = 0; i < members; i++)
        s->distances[i] = s->lengths[i] + s->negligible;
    for (int64_t j = 0; j < dimension; j++) {
        const double shrink = s->fit->variance[j] / (s->fit->variance[j] + one_member);
        const double *along = rgs_row(&s->found.scores, j);
        for (int64_t i = 0; i < members; i++)
            s->distances[i] -= shrink * along[i] * along[i];
    }
}

static void drop_outliers(fitting *s)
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
    rgs_matrix *scores = &s->found.scores;
    double *to = scores->values;
    for (int64_t j = 0; j < scores->rows; j++)
        for (int64_t i = 0; i < members; i++)
            if (s->distances[i] <= limit)
                *to++ = rgs_row(scores, j)[i];
    s->fit->members = scores->columns = kept;
    centre_rows(s);
}

static rogsure_status find_directions(fitting *s, rgs_arena *arena)
{
    const rgs_operand members = members_of(s);
    RGS_TRY(rgs_sketch_start(&s->alone, &members, s->probes, arena, &s->found));
    RGS_TRY(rgs_sketch_project(&s->alone, &members, &s->found));
    RGS_TRY(improve(s));
    RGS_TRY(rgs_sketch_project(&s->alone, &members, &s->found));
    drop_outliers(s);
    return improve(s);
}

static rogsure_status search(fitting *s, rgs_arena *arena)
{
    const rgs_subspace *fit = s->fit;
    if (fit->dimension == RGS_AUTO_DIMENSION && s->probes > FIRST_PROBES) {
        s->probes = FIRST_PROBES;
        RGS_TRY(find_directions(s, arena));
        if (rank_shown(s, s->negligible) > 0 ||
            fit->variance[0] > LEVEL_SPECTRUM * fit->variance[FIRST_PROBES - 1])
            return ROGSURE_OK;
        s->probes = most_probes(fit);
    }
    return find_directions(s, arena);
}

rogsure_status RGS_KERNEL(rgs_fit_subspace)(float *rows, rgs_arena *arena, rgs_subspace *subspace)
{
    const int64_t members = subspace->members, width = subspace->width;
    const int64_t probes = most_probes(subspace);
    RGS_SCRATCH(scratch);
    fitting s = {.fit = subspace, .probes = probes, .rows = rows};
    s.alone = (rgs_context){.threads = 1, .isa = rgs_isa_supported()};
    s.lengths = RGS_ALLOC_RAW(&scratch, float, members);
    s.shift = RGS_ALLOC_RAW(&scratch, float, width);
    s.distances = RGS_ALLOC_RAW(&scratch, double, 2 * members);
    RGS_TRY(scratch.status);
    subspace->axes = RGS_ALLOC(arena, float, (subspace->affine + probes) * width);
    subspace->variance = RGS_ALLOC(arena, double, probes);
    RGS_TRY(arena->status);

    centre_rows(&s);
    int64_t dimension = 0;
    if (probes > 0 && subspace->spread > s.negligible) {
        RGS_TRY(search(&s, &scratch));
        dimension = choose_dimension(&s, s.negligible);
    }
    while (dimension > 0 && subspace->variance[dimension - 1] <= s.negligible)
        dimension--;
    rgs_narrow(s.found.axes.values, subspace->axes + subspace->affine * width, dimension * width);
    subspace->dimension = dimension;
    return ROGSURE_OK;
}
