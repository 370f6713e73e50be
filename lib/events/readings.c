#include "events/readings.h"

#include <string.h>

#include "core/numbers.h"
#include "events/svm.h"
#include "linalg/vector.h"

/* A column that varies by less is constant, or its weights would overflow. */
static const double LEAST_DEVIATION = 1e-290;

/* A column that is seldom used, such as a rare word's, is not magnified beyond this. */
static const double LARGEST_SCALED = 5;

bool rgs_centre_row(double *row, const double *mean, int64_t columns)
{
    int64_t missing = 0;
    for (int64_t j = 0; j < columns; j++) {
        missing += isnan(row[j]) != 0;
        row[j] = isnan(row[j]) ? 0 : row[j] - mean[j];
    }
    return missing < columns;
}

/* A running mean leaves a constant column exactly zero. */
static void find_means(const rgs_readings *readings, double *counts)
{
    double *mean = readings->mean;
    for (int64_t i = 0; i < readings->x.rows; i++) {
        const double *row = rgs_row(&readings->x, i);
        for (int64_t j = 0; j < readings->x.columns; j++) {
            counts[j] += isnan(row[j]) ? 0 : 1;
            mean[j] += isnan(row[j]) ? 0 : (row[j] - mean[j]) / counts[j];
        }
    }
}

/* Squares are taken relative to each column's largest entry, so that they stay in range. */
static void find_deviations(const rgs_readings *readings, const double *counts)
{
    const rgs_matrix *x = &readings->x;
    double *deviation = readings->deviation, *largest = readings->largest;
    for (int64_t j = 0; j < x->columns; j++)
        largest[j] = LEAST_DEVIATION;
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < x->columns; j++)
            largest[j] = RGS_MAX(largest[j], fabs(rgs_row(x, i)[j]));
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < x->columns; j++) {
            const double relative = rgs_row(x, i)[j] / largest[j];
            deviation[j] += relative * relative;
        }
    for (int64_t j = 0; j < x->columns; j++)
        deviation[j] = largest[j] * sqrt(deviation[j] / RGS_MAX(counts[j], 1));
}

/* Returns the number of other columns. */
static int64_t mark_indicators(const rgs_view *view, int64_t columns, bool *indicator)
{
    int64_t numbers = 0;
    for (int64_t j = 0; j < columns; view++)
        for (int64_t c = 0; c < view->heading.columns; j += rgs_column_width(&view->heading, c++)) {
            const int64_t categories = rgs_categories(&view->heading, c).count;
            memset(indicator + j, true, (size_t)categories);
            numbers += categories == 0;
        }
    return numbers;
}

rogsure_status rgs_readings_of(rgs_matrix x, const rgs_view *views, rgs_arena *arena,
                               rgs_readings *readings)
{
    *readings = (rgs_readings){.x = x,
                               .present = RGS_ALLOC(arena, bool, x.rows),
                               .indicator = RGS_ALLOC(arena, bool, x.columns),
                               .mean = RGS_ALLOC(arena, double, x.columns),
                               .deviation = RGS_ALLOC(arena, double, x.columns),
                               .largest = RGS_ALLOC(arena, double, x.columns)};
    double *counts = RGS_ALLOC(arena, double, x.columns);
    RGS_TRY(arena->status);
    find_means(readings, counts);
    for (int64_t i = 0; i < x.rows; i++)
        readings->present[i] = rgs_centre_row(rgs_row(&x, i), readings->mean, x.columns);
    find_deviations(readings, counts);
    const double numbers = (double)mark_indicators(views, x.columns, readings->indicator);
    for (int64_t j = 0; j < x.columns; j++)
        if (!readings->indicator[j])
            readings->overall = hypot(readings->overall, readings->deviation[j] / sqrt(numbers));
    if (!isfinite(readings->overall))
        return RGS_FAIL(ROGSURE_ERROR_DATA, "differences between samples overflow: rescale them");
    return ROGSURE_OK;
}

static double factor_of(const rgs_readings *readings, rgs_svm_scaling scaling, int64_t column)
{
    if (scaling == RGS_SVM_SCALING_NONE)
        return 1;
    if (readings->deviation[column] < LEAST_DEVIATION)
        return 0;
    if (readings->indicator[column]) /* together they vary about as much as a scaled number */
        return 1;
    if (scaling == RGS_SVM_SCALING_OVERALL)
        return 1 / readings->overall;
    return RGS_MIN(1 / readings->deviation[column], LARGEST_SCALED / readings->largest[column]);
}

rogsure_status rgs_scaled_rows(const rgs_readings *readings, rgs_svm_scaling scaling,
                               double constant, rgs_arena *arena, rgs_matrix *scaled)
{
    const int64_t m = readings->x.columns;
    *scaled = rgs_matrix_alloc(arena, readings->x.rows, rgs_round_up(m + 1, RGS_SVM_PADDING));
    double *factors = RGS_ALLOC_RAW(arena, double, m);
    RGS_TRY(arena->status);
    for (int64_t j = 0; j < m; j++)
        factors[j] = factor_of(readings, scaling, j);
    const double restored = scaling == RGS_SVM_SCALING_NONE;
    for (int64_t i = 0; i < scaled->rows; i++) {
        const double *from = rgs_row(&readings->x, i);
        double *to = rgs_row(scaled, i);
        for (int64_t j = 0; j < m; j++)
            to[j] = from[j] * factors[j] + restored * readings->mean[j];
        to[m] = constant;
    }
    return ROGSURE_OK;
}

void rgs_unscale_weights(const rgs_readings *readings, rgs_svm_scaling scaling,
                         const rgs_matrix *weights)
{
    const int64_t m = readings->x.columns;
    for (int64_t t = 0; t < weights->rows; t++) {
        double *row = rgs_row(weights, t);
        if (scaling == RGS_SVM_SCALING_NONE)
            row[m] += rgs_ddot(row, readings->mean, m);
        for (int64_t j = 0; j < m; j++)
            row[j] *= factor_of(readings, scaling, j);
    }
}
