/* The fit: order and survey the samples, cluster them, and describe the clusters. */
#include "baselines/baselines.h"
#include "classify/uos.h"
#include "core/report.h"
#include "model/outliers.h"
#include "model/restore.h"
#include "prepare/collisions.h"
#include "prepare/noise.h"
#include "selection/select.h"
#include "selection/separation.h"

typedef struct fit {
    rgs_context *context;
    rgs_arena *scratch;
    const rogsure_data *given;
    rogsure_model *model;
    const rgs_method *method;
    rgs_order order;
    rgs_survey survey;
    rgs_input input;
    int64_t removed; /* of the caller's rows, as outliers */
    /* Clustering fills these, for the working samples. */
    rgs_preparation preparation;
    rgs_samples samples;
    int32_t *labels;
    rgs_uos_kind description;
    rgs_mixture mixture;
} fit;

/* A sample may be present only in views that are switched off. */
static void unlabel_blank_samples(const fit *f)
{
    for (int64_t i = 0; i < f->samples.count; i++) {
        int64_t t = 0;
        while (t < f->samples.views && !rgs_has_view(&f->samples, i, t))
            t++;
        if (t == f->samples.views)
            f->labels[i] = -1;
    }
}

/* In order of first appearance among the caller's rows. */
static rogsure_status number_clusters(const fit *f)
{
    int32_t *number = RGS_ALLOC(f->scratch, int32_t, f->model->clusters); /* one too high */
    RGS_TRY(f->scratch->status);
    for (int32_t i = 0, seen = 0; i < f->given->samples; i++) {
        const int32_t place = f->order.place[i], label = place < 0 ? -1 : f->labels[place];
        if (label >= 0 && number[label] == 0)
            number[label] = ++seen;
    }
    for (int64_t i = 0; i < f->input.data.samples; i++)
        f->labels[i] = f->labels[i] < 0 ? -1 : number[f->labels[i]] - 1;
    return ROGSURE_OK;
}

static rogsure_status count_copies(fit *f)
{
    int32_t *copies = RGS_ALLOC(f->scratch, int32_t, f->order.count);
    RGS_TRY(f->scratch->status);
    for (int64_t i = 0; i < f->given->samples; i++)
        if (f->order.place[i] >= 0)
            copies[f->order.place[i]]++;
    f->input.copies = copies;
    return ROGSURE_OK;
}

static rogsure_status report_selection(const fit *f, const rgs_selection *chosen)
{
    rgs_context *context = f->context;
    RGS_TRY(rgs_candidate_report(context, &chosen->graph));
    RGS_TRY(rgs_report_choice(context, RGS_OPT_PROPOSAL, chosen->proposal));
    RGS_TRY(rgs_report_number(context, "separation", chosen->separation));
    const double *embedding;
    int64_t rows, columns;
    RGS_TRY(rogsure_report_matrix(context->report, "embedding", &embedding, &rows, &columns));
    return rgs_report_per_sample(context, "embedding", embedding, columns, &f->order);
}

static rogsure_status cluster_by_graph(fit *f)
{
    rgs_context *context = f->context;
    rgs_outliers outliers = {0};
    if (f->method->has_outlier_rule &&
        rgs_option_is(context->config, RGS_OPT_ROBUST_OUTLIERS, RGS_ROBUST_OUTLIERS_REMOVE)) {
        RGS_TRY(rgs_remove_outliers(context, &f->input, f->scratch, &f->order, &outliers));
        f->input.data.samples = f->order.count;
        f->removed = outliers.removed;
    }
    RGS_TRY(rgs_read_clusters(context, f->order.count, true, &f->input.clusters));
    RGS_TRY(count_copies(f));
    if (!f->survey.literal)
        RGS_TRY(rgs_switch_off_noise(context, &f->input.data, &f->survey));

    rgs_selection chosen;
    RGS_TRY(rgs_select_partition(context, &f->input, f->scratch, &chosen));
    RGS_TRY(report_selection(f, &chosen));
    f->model->clusters = chosen.graph.spectrum.clusters;
    f->model->by_centres =
        chosen.proposal == RGS_PROPOSAL_CENTRES && chosen.separation < RGS_CLEAR_SEPARATION;
    f->model->geometry = chosen.graph.geometry;
    f->preparation = chosen.graph.preparation;
    f->samples = chosen.graph.samples;
    f->labels = chosen.graph.labels;
    if (chosen.proposal == RGS_PROPOSAL_NEIGHBOURS) /* no subspace describes a ring */
        f->description = RGS_UOS_LANDMARKS;

    unlabel_blank_samples(f);
    RGS_TRY(number_clusters(f));
    RGS_TRY(rgs_restore_graph(context, &chosen.graph, &f->order, f->given, f->model));
    return rgs_restore_outliers(context, &f->order, &outliers);
}

static rogsure_status cluster_by_baseline(fit *f)
{
    RGS_TRY(rgs_read_clusters(f->context, f->input.data.samples, false, &f->model->clusters));
    RGS_TRY(
        rgs_preparation_fit(f->context, &f->survey, RGS_SCALING_RAW, f->scratch, &f->preparation));
    RGS_TRY(rgs_prepare_all(f->context, &f->preparation, &f->input.data, f->scratch, &f->samples));
    const rgs_matrix x = rgs_matrix_alloc(f->scratch, f->samples.count, f->samples.width);
    f->labels = RGS_ALLOC(f->scratch, int32_t, x.rows);
    RGS_TRY(f->scratch->status);
    for (int64_t e = 0; e < x.rows * x.columns; e++)
        x.values[e] = f->samples.values[e];
    RGS_TRY(rgs_baseline(f->context, f->method->name, &x, f->model->clusters, f->scratch, f->labels,
                         &f->mixture));

    /* The rest of its report is in the units and order of the prepared samples, and would mislead.
     */
    double converged;
    RGS_TRY(rogsure_report_number(f->context->report, "converged", &converged));
    rogsure_report_free(f->context->report);
    f->context->report = NULL;
    return rgs_report_convergence(f->context, "the clustering", converged > 0);
}

static rogsure_status report_samples(const fit *f)
{
    rgs_context *context = f->context;
    const int64_t views = f->input.data.views;
    double *weights = RGS_ALLOC(f->scratch, double, views);
    double *gross = RGS_ALLOC(f->scratch, double, views);
    double *scores = RGS_ALLOC(f->scratch, double, f->samples.count);
    RGS_TRY(f->scratch->status);
    for (int64_t t = 0; t < views; t++) {
        weights[t] = f->survey.view[t].weight;
        gross[t] = f->survey.view[t].gross_share;
    }
    int64_t unlabelled = -f->removed;
    for (int64_t i = 0; i < f->model->samples; i++)
        unlabelled += f->model->labels[i] < 0;
    RGS_TRY(rgs_report_number(context, "clusters", (double)f->model->clusters));
    RGS_TRY(rgs_report_matrix(context, "view_weights", weights, 1, views));
    RGS_TRY(rgs_report_matrix(context, "gross_share", gross, 1, views));
    RGS_TRY(rgs_report_number(context, "duplicates", (double)f->order.duplicates));
    RGS_TRY(rgs_report_number(context, "unusable", (double)unlabelled));
    if (unlabelled > 0)
        RGS_TRY(rgs_warn(context, "%" PRId64 " samples have nothing usable and are labelled -1",
                         unlabelled));
    RGS_TRY(rgs_uos_outlier_scores(context, f->model->uos, &f->samples, f->labels, scores));
    return rgs_report_per_sample(context, "outlier_scores", scores, 1, &f->order);
}

static rogsure_status run_fit(const rogsure_data *data, const rogsure_config *config,
                              rogsure_model *model)
{
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    fit f = {.context = &context, .scratch = &scratch, .given = data, .model = model};
    f.method = rgs_read_method(config);
    f.description = f.method->description;
    const bool literal =
        !f.method->represent || rgs_option_is(config, RGS_OPT_PRESET, RGS_PRESET_PAPER);
    const bool find_gross =
        rgs_fit_adapts(config) && rgs_option_is(config, RGS_OPT_GROSS_ERRORS, RGS_AUTO);

    rogsure_data folded;
    RGS_TRY(rgs_data_fold(data, &scratch, &folded));
    RGS_TRY(rgs_order_samples(&context, &folded, literal, &scratch, &f.order));
    f.input = (rgs_input){&f.survey, rgs_data_select(&folded, f.order.row, f.order.count),
                          .may_have_errors = find_gross};
    RGS_TRY(rgs_mute_collisions(&f.input.data, &scratch));
    /* In a single sample every feature is constant, and must not be discounted for it. */
    RGS_TRY(rgs_survey_take(&context, &f.input.data, literal || f.order.count == 1, find_gross,
                            &scratch, &f.survey));
    RGS_TRY(f.method->represent ? cluster_by_graph(&f) : cluster_by_baseline(&f));
    for (int64_t i = 0; i < data->samples; i++)
        model->labels[i] = f.order.place[i] < 0 ? -1 : f.labels[f.order.place[i]];
    const rogsure_data ordered = rgs_data_select(data, f.order.row, f.input.data.samples);
    RGS_TRY(rgs_uos_build(&context, &ordered, &f.preparation, &f.samples, f.labels, model->clusters,
                          f.description, &f.mixture, &model->uos));
    RGS_TRY(report_samples(&f));
    rgs_report_take(&context, &model->report);
    return ROGSURE_OK;
}

rogsure_status rogsure_fit(const rogsure_data *data, const rogsure_config *config,
                           rogsure_model **model)
{
    RGS_REQUIRE_OUTPUT(model);
    RGS_REQUIRE(data);
    RGS_TRY(rgs_data_check(data));
    RGS_SCRATCH(memory);
    rogsure_model *fresh = RGS_ALLOC(&memory, rogsure_model, 1);
    int32_t *labels = RGS_ALLOC_RAW(&memory, int32_t, data->samples);
    RGS_TRY(memory.status);
    *fresh = (rogsure_model){.samples = data->samples, .views = data->views, .labels = labels};
    rgs_arena_move(&fresh->memory, &memory);

    const rogsure_status status = run_fit(data, config, fresh);
    if (status == ROGSURE_OK)
        *model = fresh;
    else
        rogsure_model_free(fresh);
    return status;
}
