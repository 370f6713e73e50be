/* Clean data has extreme entries too, but there they gather in some features or samples, or come
 * with telling values elsewhere in the row. Gross errors fall anywhere. So a cut is lowered from
 * the top of the data for as long as the entries above it stand out and lie scattered. */
#include "prepare/gross.h"

#include <float.h>
#include <math.h>

#include "core/numbers.h"
#include "prepare/gross_probe.h"

/* The first cut has this share of the entries above it, and no cut more than the second. */
#define MIN_SHARE 0.004
#define MAX_SHARE 0.35
#define CUT_STEP 1.3
/* Fewer extremes can look scattered by luck. They count only if a factor of GAP parts them from
 * the data, or if they stay scattered while the cut falls by a factor of SPAN. */
#define TELLING_SHARE 0.012
#define TELLING_PER_FEATURE 2.5
#define GAP 2.0
#define SPAN 3.5
/* Cuts in units of the root mean square below them: one that shows errors, and the lowest. */
#define DETECTING_CUT 4.0
#define LOWEST_CUT 2.5
/* The lowest cut in median deviations, 2.5 standard deviations of a Gaussian. */
#define LOWEST_FEATURE_CUT 3.7

enum {
    MIN_EXTREMES = 8,
    MIN_ROWS = 2 * MIN_EXTREMES,
    MAX_CUTS = 40,
    SPARSE_STEP = 17,
    MIN_ROWS_FOR_SPREAD = 100 /* with fewer, the error of a spread itself makes heavy tails */
};

typedef struct level {
    double share;      /* of the entries from the cut up */
    double prominence; /* the cut in units of the root mean square below it */
} level;

/* Sums are kept per feature, so that no addition waits for the one before. */
static level measure_cut(const rgs_probe *p, double cut)
{
    const int64_t m = p->features;
    const double inverse = 1 / cut, size = (double)(p->rows * m);
    double counts[RGS_MAX_PROBE_FEATURES] = {0}, sums[RGS_MAX_PROBE_FEATURES] = {0};
    for (const double *row = p->deviation; row < p->deviation + p->rows * m; row += m)
        for (int64_t j = 0; j < m; j++) {
            const double relative = row[j] * inverse;
            counts[j] += row[j] >= cut ? 1 : 0;
            sums[j] += row[j] >= cut ? 0 : relative * relative;
        }
    double above = 0, squares = 0;
    for (int64_t j = 0; j < m; j++) {
        above += counts[j];
        squares += sums[j];
    }
    return (level){above / size, sqrt((size - above) / squares)};
}

/* The `count`th largest deviation. Only those above a bound from a sparse subset are searched. */
static double nth_largest(const rgs_probe *p, int64_t count)
{
    const int64_t size = p->rows * p->features;
    int64_t kept = 0;
    for (int64_t i = 0; i < size; i += SPARSE_STEP)
        p->scratch[kept++] = p->deviation[i];
    const double bound = kept > count ? rgs_select(p->scratch, kept, kept - count) : 0;
    kept = 0;
    for (int64_t i = 0; i < size; i++)
        if (p->deviation[i] >= bound)
            p->scratch[kept++] = p->deviation[i];
    return rgs_select(p->scratch, kept, kept - count);
}

/* The deviation from which entries are gross; infinity if none are. */
static double find_cut(const rgs_probe *p)
{
    const int64_t size = p->rows * p->features;
    const int64_t fewest = RGS_MAX(MIN_EXTREMES, (int64_t)(MIN_SHARE * (double)size));
    if (p->rows < MIN_ROWS)
        return INFINITY;
    const double telling = fmax(TELLING_SHARE, TELLING_PER_FEATURE / (double)p->rows);
    double cut = nth_largest(p, fewest), found = INFINITY, highest = 0;
    bool established = false;
    for (int step = 0; step < MAX_CUTS && cut >= DBL_MIN; step++) {
        const level at = measure_cut(p, cut);
        const double share = at.share;
        if (share > MAX_SHARE)
            break;
        const bool stands_out = at.prominence >= (isinf(found) ? DETECTING_CUT : LOWEST_CUT);
        if (!stands_out && isfinite(found))
            break;
        if (stands_out && rgs_probe_is_scattered(p, cut, share)) {
            /* With nothing below the gap, the extremes are the data. */
            if (measure_cut(p, cut / GAP).share == share)
                return measure_cut(p, DBL_MIN).share > share ? cut / sqrt(GAP) : INFINITY;
            found = cut;
            highest = fmax(highest, cut);
            established = share >= telling || highest >= SPAN * cut;
        } else if (established) {
            break;
        } else {
            found = INFINITY;
            highest = 0;
        }
        cut /= CUT_STEP;
    }
    return established ? found : INFINITY;
}

/* The same in units of each feature's spread. Features that have none stay at zero. */
static double find_relative_cut(const rgs_probe *p)
{
    if (p->rows < MIN_ROWS_FOR_SPREAD)
        return INFINITY;
    for (int64_t i = 0; i < p->rows; i++) {
        double *row = p->deviation + i * p->features;
        for (int64_t j = 0; j < p->features; j++)
            row[j] = p->spread[j] > 0 ? RGS_MIN(row[j] / p->spread[j], DBL_MAX) : 0;
    }
    return find_cut(p);
}

rogsure_status rgs_gross_detect(const rgs_matrix *rows, rgs_arena *arena, rgs_gross_rule *rule)
{
    const int64_t m = rows->columns;
    *rule = (rgs_gross_rule){.features = m};
    /* With one feature, nothing tells a gross error from a small cluster. */
    if (rows->rows == 0 || m == 1)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rgs_probe p;
    RGS_TRY(rgs_probe_take(rows, &scratch, &p));
    const double cut = find_cut(&p);
    const double relative_cut = isinf(cut) ? find_relative_cut(&p) : INFINITY;
    if (isinf(cut) && isinf(relative_cut))
        return ROGSURE_OK;

    rule->low = RGS_ALLOC_RAW(arena, double, m);
    rule->high = RGS_ALLOC_RAW(arena, double, m);
    RGS_TRY(arena->status);
    for (int64_t j = 0; j < m; j++) {
        double centre, spread;
        rgs_probe_locate(&p, j, &centre, &spread);
        double reach = spread > 0 ? fmin(cut, relative_cut * spread) : cut;
        reach = fmax(reach, LOWEST_FEATURE_CUT * spread);
        rule->low[j] = fmax(centre - reach, -DBL_MAX);
        rule->high[j] = fmin(centre + reach, DBL_MAX);
    }
    rule->detected = true;
    return ROGSURE_OK;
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
