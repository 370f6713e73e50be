#include "prepare/categories.h"

#include <float.h>
#include <string.h>

#include "core/numbers.h"
#include "linalg/vector.h"

/* At this weight, a category that goes with no other column still parts samples whose numbers are
 * noise. From about 0.7 it also splits the clusters that the numbers show. */
static const double LEAST_WEIGHT = 0.55;

rogsure_status rgs_detect_beside_categories(const rgs_heading *heading, const rgs_matrix *rows,
                                            rgs_arena *arena, rgs_gross_rule *rule)
{
    const int64_t m = rows->columns;
    RGS_SCRATCH(scratch);
    int64_t *feature = RGS_ALLOC_RAW(&scratch, int64_t, m), count = 0;
    *rule = (rgs_gross_rule){.features = m,
                             .low = RGS_ALLOC_RAW(arena, double, m),
                             .high = RGS_ALLOC_RAW(arena, double, m)};
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t c = 0, j = 0; c < heading->columns; j += rgs_column_width(heading, c++))
        if (rgs_categories(heading, c).count == 0)
            feature[count++] = j;
    if (count == 0)
        return ROGSURE_OK;
    const rgs_matrix numbers = rgs_matrix_alloc(&scratch, rows->rows, count);
    RGS_TRY(scratch.status);
    for (int64_t e = 0; e < numbers.rows * count; e++)
        numbers.values[e] = rgs_row(rows, e / count)[feature[e % count]];
    rgs_gross_rule found;
    RGS_TRY(rgs_gross_detect(&numbers, &scratch, &found));
    rule->detected = found.detected;
    rule->scattered = found.scattered;
    for (int64_t j = 0, seen = 0; j < m; j++) {
        const bool is_number = seen < count && feature[seen] == j;
        rule->low[j] = is_number ? found.low[seen] : -DBL_MAX;
        rule->high[j] = is_number ? found.high[seen++] : DBL_MAX;
    }
    return ROGSURE_OK;
}

/* The largest share of another feature's variance that the indicators first..end-1 explain, beyond
 * chance: the squared correlation ratio, adjusted. `space` has room for two rows. */
static double explained_share(const rgs_view_survey *view, int64_t first, int64_t end,
                              double *space)
{
    const rgs_matrix *rows = &view->rows;
    const int64_t n = rows->rows, m = rows->columns;
    double *sums = space, *between = space + m, categories = 0, most = 0;
    memset(between, 0, (size_t)m * sizeof *between);
    for (int64_t c = first; c < end; c++) {
        double members = 0;
        memset(sums, 0, (size_t)m * sizeof *sums);
        for (int64_t i = 0; i < n; i++)
            if (rgs_row(rows, i)[c] == view->intake.gain) {
                rgs_daxpy(1, rgs_row(rows, i), sums, m);
                members++;
            }
        categories += members > 0;
        for (int64_t j = 0; j < m && members > 0; j++)
            between[j] += members * pow(sums[j] / members - view->moments.mean[j], 2) / (double)n;
    }
    for (int64_t j = 0; j < m; j++)
        if ((j < first || j >= end) && view->moments.deviation[j] > 0)
            most = fmax(most, between[j] / pow(view->moments.deviation[j], 2));
    return 1 - (1 - most) * (double)(n - 1) / fmax((double)n - categories, 1);
}

rogsure_status rgs_weigh_categories(const rgs_heading *heading, rgs_view_survey *view,
                                    rgs_arena *arena)
{
    RGS_SCRATCH(scratch);
    double *space = RGS_ALLOC_RAW(&scratch, double, 2 * view->rows.columns);
    view->indicator_weight = RGS_ALLOC(arena, double, view->rows.columns);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t c = 0, first = 0; c < heading->columns; first += rgs_column_width(heading, c++)) {
        const int64_t end = first + rgs_categories(heading, c).count;
        const double share = end > first ? explained_share(view, first, end, space) : 0;
        for (int64_t j = first; j < end; j++)
            view->indicator_weight[j] = sqrt(fmax(share, LEAST_WEIGHT * LEAST_WEIGHT));
    }
    return ROGSURE_OK;
}
