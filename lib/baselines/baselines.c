#include "baselines/baselines.h"

#include <string.h>

#include <rogsure/baselines.h>

#include "baselines/hca.h"
#include "baselines/kmeans.h"
#include "core/data.h"
#include "core/report.h"

enum { KMEANS_RESTARTS = 10, MIXTURE_RESTARTS = 3 };

static rgs_kmeans_settings read_settings(const rgs_context *context, int64_t clusters, int restarts)
{
    return (rgs_kmeans_settings){
        .clusters = clusters,
        .restarts = (int64_t)rgs_option_or(context->config, RGS_OPT_RESTARTS, restarts),
        .iterations = rgs_option_integer(context->config, RGS_OPT_BASELINE_ITERATIONS),
    };
}

static rogsure_status reported_kmeans(rgs_context *context, const rgs_centred *data,
                                      int64_t clusters, int32_t *labels)
{
    RGS_SCRATCH(scratch);
    const rgs_matrix centroids = rgs_matrix_alloc(&scratch, clusters, data->x.columns);
    RGS_TRY(scratch.status);
    rgs_kmeans_result result;
    RGS_TRY(rgs_kmeans_centred(context, data, read_settings(context, clusters, KMEANS_RESTARTS),
                               labels, centroids.values, &result));
    RGS_TRY(rgs_report_matrix(context, "centroids", centroids.values, clusters, centroids.columns));
    RGS_TRY(rgs_report_number(context, "inertia", result.inertia));
    RGS_TRY(rgs_report_number(context, "iterations", (double)result.iterations));
    return rgs_report_convergence(context, "k-means", result.converged);
}

static rogsure_status warn_if_empty(rgs_context *context, const int32_t *labels, int64_t samples,
                                    int64_t clusters)
{
    RGS_SCRATCH(scratch);
    int64_t *sizes = RGS_ALLOC(&scratch, int64_t, clusters), used = 0;
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < samples; i++)
        used += sizes[labels[i]]++ == 0;
    if (used == clusters)
        return ROGSURE_OK;
    return rgs_warn(context, "only %" PRId64 " of the %" PRId64 " clusters have samples", used,
                    clusters);
}

rogsure_status rgs_baseline(rgs_context *context, rgs_method_name chosen, const rgs_matrix *x,
                            int64_t clusters, rgs_arena *arena, int32_t *labels,
                            rgs_mixture *mixture)
{
    rgs_centred data;
    RGS_TRY(rgs_centre(*x, arena, &data));
    if (chosen == RGS_METHOD_HCA) {
        RGS_TRY(rgs_hca(context, &data, clusters, labels));
        return rgs_report_number(context, "converged", 1);
    }
    if (chosen == RGS_METHOD_KMEANS) {
        RGS_TRY(reported_kmeans(context, &data, clusters, labels));
    } else {
        RGS_TRY(rgs_kmeans_centred(context, &data,
                                   read_settings(context, clusters, MIXTURE_RESTARTS), labels, NULL,
                                   NULL));
        RGS_TRY(rgs_gmm(context, &data, clusters, arena, labels, mixture));
    }
    return warn_if_empty(context, labels, x->rows, clusters);
}

static rogsure_status cluster_views(rgs_method_name chosen, const rogsure_data *data,
                                    const rogsure_config *config, int32_t *labels, int64_t samples,
                                    rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE(data);
    RGS_REQUIRE(labels);
    RGS_TRY(rgs_check_length("labels", samples, data->samples));
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    int64_t clusters;
    rgs_matrix x;
    rgs_mixture mixture;
    RGS_TRY(rgs_read_clusters(&context, samples, false, &clusters));
    RGS_TRY(rgs_data_join(&context, data, &scratch, &x));
    int32_t *found = RGS_ALLOC_RAW(&scratch, int32_t, samples);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_baseline(&context, chosen, &x, clusters, &scratch, found, &mixture));
    memcpy(labels, found, (size_t)samples * sizeof *labels);
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}

rogsure_status rogsure_kmeans(const rogsure_data *data, const rogsure_config *config,
                              int32_t *labels, int64_t samples, rogsure_report **report)
{
    return cluster_views(RGS_METHOD_KMEANS, data, config, labels, samples, report);
}

rogsure_status rogsure_gmm(const rogsure_data *data, const rogsure_config *config, int32_t *labels,
                           int64_t samples, rogsure_report **report)
{
    return cluster_views(RGS_METHOD_GMM, data, config, labels, samples, report);
}

rogsure_status rogsure_hca(const rogsure_data *data, const rogsure_config *config, int32_t *labels,
                           int64_t samples, rogsure_report **report)
{
    return cluster_views(RGS_METHOD_HCA, data, config, labels, samples, report);
}
