/* Telling a pattern from chance. Every such test of the preparation works at one level. */
#ifndef RGS_PREPARE_CHANCE_H
#define RGS_PREPARE_CHANCE_H

#include <math.h>
#include <stdbool.h>

#include "core/matrix.h"

/* How often a test may see a pattern in noise. A fit makes some tens of tests, and should seldom
 * meet a false alarm. */
#define RGS_FALSE_ALARM 1e-3

/* Normal noise stays within this many deviations. What lies beyond is capped or left out. */
#define RGS_NOISE_REACH 3.0

/* Far values lie together if they differ by less than this share of their distance from the rest.
 * Two groups are then clearly apart: three deviations of each fit between their centres. */
#define RGS_TOGETHER (1 / (2 * RGS_NOISE_REACH))

enum { RGS_MAX_BINS = 64 };

/* The log-likelihood ratio that chance does not reach in so many tries. */
static inline double rgs_surprise(double tries)
{
    return log(tries / RGS_FALSE_ALARM);
}

/* The same in standard deviations, for a sum of `terms` squares. The fewer they are, the longer
 * its tail (the expansion of Cornish and Fisher). */
static inline double rgs_significant(double terms, double tries)
{
    const double squared = 2 * rgs_surprise(tries);
    return sqrt(squared) + (squared - 1) / 3 * sqrt(2 / terms);
}

/* Whether some stretch of a histogram is emptier than the stretches on both sides of it. */
bool rgs_has_valley(const double *counts, int64_t bins, double tries);

/* Turns each column into standard scores within RGS_NOISE_REACH, and NaN into 0. */
rogsure_status rgs_standardise(const rgs_matrix *x);

/* Whether, in some column of those scores, the mean of the rows labelled `group` differs from that
 * of the others by more than chance, and by more than `least`. `sums` has room for a row. */
bool rgs_group_differs(const rgs_matrix *scores, const int32_t *labels, int32_t group, double least,
                       double tries, double *sums);

#endif
