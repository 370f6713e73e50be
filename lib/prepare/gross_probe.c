#include "prepare/gross_probe.h"

#include <float.h>
#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/vector.h"

/* Each measure of scatter is 1 for independent places, give or take its sampling error. */
#define MAX_DISPERSION 1.25

enum { PROBE_ENTRIES = 32768, MIN_PROBE_FEATURES = 48 };
enum { TRAITS = 2, PAIR_SLACK = 6, MEDIAN_ROWS = 128 };

void rgs_probe_locate(const rgs_probe *p, int64_t feature, double *centre, double *spread)
{
    double *scratch = p->scratch;
    int64_t present = 0;
    for (int64_t i = 0, step = RGS_MAX(p->rows / MEDIAN_ROWS, 1); i < p->rows; i += step) {
        scratch[present] = p->row[i][feature];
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
        const double offset = p->row[i][feature] - centre;
        const int64_t at = i * p->features + j;
        p->deviation[at] = isfinite(offset) ? fabs(offset) : 0;
        p->traits[TRAITS * at] = (float)(offset > 0);
        p->traits[TRAITS * at + 1] = (float)(p->deviation[at] > p->spread[j]);
    }
}

/* They come as zeros and ones. */
static void standardise_traits(const rgs_probe *p)
{
    const int64_t width = TRAITS * p->features;
    float mean[TRAITS * RGS_MAX_PROBE_FEATURES] = {0},
                        factor[TRAITS * RGS_MAX_PROBE_FEATURES] = {0};
    for (int64_t i = 0; i < p->rows; i++)
        rgs_saxpy(1, p->traits + i * width, mean, width);
    for (int64_t j = 0; j < width; j++) {
        mean[j] /= (float)p->rows;
        factor[j] = mean[j] > 0 && mean[j] < 1 ? 1 / sqrtf(mean[j] * (1 - mean[j])) : 0;
    }
    for (int64_t i = 0; i < p->rows; i++)
        for (int64_t j = 0; j < width; j++)
            p->traits[i * width + j] = (p->traits[i * width + j] - mean[j]) * factor[j];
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

rogsure_status rgs_probe_take(const rgs_matrix *rows, rgs_arena *arena, rgs_probe *p)
{
    const int64_t affordable = RGS_MAX(PROBE_ENTRIES / rows->rows, MIN_PROBE_FEATURES);
    const int64_t m = RGS_MIN(rows->columns, RGS_MIN(affordable, RGS_MAX_PROBE_FEATURES));
    const double **chosen = RGS_ALLOC_RAW(arena, const double *, rows->rows);
    RGS_TRY(arena->status);
    const int64_t n = choose_rows(rows, PROBE_ENTRIES / m, chosen), size = n * m;
    *p = (rgs_probe){.rows = n,
                     .features = m,
                     .row = chosen,
                     .deviation = RGS_ALLOC_RAW(arena, double, size),
                     .spread = RGS_ALLOC_RAW(arena, double, m),
                     .traits = RGS_ALLOC_RAW(arena, float, (size) * (TRAITS)),
                     .trait_sum = RGS_ALLOC_RAW(arena, float, (m) * (TRAITS)),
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
    standardise_traits(p);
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
static bool is_unforeseeable(const rgs_probe *p, double cut)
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
static bool is_unpaired(const rgs_probe *p, double cut)
{
    const int64_t m = p->features;
    memset(p->together, 0, (size_t)(m * m) * sizeof *p->together);
    double pairs = 0, repeats = 0, chance_pairs = 0, chance_repeats = 0;
    for (int64_t i = 0; i < p->rows; i++) {
        int64_t extreme[RGS_MAX_PROBE_FEATURES], count = 0;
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

bool rgs_probe_is_scattered(const rgs_probe *p, double cut, double share)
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
