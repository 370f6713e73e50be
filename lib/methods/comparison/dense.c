/* The loop that both dense solvers share. */
#include "methods/comparison/dense.h"

#include <math.h>

#include "core/report.h"

rgs_schedule rgs_read_schedule(const rogsure_config *config, rgs_schedule usual)
{
    return (rgs_schedule){
        rgs_option_or(config, RGS_OPT_DENSE_MU, usual.mu),
        rgs_option_or(config, RGS_OPT_DENSE_TOLERANCE, usual.tolerance),
        (int64_t)rgs_option_or(config, RGS_OPT_DENSE_ITERATIONS, (double)usual.steps)};
}

rogsure_status rgs_iterate(rgs_context *context, rgs_schedule schedule,
                           rogsure_status (*step)(void *solver, double *residual), void *solver)
{
    int64_t steps = 0;
    double residual = 1, done = 0;
    for (; steps < schedule.steps && residual >= schedule.tolerance; steps++) {
        done = fmax(done, (double)steps / (double)schedule.steps);
        done = fmax(done, log(residual) / log(schedule.tolerance));
        RGS_TRY(rgs_progress(context, "coefficients", done));
        RGS_TRY(step(solver, &residual));
    }
    RGS_TRY(rgs_report_number(context, "dense_iterations", (double)steps));
    RGS_TRY(rgs_report_number(context, "dense_residual", residual));
    return rgs_report_convergence(context, "the dense solver", residual < schedule.tolerance);
}
