/* How strongly two features go together, from 0 to 1, on the samples that have both: Pearson's |r|
 * for two values, the correlation ratio for classes and a value, and Cramer's V for classes. The
 * last two ignore how classes are numbered, and equal |r| for two classes. A constant gives 0. */
#include "events/scenario.h"

#include <math.h>

#include "core/matrix.h"
#include "core/numbers.h"

typedef struct column {
    const double *values; /* NaN where unknown */
    int64_t classes;      /* 0 for a measured value */
} column;

static bool both_known(column x, column y, int64_t i)
{
    return !isnan(x.values[i]) && !isnan(y.values[i]);
}

/* These return squares. Sample `first` is the first that has both. Values are taken relative to
 * it, which keeps sums of squares from cancelling and makes a constant exactly 0. */

static double pearson(column x, column y, int64_t first, int64_t samples)
{
    double n = 0, sx = 0, sy = 0, sxx = 0, syy = 0, sxy = 0;
    for (int64_t i = first; i < samples; i++) {
        if (!both_known(x, y, i))
            continue;
        const double a = x.values[i] - x.values[first], b = y.values[i] - y.values[first];
        n++;
        sx += a;
        sy += b;
        sxx += a * a;
        syy += b * b;
        sxy += a * b;
    }
    const double covariance = sxy - sx * sy / n;
    const double variances = (sxx - sx * sx / n) * (syy - sy * sy / n);
    return variances > 0 ? covariance * covariance / variances : 0;
}

/* `work` holds two zeros for each class of x. */
static double correlation_ratio(column x, column y, int64_t first, int64_t samples, double *work)
{
    double *count = work, *sum = work + x.classes;
    double n = 0, sy = 0, syy = 0;
    for (int64_t i = first; i < samples; i++) {
        if (!both_known(x, y, i))
            continue;
        const double b = y.values[i] - y.values[first];
        count[(int64_t)x.values[i]]++;
        sum[(int64_t)x.values[i]] += b;
        n++;
        sy += b;
        syy += b * b;
    }
    double between = 0;
    for (int64_t c = 0; c < x.classes; c++)
        if (count[c] > 0)
            between += count[c] * pow(sum[c] / count[c] - sy / n, 2);
    const double total = syy - sy * sy / n;
    return total > 0 ? between / total : 0;
}

/* `work` holds zeros for the contingency table and its margins. */
static double cramer(column x, column y, int64_t first, int64_t samples, double *work)
{
    double *in_row = work, *in_column = in_row + x.classes, *table = in_column + y.classes;
    double n = 0;
    int64_t rows = 0, columns = 0;
    for (int64_t i = first; i < samples; i++) {
        if (!both_known(x, y, i))
            continue;
        const int64_t a = (int64_t)x.values[i], b = (int64_t)y.values[i];
        rows += in_row[a]++ == 0;
        columns += in_column[b]++ == 0;
        table[a * y.classes + b]++;
        n++;
    }
    double chi_squared = 0;
    for (int64_t a = 0; a < x.classes; a++)
        for (int64_t b = 0; b < y.classes; b++) {
            const double expected = in_row[a] * in_column[b] / n;
            if (expected > 0)
                chi_squared += pow(table[a * y.classes + b] - expected, 2) / expected;
        }
    const int64_t freedom = RGS_MIN(rows, columns) - 1;
    return freedom > 0 ? chi_squared / (n * (double)freedom) : 0;
}

static rogsure_status add_association(column x, column y, int64_t samples, double *sum)
{
    int64_t first = 0;
    while (first < samples && !both_known(x, y, first))
        first++;
    if (first == samples)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    double *work = RGS_ALLOC(&scratch, double, (x.classes + 2) * (y.classes + 2));
    RGS_TRY(scratch.status);
    const double square = x.classes && y.classes ? cramer(x, y, first, samples, work)
                          : x.classes            ? correlation_ratio(x, y, first, samples, work)
                          : y.classes            ? correlation_ratio(y, x, first, samples, work)
                                                 : pearson(x, y, first, samples);
    *sum += sqrt(fmin(square, 1));
    return ROGSURE_OK;
}

/* Copies feature k, and scales a measured value so that its squares cannot overflow or vanish. */
static column gather(const rogsure_scenario *scenario, const double *values, int64_t samples,
                     int64_t k, double *copy)
{
    double largest = 0;
    for (int64_t i = 0; i < samples; i++) {
        copy[i] = values[i * scenario->features + k];
        largest = RGS_MAX(fabs(copy[i]), largest);
    }
    if (!scenario->feature[k].intervals)
        return (column){copy, scenario->feature[k].pieces};
    for (int64_t i = 0; i < samples && largest > 0; i++)
        copy[i] /= largest;
    return (column){copy, 0};
}

rogsure_status rgs_mean_association(const rgs_context *context, const rogsure_scenario *scenario,
                                    const double *values, int64_t samples, double *mean)
{
    RGS_SCRATCH(scratch);
    const rgs_matrix copies = rgs_matrix_alloc(&scratch, scenario->features, samples);
    RGS_TRY(scratch.status);
    column columns[ROGSURE_SCENARIO_MAX_FEATURES];
    double sum = 0, pairs = 0;
    for (int64_t k = 0; k < scenario->features; k++) {
        columns[k] = gather(scenario, values, samples, k, rgs_row(&copies, k));
        for (int64_t l = 0; l < k; l++) {
            RGS_TRY(rgs_progress(context, NULL, 0));
            RGS_TRY(add_association(columns[k], columns[l], samples, &sum));
            pairs++;
        }
    }
    *mean = pairs > 0 ? sum / pairs : 0;
    return ROGSURE_OK;
}
