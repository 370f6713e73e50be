/* Per-feature statistics. */
#ifndef RGS_PREPARE_MOMENTS_H
#define RGS_PREPARE_MOMENTS_H

#include "core/isa.h"
#include "prepare/prepare.h"

/* Running figures over the entries that are not NaN; it starts zeroed. */
typedef struct rgs_tally {
    double *count, *sum, *low, *high; /* per feature */
    int64_t zeros, negatives;
} rgs_tally;

/* Entries enter the sum times `share`, which keeps it from overflowing. */
RGS_DECLARE_KERNEL(void, rgs_tally_row,
                   (rgs_tally * tally, const double *row, int64_t features, double share));

/* Per feature, the least value, the next one above it, and the same two from the top. */
typedef struct rgs_ends {
    double *low, *next_low, *high, *next_high; /* infinite where there is none */
} rgs_ends;

RGS_DECLARE_KERNEL(void, rgs_find_ends, (const rgs_matrix *rows, const rgs_ends *ends));

typedef struct rgs_moments {
    double *mean, *deviation, *skewness; /* a constant feature has deviation and skewness 0 */
} rgs_moments;

/* Of complete rows as `map` transforms them. `moments` has room for every feature and starts
 * zeroed; `row` is scratch space for two. */
RGS_DECLARE_KERNEL(void, rgs_measure_moments,
                   (const rgs_matrix *rows, const rgs_view_map *map, double *row,
                    const rgs_moments *moments));

#endif
