#include "prepare/chance.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/vector.h"

/* The log-likelihood ratio by which some stretch of bins, from `edge` towards `end`, is denser than
 * the valley; 0 unless it exceeds `least`. `below` counts the entries below each edge. */
static double best_hill(const double *below, int64_t edge, int64_t end, double valley,
                        int64_t width, double least)
{
    double best = 0;
    for (int64_t length = 1, way = end > edge ? 1 : -1; length <= way * (end - edge); length++) {
        const double hill = fabs(below[edge + way * length] - below[edge]), both = hill + valley;
        const double even = both * (double)length / (double)(length + width), excess = hill - even;
        /* Pearson's statistic bounds the ratio, and needs no logarithm. */
        if (excess <= 0 || excess * excess * both <= least * even * (both - even))
            continue;
        const double ratio =
            hill * log(hill / even) + (valley > 0 ? valley * log(valley / (both - even)) : 0);
        if (ratio > least)
            best = least = ratio;
    }
    return best;
}

bool rgs_has_valley(const double *counts, int64_t bins, double tries)
{
    /* The higher hill must also allow for the many places where a valley could lie. */
    const double lower = rgs_surprise(tries), higher = rgs_surprise(tries * (double)(bins * bins));
    double below[RGS_MAX_BINS + 1] = {0};
    for (int64_t b = 0; b < bins; b++)
        below[b + 1] = below[b] + counts[b];
    /* The best valley starts where the counts fall, and ends where they rise. */
    for (int64_t first = 1; first < bins; first++)
        for (int64_t end = first + 1; end < bins && counts[first] < counts[first - 1]; end++) {
            if (counts[end] <= counts[end - 1])
                continue;
            const double valley = below[end] - below[first];
            const double after = best_hill(below, end, bins, valley, end - first, lower);
            if (after > 0 && best_hill(below, first, 0, valley, end - first,
                                       after > higher ? lower : higher) > 0)
                return true;
        }
    return false;
}

rogsure_status rgs_standardise(const rgs_matrix *x)
{
    const int64_t m = x->columns;
    RGS_SCRATCH(scratch);
    double *count = RGS_ALLOC(&scratch, double, 3 * m);
    RGS_TRY(scratch.status);
    double *mean = count + m, *squares = mean + m;
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < m; j++) {
            const double value = rgs_row(x, i)[j], offset = value - mean[j];
            if (isnan(value))
                continue;
            mean[j] += offset / ++count[j];
            squares[j] += offset * (value - mean[j]);
        }
    for (int64_t j = 0; j < m; j++)
        squares[j] = squares[j] > 0 ? sqrt(count[j] / squares[j]) : 0;
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < m; j++) {
            const double score = (rgs_row(x, i)[j] - mean[j]) * squares[j];
            rgs_row(x, i)[j] =
                isnan(score) ? 0 : RGS_MAX(-RGS_NOISE_REACH, RGS_MIN(score, RGS_NOISE_REACH));
        }
    return ROGSURE_OK;
}

bool rgs_group_differs(const rgs_matrix *scores, const int32_t *labels, int32_t group, double least,
                       double tries, double *sums)
{
    const int64_t m = scores->columns;
    memset(sums, 0, (size_t)m * sizeof *sums);
    double members = 0;
    for (int64_t i = 0; i < scores->rows; i++)
        if (labels[i] == group) {
            rgs_daxpy(1, rgs_row(scores, i), sums, m);
            members++;
        }
    /* The variance of a sum, and also the ratio of a sum to the difference of the means. */
    const double variance = members * (1 - members / (double)scores->rows);
    const double bound =
        fmax(sqrt(2 * rgs_surprise(tries * (double)m) * variance), least * variance);
    /* Two or three rows cannot reach that bound. They differ if all are capped. */
    for (int64_t j = 0; j < m && variance > 0; j++)
        if (fabs(sums[j]) > bound || (members > 1 && fabs(sums[j]) == members * RGS_NOISE_REACH))
            return true;
    return false;
}
