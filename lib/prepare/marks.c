/* A mark is a feature's least or greatest value. It is repeated, it is not zero, and it lies
 * farther from the other values than those are wide. Its rows look like any others in the other
 * features; if they do not, they are a class. */
#include "prepare/marks.h"

#include "core/numbers.h"
#include "prepare/chance.h"

typedef struct extent {
    double low, high;
} extent;

static bool is_far(double value, extent rest)
{
    return fmax(rest.low - value, value - rest.high) > rest.high - rest.low;
}

/* Per feature, the extent of the values strictly between those of `outer`. */
static void find_extents(const rgs_matrix *rows, const double *outer, double *restrict inner)
{
    const int64_t m = rows->columns;
    for (int64_t j = 0; j < m; j++) {
        inner[j] = INFINITY;
        inner[m + j] = -INFINITY;
    }
    for (int64_t i = 0; i < rows->rows; i++) {
        const double *row = rgs_row(rows, i);
#pragma omp simd
        for (int64_t j = 0; j < m; j++) {
            const double up = row[j] > outer[j] ? row[j] : INFINITY;
            const double down = row[j] < outer[m + j] ? row[j] : -INFINITY;
            inner[j] = RGS_MIN(up, inner[j]);
            inner[m + j] = RGS_MAX(down, inner[m + j]);
        }
    }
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

/* The value that may be the mark of feature j, or NaN. `ends` has the lows and highs of all values,
 * and `next` those of the values next to them. */
static double suspect_of(const rgs_matrix *rows, int64_t j, const double *ends, const double *next)
{
    const int64_t m = rows->columns;
    const extent rests[] = {{next[j], ends[m + j]}, {ends[j], next[m + j]}};
    for (int64_t side = 0; side < 2; side++) {
        const double value = ends[side * m + j];
        if (value != 0 && rests[side].high > rests[side].low && is_far(value, rests[side]) &&
            recurs(rows, j, value, rests[side]))
            return value;
    }
    return NAN;
}

/* Puts a bound halfway to the mark in every feature that it is far from, since new samples may have
 * it in any. */
static void exclude(double mark, const double *ends, const double *next, rgs_gross_rule *rule)
{
    const int64_t m = rule->features;
    for (int64_t j = 0; j < m; j++) {
        const extent rest = {ends[j] == mark ? next[j] : ends[j],
                             ends[m + j] == mark ? next[m + j] : ends[m + j]};
        if (rest.high < rest.low || !is_far(mark, rest))
            continue;
        if (mark < rest.low)
            rule->low[j] = fmax(rule->low[j], mark / 2 + rest.low / 2);
        else
            rule->high[j] = fmin(rule->high[j], mark / 2 + rest.high / 2);
    }
    rule->detected = true;
}

static rogsure_status judge(const rgs_matrix *rows, const double *suspects, const double *ends,
                            const double *next, rgs_gross_rule *rule)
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
            exclude(suspects[j], ends, next, rule);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_find_marks(const rgs_matrix *rows, rgs_gross_rule *rule)
{
    const int64_t m = rows->columns;
    RGS_SCRATCH(scratch);
    double *ends = RGS_ALLOC_RAW(&scratch, double, 5 * m), *next = ends + 2 * m;
    double *suspects = next + 2 * m;
    RGS_TRY(scratch.status);
    for (int64_t j = 0; j < 2 * m; j++)
        next[j] = j < m ? -INFINITY : INFINITY;
    find_extents(rows, next, ends);
    find_extents(rows, ends, next);
    bool any = false;
    for (int64_t j = 0; j < m; j++) {
        suspects[j] = suspect_of(rows, j, ends, next);
        any |= !isnan(suspects[j]);
    }
    return any ? judge(rows, suspects, ends, next, rule) : ROGSURE_OK;
}
