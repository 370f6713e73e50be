/* Clean data has extreme entries too, but there they gather in some features or samples, form
 * groups, or are the end of a smooth tail. Gross errors fall anywhere, in any size. So a cut is
 * lowered from the top of the data for as long as the entries above it stand out and lie scattered.
 */
#include "prepare/gross.h"

#include <float.h>
#include <math.h>

#include "core/numbers.h"
#include "prepare/chance.h"
#include "prepare/gross_probe.h"
#include "prepare/marks.h"

/* The first cut has this many entries above it. Fewer would look scattered wherever they lay. */
enum { FEWEST_EXTREMES = 8 };

/* Errors stay scattered while the cut falls by this factor, or until it has this share of the
 * entries above it. The tails of real descriptors gather in some features or samples sooner. */
static const double TELLING_SPAN = 2.5, TELLING_SHARE = 0.02;

/* The standard deviation of normal noise, in median deviations. */
static const double DEVIATION_IN_MEDIANS = 1.4826;

enum { BANDS = 48, FIRST_BAND = 12, OCTAVE = 2, SPARSE_STEP = 17 };

/* The sizes of the offsets, in bands that fall by the root of 2. The first band and the last are
 * open. */
typedef struct bands {
    double top; /* the first cut, which is the floor of FIRST_BAND */
    double count[BANDS], positive[BANDS];
    double squares[BANDS]; /* in units of `top` */
} bands;

static double floor_of(const bands *b, int band)
{
    return b->top * exp2((double)(FIRST_BAND - band) / OCTAVE);
}

/* The size of the `count`th largest offset. Only those above a bound from a sparse subset are
 * searched. */
static double nth_largest(const rgs_probe *p, int64_t count)
{
    const int64_t size = p->rows * p->features;
    int64_t kept = 0;
    for (int64_t i = 0; i < size; i += SPARSE_STEP)
        p->scratch[kept++] = fabs(p->offset[i]);
    const double bound = kept > count ? rgs_select(p->scratch, kept, kept - count) : 0;
    kept = 0;
    for (int64_t i = 0; i < size; i++)
        if (fabs(p->offset[i]) >= bound)
            p->scratch[kept++] = fabs(p->offset[i]);
    return rgs_select(p->scratch, kept, kept - count);
}

static void fill_bands(const rgs_probe *p, bands *b)
{
    for (int64_t i = 0; i < p->rows * p->features; i++) {
        if (p->offset[i] == 0)
            continue;
        /* The exponent of the square counts bands. */
        const double size = RGS_MAX(-0x1p99, RGS_MIN(p->offset[i] / b->top, 0x1p99));
        const union {
            double square;
            int64_t bits;
        } entry = {size * size};
        const int64_t above = (entry.bits >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 1);
        const int64_t band = RGS_MAX(0, RGS_MIN(FIRST_BAND - above, BANDS - 1));
        b->count[band]++;
        b->positive[band] += size > 0;
        b->squares[band] += entry.square;
    }
}

static double sum(const double *values, int first, int end)
{
    double total = 0;
    for (int band = first; band < end; band++)
        total += values[band];
    return total;
}

/* Among the bands from `first` to `end`. They are taken in octaves, or whole numbers would leave
 * some empty.
 */
static bool has_valley(const bands *b, int first, int end)
{
    double octaves[BANDS / OCTAVE] = {0};
    for (int band = first - first % OCTAVE; band < RGS_MIN(rgs_round_up(end, OCTAVE), BANDS);
         band++)
        octaves[band / OCTAVE] += b->count[band];
    return rgs_has_valley(octaves, BANDS / OCTAVE, 1);
}

/* Whether offsets that have looked like errors in the bands first..last, down to `cut`, are no mere
 * tail. A long tail on one side is only skew, as of amounts, unless a valley parts it from the
 * data. */
static bool is_established(const bands *b, int first, int last, double cut, double share)
{
    const double all = sum(b->count, 0, last + 1), positive = sum(b->positive, 0, last + 1);
    const bool two_sided = RGS_SLACK * fmin(positive, all - positive) > all / 2;
    return (two_sided && (floor_of(b, first) >= TELLING_SPAN * cut || share >= TELLING_SHARE)) ||
           has_valley(b, first - OCTAVE, last + 1 + OCTAVE);
}

/* The size from which offsets are gross; infinity if none are. */
static double find_cut(const rgs_probe *p)
{
    if (p->rows < 2 * (int64_t)FEWEST_EXTREMES)
        return INFINITY;
    bands b = {.top = nth_largest(p, FEWEST_EXTREMES)};
    if (b.top < DBL_MIN)
        return INFINITY;
    fill_bands(p, &b);
    const double size = (double)(p->rows * p->features);
    double found = INFINITY;
    for (int band = FIRST_BAND, first = band; band + OCTAVE < BANDS; band++) {
        const double above = sum(b.count, 0, band + 1), cut = floor_of(&b, band);
        const double noise =
            RGS_NOISE_REACH * sqrt(sum(b.squares, band + 1, BANDS) / fmax(size - above, 1)) * b.top;
        /* With only zeros below them, the extremes are the data. */
        if (noise == 0)
            return INFINITY;
        if (2 * above > size || cut < noise || !rgs_probe_is_scattered(p, cut)) {
            if (isfinite(found) || 2 * above > size)
                break;
            first = band + 1;
            continue;
        }
        const bool gap = sum(b.count, band + 1, band + 1 + OCTAVE) == 0 && has_valley(&b, 0, BANDS);
        /* The last step is a short one, to where the noise begins. */
        const double reached =
            floor_of(&b, band + 1) < noise && rgs_probe_is_scattered(p, noise) ? noise : cut;
        if (isinf(found) && !gap && !is_established(&b, first, band, reached, above / size))
            continue;
        if (isinf(found) && rgs_probe_is_grouped(p, cut))
            return INFINITY;
        if (gap)
            return floor_of(&b, band + 1);
        found = reached;
    }
    return found;
}

/* The same in units of each feature's spread. Features that have none stay at zero. */
static double find_relative_cut(const rgs_probe *p)
{
    for (int64_t i = 0; i < p->rows; i++) {
        double *row = p->offset + i * p->features;
        for (int64_t j = 0; j < p->features; j++) {
            const double relative = p->spread[j] > 0 ? row[j] / p->spread[j] : 0;
            row[j] = RGS_MAX(-DBL_MAX, RGS_MIN(relative, DBL_MAX));
        }
    }
    return find_cut(p);
}

/* Narrows the rule's bounds to leave out any errors that fall at random. */
static rogsure_status find_scattered(const rgs_matrix *rows, rgs_gross_rule *rule)
{
    /* With one feature, nothing tells a gross error from a small cluster. */
    if (rows->rows == 0 || rows->columns == 1)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rgs_probe p;
    RGS_TRY(rgs_probe_take(rows, rule, &scratch, &p));
    const double cut = find_cut(&p);
    const double relative_cut = isinf(cut) ? find_relative_cut(&p) : INFINITY;
    rule->scattered = isfinite(cut) || isfinite(relative_cut);
    rule->detected |= rule->scattered;
    for (int64_t j = 0; rule->scattered && j < rule->features; j++) {
        double centre, spread;
        rgs_probe_locate(&p, j, &centre, &spread);
        double reach = spread > 0 ? fmin(cut, relative_cut * spread) : cut;
        reach = fmax(reach, RGS_NOISE_REACH * DEVIATION_IN_MEDIANS * spread);
        rule->low[j] = fmax(centre - reach, rule->low[j]);
        rule->high[j] = fmin(centre + reach, rule->high[j]);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_gross_detect(const rgs_matrix *rows, rgs_arena *arena, rgs_gross_rule *rule)
{
    const int64_t m = rows->columns;
    *rule = (rgs_gross_rule){.features = m,
                             .low = RGS_ALLOC_RAW(arena, double, m),
                             .high = RGS_ALLOC_RAW(arena, double, m)};
    RGS_TRY(arena->status);
    for (int64_t j = 0; j < m; j++) {
        rule->low[j] = -DBL_MAX;
        rule->high[j] = DBL_MAX;
    }
    RGS_TRY(find_scattered(rows, rule));
    RGS_TRY(rgs_find_marks(rows, rule));
    /* Marks that gather in a few features hide the scatter of any errors. */
    return rule->detected && !rule->scattered ? find_scattered(rows, rule) : ROGSURE_OK;
}

int64_t rgs_gross_apply(const rgs_gross_rule *rule, double *row)
{
    if (!rule->detected)
        return 0;
    int64_t count = 0;
    for (int64_t j = 0; j < rule->features; j++) {
        const bool gross = (row[j] < rule->low[j]) | (row[j] > rule->high[j]);
        row[j] = gross ? NAN : row[j];
        count += gross;
    }
    return count;
}

rogsure_status rgs_gross_transfer(rgs_archive *archive, rgs_gross_rule *rule, int64_t features)
{
    RGS_TRY(rgs_transfer_flag(archive, &rule->detected));
    if (archive->arena)
        rule->features = features;
    if (!rule->detected)
        return ROGSURE_OK;
    RGS_TRY(rgs_transfer_doubles(archive, &rule->low, features));
    return rgs_transfer_doubles(archive, &rule->high, features);
}
