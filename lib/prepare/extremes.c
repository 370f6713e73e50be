#include "prepare/extremes.h"

#include "core/numbers.h"
#include "prepare/chance.h"

/* In typical distances. One such row in a hundred doubles the variance. */
static const double EXTREME_DISTANCE = 10;

/* Fewer far rows would hide the rest of a view, and yet not show as a valley in its histograms. */
enum { SMALLEST_GROUP = 5 };

static double squared_distance(const double *row, const double *other, int64_t features)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t j = 0; j < features; j++)
        sum += (row[j] - other[j]) * (row[j] - other[j]);
    return sum;
}

/* Fills in the squared distances, and returns their median. `distance` has room for two a row. */
static double measure(const rgs_matrix *rows, const double *centre, double *distance)
{
    const int64_t n = rows->rows;
    for (int64_t i = 0; i < n; i++)
        distance[i] = distance[n + i] = squared_distance(rgs_row(rows, i), centre, rows->columns);
    return rgs_select(distance + n, n, n / 2);
}

/* Whether a far row is one of a group as tight as the rest: a small class, which must count in the
 * moments. Rows that were amplified lie as much farther from each other. */
static bool has_company(const rgs_matrix *rows, const double *distance, double typical, int64_t row)
{
    const double reach = RGS_NOISE_REACH * RGS_NOISE_REACH * typical;
    int64_t near = 0;
    for (int64_t i = 0; i < rows->rows && near < SMALLEST_GROUP; i++)
        near += distance[i] > reach &&
                squared_distance(rgs_row(rows, i), rgs_row(rows, row), rows->columns) <= reach;
    return near == SMALLEST_GROUP;
}

rogsure_status rgs_tame_extreme_rows(rgs_view_survey *view, rgs_isa isa, rgs_arena *arena)
{
    const rgs_matrix *rows = &view->rows;
    const int64_t n = rows->rows, m = rows->columns;
    if (n == 0)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    double *distance = RGS_ALLOC_RAW(&scratch, double, 2 * n);
    bool *alone = RGS_ALLOC_RAW(&scratch, bool, n);
    RGS_TRY(scratch.status);
    const double ratio = EXTREME_DISTANCE * EXTREME_DISTANCE;
    double typical = measure(rows, view->moments.mean, distance);
    /* Extremes drag the mean, so a typical row takes its place. */
    const double *centre = rows->values;
    bool any = false;
    for (int64_t i = 0; i < n; i++) {
        centre = distance[i] == typical ? rgs_row(rows, i) : centre;
        any |= distance[i] > ratio * typical;
    }
    /* If most rows are the same, the others are all that there is to measure. */
    if (!any || (typical = measure(rows, centre, distance)) == 0)
        return ROGSURE_OK;
    any = false;
    for (int64_t i = 0; i < n; i++)
        any |= alone[i] = distance[i] > ratio * typical && !has_company(rows, distance, typical, i);
    if (!any)
        return ROGSURE_OK;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; alone[i] && j < m; j++)
            rgs_row(rows, i)[j] =
                centre[j] + (rgs_row(rows, i)[j] - centre[j]) * sqrt(typical / distance[i]);
    RGS_TRY(rgs_survey_measure(view, isa, arena));
    view->intake.mean = view->moments.mean;
    view->intake.completion.rank = 0; /* it found a low rank in those few rows */
    return ROGSURE_OK;
}
