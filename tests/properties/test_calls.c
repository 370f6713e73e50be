/* The calls that stand alone. */
#include <stdio.h>

#include "core/numbers.h"
#include "properties/trial.h"

OWNABLE(sparse)
OWNABLE(dictionary)
OWNABLE(pca)
OWNABLE(m2cc)
OWNABLE(scenario)
OWNABLE(events)

typedef struct matrices {
    rogsure_sparse *view[DATASET_MAX_VIEWS];
} matrices;

static void drop_matrices(matrices *all)
{
    for (int v = 0; v < DATASET_MAX_VIEWS; v++)
        rogsure_sparse_free(all->view[v]);
}

#define MATRICES(name) __attribute__((cleanup(drop_matrices))) matrices name = {0}

static rogsure_status cut(trial *t, const matrices *w)
{
    OWNED(sparse, fused);
    OWNED(sparse, affinity);
    RGS_TRY(rogsure_fuse((const rogsure_sparse *const *)w->view, t->views, t->config, &fused));
    RGS_TRY(rogsure_affinity(fused, t->config, &affinity));
    see_sparse(t, affinity, t->n, t->n);
    int32_t *labels = OUTPUT(t, int32_t, t->n);
    MUST(t, rogsure_spectral_cluster(affinity, t->config, labels, t->n, NULL));
    see_labels(t, labels, t->n, 0, t->k);
    int64_t used;
    MUST(t, rogsure_distinct_labels(labels, t->n, NULL, 0, &used));
    EXPECT(t, used == t->k);
    return ROGSURE_OK;
}

static rogsure_status coefficients(trial *t)
{
    MATRICES(w);
    const bool has_atoms = !t->given->ordinary && rgs_random_below(&t->random, 4) == 0;
    RGS_TRY(rogsure_coefficients(t->data, has_atoms ? t->data : NULL, t->config, w.view, t->views,
                                 NULL));
    for (int64_t v = 0; v < t->views; v++)
        see_sparse(t, w.view[v], t->n, t->n);
    return cut(t, &w);
}

/* The values of the views serve as edges. */
static rogsure_status spectral(trial *t)
{
    MATRICES(w);
    for (int64_t v = 0; v < t->views; v++)
        RGS_TRY(sparse_of(&t->given->set->view[v], t->n, &w.view[v]));
    return cut(t, &w);
}

static rogsure_status in_parts(trial *t)
{
    OWNED(dictionary, made);
    OWNED(dictionary, loaded);
    MATRICES(w);
    RGS_TRY(rogsure_dictionary_create(t->data, t->config, &made, NULL));
    RELOAD(t, dictionary, made, &loaded);
    int32_t *labels = OUTPUT(t, int32_t, t->n);
    MUST(t, rogsure_dictionary_coefficients(loaded, t->data, t->config, w.view, t->views, NULL));
    RGS_TRY(rogsure_dictionary_cluster(loaded, (const rogsure_sparse *const *)w.view, t->views,
                                       t->config, labels, t->n, NULL));
    see_labels(t, labels, t->n, -1, t->k);
    return ROGSURE_OK;
}

static rogsure_status baselines(trial *t)
{
    __typeof__(rogsure_kmeans) *const calls[] = {rogsure_kmeans, rogsure_gmm, rogsure_hca};
    int32_t *labels = OUTPUT(t, int32_t, t->n);
    RGS_TRY(calls[rgs_random_below(&t->random, 3)](t->data, t->config, labels, t->n, NULL));
    see_labels(t, labels, t->n, 0, t->k);
    return ROGSURE_OK;
}

static rogsure_status metrics(trial *t)
{
    const int32_t *truth = t->given->set->truth;
    int32_t *labels = OUTPUT(t, int32_t, t->n), *renamed = OUTPUT(t, int32_t, t->n);
    const int64_t clusters = 1 + rgs_random_below(&t->random, t->n);
    for (int64_t i = 0; i < t->n; i++) {
        labels[i] = (int32_t)rgs_random_below(&t->random, clusters);
        renamed[i] = INT32_MAX - 1000 * labels[i];
    }
    __typeof__(rogsure_ari) *const calls[] = {rogsure_accuracy, rogsure_nmi, rogsure_ari};
    for (int c = 0; c < 3; c++) {
        double score, swapped, same;
        MUST(t, calls[c](truth, labels, t->n, &score));
        MUST(t, calls[c](renamed, truth, t->n, &swapped));
        MUST(t, calls[c](renamed, labels, t->n, &same));
        see_within(t, &score, 1, calls[c] == rogsure_ari ? -1 : 0, 1, "score");
        EXPECT(t, fabs(score - swapped) < 1e-12 && fabs(same - 1) < 1e-12);
    }
    return ROGSURE_OK;
}

static rogsure_status components(trial *t)
{
    OWNED(pca, pca);
    const int64_t count = 1 + rgs_random_below(&t->random, RGS_MIN(t->n, t->features));
    RGS_TRY(rogsure_pca_fit(t->data, t->config, count, &pca));
    const double *axes, *variances;
    const int64_t size = t->n * count;
    double *scores = OUTPUT(t, double, size);
    MUST(t, rogsure_pca_arrays(pca, NULL, &axes, &variances));
    MUST(t, rogsure_pca_project(pca, t->data, t->config, scores, size));
    SEE_FINITE(t, scores, size);
    for (int64_t c = 0; c < count; c++) {
        double length = 0;
        for (int64_t j = 0; j < t->features; j++)
            length = hypot(length, axes[c * t->features + j]);
        EXPECT(t, length == 0 || fabs(length - 1) < 1e-6);
        see_within(t, variances + c, 1, 0, c ? variances[c - 1] : DBL_MAX, "variances");
    }
    return ROGSURE_OK;
}

static rogsure_status correlations(trial *t)
{
    OWNED(m2cc, fitted);
    OWNED(m2cc, loaded);
    if (t->views == 1)
        MUST(t, rogsure_config_set(t->config, "m2cc_method", "kpca"));
    RGS_TRY(rogsure_m2cc_fit(t->data, t->given->set->truth, t->n, t->config, &fitted, NULL));
    RELOAD(t, m2cc, fitted, &loaded);
    int64_t projections, count;
    const double *eigenvalues, *between;
    MUST(t, rogsure_m2cc_shape(fitted, NULL, &projections, &count, NULL));
    MUST(t, rogsure_m2cc_arrays(fitted, &eigenvalues, &between));
    SEE_FINITE(t, eigenvalues, count);
    see_within(t, between, count * projections * projections, -1.000001, 1.000001, "correlations");
    const int64_t size = t->n * projections * count;
    double *features = OUTPUT(t, double, size), *again = OUTPUT(t, double, size);
    MUST(t, rogsure_m2cc_transform(fitted, t->data, t->config, ROGSURE_M2CC_STACK, features, size));
    MUST(t, rogsure_m2cc_transform(loaded, t->data, t->config, ROGSURE_M2CC_STACK, again, size));
    SEE_FINITE(t, features, size);
    EXPECT(t, memcmp(features, again, (size_t)size * sizeof *again) == 0);
    int32_t *labels = OUTPUT(t, int32_t, t->n);
    const rogsure_m2cc_distance distance = (rogsure_m2cc_distance)rgs_random_below(&t->random, 2);
    MUST(t, rogsure_m2cc_classify(loaded, t->data, t->config, ROGSURE_M2CC_SUM, distance, labels,
                                  t->n));
    see_labels(t, labels, t->n, 0, t->k);
    return ROGSURE_OK;
}

static rogsure_status wavelets(trial *t)
{
    if (t->views > 1)
        return ROGSURE_OK;
    int64_t height = 1 + rgs_random_below(&t->random, t->features);
    while (t->features % height)
        height--;
    const int64_t width = t->features / height;
    const int64_t size = ROGSURE_WAVELET_VIEWS * t->n * ((height + 1) / 2) * ((width + 1) / 2);
    double *pixels = OUTPUT(t, double, size);
    RGS_TRY(rogsure_wavelet_views(t->data, t->config, height, width, pixels, size));
    for (int64_t e = 0; e < size; e++)
        if (t->given->ordinary || !isnan(pixels[e]))
            SEE_FINITE(t, pixels + e, 1);
    return ROGSURE_OK;
}

static void see_distribution(trial *t, const double *probabilities, int64_t count)
{
    double sum = 0;
    for (int64_t c = 0; c < count; c++)
        sum += probabilities[c];
    SEE_SHARES(t, probabilities, count);
    EXPECT(t, fabs(sum - 1) < 1e-6);
}

static rogsure_status svm(trial *t)
{
    const int64_t length = t->k * (t->features + 1), size = t->n * t->k;
    double *weights = OUTPUT(t, double, length), *probabilities = OUTPUT(t, double, size);
    RGS_TRY(rogsure_svm_fit(t->data, t->given->set->truth, t->n, t->k, t->config, weights, length,
                            NULL));
    SEE_FINITE(t, weights, length);
    MUST(t, rogsure_svm_predict(weights, length, t->k, t->data, t->config, probabilities, size));
    for (int64_t i = 0; i < t->n; i++)
        see_distribution(t, probabilities + i * t->k, t->k);
    return ROGSURE_OK;
}

static rogsure_status foresee(trial *t, const rogsure_events *events, const int64_t *shape,
                              double *objects)
{
    const int64_t length = t->n * shape[0], size = t->n * shape[1];
    double *pieces = OUTPUT(t, double, length);
    int32_t *decisions = OUTPUT(t, int32_t, t->n);
    MUST(t, rogsure_events_predict(events, t->data, t->config, pieces, length, objects, size,
                                   decisions, t->n));
    see_labels(t, decisions, t->n, t->given->ordinary ? 0 : -1, shape[1]);
    for (int64_t i = 0; i < t->n; i++)
        if (decisions[i] >= 0) {
            see_distribution(t, pieces + i * shape[0], 2);
            SEE_SHARES(t, objects + i * shape[1], shape[1]);
        }
    return ROGSURE_OK;
}

static rogsure_status fusion(trial *t)
{
    static const char *const sensors[] = {"a", "a, b", "a, b, c"};
    char text[TEXT_SIZE];
    const int size = snprintf(text, sizeof text,
                              "sensors %s\nfeature parity from a: even, odd\n"
                              "feature size from %c: small < 1, large >= 1\n"
                              "both = odd and large\neither = even or large\n",
                              sensors[t->views - 1], (int)('a' + t->views - 1));
    const int64_t shape[] = {4, 3}, length = 2 * t->n, cells = t->n * shape[1];
    double *values = OUTPUT(t, double, length);
    for (int64_t i = 0; i < t->n; i++) {
        values[2 * i] = t->given->set->truth[i] % 2;
        values[2 * i + 1] = t->given->set->truth[i];
    }
    OWNED(scenario, scenario);
    OWNED(events, fitted);
    OWNED(events, loaded);
    MUST(t, rogsure_scenario_parse(text, size, &scenario));
    RGS_TRY(rogsure_events_fit(scenario, t->data, values, length, t->config, &fitted, NULL));
    RELOAD(t, events, fitted, &loaded);
    double *objects = OUTPUT(t, double, cells), *again = OUTPUT(t, double, cells);
    RGS_TRY(foresee(t, fitted, shape, objects));
    RGS_TRY(foresee(t, loaded, shape, again));
    EXPECT(t, memcmp(objects, again, (size_t)cells * sizeof *again) == 0);
    return ROGSURE_OK;
}

#define SHARED "general preparation graph "

int main(void)
{
    static const subject subjects[] = {
        {"coefficients", coefficients, SHARED "coefficients", "", 40},
        {"comparison", coefficients, SHARED "comparison", "method=mssc", 15},
        {"robust", coefficients, SHARED "robust-ssc", "method=robust-ssc", 15},
        {"spectral", spectral, "general graph", "", 60},
        {"parts", in_parts, SHARED "coefficients", "", 20},
        {"baselines", baselines, "general baselines", "", 60},
        {"metrics", metrics, "general", "", 40},
        {"pca", components, "general", "", 40},
        {"m2cc", correlations, "general m2cc", "", 30},
        {"wavelets", wavelets, "general", "", 60},
        {"svm", svm, "general events", "", 20},
        {"fusion", fusion, "general events", "", 12},
    };
    return try_subjects(subjects, sizeof subjects / sizeof *subjects);
}
