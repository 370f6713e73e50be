/* What a fit found: the model's eigenvalues and correlations, and the report. */
#ifndef RGS_M2CC_FINDINGS_H
#define RGS_M2CC_FINDINGS_H

#include "m2cc/model.h"
#include "m2cc/solve.h"

/* Spoils the solution's features. */
rogsure_status rgs_m2cc_findings(rgs_context *context, const rgs_m2cc_plan *plan,
                                 const rgs_factor *factors, const rgs_m2cc_solution *solution,
                                 rogsure_m2cc *model);

#endif
