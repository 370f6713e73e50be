#include <math.h>
#include <string.h>

#include <rogsure/recovery.h>

#include "classify/layout.h"
#include "core/report.h"
#include "model/model.h"
#include "recovery/splits.h"

struct rogsure_recovery {
    rgs_arena memory;
    int64_t views;
    rgs_matrix *clean, *errors; /* per view */
    rogsure_report *report;
};

static bool contradict(rgs_names a, rgs_names b)
{
    return a.count > 0 && b.count > 0 && !rgs_names_equal(a, b);
}

static rogsure_status check_shape(const rogsure_model *model, const rogsure_data *data)
{
    if (data->samples != model->samples || data->views != model->views)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "the data has %" PRId64 " samples in %" PRId64
                        " views, but the model was fitted on %" PRId64 " in %" PRId64,
                        data->samples, data->views, model->samples, model->views);
    for (int64_t t = 0; t < model->views; t++) {
        const rgs_known_view *known = &model->uos->inputs.view[t];
        const rgs_heading *given = &data->view[t].heading;
        if (data->view[t].features != known->features)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "view %" PRId64 " has %" PRId64
                            " features, but the model was fitted on %" PRId64,
                            t, data->view[t].features, known->features);
        if (contradict(given->name, known->heading.name) ||
            contradict(given->column_names, known->heading.column_names))
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "view %s differs from that of the fit in its names or their order",
                            rgs_view_title(given, t).text);
    }
    return ROGSURE_OK;
}

static bool has_missing(const rgs_matrix *views, int64_t count)
{
    for (const rgs_matrix *x = views; x < views + count; x++)
        for (int64_t i = 0; i < x->rows * x->columns; i++)
            if (isnan(x->values[i]))
                return true;
    return false;
}

static rogsure_status split_all(rgs_context *context, rgs_splits *splits, const int32_t *labels)
{
    const int64_t views = splits->data->views, k = splits->clusters;
    RGS_TRY(rgs_splits_update(context, splits, labels, k));
    RGS_SCRATCH(scratch);
    double *ranks = RGS_ALLOC(&scratch, double, (k) * (views));
    RGS_TRY(scratch.status);
    bool converged = true;
    for (int64_t i = 0; i < k * views; i++) {
        const rgs_robust_pca *pca = rgs_split_of(splits, i / views, i % views);
        ranks[i] = pca->is_low_rank ? (double)pca->rank : 0;
        converged &= pca->converged || !pca->is_low_rank;
    }
    RGS_TRY(rgs_report_matrix(context, "ranks", ranks, k, views));
    return rgs_report_convergence(context, "robust PCA", converged);
}

/* Sums the rows of each cluster, which counts its categories. */
static void sum_clusters(const rgs_matrix *x, const int32_t *labels, const rgs_matrix *sums)
{
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; labels[i] >= 0 && j < x->columns; j++)
            rgs_row(sums, labels[i])[j] += isnan(rgs_row(x, i)[j]) ? 0 : rgs_row(x, i)[j];
}

/* The category with the highest count, or NaN if none occurs. */
static double commonest(const double *counts, int64_t categories)
{
    int64_t best = 0;
    for (int64_t j = 1; j < categories; j++)
        best = counts[j] > counts[best] ? j : best;
    return counts[best] > 0 ? (double)best : NAN;
}

/* Gives X and L of a view with categories the caller's columns, in place. */
static rogsure_status to_columns(const rogsure_model *model, const rgs_view *view, rgs_matrix *x,
                                 rgs_matrix *clean)
{
    RGS_SCRATCH(scratch);
    const rgs_matrix counts = rgs_matrix_alloc(&scratch, model->clusters, x->columns);
    RGS_TRY(scratch.status);
    sum_clusters(x, model->labels, &counts);
    const rgs_heading *heading = &view->heading;
    for (int64_t i = 0, e = 0; i < x->rows; i++)
        for (int64_t c = 0, j = 0; c < heading->columns; j += rgs_column_width(heading, c++), e++) {
            const int64_t categories = heading->categories[c].count, label = model->labels[i];
            const double fitted = rgs_row(clean, i)[j], given = rgs_view_entry(view, i, c);
            x->values[e] = given;
            clean->values[e] = categories > 0 ? given : fitted;
            if (categories > 0 && isnan(given) && !isnan(fitted) && label >= 0)
                clean->values[e] = commonest(rgs_row(&counts, label) + j, categories);
        }
    x->columns = clean->columns = heading->columns;
    return ROGSURE_OK;
}

/* A solver's own E overrides L where X is present. */
static void adopt_errors(const rgs_matrix *solved, const rgs_matrix *x, const rgs_matrix *clean)
{
    for (int64_t i = 0; i < x->rows * x->columns; i++)
        if (!isnan(x->values[i]))
            clean->values[i] = x->values[i] - solved->values[i];
}

/* Turns `errors` from X into X - L. Returns the share of the present entries that are gross. */
static double subtract(const rgs_matrix *clean, const rgs_matrix *errors)
{
    double present = 0, gross = 0;
    for (int64_t i = 0; i < clean->rows * clean->columns; i++) {
        if (isnan(errors->values[i]))
            continue;
        errors->values[i] -= clean->values[i];
        present++;
        gross += errors->values[i] != 0;
    }
    return gross / fmax(present, 1);
}

rogsure_status rogsure_recover(const rogsure_model *model, const rogsure_data *data,
                               const rogsure_config *config, rogsure_recovery **recovery)
{
    RGS_REQUIRE_OUTPUT(recovery);
    RGS_REQUIRE(model);
    RGS_REQUIRE(data);
    RGS_TRY(check_shape(model, data));
    const int64_t views = data->views;
    RGS_CONTEXT(context, config);
    RGS_TRY(
        rgs_check_memory(&context, "holding L and E",
                         2.0 * sizeof(double) * (double)data->samples * (double)data->features));
    RGS_SCRATCH(scratch);
    RGS_SCRATCH(keep);
    RGS_SPLITS(splits);
    rogsure_recovery *result = RGS_ALLOC(&keep, rogsure_recovery, 1);
    rgs_matrix *errors = RGS_ALLOC(&keep, rgs_matrix, views);
    double *shares = RGS_ALLOC(&scratch, double, views);
    RGS_TRY(rgs_splits_open(&context, data, model->clusters, &scratch, &keep, &splits));
    if (!model->errors || has_missing(splits.clean, views))
        RGS_TRY(split_all(&context, &splits, model->labels));
    for (int64_t t = 0; t < views; t++) {
        RGS_TRY(rgs_read_samples(&context, data, t, NULL, data->samples, &keep, &errors[t]));
        if (model->errors)
            adopt_errors(&model->errors[t], &errors[t], &splits.clean[t]);
        if (data->view[t].heading.categories)
            RGS_TRY(to_columns(model, &data->view[t], &errors[t], &splits.clean[t]));
        shares[t] = subtract(&splits.clean[t], &errors[t]);
    }
    RGS_TRY(rgs_report_text(&context, "errors_from", model->errors ? "admm" : "robust PCA"));
    RGS_TRY(rgs_report_matrix(&context, "error_shares", shares, 1, views));
    *result = (rogsure_recovery){.views = views, .clean = splits.clean, .errors = errors};
    rgs_report_take(&context, &result->report);
    rgs_arena_move(&result->memory, &keep);
    *recovery = result;
    return ROGSURE_OK;
}

void rogsure_recovery_free(rogsure_recovery *recovery)
{
    if (!recovery)
        return;
    rogsure_report_free(recovery->report);
    rgs_arena_free(&recovery->memory);
}

static rogsure_status copy_view(const rgs_matrix *parts, int64_t views, int64_t view,
                                const char *name, double *buffer, int64_t length)
{
    RGS_TRY(rgs_check_index("view", view, views));
    RGS_TRY(rgs_check_length(name, length, parts[view].rows * parts[view].columns));
    memcpy(buffer, parts[view].values, (size_t)length * sizeof *buffer);
    return ROGSURE_OK;
}

rogsure_status rogsure_recovery_clean(const rogsure_recovery *recovery, int64_t view, double *clean,
                                      int64_t length)
{
    RGS_REQUIRE(recovery);
    RGS_REQUIRE(clean);
    return copy_view(recovery->clean, recovery->views, view, "clean", clean, length);
}

rogsure_status rogsure_recovery_errors(const rogsure_recovery *recovery, int64_t view,
                                       double *errors, int64_t length)
{
    RGS_REQUIRE(recovery);
    RGS_REQUIRE(errors);
    return copy_view(recovery->errors, recovery->views, view, "errors", errors, length);
}

rogsure_status rogsure_recovery_report(const rogsure_recovery *recovery,
                                       const rogsure_report **report)
{
    RGS_REQUIRE_OUTPUT(report);
    RGS_REQUIRE(recovery);
    *report = recovery->report;
    return ROGSURE_OK;
}
