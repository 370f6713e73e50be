#include "prepare/gross_probe.h"

#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "prepare/chance.h"

/* Far rows form groups if this share of their pairs lie together. Two classes that are far out on
 * the same side of a feature give nearly a half, and errors of random size under a quarter. */
static const double GROUPED_SHARE = 1.0 / 3;

enum { PROBE_ENTRIES = 32768, MIN_PROBE_FEATURES = 48, MEDIAN_ROWS = 128, PARTNERS = 8 };

static double entry(const rgs_probe *p, int64_t i, int64_t feature)
{
    const double x = p->row[i][feature];
    return x >= p->known->low[feature] && x <= p->known->high[feature] ? x : NAN;
}

void rgs_probe_locate(const rgs_probe *p, int64_t feature, double *centre, double *spread)
{
    double *scratch = p->scratch;
    int64_t present = 0;
    for (int64_t i = 0, step = RGS_MAX(p->rows / MEDIAN_ROWS, 1); i < p->rows; i += step) {
        scratch[present] = entry(p, i, feature);
        present += !isnan(scratch[present]);
    }
    *centre = present ? rgs_select(scratch, present, present / 2) : 0;
    for (int64_t i = 0; i < present; i++)
        scratch[i] = fabs(scratch[i] - *centre);
    *spread = present ? rgs_select(scratch, present, present / 2) : 0;
}

static void fill_feature(const rgs_probe *p, int64_t j, int64_t feature)
{
    double centre;
    rgs_probe_locate(p, feature, &centre, &p->spread[j]);
    for (int64_t i = 0; i < p->rows; i++) {
        const double offset = entry(p, i, feature) - centre;
        p->offset[i * p->features + j] = isfinite(offset) ? offset : 0;
    }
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

rogsure_status rgs_probe_take(const rgs_matrix *rows, const rgs_gross_rule *known, rgs_arena *arena,
                              rgs_probe *p)
{
    const int64_t affordable = RGS_MAX(PROBE_ENTRIES / rows->rows, MIN_PROBE_FEATURES);
    const int64_t m = RGS_MIN(rows->columns, RGS_MIN(affordable, RGS_MAX_PROBE_FEATURES));
    const double **chosen = RGS_ALLOC_RAW(arena, const double *, rows->rows);
    RGS_TRY(arena->status);
    const int64_t n = choose_rows(rows, PROBE_ENTRIES / m, chosen), size = n * m;
    *p = (rgs_probe){.rows = n,
                     .features = m,
                     .known = known,
                     .row = chosen,
                     .offset = RGS_ALLOC_RAW(arena, double, size),
                     .spread = RGS_ALLOC_RAW(arena, double, m),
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

/* Whether counts, each out of `trials`, vary no more than binomial ones. */
static bool is_even(const double *counts, int64_t length, int64_t trials, double share)
{
    const double mean = share * (double)trials;
    double squares = 0;
    for (int64_t i = 0; i < length; i++)
        squares += (counts[i] - mean) * (counts[i] - mean);
    const double terms = (double)length;
    return squares / (mean * (1 - share)) <= terms + rgs_significant(terms, 1) * sqrt(2 * terms);
}

/* The root of a Poisson count has a deviation of one half. */
static bool is_far_above(double count, double other)
{
    return 2 * (sqrt(count) - sqrt(other)) > rgs_significant(INFINITY, 1);
}

/* Whether extremes share a row about as often as chance has it, and no two features habitually. */
static bool is_unpaired(const rgs_probe *p, double cut)
{
    const int64_t m = p->features;
    memset(p->together, 0, (size_t)(m * m) * sizeof *p->together);
    double pairs = 0, repeats = 0, chance_pairs = 0, chance_repeats = 0;
    for (int64_t i = 0; i < p->rows; i++) {
        int64_t extreme[RGS_MAX_PROBE_FEATURES], count = 0;
        for (int64_t j = 0; j < m; j++) {
            if (fabs(p->offset[i * m + j]) < cut)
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
    return !is_far_above(chance_pairs / RGS_SLACK, pairs) &&
           !is_far_above(repeats, RGS_SLACK * chance_repeats);
}

bool rgs_probe_is_scattered(const rgs_probe *p, double cut)
{
    double share = 0;
    memset(p->per_feature, 0, (size_t)p->features * sizeof *p->per_feature);
    for (int64_t i = 0; i < p->rows; i++) {
        const double *row = p->offset + i * p->features;
        double count = 0;
#pragma omp simd reduction(+ : count)
        for (int64_t j = 0; j < p->features; j++) {
            const double extreme = fabs(row[j]) >= cut ? 1 : 0;
            count += extreme;
            p->per_feature[j] += extreme;
        }
        p->per_row[i] = count;
        share += count / (double)(p->rows * p->features);
    }
    return is_even(p->per_feature, p->features, p->rows, share) &&
           is_even(p->per_row, p->rows, p->features, share) && is_unpaired(p, cut);
}

static bool lie_together(const double *a, const double *b, int64_t features, double cut)
{
    for (int64_t j = 0; j < features; j++) {
        const double size = RGS_MAX(fabs(a[j]), fabs(b[j]));
        if (size >= cut && fabs(a[j] - b[j]) > RGS_TOGETHER * size)
            return false;
    }
    return true;
}

bool rgs_probe_is_grouped(const rgs_probe *p, double cut)
{
    const int64_t m = p->features;
    int64_t pairs = 0, together = 0;
    for (int64_t side = 0; side < 2 * m; side++) {
        const int64_t j = side / 2;
        const double *earlier[PARTNERS];
        int64_t met = 0;
        for (const double *row = p->offset; row < p->offset + p->rows * m; row += m) {
            if ((side % 2 ? row[j] : -row[j]) < cut)
                continue;
            /* Equal values say nothing: a saturated sensor gives them too. */
            for (int64_t e = 0; e < RGS_MIN(met, PARTNERS); e++) {
                pairs += row[j] != earlier[e][j];
                together += row[j] != earlier[e][j] && lie_together(row, earlier[e], m, cut);
            }
            earlier[met++ % PARTNERS] = row;
        }
    }
    return (double)together > GROUPED_SHARE * (double)pairs;
}
