/* The data and options that lead a call down each of its other paths. Iterations are few, since
 * later ones repeat the first. */
#include "core/numbers.h"
#include "host/host.h"

static const host_case cases[] = {
    {CALL_fit, PLANES, "clusters=auto", NULL},
    {CALL_fit, PLANES, "geometry=cloud pca=4 root=1 standardise=1", NULL},
    {CALL_fit, PLANES, "geometry=subspaces", NULL},
    {CALL_fit, PLANES, "geometry=cones", NULL},
    {CALL_fit, PLANES, "geometry=flat gross_errors=ignore", NULL},
    {CALL_fit, PLANES, "geometry=plain cut=pivoted affinity=pruned", NULL},
    {CALL_fit, PLANES, "solver=admm admm_iterations=5", NULL},
    {CALL_fit, PLANES, "preset=paper admm_iterations=5", NULL},
    {CALL_fit, SPIKED, "", "repaired"},
    {CALL_fit, GAPPY, "", NULL},
    {CALL_fit, NOISE, "", NULL},
    {CALL_fit, NOISE, "geometry=cloud clusters=4", "separation"},
    {CALL_fit, BLOBS, "proposal=linkage pca=3", "proposal"},
    {CALL_fit, BLOBS, "proposal=mixture baseline_iterations=2", "proposal"},
    {CALL_fit, BLOBS, "proposal=neighbours", NULL},
    {CALL_fit, DEAF, "method=knn", NULL},
    {CALL_fit, BLOBS, "clusters=auto", NULL},
    {CALL_fit, MANY, "geometry=cloud search=approximate scans=1 gross_errors=ignore", "search"},
    {CALL_fit, SPARSE, "geometry=plain gross_errors=ignore", NULL},
    {CALL_fit, PLANES, "method=rosure", NULL},
    {CALL_fit, PLANES, "method=jssc", NULL},
    {CALL_fit, PLANES, "method=kmeans", NULL},
    {CALL_fit, PLANES, "method=gmm", NULL},
    {CALL_fit, PLANES, "method=hca", NULL},
    {CALL_fit, PLANES, "method=mssc", NULL},
    {CALL_fit, PLANES, "method=mssc nuclear_share=0.5 entry_threshold=0.05 dense_iterations=3",
     NULL},
    {CALL_fit, PLANES, "method=mlrr dense_mu=10 dense_iterations=3", NULL},
    {CALL_fit, PLANES, "method=mlrr mlrr_loss=squared dense_iterations=3", NULL},
    {CALL_fit, PLANES, "method=kmssc", NULL},
    {CALL_fit, PLANES, "method=kmlrr dense_iterations=3", NULL},
    {CALL_fit, PLANES, "method=ltmsc dense_mu=10 dense_iterations=3", NULL},
    {CALL_fit, PLANES, "method=robust-ssc robust_outliers=remove", NULL},
    {CALL_fit, PLANES, "method=robust-ssc robust_form=dantzig", NULL},
    {CALL_fit, PLANES, "method=robust-ssc robust_form=affine", NULL},
    {CALL_fit, GAPPY, "method=robust-ssc robust_gaps=shared", NULL},
    {CALL_fit, GAPPY, "method=robust-ssc robust_gaps=per-sample", NULL},
    {CALL_fit, PLANES, "method=knn", NULL},

    {CALL_coefficients, PLANES, "solver=admm admm_iterations=5", NULL},
    {CALL_coefficients, PLANES, "method=mlrr dense_mu=10 dense_iterations=3", NULL},
    {CALL_coefficients, PLANES, "method=robust-ssc", NULL},
    {CALL_fuse, PLANES, "fusion=product", NULL},
    {CALL_spectral_cluster, MANY, "", NULL},
    {CALL_spectral_cluster, NOISE, "cut=plain clusters=auto", NULL},
    {CALL_recover, SPIKED, "", NULL},
    {CALL_recover, GAPPY, "", NULL},
    {CALL_recover, SPIKED, "solver=admm", NULL},
    {CALL_recover, TALL, "method=kmeans clusters=1", NULL},
    {CALL_gmm, PLANES, "covariance=diagonal", NULL},
    {CALL_hca, DEAF, "linkage=single", NULL},
    {CALL_hca, PLANES, "linkage=ward", NULL},
    {CALL_kmeans, MANY, "restarts=2", NULL},
    {CALL_pca_fit, SPARSE, "", NULL},
    {CALL_pca_fit, TALL, "", NULL},
    {CALL_pca_project, TALL, "", NULL},
    {CALL_dictionary_coefficients, GAPPY, "geometry=cloud", NULL},

    {CALL_uos_create, SPIKED, "", NULL},
    {CALL_predict, SPIKED, "", NULL},
    {CALL_predict, GAPPY, "pca=4", NULL},
    {CALL_predict, MANY, "", NULL},
    {CALL_predict, PLANES, "method=gmm", NULL},
    {CALL_predict, PLANES, "method=knn", NULL},
    {CALL_uos_load_memory, PLANES, "method=gmm", NULL},
    {CALL_uos_load_memory, PLANES, "method=knn pca=4", NULL},

    {CALL_m2cc_fit, PLANES, "m2cc_method=kcca m2cc_penalty=coefficients m2cc_pca=3", NULL},
    {CALL_m2cc_fit, PLANES, "m2cc_method=kmcca m2cc_pairs=distinct", NULL},
    {CALL_m2cc_fit, PLANES, "m2cc_method=kpca m2cc_rank=4", NULL},
    {CALL_m2cc_fit, DEAF, "m2cc_kernels=rbf m2cc_components=1", NULL},
    {CALL_m2cc_fit, PLANES, "m2cc_kappa=0", NULL},
    {CALL_m2cc_fit, KERNELS, "m2cc_kernels=precomputed", NULL},
    {CALL_m2cc_transform, KERNELS, "m2cc_kernels=precomputed", NULL},
    {CALL_m2cc_load_memory, KERNELS, "m2cc_kernels=precomputed", NULL},
    {CALL_m2cc_load_memory, PLANES, "m2cc_method=kpca m2cc_pca=3", NULL},
    {CALL_m2cc_classify, MANY, "m2cc_rank=8 m2cc_pca=3", NULL},
    {CALL_events_fit, PLANES, "hidden_space=global hidden_projection=random svm_c=1", NULL},
    {CALL_events_predict, MANY, "hidden_hinge=1 svm_c=1", NULL},

    {CALL_fit, NAMED, "method=kmeans", NULL},
    {CALL_uos_create, NAMED, "geometry=plain", NULL},
    {CALL_uos_load_memory, NAMED, "", NULL},
    {CALL_predictor_create, NAMED, "", NULL},
    {CALL_predict, NAMED, "", NULL},
    {CALL_inputs_check, NAMED, "", NULL},
    {CALL_recover, NAMED, "", NULL},
    {CALL_pca_project, NAMED, "", NULL},
    {CALL_dictionary_coefficients, NAMED, "", NULL},
    {CALL_m2cc_fit, NAMED, "", NULL},
    {CALL_m2cc_load_memory, NAMED, "", NULL},
    {CALL_events_predict, NAMED, "svm_c=1", NULL},

    {CALL_audio_features, NOISE, "", NULL},
    {CALL_audio_features, MANY, "", NULL},
    {CALL_audio_mfcc, NOISE, "", NULL},
};

bool case_at(int64_t index, host_case *found)
{
    const int64_t plain = index - RGS_LENGTH(cases);
    if (plain >= CALL_COUNT)
        return false;
    const bool needs_names = plain == CALL_inputs_category || plain == CALL_inputs_class;
    *found =
        plain < 0 ? cases[index] : (host_case){(call)plain, needs_names ? NAMED : PLANES, "", NULL};
    return true;
}
