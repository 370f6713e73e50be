/* The fit: order and survey the samples, cluster them, and describe the clusters. */
#include "baselines/baselines.h"
#include "classify/uos.h"
#include "core/report.h"
#include "model/direct.h"
#include "model/outliers.h"
#include "model/restore.h"
#include "prepare/noise.h"
#include "recovery/repair.h"
#include "selection/centres.h"
#include "selection/choose.h"

typedef struct fit {
    rgs_context *context;
    rgs_arena *scratch;
    const rogsure_data *given;
    rogsure_model *model;
    rgs_order order;
    rogsure_data data; /* the working samples */
    rgs_survey survey;
    bool find_gross;
    int64_t removed; /* of the caller's rows, as outliers */
    /* A method fills these, for the working samples. */
    rgs_preparation preparation;
    rgs_samples samples;
    int32_t *labels;
    rgs_mixture mixture;
    rgs_representation found; /* by a direct method */
} fit;

typedef struct method {
    rogsure_status (*cluster)(fit *f);
    rgs_uos_kind kind;
    bool sets_gross_errors_aside;
} method;

/* Where recovering the subspaces mends the labels, the clusters are described from L as well. */
static rogsure_status repair(fit *f)
{
    RGS_SCRATCH(scratch);
    rogsure_data cleaned;
    bool accepted;
    RGS_TRY(rgs_repair_or_recluster(f->context, &f->data, &f->survey, f->model->clusters,
                                    !rgs_preparation_is_linear(&f->preparation), f->labels,
                                    &scratch, &cleaned, &accepted));
    RGS_TRY(rgs_report_number(f->context, "repaired", accepted));
    if (!accepted)
        return ROGSURE_OK;
    return rgs_prepare_all(f->context, &f->preparation, &cleaned, f->scratch, &f->samples);
}

/* A graph misplaces samples where subspaces cross, and the subspaces themselves do not. They have
 * the last word only if they agree on most samples, which shows that they describe the clusters. */
static rogsure_status reassign(fit *f)
{
    const int64_t n = f->samples.count, k = f->model->clusters;
    int32_t *nearest = RGS_ALLOC_RAW(f->scratch, int32_t, n);
    int64_t *balance =
        RGS_ALLOC(f->scratch, int64_t, k); /* members that stay, less those that go */
    RGS_TRY(f->scratch->status);
    RGS_TRY(rgs_nearest_subspaces(f->context, &f->preparation, &f->samples, f->labels, k, nearest));
    int64_t moved = 0;
    for (int64_t i = 0; i < n; i++) {
        moved += nearest[i] != f->labels[i];
        balance[f->labels[i]] += nearest[i] == f->labels[i] ? 1 : -1;
    }
    bool trusted = moved <= n / 8;
    for (int64_t c = 0; c < k; c++)
        trusted &= balance[c] > 0;
    if (trusted)
        f->labels = nearest;
    return rgs_report_number(f->context, "reassigned", trusted ? (double)moved : 0);
}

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
    for (int64_t i = 0; i < f->data.samples; i++)
        f->labels[i] = f->labels[i] < 0 ? -1 : number[f->labels[i]] - 1;
    return ROGSURE_OK;
}

/* `clusters` is 0 if their number is to be estimated. */
static rogsure_status begin_graph(fit *f, int64_t *clusters)
{
    RGS_TRY(rgs_read_clusters(f->context, f->data.samples, true, clusters));
    return f->survey.literal ? ROGSURE_OK : rgs_switch_off_noise(f->context, &f->data, &f->survey);
}

static void adopt(fit *f, const rgs_candidate *winner)
{
    f->model->clusters = winner->spectrum.clusters;
    f->preparation = winner->preparation;
    f->samples = winner->samples;
    f->labels = winner->labels;
}

static rogsure_status finish_graph(const fit *f, const rgs_candidate *winner)
{
    unlabel_blank_samples(f);
    RGS_TRY(number_clusters(f));
    const double *embedding;
    int64_t rows, columns;
    RGS_TRY(rogsure_report_matrix(f->context->report, "embedding", &embedding, &rows, &columns));
    RGS_TRY(rgs_report_per_sample(f->context, "embedding", embedding, columns, &f->order));
    return rgs_restore_graph(f->context, winner, &f->order, f->given, f->model);
}

static rogsure_status cluster_directly(fit *f)
{
    int64_t clusters;
    RGS_TRY(begin_graph(f, &clusters));
    rgs_candidate candidate = {0};
    RGS_TRY(rgs_direct_cluster(f->context, &f->survey, &f->data, clusters, f->scratch, &candidate,
                               &f->found));
    adopt(f, &candidate);
    return finish_graph(f, &candidate);
}

static rogsure_status cluster_robustly(fit *f)
{
    rgs_outliers outliers = {0};
    if (rgs_option_is(f->context->config, RGS_OPT_ROBUST_OUTLIERS, RGS_ROBUST_OUTLIERS_REMOVE)) {
        RGS_TRY(rgs_remove_outliers(f->context, &f->survey, &f->data, f->scratch, &f->order,
                                    &outliers));
        f->data.samples = f->order.count;
        f->removed = outliers.removed;
    }
    RGS_TRY(cluster_directly(f));
    return rgs_restore_outliers(f->context, &f->order, &outliers);
}

static rogsure_status cluster_by_graph(fit *f)
{
    rgs_context *context = f->context;
    int64_t clusters;
    RGS_TRY(begin_graph(f, &clusters));
    rgs_candidate winner;
    RGS_TRY(rgs_choose_and_cluster(context, &f->survey, &f->data, clusters, f->scratch, &winner));
    adopt(f, &winner);
    if (winner.recipe == &rgs_recipes[RGS_GEOMETRY_CLOUD] &&
        rgs_option_is(context->config, RGS_OPT_CUT, RGS_AUTO))
        RGS_TRY(rgs_label_by_centres(context, &winner));
    bool damaged = false;
    if (f->find_gross)
        RGS_TRY(rgs_repair_is_due(&f->data, &f->survey, f->model->clusters, f->labels, &damaged));
    if (damaged)
        RGS_TRY(repair(f));
    RGS_TRY(rgs_report_coefficients(context, &winner.coefficients));
    RGS_TRY(rgs_candidate_report(context, &winner));
    if (winner.recipe == &rgs_recipes[RGS_GEOMETRY_SUBSPACES] && !damaged)
        RGS_TRY(reassign(f));
    return finish_graph(f, &winner);
}

static rogsure_status cluster_by_baseline(fit *f)
{
    RGS_TRY(rgs_read_clusters(f->context, f->data.samples, false, &f->model->clusters));
    RGS_TRY(
        rgs_preparation_fit(f->context, &f->survey, RGS_SCALING_RAW, f->scratch, &f->preparation));
    RGS_TRY(rgs_prepare_all(f->context, &f->preparation, &f->data, f->scratch, &f->samples));
    const rgs_matrix x = rgs_matrix_alloc(f->scratch, f->samples.count, f->samples.width);
    f->labels = RGS_ALLOC(f->scratch, int32_t, x.rows);
    RGS_TRY(f->scratch->status);
    for (int64_t e = 0; e < x.rows * x.columns; e++)
        x.values[e] = f->samples.values[e];
    RGS_TRY(rgs_baseline(f->context,
                         (rgs_method_name)rgs_option_integer(f->context->config, RGS_OPT_METHOD),
                         &x, f->model->clusters, f->scratch, f->labels, &f->mixture));

    /* The rest of its report is in the units and order of the prepared samples, and would mislead.
     */
    double converged;
    RGS_TRY(rogsure_report_number(f->context->report, "converged", &converged));
    rogsure_report_free(f->context->report);
    f->context->report = NULL;
    return rgs_report_convergence(f->context, "the clustering", converged > 0);
}

/* In the order of the option's choices. */
static const method methods[] = {
    {cluster_by_graph, RGS_UOS_SUBSPACES, true},     /* rogsure */
    {cluster_by_graph, RGS_UOS_SUBSPACES, true},     /* rosure */
    {cluster_by_graph, RGS_UOS_SUBSPACES, false},    /* jssc */
    {cluster_by_baseline, RGS_UOS_CENTROIDS, false}, /* kmeans */
    {cluster_by_baseline, RGS_UOS_MIXTURE, false},   /* gmm */
    {cluster_by_baseline, RGS_UOS_CENTROIDS, false}, /* hca */
    {cluster_directly, RGS_UOS_SUBSPACES, false},    /* mssc */
    {cluster_directly, RGS_UOS_SUBSPACES, false},    /* mlrr */
    {cluster_directly, RGS_UOS_LANDMARKS, false},    /* kmssc */
    {cluster_directly, RGS_UOS_LANDMARKS, false},    /* kmlrr */
    {cluster_directly, RGS_UOS_SUBSPACES, false},    /* ltmsc */
    {cluster_robustly, RGS_UOS_SUBSPACES, false},    /* robust-ssc */
    {cluster_directly, RGS_UOS_LANDMARKS, false},    /* knn */
};

static rogsure_status report_samples(const fit *f)
{
    rgs_context *context = f->context;
    const int64_t views = f->data.views;
    double *weights = RGS_ALLOC(f->scratch, double, views);
    double *gross = RGS_ALLOC(f->scratch, double, views);
    double *scores = RGS_ALLOC(f->scratch, double, f->samples.count);
    RGS_TRY(f->scratch->status);
    for (int64_t t = 0; t < views; t++) {
        weights[t] = f->preparation.view[t].weight;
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
    const method *chosen = &methods[rgs_option_integer(config, RGS_OPT_METHOD)];
    const bool literal = chosen->cluster == cluster_by_baseline ||
                         rgs_option_is(config, RGS_OPT_PRESET, RGS_PRESET_PAPER);
    /* The ADMM has its own way with gross errors. */
    f.find_gross = chosen->sets_gross_errors_aside &&
                   rgs_option_is(config, RGS_OPT_GROSS_ERRORS, RGS_AUTO) &&
                   !rgs_option_is(config, RGS_OPT_SOLVER, RGS_SOLVER_ADMM);

    rogsure_data folded;
    RGS_TRY(rgs_data_fold(data, &scratch, &folded));
    RGS_TRY(rgs_order_samples(&context, &folded, literal, &scratch, &f.order));
    f.data = rgs_data_select(&folded, f.order.row, f.order.count);
    /* In a single sample every feature is constant, and must not be discounted for it. */
    RGS_TRY(rgs_survey_take(&context, &f.data, literal || f.order.count == 1, f.find_gross,
                            &scratch, &f.survey));
    RGS_TRY(chosen->cluster(&f));
    for (int64_t i = 0; i < data->samples; i++)
        model->labels[i] = f.order.place[i] < 0 ? -1 : f.labels[f.order.place[i]];
    RGS_TRY(rgs_uos_build(&context, &f.preparation, &f.samples, f.labels, model->clusters,
                          chosen->kind, &f.mixture, &model->uos));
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
    int64_t *features = RGS_ALLOC(&memory, int64_t, data->views);
    int32_t *labels = RGS_ALLOC_RAW(&memory, int32_t, data->samples);
    RGS_TRY(memory.status);
    *fresh = (rogsure_model){
        .samples = data->samples, .views = data->views, .features = features, .labels = labels};
    for (int64_t t = 0; t < data->views; t++)
        features[t] = data->view[t].features;
    rgs_arena_move(&fresh->memory, &memory);

    const rogsure_status status = run_fit(data, config, fresh);
    if (status == ROGSURE_OK)
        *model = fresh;
    else
        rogsure_model_free(fresh);
    return status;
}
