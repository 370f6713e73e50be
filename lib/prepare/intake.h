/* The first half of preparation: from a caller's row to complete numbers of moderate size. */
#ifndef RGS_PREPARE_INTAKE_H
#define RGS_PREPARE_INTAKE_H

#include <math.h>

#include "core/data.h"
#include "core/isa.h"
#include "prepare/completion.h"
#include "prepare/gross.h"

/* Entries are limited to this, so that sums of their squares fit single precision. */
#define RGS_LARGEST_ENTRY 1e12

/* One view's steps, in order. */
typedef struct rgs_intake {
    int64_t folded_from; /* as in rgs_view */
    int64_t features;
    bool zero_is_missing; /* an all-zero row is a silent sensor, not a reading */
    rgs_gross_rule gross;
    double *origin;            /* subtracted: takes a constant feature to 0 */
    double gain;               /* a power of two that removes the view's units */
    double *mean;              /* stands in for a missing entry, */
    rgs_completion completion; /* unless this can do better */
    int64_t components;        /* principal components kept; 0 for no PCA */
    double *axes;              /* components x features */
} rgs_intake;

static inline bool rgs_row_is_present(const double *row, int64_t features, bool zero_is_missing)
{
    for (int64_t j = 0; j < features; j++)
        if (!isnan(row[j]) && (row[j] != 0 || !zero_is_missing))
            return true;
    return false;
}

/* The features of the caller's view. */
static inline int64_t rgs_intake_given(const rgs_intake *intake)
{
    return intake->folded_from ? intake->folded_from : intake->features;
}

static inline int64_t rgs_intake_width(const rgs_intake *intake)
{
    return intake->components > 0 ? intake->components : intake->features;
}

/* Doubles of scratch space for rgs_intake_apply. */
static inline int64_t rgs_intake_scratch(const rgs_intake *intake)
{
    return intake->features;
}

/* Works in place; the result is the first rgs_intake_width entries. Returns false, with the row
 * unspecified, if the view is missing from this sample. */
RGS_DECLARE_KERNEL(bool, rgs_intake_apply,
                   (const rgs_intake *intake, double *row, double *scratch));

/* Two of its steps: origin and gain, which leave NaN alone, and replacing NaN. */
RGS_DECLARE_KERNEL(void, rgs_intake_scale, (const rgs_intake *intake, double *row));
RGS_DECLARE_KERNEL(void, rgs_intake_fill, (const rgs_intake *intake, double *row));

#endif
