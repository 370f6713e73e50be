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
    bool approximate; /* atoms were only sought in pools */
} rgs_coefficients;

typedef struct rgs_request {
    int64_t views;       /* prepared ones, which `products` may have fewer of */
    rgs_penalty penalty; /* applies where the options are "auto" */
    bool shuffled;       /* the samples are in random order, which the approximate search needs */
    int64_t clusters;    /* expected; 0 if unknown */
} rgs_request;

/* Refuses a method other than these solvers' own. */
rogsure_status rgs_check_sparse_method(const rogsure_config *config);

/* May store Gram matrices in `products`, from `arena`. */
rogsure_status rgs_find_coefficients(rgs_context *context, rgs_products *products,
                                     rgs_request request, rgs_arena *arena,
                                     rgs_coefficients *result);

/* The working-set solver's settings and outcome; the ADMM has reported its own. */
rogsure_status rgs_report_coefficients(rgs_context *context, const rgs_coefficients *result);

#endif
