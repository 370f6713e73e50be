/* How strongly two features go together, from 0 to 1, on the samples that have both: Pearson's |r|
 * for two values, the correlation ratio for classes and a value, and Cramer's V for classes. The
 * last two ignore how classes are numbered, and equal |r| for two classes. A constant gives 0. */
#include "events/scenario.h"

#include <math.h>

#include "core/matrix.h"
#include "core/numbers.h"

/* All three are sums of squared covariances between the variables of two columns. A measured value
 * is one variable. So is each class: 1 for its samples, and 0 for the others. */
typedef struct column {
    const double *values; /* NaN where unknown */
    int64_t classes;      /* 0 for a measured value */
    double *sum, squares; /* of each variable, and of a measured value's squares */
    int64_t used;         /* the classes that have a sample */
} column;

/* Enters sample i, and returns its one variable that may not be 0, with its `value`. A measured
 * value is taken relative to that of sample `first`, which keeps sums of squares from cancelling
 * and makes a constant exactly 0. */
static int64_t tally(column *x, int64_t i, int64_t first, double *value)
{
    const int64_t variable = x->classes ? (int64_t)x->values[i] : 0;
    *value = x->classes ? 1 : x->values[i] - x->values[first];
    x->used += x->classes && x->sum[variable] == 0;
    x->sum[variable] += *value;
    x->squares += *value * *value;
    return variable;
}

/* What a squared covariance is divided by. For a class that is its count, as in chi squared. */
static double spread(const column *x, int64_t variable, double n)
{
    return x->classes ? x->sum[variable] : x->squares - *x->sum * *x->sum / n;
}

static rogsure_status add_association(column x, column y, int64_t samples, double *sum)
{
    RGS_SCRATCH(scratch);
    const rgs_matrix products =
        rgs_matrix_alloc(&scratch, RGS_MAX(x.classes, 1), RGS_MAX(y.classes, 1));
    x.sum = RGS_ALLOC(&scratch, double, products.rows);
    y.sum = RGS_ALLOC(&scratch, double, products.columns);
    RGS_TRY(scratch.status);
    double n = 0, square = 0;
    for (int64_t i = 0, first = 0; i < samples; i++) {
        if (isnan(x.values[i]) || isnan(y.values[i]))
            continue;
        if (n++ == 0)
            first = i;
        double u, v;
        const int64_t a = tally(&x, i, first, &u), b = tally(&y, i, first, &v);
        rgs_row(&products, a)[b] += u * v;
    }
    for (int64_t a = 0; a < products.rows && n > 0; a++)
        for (int64_t b = 0; b < products.columns; b++) {
            const double spreads = spread(&x, a, n) * spread(&y, b, n);
            if (spreads > 0)
                square += pow(rgs_row(&products, a)[b] - x.sum[a] * y.sum[b] / n, 2) / spreads;
        }
    const int64_t freedom = RGS_MAX(RGS_MIN(x.used, y.used) - 1, 1); /* for Cramer's V */
    *sum += sqrt(fmin(square / (double)freedom, 1));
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
        return (column){.values = copy, .classes = scenario->feature[k].pieces};
    for (int64_t i = 0; i < samples && largest > 0; i++)
        copy[i] /= largest;
    return (column){.values = copy};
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
