/* A mark is a feature's least or greatest value. It is repeated, it is not zero, and it lies
 * farther from the other values than those are wide. Its rows look like any others in the other
 * features; if they do not, they are a class. */
#include "prepare/marks.h"

#include "prepare/chance.h"
#include "prepare/moments.h"

typedef struct extent {
    double low, high;
} extent;

static bool is_far(double value, extent rest)
{
    return fmax(rest.low - value, value - rest.high) > rest.high - rest.low;
}

/* Of the values of feature j other than `value`. */
static extent without(const rgs_ends *ends, int64_t j, double value)
{
    return (extent){ends->low[j] == value ? ends->next_low[j] : ends->low[j],
                    ends->high[j] == value ? ends->next_high[j] : ends->high[j]};
}

/* Whether `value` recurs in feature j more than chance allows. Values as fine as the others, and
 * scattered as far as this one, would seldom coincide. */
static bool recurs(const rgs_matrix *rows, int64_t j, double value, extent rest)
{
    double repeats = 0, present = 0, step = rest.high - rest.low, last = rest.low;
    for (int64_t i = 0; i < rows->rows; i++) {
        const double x = rgs_row(rows, i)[j];
        repeats += x == value;
        present += !isnan(x);
        if (x >= rest.low && x <= rest.high && x != last) {
            step = fmin(step, fabs(x - last));
            last = x;
        }
    }
    const double gap = fmax(rest.low - value, value - rest.high);
    return 2 * repeats < present &&
           (repeats - 1) * log(gap / step) > rgs_surprise((double)rows->columns);
}

/* The value that may be the mark of feature j, or NaN. */
static double suspect_of(const rgs_matrix *rows, const rgs_ends *ends, int64_t j)
{
    for (int side = 0; side < 2; side++) {
        const double value = side ? ends->high[j] : ends->low[j];
        const extent rest = without(ends, j, value);
        if (value != 0 && rest.high > rest.low && is_far(value, rest) &&
            recurs(rows, j, value, rest))
            return value;
    }
    return NAN;
}

/* Puts a bound halfway to the mark in every feature that it is far from, since new samples may have
 * it in any. */
static void exclude(double mark, const rgs_ends *ends, rgs_gross_rule *rule)
{
    const int64_t m = rule->features;
    for (int64_t j = 0; j < m; j++) {
        const extent rest = without(ends, j, mark);
        if (rest.high < rest.low || !is_far(mark, rest))
            continue;
        if (mark < rest.low)
            rule->low[j] = fmax(rule->low[j], mark / 2 + rest.low / 2);
        else
            rule->high[j] = fmin(rule->high[j], mark / 2 + rest.high / 2);
    }
    rule->detected = true;
}

static rogsure_status judge(const rgs_matrix *rows, const double *suspects, const rgs_ends *ends,
                            rgs_gross_rule *rule)
{
    const int64_t n = rows->rows, m = rows->columns;
    RGS_SCRATCH(scratch);
    const rgs_matrix scores = {n, m, RGS_CLONE(&scratch, double, rows->values, (n) * (m))};
    int32_t *marked = RGS_ALLOC_RAW(&scratch, int32_t, n);
    double *sums = RGS_ALLOC_RAW(&scratch, double, m);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < m; j++)
            if (rgs_row(rows, i)[j] == suspects[j])
                rgs_row(&scores, i)[j] = NAN;
    RGS_TRY(rgs_standardise(&scores));
    for (int64_t j = 0; j < m; j++) {
        if (!(suspects[j] >= rule->low[j] && suspects[j] <= rule->high[j]))
            continue;
        for (int64_t i = 0; i < n; i++)
            marked[i] = rgs_row(rows, i)[j] == suspects[j];
        /* Readings are seldom missing quite at random, so a class must differ by a deviation. */
        if (!rgs_group_differs(&scores, marked, 1, 1, 1, sums))
            exclude(suspects[j], ends, rule);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_find_marks(const rgs_matrix *rows, rgs_gross_rule *rule)
{
    const int64_t m = rows->columns;
    RGS_SCRATCH(scratch);
    double *suspects = RGS_ALLOC_RAW(&scratch, double, 5 * m);
    RGS_TRY(scratch.status);
    const rgs_ends ends = {suspects + m, suspects + 2 * m, suspects + 3 * m, suspects + 4 * m};
    RGS_DISPATCH(rgs_isa_supported(), rgs_find_ends)(rows, &ends);
    bool any = false;
    for (int64_t j = 0; j < m; j++) {
        suspects[j] = suspect_of(rows, &ends, j);
        any |= suspects[j] >= rule->low[j] && suspects[j] <= rule->high[j];
    }
    return any ? judge(rows, suspects, &ends, rule) : ROGSURE_OK;
}
