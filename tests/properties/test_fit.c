/* Every method of rogsure_fit, and all that can follow a fit. */
#include "properties/trial.h"

OWNABLE(model)
OWNABLE(uos)
OWNABLE(predictor)
OWNABLE(recovery)

/* Leaves in `digest` that of the predictions alone. */
static rogsure_status predict(trial *t, const rogsure_uos *uos, uint64_t *digest)
{
    int64_t k;
    OWNED(predictor, predictor);
    MUST(t, rogsure_uos_shape(uos, NULL, &k));
    MUST(t, rogsure_predictor_create(uos, t->config, &predictor));
    const int64_t size = t->n * k;
    int32_t *labels = OUTPUT(t, int32_t, t->n);
    double *scores = OUTPUT(t, double, size), *confidence = OUTPUT(t, double, t->n);
    MUST(t, rogsure_predict_with_confidence(predictor, t->data, labels, scores, confidence, t->n));
    const uint64_t before = t->digest;
    t->digest = 0;
    see_labels(t, labels, t->n, t->given->ordinary ? 0 : -1, k);
    SEE_SHARES(t, confidence, t->n);
    for (int64_t i = 0; i < t->n; i++)
        if (labels[i] >= 0) {
            const double *best = &scores[i * k + labels[i]];
            SEE_FINITE(t, best, 1);
            see_within(t, scores + i * k, k, -INFINITY, *best, "scores");
        }
    *digest = t->digest;
    t->digest += before;
    return ROGSURE_OK;
}

static rogsure_status predict_and_reload(trial *t, const rogsure_uos *uos)
{
    OWNED(uos, loaded);
    uint64_t original, reloaded;
    RGS_TRY(predict(t, uos, &original));
    RELOAD(t, uos, uos, &loaded);
    RGS_TRY(predict(t, loaded, &reloaded));
    EXPECT(t, original == reloaded);
    return ROGSURE_OK;
}

static rogsure_status recover(trial *t, const rogsure_model *model)
{
    OWNED(recovery, recovery);
    MUST(t, rogsure_recover(model, t->data, t->config, &recovery));
    for (int64_t v = 0; v < t->views; v++) {
        const rgs_matrix *x = &t->given->set->view[v];
        const int64_t size = x->rows * x->columns;
        double *clean = OUTPUT(t, double, size), *errors = OUTPUT(t, double, size);
        MUST(t, rogsure_recovery_clean(recovery, v, clean, size));
        MUST(t, rogsure_recovery_errors(recovery, v, errors, size));
        for (int64_t e = 0; e < size; e++) {
            if (isnan(x->values[e])) {
                EXPECT(t, isnan(errors[e]) && !isinf(clean[e]));
                continue;
            }
            SEE_FINITE(t, clean + e, 1);
            const double slack = 1e-9 * fabs(clean[e]) + 1e-9 * fabs(errors[e]) + DBL_MIN;
            EXPECT(t, fabs(clean[e] + errors[e] - x->values[e]) <= slack);
        }
    }
    return ROGSURE_OK;
}

static rogsure_status fit(trial *t)
{
    OWNED(model, model);
    OWNED(uos, uos);
    RGS_TRY(rogsure_fit(t->data, t->config, &model));
    int64_t k;
    int32_t *labels = OUTPUT(t, int32_t, t->n);
    MUST(t, rogsure_model_shape(model, NULL, NULL, &k));
    MUST(t, rogsure_model_labels(model, labels, t->n));
    EXPECT(t, k >= 1 && k <= t->n);
    see_labels(t, labels, t->n, t->given->ordinary ? 0 : -1, k);
    const rogsure_sparse *matrix;
    if (rogsure_model_affinity(model, &matrix) == ROGSURE_OK)
        see_sparse(t, matrix, t->n, t->n);
    if (rogsure_model_coefficients(model, t->views - 1, &matrix) == ROGSURE_OK)
        see_sparse(t, matrix, t->n, t->n);
    MUST(t, rogsure_model_uos(model, &uos));
    RGS_TRY(predict_and_reload(t, uos));
    return recover(t, model);
}

static rogsure_status fit_to_labels(trial *t)
{
    OWNED(uos, uos);
    RGS_TRY(rogsure_uos_create(t->data, t->given->set->truth, t->n, t->config, &uos));
    return predict_and_reload(t, uos);
}

#define SHARED "general preparation classification "
#define METHOD(name, groups, trials)                     \
    {                                                    \
        name, fit, SHARED groups, "method=" name, trials \
    }

int main(void)
{
    static const subject subjects[] = {
        METHOD("rogsure", "graph coefficients", 60),
        METHOD("rosure", "graph coefficients", 20),
        METHOD("jssc", "graph coefficients", 20),
        METHOD("kmeans", "baselines", 20),
        METHOD("gmm", "baselines", 20),
        METHOD("hca", "baselines", 20),
        METHOD("mssc", "graph comparison", 20),
        METHOD("mlrr", "graph comparison", 12),
        METHOD("kmssc", "graph comparison", 12),
        METHOD("kmlrr", "graph comparison", 12),
        METHOD("ltmsc", "graph comparison", 8),
        METHOD("robust-ssc", "graph robust-ssc", 30),
        METHOD("knn", "graph robust-ssc", 20),
        {"estimate", fit, SHARED "graph", "clusters=auto", 20},
        {"paper", fit, SHARED "graph coefficients", "preset=paper", 12},
        {"dantzig", fit, SHARED "robust-ssc", "method=robust-ssc robust_form=dantzig", 12},
        {"affine", fit, SHARED "robust-ssc", "method=robust-ssc robust_form=affine", 12},
        {"labels", fit_to_labels, SHARED, "", 30},
    };
    return try_subjects(subjects, sizeof subjects / sizeof *subjects);
}
