/* One side of a trimmed factorisation X = U V'. Rows and columns, "lines", are treated alike: each
 * has a factor, and a scale that follows its residuals down. An entry is left out of the fit while
 * its residual is large for both lines through it. */
#ifndef RGS_RECOVERY_ROBUST_PCA_LINES_H
#define RGS_RECOVERY_ROBUST_PCA_LINES_H

#include <stdbool.h>

#include "core/matrix.h"

/* Scales stop here, for entries of about 1, so that single-precision rounding is never an error. */
#define RGS_EXACT_SCALE 3e-7

/* Three mean magnitudes are 2.4 standard deviations. Gaussian residuals hold such a limit in place,
 * whereas errors on up to a third of a line cannot, so it falls until only the noise is left. */
#define RGS_LIMIT_IN_SCALES 3.0
#define RGS_MAX_ERROR_SHARE (1 / RGS_LIMIT_IN_SCALES)

/* A scale has settled once a sweep changes it by less than this factor. One that is on
 * its way to an exact fit falls faster. */
#define RGS_SETTLED 1.05

typedef struct rgs_lines {
    rgs_matrix factor; /* a row per line; the columns beyond the rank are zero */
    double *unit;      /* what the line was divided by; NaN if it has no usable entry */
    double *scale;     /* mean magnitude of the residuals kept; 0 for a line of zeros and NaN */
    double *limit;     /* the residual from which an entry is left out */
    double *weight;    /* below 1 for a line that fits badly, so that it cannot bend the others */
    double typical;    /* a little above the median scale */
    int64_t active;    /* the lines with a scale */
    double *scratch;   /* a number per line */
} rgs_lines;

/* Whether a line fits clearly worse than the others. Noise makes hardly any do so. */
static inline bool rgs_lines_is_stray(const rgs_lines *lines, int64_t i)
{
    return lines->scale[i] > 1.5 * lines->typical;
}

/* Whether a line fits so badly that it belongs to another subspace: an ordinary line would
 * leave out its usual residual. */
static inline bool rgs_lines_is_stranger(const rgs_lines *lines, int64_t i)
{
    return lines->scale[i] > RGS_LIMIT_IN_SCALES * lines->typical;
}

/* Zero factors, and units of 1. */
rogsure_status rgs_lines_create(int64_t count, int64_t max_rank, rgs_arena *arena,
                                rgs_lines *lines);

/* Sets each scale to about the median nonzero magnitude of that row of `x`. */
void rgs_lines_measure(const rgs_lines *lines, const rgs_matrix *x);

/* Divides the measured rows by `usual`, and brings those far from that size nearer. Rows of
 * ordinary size keep their ratios, and with them an even noise. Returns whether any row was far. */
bool rgs_lines_equilibrate(const rgs_lines *lines, const rgs_matrix *x, double usual);

/* Sets limits and weights from the scales and `typical`. */
void rgs_lines_weigh(const rgs_lines *lines);

/* Sets `typical` and `active` from the scales, and then weighs. */
void rgs_lines_reweigh(rgs_lines *lines);

/* X - U V'. */
void rgs_lines_residual(const rgs_lines *own, const rgs_lines *other, const rgs_matrix *x,
                        int64_t rank, double *residual);

/* One step of trimmed, weighted least squares for each row of `x`, which also renews its scale.
 * `work` is as large as `x`. Sets *moving if some scale still changed much. */
rogsure_status rgs_lines_refine(const rgs_lines *own, const rgs_lines *other, const rgs_matrix *x,
                                int64_t rank, double *work, bool *moving);

#endif
