/* The forms that are one linear program for each sample, and the loop over them. */
#ifndef RGS_METHODS_ROBUST_SSC_PROGRAMS_H
#define RGS_METHODS_ROBUST_SSC_PROGRAMS_H

#include "methods/robust_ssc/forms.h"
#include "methods/robust_ssc/simplex.h"

/* Both report "robust_lambda", "simplex_steps" and convergence. The first reads problem->prepared
 * only if there are gaps, and then also reports "missing_share" and "robust_gaps". */
rgs_robust_form rgs_dantzig, rgs_affine;

typedef struct rgs_programs {
    rgs_program shared;
    /* Makes a copy of `shared` that of sample program->self; NULL if it is so already. */
    void (*pose)(const void *source, double *space, rgs_program *program);
    const void *source;
    int64_t space; /* doubles for `pose` */
} rgs_programs;

/* Refuses programs that, with `doubles` of the caller's, need more than the memory limit. */
rogsure_status rgs_check_programs(const rgs_context *context, int64_t samples, int64_t rows,
                                  int64_t space, double doubles);

rogsure_status rgs_solve_programs(rgs_context *context, const rgs_programs *programs,
                                  rgs_arena *arena, rogsure_sparse *w);

#endif
