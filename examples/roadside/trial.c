/* One method, fitted without labels and then scored by them. */
#include <string.h>

#include "study.h"

/* Fills `clusters` for all samples: by a fit to the learning set, then by its classifier. */
static bool assign(const study *s, const char *method, setting how, int sensor, int32_t *clusters)
{
    rogsure_config *config;
    check(rogsure_config_create(&config));
    check(rogsure_config_set(config, "method", method));
    check(rogsure_config_set(config, "preset", how == PAPER ? "paper" : "none"));
    check(rogsure_config_set_int(config, "clusters", s->classes));

    rogsure_data *learning = select_data(s, how, sensor, LEARNING);
    rogsure_model *model;
    const bool fitted = rogsure_fit(learning, config, &model) == ROGSURE_OK;
    if (fitted) {
        rogsure_data *validation = select_data(s, how, sensor, VALIDATION);
        rogsure_uos *uos;
        rogsure_predictor *predictor;
        check(rogsure_model_labels(model, clusters, s->learning));
        check(rogsure_model_uos(model, &uos));
        check(rogsure_predictor_create(uos, config, &predictor));
        check(rogsure_predict(predictor, validation, clusters + s->learning, NULL,
                              s->samples - s->learning));
        rogsure_predictor_free(predictor);
        rogsure_uos_free(uos);
        rogsure_data_free(validation);
    }
    rogsure_model_free(model);
    rogsure_data_free(learning);
    rogsure_config_free(config);
    return fitted;
}

static void score(const study *s, const int32_t *clusters, outcome *result)
{
    int32_t used[MOST_CLASSES + 1], matched[MOST_CLASSES + 1];
    int64_t count;
    check(rogsure_distinct_labels(clusters, s->learning, used, MOST_CLASSES + 1, &count));
    check(rogsure_matching(s->labels, clusters, s->learning, matched, count));

    memset(result, 0, sizeof *result);
    for (int32_t i = 0; i < s->samples; i++) {
        int32_t named = s->classes;
        for (int64_t c = 0; c < count; c++)
            if (used[c] == clusters[i] && matched[c] >= 0)
                named = matched[c];
        const subset set = i < s->learning ? LEARNING : VALIDATION;
        result->confusion[set][s->labels[i]][named]++;
        result->accuracy[set] += named == s->labels[i] ? 100 : 0;
    }
    result->accuracy[LEARNING] /= s->learning;
    result->accuracy[VALIDATION] /= s->samples - s->learning;
}

bool run_trial(const study *s, const char *method, setting how, int sensor, outcome *result)
{
    int32_t *clusters = allocate(s->samples, sizeof *clusters);
    const bool fitted = assign(s, method, how, sensor, clusters);
    if (fitted)
        score(s, clusters, result);
    free(clusters);
    return fitted;
}
