/* The problem behind RoSuRe, RoGSuRe and JSSC, in which both W and E are sparse. The option
 * `solver` picks the paper's ADMM, or the working-set solver for its penalised form. */
#ifndef RGS_METHODS_BISPARSE_H
#define RGS_METHODS_BISPARSE_H

#include "methods/method.h"

typedef struct rgs_bisparse {
    rgs_products *views; /* those that are solved jointly */
    double rho;          /* the weight of |W|_1 beside the group norm */
    bool error_free;     /* holds E at 0 */
    rgs_penalty penalty; /* of the working-set solver, where the options are "auto" */
} rgs_bisparse;

/* Fills the W, and from the ADMM the E, of those views of `result`. */
rogsure_status rgs_solve_bisparse(rgs_context *context, const rgs_prepared *prepared,
                                  rgs_bisparse problem, rgs_arena *arena,
                                  rgs_representation *result);

/* Refuses any other method. */
rogsure_status rgs_check_bisparse(const rogsure_config *config);

/* The working-set solver's settings and outcome. Other solvers have reported their own. */
rogsure_status rgs_report_representation(rgs_context *context, const rgs_representation *result);

#endif
