/* Writing the report of the current call. Names are string literals; a later entry replaces an
 * earlier one of the same name. Not for workers. */
#ifndef RGS_CORE_REPORT_H
#define RGS_CORE_REPORT_H

#include "core/context.h"

rogsure_status rgs_report_text(rgs_context *context, const char *name, const char *text);
rogsure_status rgs_report_number(rgs_context *context, const char *name, double value);
rogsure_status rgs_report_matrix(rgs_context *context, const char *name, const double *values,
                                 int64_t rows, int64_t columns);

/* Enters the word of a choice under the name of its option. */
rogsure_status rgs_report_choice(rgs_context *context, rgs_option option, int word);

rogsure_status rgs_warn(rgs_context *context, const char *format, ...) RGS_PRINTF(2);

/* Keeps "converged" at 1 while every step converges. Otherwise warns that `step`, a phrase such as
 * "the eigensolver", did not. */
rogsure_status rgs_report_convergence(rgs_context *context, const char *step, bool converged);

/* Hands the report to the caller, unless `report` is NULL. Call it last: it cannot fail. */
void rgs_report_take(rgs_context *context, rogsure_report **report);

#endif
