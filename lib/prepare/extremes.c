#include "prepare/extremes.h"

#include <string.h>

#include "core/numbers.h"

/* Extremes drag the mean, and with it the median distance, so a few rounds may be needed. */
enum { ROUNDS = 3, MOST_DROPPED_ONE_IN = 10 };
static const double EXTREME_DISTANCE = 10;

static double squared_distance(const double *row, const double *mean, int64_t features)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t j = 0; j < features; j++)
        sum += (row[j] - mean[j]) * (row[j] - mean[j]);
    return sum;
}

rogsure_status rgs_drop_extreme_rows(rgs_view_survey *view, rgs_isa isa, rgs_arena *arena)
{
    rgs_matrix *rows = &view->rows;
    const int64_t m = rows->columns, fewest = rows->rows - rows->rows / MOST_DROPPED_ONE_IN;
    RGS_SCRATCH(scratch);
    double *distance = RGS_ALLOC_RAW(&scratch, double, 2 * rows->rows);
    RGS_TRY(scratch.status);
    for (int round = 0; round < ROUNDS && rows->rows > fewest; round++) {
        const int64_t n = rows->rows;
        for (int64_t i = 0; i < n; i++)
            distance[i] = distance[n + i] =
                squared_distance(rgs_row(rows, i), view->moments.mean, m);
        const double bound = EXTREME_DISTANCE * EXTREME_DISTANCE * rgs_median(distance + n, n);
        int64_t kept = 0;
        for (int64_t i = 0; i < n; i++)
            kept += distance[i] <= bound;
        if (kept == n || kept < fewest)
            break;
        /* Dropping the only rows that differ would leave nothing to measure. */
        int64_t first = 0, other = n - 1;
        while (distance[first] > bound)
            first++;
        while (other > first && (distance[other] > bound || distance[other] == distance[first]))
            other--;
        if (other == first)
            break;
        rows->rows = 0;
        for (int64_t i = 0; i < n; i++)
            if (distance[i] <= bound)
                memmove(rgs_row(rows, rows->rows++), rgs_row(rows, i), (size_t)m * sizeof(double));
        RGS_TRY(rgs_survey_measure(view, isa, arena));
        view->intake.mean = view->moments.mean;
    }
    return ROGSURE_OK;
}
