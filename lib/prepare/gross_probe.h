/* A small part of a view, and how its extreme entries lie. */
#ifndef RGS_PREPARE_GROSS_PROBE_H
#define RGS_PREPARE_GROSS_PROBE_H

#include "prepare/gross.h"

enum { RGS_MAX_PROBE_FEATURES = 128 };

/* Errors are seldom placed quite at random, so a count may be off by this factor. */
#define RGS_SLACK 2

/* Some features of some rows. Entries that `known` already leaves out count as missing. */
typedef struct rgs_probe {
    int64_t rows, features;
    const rgs_gross_rule *known;
    const double **row; /* the chosen rows, whole */
    double *offset;     /* rows x features: from the feature's median; 0 if missing */
    double *spread;     /* per feature: the median size of an offset */
    int32_t *together;  /* features x features: rows in which both are extreme */
    double *per_row, *per_feature, *scratch;
} rgs_probe;

rogsure_status rgs_probe_take(const rgs_matrix *rows, const rgs_gross_rule *known, rgs_arena *arena,
                              rgs_probe *p);

/* The median of any of the view's features and the median distance from it; zeros if it is all
 * missing. */
void rgs_probe_locate(const rgs_probe *p, int64_t feature, double *centre, double *spread);

/* Whether the offsets of size `cut` and more lie where chance would put them. */
bool rgs_probe_is_scattered(const rgs_probe *p, double cut);

/* Whether the rows that have them form groups: far out in the same features, by much the same. */
bool rgs_probe_is_grouped(const rgs_probe *p, double cut);

#endif
