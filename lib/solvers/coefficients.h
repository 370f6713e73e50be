/* Self-representation by the options `method` and `solver`. */
#ifndef RGS_SOLVERS_COEFFICIENTS_H
#define RGS_SOLVERS_COEFFICIENTS_H

#include "core/matrix.h"
#include "solvers/working_set.h"

typedef struct rgs_coefficients {
    rogsure_sparse *w;  /* per prepared view; empty for one that is all zero */
    rgs_matrix *errors; /* per prepared view, from the ADMM alone; otherwise NULL */
    rgs_penalty penalty;
    rgs_outcome outcome;
} rgs_coefficients;

/* `chosen` gives gamma, tau, the signs and the scans where their options are "auto". */
rogsure_status rgs_find_coefficients(rgs_context *context, const rgs_products *products,
                                     int64_t views, rgs_penalty chosen, rgs_arena *arena,
                                     rgs_coefficients *result);

/* The working-set solver's settings and outcome; the ADMM has reported its own. */
rogsure_status rgs_report_coefficients(rgs_context *context, const rgs_coefficients *result);

#endif
