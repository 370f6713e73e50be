/* A view is noise if one half of its features is independent of the other half, no feature falls
 * into groups, and the whole is independent of the other views and of any labels. Two sets of
 * features are dependent if the same pairs of samples are alike in both, which shows in the entries
 * of their Gram matrices. The squared entries are compared too: samples of one subspace are alike
 * only up to sign. */
#include "prepare/noise.h"

#include <float.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/blas.h"
#include "prepare/chance.h"

/* Most views pass on a few samples; only the others are tested on many. */
enum { FEW_SAMPLES = 96, MANY_SAMPLES = RGS_NOISE_SAMPLES, MOST_PARTNERS = 8, BINS = 32 };

/* A view is compared with itself and a partner, in two powers. */
enum { TRIES = 4 };

/* With fewer samples, a view that shows no structure may well have some. */
enum { FEWEST_SAMPLES = 40 };

/* A Gram matrix and its square, each without diagonal, row means or column means. */
typedef struct likeness {
    float *power[2];
    double features; /* how many of equal spread they are worth */
} likeness;

typedef struct tester {
    rgs_context *context;
    const rogsure_data *data;
    const rgs_survey *survey;
    int64_t n;
    bool keeps_spreads; /* which shows structure in a few strong features among many faint ones */
} tester;

/* Even features come first. */
static int64_t place_of(int64_t feature, int64_t features)
{
    return feature % 2 * ((features + 1) / 2) + feature / 2;
}

/* Clipped standard scores; rows of missing samples are zero. */
static rogsure_status standardise(const tester *test, int64_t t, float *scores, bool *present)
{
    const rgs_view_survey *view = &test->survey->view[t];
    const int64_t m = view->rows.columns, features = view->intake.features;
    RGS_SCRATCH(scratch);
    double *row = RGS_ALLOC_RAW(&scratch, double, features + rgs_intake_scratch(&view->intake));
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < test->n; i++) {
        RGS_TRY(rgs_data_read(test->data, t, i, row));
        present[i] =
            RGS_DISPATCH(test->context->isa, rgs_intake_apply)(&view->intake, row, row + features);
        for (int64_t j = 0; j < m && present[i]; j++) {
            const double deviation = view->moments.deviation[j];
            const double score = deviation > 0 ? (row[j] - view->moments.mean[j]) / deviation : 0;
            scores[i * m + place_of(j, m)] =
                (float)RGS_MAX(-RGS_NOISE_REACH, RGS_MIN(score, RGS_NOISE_REACH));
        }
    }
    return ROGSURE_OK;
}

/* Gives the scores their features' spreads back, and returns how many features that is worth. */
static double restore_spreads(const tester *test, int64_t t, float *scores)
{
    const rgs_view_survey *view = &test->survey->view[t];
    const int64_t m = view->rows.columns;
    double largest = DBL_MIN, squares = 0, fourths = DBL_MIN;
    for (int64_t j = 0; j < m; j++)
        largest = RGS_MAX(largest, view->moments.deviation[j]);
    for (int64_t j = 0; j < m; j++) {
        const double spread = view->moments.deviation[j] / largest;
        for (int64_t i = 0; i < test->n; i++)
            scores[i * m + place_of(j, m)] *= (float)spread;
        squares += spread * spread;
        fourths += spread * spread * spread * spread;
    }
    return squares * squares / fourths;
}

/* The U-centring of Szekely and Rizzo, which leaves no bias, over the samples that are present. */
static void centre(float *matrix, int64_t n, const bool *present)
{
    double sums[MANY_SAMPLES] = {0}, total = 0, count = 0;
    for (int64_t i = 0; i < n; i++) {
        matrix[i * n + i] = 0;
        for (int64_t j = 0; j < n; j++)
            sums[j] += matrix[i * n + j];
        count += present[i];
    }
    for (int64_t i = 0; i < n; i++)
        total += sums[i] /= RGS_MAX(count - 2, 1);
    total /= RGS_MAX(count - 1, 1);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < i; j++)
            matrix[i * n + j] += (present[i] & present[j]) ? (float)(total - sums[i] - sums[j]) : 0;
}

/* Splits the features of view t into one part or two, and fills `found` for each. */
static rogsure_status find_likeness(const tester *test, int64_t t, int parts, rgs_arena *arena,
                                    likeness *found)
{
    const int64_t n = test->n, m = test->survey->view[t].rows.columns;
    RGS_SCRATCH(scratch);
    float *scores = RGS_ALLOC(&scratch, float, (n) * (m));
    bool present[MANY_SAMPLES];
    RGS_TRY(scratch.status);
    RGS_TRY(standardise(test, t, scores, present));
    const double worth = test->keeps_spreads ? restore_spreads(test, t, scores) : (double)m;
    for (int64_t part = 0, first = 0; part < parts; part++) {
        const int64_t width = (m - first + parts - part - 1) / (parts - part);
        float *gram = RGS_ALLOC_RAW(arena, float, 2 * n * n);
        RGS_TRY(arena->status);
        float *squared = gram + n * n;
        RGS_TRY(rgs_sgram(test->context, RGS_NT, n, width, scores + first, m, gram, n));
        for (int64_t e = 0; e < n * n; e++)
            squared[e] = gram[e] * gram[e];
        centre(gram, n, present);
        centre(squared, n, present);
        found[part] = (likeness){{gram, squared}, RGS_MAX(worth / parts, 1)};
        first += width;
    }
    return ROGSURE_OK;
}

static bool are_dependent(const likeness *a, const likeness *b, int64_t n)
{
    const double significant = rgs_significant(RGS_MIN(a->features, b->features), TRIES);
    for (int p = 0; p < 2; p++) {
        double sum = 0, variance = 0;
        for (int64_t i = 0; i < n; i++) {
            const float *x = a->power[p] + i * n, *y = b->power[p] + i * n;
#pragma omp simd reduction(+ : sum, variance)
            for (int64_t j = 0; j < i; j++) {
                const double term = (double)x[j] * y[j];
                sum += term;
                variance += term * term;
            }
        }
        if (sum > significant * sqrt(variance))
            return true;
    }
    return false;
}

static rogsure_status has_structure(const tester *test, int64_t t, bool *structured)
{
    RGS_SCRATCH(scratch);
    likeness own[2], other;
    RGS_TRY(find_likeness(test, t, 2, &scratch, own));
    *structured = are_dependent(&own[0], &own[1], test->n);
    if (*structured)
        return ROGSURE_OK;
    rgs_arena_free(&scratch);
    RGS_TRY(find_likeness(test, t, 1, &scratch, own));
    const int64_t views = test->survey->views;
    for (int64_t step = 1, tried = 0; step < views && tried < MOST_PARTNERS && !*structured;
         step++) {
        const int64_t u = (t + step) % views;
        if (test->survey->view[u].weight == 0)
            continue;
        RGS_SCRATCH(partner);
        RGS_TRY(find_likeness(test, u, 1, &partner, &other));
        *structured = are_dependent(own, &other, test->n);
        tried++;
    }
    return ROGSURE_OK;
}

/* Whether the histogram of some feature has a valley. Each value is spread over the feature's
 * smallest step, or rounded noise would have a valley between every two levels. Gaps that
 * were filled with the mean do not count. */
static bool has_grouped_feature(const rgs_view_survey *view)
{
    const rgs_matrix *rows = &view->rows;
    const int64_t n = rows->rows, m = rows->columns;
    for (int64_t j = 0; j < m && n > 0; j++) {
        const double *x = rows->values + j;
        double low = x[0], high = x[0], step = INFINITY, counts[BINS] = {0};
        for (int64_t i = 1; i < n; i++) {
            const double change = fabs(x[i * m] - x[(i - 1) * m]);
            low = RGS_MIN(low, x[i * m]);
            high = RGS_MAX(high, x[i * m]);
            step = change > 0 && change < step ? change : step;
        }
        rgs_random random = {0};
        for (int64_t i = 0; i < n && high > low; i++) {
            const double place =
                (x[i * m] - low + step * rgs_random_uniform(&random)) / (high - low + step);
            counts[RGS_MIN((int)(place * BINS), BINS - 1)] += x[i * m] != view->intake.mean[j];
        }
        if (rgs_has_valley(counts, BINS, (double)m))
            return true;
    }
    return false;
}

/* Whether a class has a mean of its own in some feature, or its members are alike. */
static rogsure_status tells_classes(const tester *test, int64_t t, const int32_t *labels,
                                    bool *tells)
{
    const int64_t n = test->n, m = test->survey->view[t].rows.columns;
    RGS_SCRATCH(scratch);
    float *scores = RGS_ALLOC(&scratch, float, (n) * (m)), *same = RGS_ALLOC(&scratch, float, n *n);
    const rgs_matrix x = rgs_matrix_alloc(&scratch, n, m);
    double *sums = RGS_ALLOC_RAW(&scratch, double, m);
    bool present[MANY_SAMPLES];
    RGS_TRY(scratch.status);
    RGS_TRY(standardise(test, t, scores, present));
    for (int64_t e = 0; e < n * m; e++)
        x.values[e] = present[e / m] ? scores[e] : NAN;
    RGS_TRY(rgs_standardise(&x));
    int32_t classes = 0;
    for (int64_t i = 0; i < n; i++) {
        classes = RGS_MAX(classes, labels[i] + 1);
        present[i] = labels[i] >= 0;
        for (int64_t j = 0; j < n; j++)
            same[i * n + j] = (float)(present[i] && labels[i] == labels[j]);
    }
    centre(same, n, present);
    likeness own;
    RGS_TRY(find_likeness(test, t, 1, &scratch, &own));
    *tells = are_dependent(&own, &(likeness){{same, same}, RGS_MAX(classes - 1, 1)}, n);
    for (int32_t c = 0; c < classes && !*tells; c++)
        *tells = rgs_group_differs(&x, labels, c, 0, classes, sums);
    return ROGSURE_OK;
}

rogsure_status rgs_switch_off_noise(rgs_context *context, const rogsure_data *data,
                                    rgs_survey *survey)
{
    return rgs_switch_off_noise_given(context, data, NULL, survey);
}

rogsure_status rgs_switch_off_noise_given(rgs_context *context, const rogsure_data *data,
                                          const int32_t *labels, rgs_survey *survey)
{
    int64_t used = 0, structured_views = 0;
    for (int64_t t = 0; t < survey->views; t++)
        used += survey->view[t].weight > 0;
    if (used < 2 || data->samples < FEWEST_SAMPLES)
        return ROGSURE_OK;

    bool keep[ROGSURE_MAX_VIEWS];
    const tester quick = {context, data, survey, RGS_MIN(data->samples, FEW_SAMPLES), false};
    const tester thorough = {context, data, survey, RGS_MIN(data->samples, MANY_SAMPLES), false};
    const tester unscaled = {context, data, survey, thorough.n, true};
    for (int64_t t = 0; t < survey->views; t++) {
        const rgs_view_survey *view = &survey->view[t];
        keep[t] = view->weight_is_set || view->weight == 0;
        if (!keep[t])
            RGS_TRY(has_structure(&quick, t, &keep[t]));
        keep[t] = keep[t] || has_grouped_feature(view);
        if (!keep[t] && labels)
            RGS_TRY(tells_classes(&thorough, t, labels, &keep[t]));
        if (!keep[t] && thorough.n > quick.n)
            RGS_TRY(has_structure(&thorough, t, &keep[t]));
        if (!keep[t])
            RGS_TRY(has_structure(&unscaled, t, &keep[t]));
        structured_views += keep[t] && view->weight > 0;
    }
    /* If nothing shows structure, the test is at fault as likely as the views. */
    for (int64_t t = 0; t < survey->views && structured_views > 0; t++)
        if (!keep[t])
            survey->view[t].weight = 0;
    return ROGSURE_OK;
}
