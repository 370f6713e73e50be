#include "model/outliers.h"

#include <string.h>

#include "core/report.h"
#include "methods/robust_ssc/robust_ssc.h"
#include "model/restore.h"
#include "selection/candidate.h"

/* Copies, since later entries of the same names replace these. */
static rogsure_status read_findings(const rgs_context *context, const rgs_order *order,
                                    rgs_arena *arena, rgs_outliers *outliers)
{
    const double *norms, *flags;
    int64_t n, columns;
    RGS_TRY(rogsure_report_matrix(context->report, "l1_norms", &norms, &n, &columns));
    RGS_TRY(rogsure_report_matrix(context->report, "outliers", &flags, &n, &columns));
    *outliers = (rgs_outliers){.order = *order,
                               .norms = RGS_CLONE(arena, double, norms, n),
                               .flags = RGS_CLONE(arena, double, flags, n)};
    RGS_TRY(arena->status);
    return rogsure_report_number(context->report, "outlier_threshold", &outliers->threshold);
}

static rogsure_status apply_rule(rgs_context *context, const rgs_input *input)
{
    RGS_CANDIDATE(trial);
    RGS_TRY(
        rgs_candidate_prepare(context, input, rgs_read_geometry(context->config), NULL, &trial));
    const rgs_prepared prepared = {&trial.preparation, &trial.samples, &trial.products,
                                   .data = &input->data};
    return rgs_report_outliers(context, &prepared);
}

rogsure_status rgs_remove_outliers(rgs_context *context, const rgs_input *input, rgs_arena *arena,
                                   rgs_order *order, rgs_outliers *outliers)
{
    const int64_t n = order->count, given = n + order->unusable + order->duplicates;
    RGS_TRY(apply_rule(context, input));
    RGS_TRY(read_findings(context, order, arena, outliers));
    int32_t *moved = RGS_ALLOC_RAW(arena, int32_t, n);
    order->place = RGS_CLONE(arena, int32_t, order->place, given);
    RGS_TRY(arena->status);
    order->count = 0;
    for (int64_t i = 0; i < n; i++) {
        moved[i] = outliers->flags[i] > 0 ? -1 : (int32_t)order->count++;
        if (moved[i] >= 0)
            order->row[moved[i]] = order->row[i];
    }
    if (order->count == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA, "the outlier rule flags every sample: raise option "
                                            "'robust_noise', or keep the outliers");
    for (int64_t i = 0; i < given; i++)
        if (order->place[i] >= 0) {
            order->place[i] = moved[order->place[i]];
            outliers->removed += order->place[i] < 0;
        }
    order->unusable += outliers->removed;
    order->duplicates = given - order->count - order->unusable;
    return rgs_report_number(context, "outliers_removed", (double)outliers->removed);
}

rogsure_status rgs_restore_outliers(rgs_context *context, const rgs_order *order,
                                    const rgs_outliers *before)
{
    RGS_SCRATCH(scratch);
    rgs_outliers found = *before;
    const char *form = rogsure_report_text(context->report, "robust_form");
    if (!found.flags && form && strcmp(form, "two-step") == 0)
        RGS_TRY(read_findings(context, order, &scratch, &found));
    if (!found.flags)
        return ROGSURE_OK;
    RGS_TRY(rgs_report_number(context, "outlier_threshold", found.threshold));
    RGS_TRY(rgs_report_per_sample(context, "l1_norms", found.norms, 1, &found.order));
    return rgs_report_per_sample(context, "outliers", found.flags, 1, &found.order);
}
