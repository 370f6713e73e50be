#include "core/numbers.h"
#include "m2cc/wavelet.h"

/* (1 - a, 5 + a, 14 + 2a, 14 - 2a, 1 - a, a - 3) / (16 sqrt 2), with a = sqrt 7 */
static const double coiflet[] = {-0.07273261951252645, 0.33789766245748176,  0.8525720202116003,
                                 0.3848648468648577,   -0.07273261951252645, -0.015655728135791986};
/* (1 + a, 3 + a, 3 - a, 1 - a) / (4 sqrt 2), with a = sqrt 3 */
static const double daubechies[] = {0.4829629131445341, 0.8365163037378077, 0.2241438680420134,
                                    -0.12940952255126034};
/* The shorter Symlets are the same filters as Daubechies'. */
static const double symlet[] = {0.0322231006040427,   -0.012603967262037833, -0.09921954357684722,
                                0.29785779560527736,  0.8037387518059161,    0.49761866763201545,
                                -0.02963552764599851, -0.07576571478927333};

/* `index` is within a few taps of 0..size-1, where this beats a division. */
static inline int64_t wrap(int64_t index, int64_t size)
{
    while (index < 0)
        index += size;
    while (index >= size)
        index -= size;
    return index;
}

/* out[k] = sum_j filter[j] in[(2k + j - lead) mod size], down the columns and then along the rows.
 * Inlined for each filter, so that the sums unroll and the loops over pixels vectorise. */
__attribute__((always_inline)) static inline void low_pass(const double *filter, int64_t taps,
                                                           const rgs_matrix *image,
                                                           double *restrict line,
                                                           double *restrict out)
{
    const int64_t lead = taps / 2 - 1, width = image->columns, half = rgs_ceil_div(width, 2);
    double *middle = line + lead;
    for (int64_t top = 0; top < image->rows; top += 2, out += half) {
        const double *rows[RGS_MOST_TAPS];
        for (int64_t j = 0; j < taps; j++)
            rows[j] = rgs_row(image, wrap(top + j - lead, image->rows));
#pragma omp simd
        for (int64_t x = 0; x < width; x++) {
            double sum = 0;
#pragma GCC unroll RGS_MOST_TAPS
            for (int64_t j = 0; j < taps; j++)
                sum += filter[j] * rows[j][x];
            middle[x] = sum;
        }
        for (int64_t x = -lead; x < 0; x++)
            middle[x] = middle[wrap(x, width)];
        for (int64_t x = width; x < width + taps / 2; x++)
            middle[x] = middle[wrap(x, width)];
        for (int64_t k = 0; k < half; k++) {
            double sum = 0;
#pragma GCC unroll RGS_MOST_TAPS
            for (int64_t j = 0; j < taps; j++)
                sum += filter[j] * line[2 * k + j];
            out[k] = sum;
        }
    }
}

void RGS_KERNEL(rgs_low_passes)(const rgs_matrix *image, double *line, double *out,
                                int64_t view_stride)
{
    low_pass(coiflet, RGS_LENGTH(coiflet), image, line, out);
    low_pass(daubechies, RGS_LENGTH(daubechies), image, line, out + view_stride);
    low_pass(symlet, RGS_LENGTH(symlet), image, line, out + 2 * view_stride);
}
