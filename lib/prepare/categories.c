#include "prepare/categories.h"

#include <float.h>
#include <string.h>

#include "core/numbers.h"
#include "linalg/pca.h"
#include "linalg/vector.h"
#include "prepare/chance.h"

/* At this weight, a column that goes with no other still parts samples whose numbers are noise. */
static const double WEIGHT_IN_NOISE = 0.55;

/* A column is compared with so many features on each side, or a wide view would take quadratic
 * time.
 */
enum { REACH = 128 };

/* The columns of numbers, and the `feature` that each is. */
static rogsure_status take_numbers(const rgs_heading *heading, const rgs_matrix *rows,
                                   rgs_arena *arena, rgs_matrix *numbers, int64_t **feature)
{
    int64_t *of = *feature = RGS_ALLOC_RAW(arena, int64_t, heading->columns), count = 0;
    RGS_TRY(arena->status);
    for (int64_t c = 0, j = 0; c < heading->columns; j += rgs_column_width(heading, c++))
        if (rgs_categories(heading, c).count == 0)
            of[count++] = j;
    *numbers = rgs_matrix_alloc(arena, rows->rows, count);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < rows->rows; i++)
        for (int64_t j = 0; j < count; j++)
            rgs_row(numbers, i)[j] = rgs_row(rows, i)[of[j]];
    return ROGSURE_OK;
}

rogsure_status rgs_detect_beside_categories(const rgs_heading *heading, const rgs_matrix *rows,
                                            rgs_arena *arena, rgs_gross_rule *rule)
{
    const int64_t m = rows->columns;
    RGS_SCRATCH(scratch);
    rgs_matrix numbers;
    int64_t *feature;
    RGS_TRY(take_numbers(heading, rows, &scratch, &numbers, &feature));
    if (numbers.columns == 0)
        return ROGSURE_OK;
    rgs_gross_rule found;
    RGS_TRY(rgs_gross_detect(&numbers, &scratch, &found));
    *rule = (rgs_gross_rule){found.detected, found.scattered, m, RGS_ALLOC_RAW(arena, double, m),
                             RGS_ALLOC_RAW(arena, double, m)};
    RGS_TRY(arena->status);
    for (int64_t j = 0, seen = 0; j < m; j++) {
        const bool is_number = seen < numbers.columns && feature[seen] == j;
        rule->low[j] = is_number ? found.low[seen] : -DBL_MAX;
        rule->high[j] = is_number ? found.high[seen++] : DBL_MAX;
    }
    return ROGSURE_OK;
}

/* The variance of the standardised numbers across their first principal axis: 1 for noise. The less
 * it is, the closer neighbours lie, and the less it takes to tear them apart. */
static rogsure_status measure_looseness(rgs_context *context, const rgs_heading *heading,
                                        const rgs_view_survey *view, double *looseness)
{
    RGS_SCRATCH(scratch);
    rgs_matrix numbers, axes;
    int64_t *feature, varying = 0;
    RGS_TRY(take_numbers(heading, &view->rows, &scratch, &numbers, &feature));
    for (int64_t j = 0; j < numbers.columns; j++)
        varying += view->moments.deviation[feature[j]] > 0;
    *looseness = 1;
    if (varying < 2)
        return ROGSURE_OK;
    double *length;
    RGS_TRY(rgs_standardise(&numbers));
    RGS_TRY(rgs_principal_axes(context, &numbers, 1, &scratch, &axes, &length));
    const double energy = rgs_ddot(numbers.values, numbers.values, numbers.rows * numbers.columns);
    *looseness = (1 - length[0] * length[0] / energy) * (double)varying / (double)(varying - 1);
    return ROGSURE_OK;
}

/* The largest share of another indicator's variance that the indicators first..end-1 explain,
 * beyond chance: the squared correlation ratio, adjusted. `space` has room for two rows. */
static double explained_share(const rgs_view_survey *view, int64_t first, int64_t end,
                              double *space)
{
    const rgs_matrix *rows = &view->rows;
    const int64_t n = rows->rows, from = RGS_MAX(first - REACH, 0);
    const int64_t m = RGS_MIN(end + REACH, rows->columns) - from;
    const double *mean = view->moments.mean + from, *deviation = view->moments.deviation + from;
    double *sums = space, *between = space + m, categories = 0, most = 0;
    memset(between, 0, (size_t)m * sizeof *between);
    for (int64_t c = first; c < end; c++) {
        double members = 0;
        memset(sums, 0, (size_t)m * sizeof *sums);
        for (int64_t i = 0; i < n; i++)
            if (rgs_row(rows, i)[c] == view->intake.gain) {
                rgs_daxpy(1, rgs_row(rows, i) + from, sums, m);
                members++;
            }
        categories += members > 0;
        for (int64_t j = 0; j < m && members > 0; j++)
            between[j] += members * pow(sums[j] / members - mean[j], 2) / (double)n;
    }
    for (int64_t j = 0; j < m; j++)
        if ((from + j < first || from + j >= end) && view->indicator_weight[from + j] > 0 &&
            deviation[j] > 0)
            most = fmax(most, between[j] / (deviation[j] * deviation[j]));
    return 1 - (1 - most) * (double)(n - 1) / fmax((double)n - categories, 1);
}

rogsure_status rgs_weigh_categories(rgs_context *context, const rgs_heading *heading,
                                    rgs_view_survey *view, rgs_arena *arena)
{
    RGS_SCRATCH(scratch);
    double *space = RGS_ALLOC_RAW(&scratch, double, 2 * view->rows.columns), looseness;
    double *weight = view->indicator_weight = RGS_ALLOC(arena, double, view->rows.columns);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    RGS_TRY(measure_looseness(context, heading, view, &looseness));
    const double least = WEIGHT_IN_NOISE * fmax(looseness, FLT_EPSILON);
    for (int64_t c = 0, first = 0; c < heading->columns; first += rgs_column_width(heading, c++))
        for (int64_t j = first; j < first + rgs_categories(heading, c).count; j++)
            weight[j] = least;
    for (int64_t c = 0, first = 0; c < heading->columns; first += rgs_column_width(heading, c++)) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        const int64_t end = first + rgs_categories(heading, c).count;
        const double share = end > first ? explained_share(view, first, end, space) : 0;
        for (int64_t j = first; j < end; j++)
            weight[j] = sqrt(fmax(share, least * least));
    }
    return ROGSURE_OK;
}
