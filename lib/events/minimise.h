/* Minimising a smooth function by L-BFGS with backtracking (Liu and Nocedal, 1989). */
#ifndef RGS_EVENTS_MINIMISE_H
#define RGS_EVENTS_MINIMISE_H

#include "core/context.h"

typedef struct rgs_minimisation {
    rogsure_status (*evaluate)(const void *problem, const double *point, double *value,
                               double *gradient);
    const void *problem;
    int64_t size, steps;
    double
        tolerance; /* it stops once a few steps in a row gain less than this share of the value */
} rgs_minimisation;

/* Moves `point` downhill, and gives the value there. */
rogsure_status rgs_minimise(const rgs_context *context, rgs_minimisation task, double *point,
                            double *value);

#endif
