/* Putting a fit's results back into the caller's row order. A duplicate gets the results of the
 * sample that stood for it. */
#ifndef RGS_MODEL_RESTORE_H
#define RGS_MODEL_RESTORE_H

#include "model/model.h"
#include "prepare/order.h"
#include "selection/candidate.h"

/* Fills the model's W, affinity and E. `data` is the caller's. */
rogsure_status rgs_restore_graph(rgs_context *context, const rgs_candidate *candidate,
                                 const rgs_order *order, const rogsure_data *data,
                                 rogsure_model *model);

/* Enters `columns` values per working sample into the report, with NaN for unusable samples. */
rogsure_status rgs_report_per_sample(rgs_context *context, const char *name, const double *values,
                                     int64_t columns, const rgs_order *order);

#endif
