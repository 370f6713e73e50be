#include "baselines/kernels.h"

#include <math.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/packs.h"

/* Rows of a triangular factor per product: the zeros to the right of a panel are skipped. */
enum { PANEL = 24 };

/* How far ahead of its use a row is fetched from memory, and the doubles in a cache line. */
enum { ROWS_AHEAD = 8, LINE = 8 };

/* A long reduction runs as this many independent ones, which need not wait for each other. */
enum { LANES = 32 };

/* With so few centres and so many features, a product spends its time on packing the rows. */
enum { FEW_CENTRES = 16, MANY_FEATURES = 128 };

/* Products are then taken between groups of these sizes, so that each load serves several. */
enum { GROUP_ROWS = 4, GROUP_CENTRES = 2 };

double RGS_KERNEL(rgs_squared_distance)(const double *a, const double *b, int64_t n)
{
    return rgs_ddistance(a, b, n);
}

static inline void multiply_group(const double *const *rows, const double *const *centres,
                                  int64_t m, rgs_dpack sums[GROUP_CENTRES][GROUP_ROWS])
{
    const int64_t last = m - RGS_PACK;
    for (int c = 0; c < GROUP_CENTRES; c++)
        for (int i = 0; i < GROUP_ROWS; i++)
            sums[c][i] =
                rgs_dload(rows[i] + last) * rgs_dload(centres[c] + last) * rgs_fresh_lanes(m);
    for (int64_t j = 0; j < last; j += RGS_PACK)
        for (int c = 0; c < GROUP_CENTRES; c++)
            for (int i = 0; i < GROUP_ROWS; i++)
                sums[c][i] += rgs_dload(rows[i] + j) * rgs_dload(centres[c] + j);
}

void RGS_KERNEL(rgs_score_centres)(const rgs_matrix *centres, const double *rows, int64_t count,
                                   double *scores, int64_t stride)
{
    const int64_t k = centres->rows, m = centres->columns;
    if (k > FEW_CENTRES || m < MANY_FEATURES) {
        rgs_dgemm(RGS_NT, k, count, m, -2, centres->values, m, rows, m, 0, scores, stride);
        return;
    }
    /* A group that is short repeats its last member. */
    const double *samples[GROUP_ROWS], *means[GROUP_CENTRES];
    for (int64_t i = 0; i < count; i += GROUP_ROWS) {
        for (int a = 0; a < GROUP_ROWS; a++)
            samples[a] = rows + RGS_MIN(i + a, count - 1) * m;
        for (int64_t c = 0; c < k; c += GROUP_CENTRES) {
            for (int b = 0; b < GROUP_CENTRES; b++)
                means[b] = rgs_row(centres, RGS_MIN(c + b, k - 1));
            rgs_dpack sums[GROUP_CENTRES][GROUP_ROWS];
            multiply_group(samples, means, m, sums);
            for (int b = 0; b < GROUP_CENTRES && c + b < k; b++)
                for (int a = 0; a < GROUP_ROWS && i + a < count; a++)
                    scores[(c + b) * stride + i + a] = -2 * rgs_pack_sum(sums[b][a]);
        }
    }
}

void RGS_KERNEL(rgs_nearest_centres)(const double *scores, const double *offsets,
                                     const double *norms, int64_t rows, int64_t count,
                                     double *restrict margins, int64_t *restrict row)
{
    double least[RGS_ASSIGN_BATCH], second[RGS_ASSIGN_BATCH];
    for (int64_t i = 0; i < count; i++) {
        least[i] = second[i] = INFINITY;
        row[i] = 0;
    }
    for (int64_t r = 0; r < rows; r++)
        for (int64_t i = 0; i < count; i++) {
            const double score = scores[r * count + i] + offsets[r], best = least[i];
            const double loser = RGS_MAX(score, best);
            second[i] = RGS_MIN(loser, second[i]);
            row[i] = score < best ? r : row[i];
            least[i] = RGS_MIN(score, best);
        }
    for (int64_t i = 0; i < count; i++)
        margins[i] = sqrt(fabs(second[i] + norms[i])) - sqrt(fabs(least[i] + norms[i]));
}

double RGS_KERNEL(rgs_cap_distances)(double *restrict products, double centre_norm,
                                     const double *norms, const double *caps, int64_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++) {
        const double distance = RGS_MAX(products[i] + centre_norm + norms[i], 0);
        products[i] = RGS_MIN(distance, caps[i]);
        sum += products[i];
    }
    return sum;
}

/* Samples lie along the rows of `features` and `whitened`, so that short samples vectorise too. */
static void add_mahalanobis(const rgs_mixture *mixture, int64_t component, const double *features,
                            int64_t count, double *whitened, double *restrict squares)
{
    const int64_t m = mixture->features;
    const double *mean = mixture->means + component * m;
    const double *factor = mixture->factors + component * rgs_mixture_factor_size(mixture);
    for (int64_t j = 0; j < m; j++) {
        const double *values = features + j * count;
        double shift = mean[j], scale = factor[j];
        if (!mixture->diagonal) {
            const int64_t end = RGS_MIN(j + PANEL, m);
            if (j % PANEL == 0)
                rgs_dgemm(RGS_NN, end - j, count, end, 1, factor + j * m, m, features, count, 0,
                          whitened, count);
            values = whitened + j % PANEL * count;
            shift = rgs_ddot(factor + j * m, mean, j + 1);
            scale = 1;
        }
        for (int64_t i = 0; i < count; i++) {
            const double deviation = (values[i] - shift) * scale;
            squares[i] += deviation * deviation;
        }
    }
}

void RGS_KERNEL(rgs_batch_densities)(const rgs_mixture *mixture, const double *rows, int64_t count,
                                     double *work, double *densities)
{
    const int64_t m = mixture->features, k = mixture->components;
    for (int64_t j = 0; j < m; j++)
        for (int64_t i = 0; i < count; i++)
            work[j * count + i] = rows[i * m + j];
    for (int64_t c = 0; c < k; c++) {
        double squares[RGS_DENSITY_BATCH] = {0};
        add_mahalanobis(mixture, c, work, count, work + m * count, squares);
        for (int64_t i = 0; i < count; i++)
            densities[i * k + c] = mixture->offsets[c] - squares[i] / 2;
    }
}

static inline __attribute__((always_inline)) void
centre_rows(rgs_view rows, bool is_double, int64_t count, const double *restrict origin,
            double scale, bool single, void *restrict out, double *restrict sums)
{
    const double *doubles = rows.values;
    const float *floats = rows.values;
    const int64_t m = rows.features;
    for (int64_t i = 0; i < count; i++) {
        const int64_t at = i * rows.row_stride,
                      ahead = RGS_MIN(i + ROWS_AHEAD, count - 1) * rows.row_stride;
        for (int64_t j = 0; j < m; j += LINE)
            __builtin_prefetch(is_double ? (const void *)(doubles + ahead + j)
                                         : floats + ahead + j);
        for (int64_t j = 0; j < m; j++) {
            const double centred =
                ((is_double ? doubles[at + j] : floats[at + j]) - origin[j]) * scale;
            sums[j] += centred;
            if (single)
                ((float *)out)[i * m + j] = (float)centred;
            else
                ((double *)out)[i * m + j] = centred;
        }
    }
}

/* Each pair of types is compiled on its own. */
void RGS_KERNEL(rgs_centre_block)(const rgs_view *rows, int64_t count, const double *origin,
                                  double scale, bool single, void *out, double *sums)
{
    if (rows->is_double && single)
        centre_rows(*rows, true, count, origin, scale, true, out, sums);
    else if (rows->is_double)
        centre_rows(*rows, true, count, origin, scale, false, out, sums);
    else if (single)
        centre_rows(*rows, false, count, origin, scale, true, out, sums);
    else
        centre_rows(*rows, false, count, origin, scale, false, out, sums);
}

int64_t RGS_KERNEL(rgs_nearest_cluster)(const double *distances, const double *sizes, int64_t count)
{
    double least[LANES], best = INFINITY;
    for (int64_t l = 0; l < LANES; l++)
        least[l] = INFINITY;
    for (int64_t j = 0; j < count; j += LANES)
        for (int64_t l = 0; l < RGS_MIN(LANES, count - j); l++) {
            const double distance = distances[j + l] + (sizes[j + l] > 0 ? 0 : INFINITY);
            least[l] = RGS_MIN(distance, least[l]);
        }
    int64_t j = 0;
    for (int64_t l = 0; l < LANES; l++)
        if (least[l] < best) {
            best = least[l];
            j = l;
        }
    while (distances[j] != best || sizes[j] == 0)
        j += LANES;
    return j;
}

int64_t RGS_KERNEL(rgs_extend_reach)(const rgs_matrix *columns, const double *point, int64_t count,
                                     double *restrict reach)
{
    enum { PACKS = RGS_REACH_STRIP / RGS_PACK };
    double least[RGS_REACH_STRIP];
    for (int l = 0; l < RGS_REACH_STRIP; l++)
        least[l] = INFINITY;
    for (int64_t i = 0; i < count; i += RGS_REACH_STRIP) {
        rgs_dpack sums[PACKS] = {0};
        for (int64_t j = 0; j < columns->rows; j++)
            for (int64_t p = 0; p < PACKS; p++) {
                const rgs_dpack gap = rgs_dload(rgs_row(columns, j) + i + p * RGS_PACK) - point[j];
                sums[p] += gap * gap;
            }
        double distances[RGS_REACH_STRIP];
        memcpy(distances, sums, sizeof sums);
        /* In this order of arguments NaN stays in `reach`, and out of `least`. */
        for (int l = 0; l < RGS_REACH_STRIP; l++) {
            reach[i + l] = RGS_MIN(distances[l], reach[i + l]);
            least[l] = RGS_MIN(reach[i + l], least[l]);
        }
    }
    int64_t i = 0;
    for (int l = 1; l < RGS_REACH_STRIP; l++)
        i = least[l] < least[i] ? l : i;
    for (const double best = least[i]; reach[i] != best;)
        i += RGS_REACH_STRIP;
    return i;
}

void RGS_KERNEL(rgs_merge_distances)(rgs_linkage linkage, const rgs_matrix *distances,
                                     const double *sizes, int64_t a, int64_t b)
{
    double *restrict from_a = rgs_row(distances, a);
    const double *from_b = rgs_row(distances, b);
    const double size_a = sizes[a], size_b = sizes[b], between = from_a[b];
    const int64_t count = distances->columns;
    if (linkage == RGS_LINKAGE_COMPLETE || linkage == RGS_LINKAGE_SINGLE) {
        const bool nearer = linkage == RGS_LINKAGE_SINGLE;
        for (int64_t j = 0; j < count; j++)
            from_a[j] = nearer ? RGS_MIN(from_a[j], from_b[j]) : RGS_MAX(from_a[j], from_b[j]);
        return;
    }
    const double ward = linkage == RGS_LINKAGE_WARD;
    for (int64_t j = 0; j < count; j++) {
        const double other = ward * sizes[j], nearer = RGS_MIN(from_a[j], from_b[j]);
        const double merged =
            ((size_a + other) * from_a[j] + (size_b + other) * from_b[j] - other * between) /
            (size_a + size_b + other);
        /* The chain relies on a union being no nearer than its parts, even after rounding. */
        from_a[j] = RGS_MAX(merged, nearer);
    }
}
