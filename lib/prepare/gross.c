/* Clean data has extreme entries too, but there they gather in some features or samples, or come
 * with telling values elsewhere in the row. Gross errors fall anywhere. So a cut is lowered from
 * the top of the data for as long as the entries above it stand out and lie scattered. */
#include "prepare/gross.h"

#include <float.h>
#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/vector.h"

/* The first cut has this share of the entries above it, and no cut more than the second. */
#define MIN_SHARE 0.004
#define MAX_SHARE 0.35
#define CUT_STEP 1.3
/* Fewer extremes can look scattered by luck. They count only if a factor of GAP parts them from
 * the data. */
#define TELLING_SHARE 0.012
#define TELLING_PER_FEATURE 2.5
#define GAP 2.0
/* Cuts in units of the root mean square below them: one that shows errors, and the lowest. */
#define DETECTING_CUT 4.0
#define LOWEST_CUT 2.5
/* The lowest cut in median deviations, 2.5 standard deviations of a Gaussian. */
#define LOWEST_FEATURE_CUT 3.7
/* Each measure of scatter is 1 for independent places, give or take its sampling error. */
#define MAX_DISPERSION 1.25

enum {
    PROBE_ENTRIES = 32768,
    MIN_PROBE_FEATURES = 48,
    MAX_PROBE_FEATURES = 128,
    MIN_EXTREMES = 8,
    MAX_CUTS = 40,
    PAIR_SLACK = 6,
    MIN_ROWS_FOR_SPREAD = 100, /* with fewer, the error of a spread itself makes heavy tails */
    TRAITS = 2
};

/* Some features of some rows. */
typedef struct probe {
    int64_t rows, features;
    const double **row; /* the chosen rows, whole */
    double *deviation;  /* rows x features: distance from the feature's median; 0 if missing */
    double *spread;     /* per feature: the median deviation */
    float *traits;      /* rows x features x TRAITS, standardised: is it high? is it far out? */
    float *trait_sum;   /* features x TRAITS */
    int32_t *together;  /* features x features: rows in which both are extreme */
    double *per_row, *per_feature, *scratch;
} probe;

/* The median of a feature and the median distance from it; zeros if it is all missing. */
static void locate(const probe *p, int64_t feature, double *centre, double *spread)
{
    double *scratch = p->scratch;
    int64_t present = 0;
    for (int64_t i = 0; i < p->rows; i++) {
        scratch[present] = p->row[i][feature];
        present += !isnan(scratch[present]);
    }
    *centre = present ? rgs_select(scratch, present, present / 2) : 0;
    for (int64_t i = 0; i < present; i++)
        scratch[i] = fabs(scratch[i] - *centre);
    *spread = present ? rgs_select(scratch, present, present / 2) : 0;
}

static void standardise(float *values, int64_t count, int64_t stride)
{
    float mean = 0; /* of zeros and ones */
    for (int64_t i = 0; i < count; i++)
        mean += values[i * stride];
    mean /= (float)count;
    const float factor = mean > 0 && mean < 1 ? 1 / sqrtf(mean * (1 - mean)) : 0;
    for (int64_t i = 0; i < count; i++)
        values[i * stride] = (values[i * stride] - mean) * factor;
}

static void fill_feature(const probe *p, int64_t j, int64_t feature)
{
    double centre;
    locate(p, feature, &centre, &p->spread[j]);
    for (int64_t i = 0; i < p->rows; i++) {
        const double offset = p->row[i][feature] - centre;
        const int64_t at = i * p->features + j;
        p->deviation[at] = isfinite(offset) ? fabs(offset) : 0;
        p->traits[TRAITS * at] = (float)(offset > 0);
        p->traits[TRAITS * at + 1] = (float)(p->deviation[at] > p->spread[j]);
    }
    for (int64_t k = 0; k < TRAITS; k++)
        standardise(p->traits + TRAITS * j + k, p->rows, TRAITS * p->features);
}

/* Up to `wanted` rows, evenly spaced among those that have the view at all. */
static int64_t choose_rows(const rgs_matrix *rows, int64_t wanted, const double **chosen)
{
    int64_t present = 0;
    for (int64_t i = 0; i < rows->rows; i++) {
        const double *row = rgs_row(rows, i);
        int64_t j = 0;
        while (j < rows->columns && isnan(row[j]))
            j++;
        chosen[present] = row;
        present += j < rows->columns;
    }
    const int64_t count = RGS_MIN(present, wanted);
    for (int64_t i = 0; i < count; i++)
        chosen[i] = chosen[i * present / count];
    return count;
}

static rogsure_status take_probe(const rgs_matrix *rows, rgs_arena *arena, probe *p)
{
    const int64_t affordable = RGS_MAX(PROBE_ENTRIES / rows->rows, MIN_PROBE_FEATURES);
    const int64_t m = RGS_MIN(rows->columns, RGS_MIN(affordable, MAX_PROBE_FEATURES));
    const double **chosen = RGS_ALLOC_RAW(arena, const double *, rows->rows);
    RGS_TRY(arena->status);
    const int64_t n = choose_rows(rows, PROBE_ENTRIES / m, chosen), size = n * m;
    *p = (probe){.rows = n,
                 .features = m,
                 .row = chosen,
                 .deviation = RGS_ALLOC_RAW(arena, double, size),
                 .spread = RGS_ALLOC_RAW(arena, double, m),
                 .traits = RGS_ALLOC_RAW(arena, float, size *TRAITS),
                 .trait_sum = RGS_ALLOC_RAW(arena, float, m *TRAITS),
                 .together = RGS_ALLOC_RAW(arena, int32_t, m * m),
                 .per_row = RGS_ALLOC_RAW(arena, double, n),
                 .per_feature = RGS_ALLOC_RAW(arena, double, m),
                 .scratch = RGS_ALLOC_RAW(arena, double, size)};
    RGS_TRY(arena->status);
    /* One feature from each stretch, at random, since features often repeat with a period. */
    rgs_random random = {0};
    for (int64_t j = 0; j < m; j++) {
        const int64_t first = j * rows->columns / m, end = (j + 1) * rows->columns / m;
        fill_feature(p, j, first + rgs_random_below(&random, end - first));
    }
    return ROGSURE_OK;
}

static bool is_chance(double dispersion, int64_t terms)
{
    return dispersion <= MAX_DISPERSION + 3 * sqrt(2 / (double)terms);
}

/* Whether counts, each out of `trials`, vary no more than binomial ones. */
static bool is_even(const double *counts, int64_t length, int64_t trials, double share)
{
    const double mean = share * (double)trials;
    double squares = 0;
    for (int64_t i = 0; i < length; i++)
        squares += (counts[i] - mean) * (counts[i] - mean);
    return is_chance(squares / ((double)length * mean * (1 - share)), length);
}

/* Whether the rows that are extreme in a feature look like any others in the remaining features. */
static bool is_unforeseeable(const probe *p, double cut)
{
    const int64_t width = TRAITS * p->features;
    double observed = 0, expected = DBL_MIN;
    for (int64_t j = 0; j < p->features; j++) {
        memset(p->trait_sum, 0, (size_t)width * sizeof *p->trait_sum);
        for (int64_t i = 0; i < p->rows; i++)
            if (p->deviation[i * p->features + j] >= cut) {
                const float *traits = p->traits + i * width, *own = traits + TRAITS * j;
                rgs_saxpy(1, traits, p->trait_sum, width);
                expected += (rgs_sdot(traits, traits, width) - rgs_sdot(own, own, TRAITS)) *
                            (1 - p->per_feature[j] / (double)p->rows);
            }
        memset(p->trait_sum + TRAITS * j, 0, TRAITS * sizeof *p->trait_sum);
        observed += rgs_sdot(p->trait_sum, p->trait_sum, width);
    }
    return is_chance(observed / expected, width);
}

/* Whether extremes share a row about as often as chance has it, and no two features habitually. */
static bool is_unpaired(const probe *p, double cut)
{
    const int64_t m = p->features;
    memset(p->together, 0, (size_t)(m * m) * sizeof *p->together);
    double pairs = 0, repeats = 0, chance_pairs = 0, chance_repeats = 0;
    for (int64_t i = 0; i < p->rows; i++) {
        int64_t extreme[MAX_PROBE_FEATURES], count = 0;
        for (int64_t j = 0; j < m; j++) {
            if (p->deviation[i * m + j] < cut)
                continue;
            for (int64_t k = 0; k < count; k++)
                repeats += p->together[j * m + extreme[k]]++;
            pairs += (double)count;
            extreme[count++] = j;
        }
    }
    for (int64_t j = 0; j < m; j++)
        for (int64_t k = 0; k < j; k++) {
            const double mean = p->per_feature[j] * p->per_feature[k] / (double)p->rows;
            chance_pairs += mean;
            chance_repeats += mean * mean / 2;
        }
    return pairs + PAIR_SLACK >= chance_pairs / 3 && repeats <= 2 * chance_repeats + PAIR_SLACK;
}

static bool is_scattered(const probe *p, double cut, double share)
{
    memset(p->per_feature, 0, (size_t)p->features * sizeof *p->per_feature);
    for (int64_t i = 0; i < p->rows; i++) {
        const double *row = p->deviation + i * p->features;
        double count = 0;
#pragma omp simd reduction(+ : count)
        for (int64_t j = 0; j < p->features; j++) {
            const double extreme = row[j] >= cut ? 1 : 0;
            count += extreme;
            p->per_feature[j] += extreme;
        }
        p->per_row[i] = count;
    }
    return is_even(p->per_feature, p->features, p->rows, share) &&
           is_even(p->per_row, p->rows, p->features, share) && is_unpaired(p, cut) &&
           is_unforeseeable(p, cut);
}

static double share_from(const probe *p, double cut)
{
    const int64_t size = p->rows * p->features;
    double above = 0;
#pragma omp simd reduction(+ : above)
    for (int64_t i = 0; i < size; i++)
        above += p->deviation[i] >= cut ? 1 : 0;
    return above / (double)size;
}

/* The cut in units of the root mean square below it. */
static double prominence(const probe *p, double cut, double share)
{
    const int64_t size = p->rows * p->features;
    const double inverse = 1 / cut;
    double squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int64_t i = 0; i < size; i++) {
        const double relative = p->deviation[i] * inverse;
        squares += p->deviation[i] >= cut ? 0 : relative * relative;
    }
    return sqrt((1 - share) * (double)size / squares);
}

/* The deviation from which entries are gross; infinity if none are. */
static double find_cut(const probe *p)
{
    const int64_t size = p->rows * p->features;
    const int64_t fewest = RGS_MAX(MIN_EXTREMES, (int64_t)(MIN_SHARE * (double)size));
    if (fewest >= size)
        return INFINITY;
    const double telling = fmax(TELLING_SHARE, TELLING_PER_FEATURE / (double)p->rows);
    memcpy(p->scratch, p->deviation, (size_t)size * sizeof *p->scratch);
    double cut = rgs_select(p->scratch, size, size - fewest), found = INFINITY, found_share = 0;
    for (int step = 0; step < MAX_CUTS && cut >= DBL_MIN; step++) {
        const double share = share_from(p, cut);
        if (share > MAX_SHARE)
            break;
        const bool stands_out =
            prominence(p, cut, share) >= (isinf(found) ? DETECTING_CUT : LOWEST_CUT);
        if (!stands_out && isfinite(found))
            break;
        if (stands_out && is_scattered(p, cut, share)) {
            /* With nothing below the gap, the extremes are the data. */
            if (share_from(p, cut / GAP) == share)
                return share_from(p, DBL_MIN) > share ? cut / sqrt(GAP) : INFINITY;
            found = cut;
            found_share = share;
        } else if (found_share >= telling) {
            break;
        } else {
            found = INFINITY;
        }
        cut /= CUT_STEP;
    }
    return found_share >= telling ? found : INFINITY;
}

/* The same in units of each feature's spread. Features that have none stay at zero. */
static double find_relative_cut(const probe *p)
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
    if (rows->rows == 0)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    probe p;
    RGS_TRY(take_probe(rows, &scratch, &p));
    const double cut = find_cut(&p);
    const double relative_cut = isinf(cut) ? find_relative_cut(&p) : INFINITY;
    if (isinf(cut) && isinf(relative_cut))
        return ROGSURE_OK;

    rule->low = RGS_ALLOC_RAW(arena, double, m);
    rule->high = RGS_ALLOC_RAW(arena, double, m);
    RGS_TRY(arena->status);
    for (int64_t j = 0; j < m; j++) {
        double centre, spread;
        locate(&p, j, &centre, &spread);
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
