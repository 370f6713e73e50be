#include "linalg/vector.h"
#include "methods/comparison/comparison.h"
#include "methods/robust_ssc/robust_ssc.h"
#include "methods/rogsure/rogsure.h"
#include "methods/rosure/rosure.h"

#define METHOD(word, ...) [word] = {word, __VA_ARGS__}

static const rgs_method methods[] = {
    METHOD(RGS_METHOD_ROGSURE, rgs_rogsure, RGS_UOS_SUBSPACES, .bisparse = true, .robust = true),
    METHOD(RGS_METHOD_ROSURE, rgs_rosure, RGS_UOS_SUBSPACES, .bisparse = true, .robust = true,
           .adds_views = true),
    METHOD(RGS_METHOD_JSSC, rgs_jssc, RGS_UOS_SUBSPACES, .bisparse = true),
    METHOD(RGS_METHOD_KMEANS, .description = RGS_UOS_CENTROIDS),
    METHOD(RGS_METHOD_GMM, .description = RGS_UOS_MIXTURE),
    METHOD(RGS_METHOD_HCA, .description = RGS_UOS_CENTROIDS),
    METHOD(RGS_METHOD_MSSC, rgs_squared_loss, .description = RGS_UOS_SUBSPACES),
    METHOD(RGS_METHOD_MLRR, rgs_mlrr, .description = RGS_UOS_SUBSPACES),
    METHOD(RGS_METHOD_KMSSC, rgs_squared_loss, .description = RGS_UOS_LANDMARKS),
    METHOD(RGS_METHOD_KMLRR, rgs_squared_loss, .description = RGS_UOS_LANDMARKS),
    METHOD(RGS_METHOD_LTMSC, rgs_ltmsc, .description = RGS_UOS_SUBSPACES),
    METHOD(RGS_METHOD_ROBUST_SSC, rgs_robust_ssc, RGS_UOS_SUBSPACES, .has_outlier_rule = true),
    METHOD(RGS_METHOD_KNN, rgs_knn, .description = RGS_UOS_LANDMARKS),
};

const rgs_method *rgs_read_method(const rogsure_config *config)
{
    return &methods[rgs_option_integer(config, RGS_OPT_METHOD)];
}

bool rgs_fit_adapts(const rogsure_config *config)
{
    return rgs_read_method(config)->robust &&
           !rgs_option_is(config, RGS_OPT_SOLVER, RGS_SOLVER_ADMM);
}

rogsure_status rgs_represent(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                             rgs_representation *result)
{
    const rgs_products *products = prepared->products;
    const int64_t views = prepared->samples->views;
    *result = (rgs_representation){
        .w = RGS_ALLOC(arena, rogsure_sparse, views),
        .edges = rgs_sparse_alloc(arena, products->samples, products->atoms, 0),
        .penalty = prepared->penalty};
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        result->w[t] = result->edges;
    if (products->self && products->samples == 1)
        return ROGSURE_OK;
    return rgs_read_method(context->config)->represent(context, prepared, arena, result);
}

rgs_matrix rgs_widen_rows(const float *rows, int64_t samples, int64_t width, int64_t stride,
                          rgs_arena *arena)
{
    const rgs_matrix x = rgs_matrix_alloc(arena, samples, width);
    for (int64_t i = 0; i < samples && x.values; i++)
        rgs_widen(rows + i * stride, rgs_row(&x, i), width);
    return x;
}
