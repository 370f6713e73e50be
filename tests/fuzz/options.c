/* An input's first line names a job. Each further line is NAME=VALUE, or NAME:NUMBER for
 * rogsure_config_set_double. The job then runs on tiny data with the values that were accepted. */
#include <math.h>
#include <string.h>

#include <rogsure/signal.h>

#include "probe.h"
#include "support/datasets.h"
#include "targets.h"

enum { CLASSES = 2, EACH = 6, N = CLASSES * EACH, VIEWS = 2, FIRST_WIDTH = 5, SECOND_WIDTH = 3 };
enum { RATE = 8000, LENGTH = 400, MOST_FEATURES = 1 << 16 };

typedef struct trial {
    rgs_arena *arena;
    const dataset *set;
    rogsure_config *config;
    rogsure_signal_config *signal;
    int32_t labels[N];
} trial;

/* What the library made, it must save, load and predict with. */
static void use_uos(trial *t, rogsure_uos *uos)
{
    int64_t clusters, size;
    PROMISE(!rogsure_uos_shape(uos, NULL, &clusters));
    PROMISE(!rogsure_uos_save_memory(uos, NULL, 0, &size));
    uint8_t *bytes = RGS_ALLOC(t->arena, uint8_t, size);
    PROMISE(!rogsure_uos_save_memory(uos, bytes, size, &size));
    rogsure_uos_free(uos);
    PROMISE(!rogsure_uos_load_memory(bytes, size, &uos));
    const int64_t length = N * clusters;
    double *scores = RGS_ALLOC(t->arena, double, length);
    rogsure_predictor *predictor;
    if (succeeds(rogsure_predictor_create(uos, t->config, &predictor)) &&
        succeeds(rogsure_predict(predictor, t->set->data, t->labels, scores, N)))
        require_labels(t->labels, N, clusters);
    for (int64_t i = 0; i < length; i++)
        PROMISE(!isnan(scores[i]));
    rogsure_predictor_free(predictor);
    rogsure_uos_free(uos);
}

static void fit(trial *t)
{
    rogsure_model *model;
    if (!succeeds(rogsure_fit(t->set->data, t->config, &model)))
        return;
    rogsure_uos *uos;
    PROMISE(!rogsure_model_labels(model, t->labels, N) && !rogsure_model_uos(model, &uos));
    require_labels(t->labels, N, N);
    use_uos(t, uos);
    rogsure_recovery *recovery;
    double clean[N * FIRST_WIDTH];
    const int64_t length = sizeof clean / sizeof *clean;
    if (succeeds(rogsure_recover(model, t->set->data, t->config, &recovery)) &&
        succeeds(rogsure_recovery_clean(recovery, 0, clean, length)))
        require_finite(clean, length);
    rogsure_recovery_free(recovery);
    rogsure_model_free(model);
}

static void learn_uos(trial *t)
{
    rogsure_uos *uos;
    if (succeeds(rogsure_uos_create(t->set->data, t->set->truth, N, t->config, &uos)))
        use_uos(t, uos);
}

static void cluster_in_parts(trial *t)
{
    rogsure_dictionary *d;
    rogsure_sparse *w[VIEWS] = {0};
    if (succeeds(rogsure_dictionary_create(t->set->data, t->config, &d, NULL)) &&
        succeeds(rogsure_dictionary_coefficients(d, t->set->data, t->config, w, VIEWS, NULL)) &&
        succeeds(rogsure_dictionary_cluster(d, (const rogsure_sparse *const *)w, VIEWS, t->config,
                                            t->labels, N, NULL)))
        require_labels(t->labels, N, N);
    for (int view = 0; view < VIEWS; view++)
        rogsure_sparse_free(w[view]);
    rogsure_dictionary_free(d);
}

static void correlate(trial *t)
{
    rogsure_m2cc *m2cc;
    if (!succeeds(rogsure_m2cc_fit(t->set->data, t->set->truth, N, t->config, &m2cc, NULL)))
        return;
    int64_t size;
    PROMISE(!rogsure_m2cc_save_memory(m2cc, NULL, 0, &size)); /* so every number is finite */
    if (succeeds(rogsure_m2cc_classify(m2cc, t->set->data, t->config, ROGSURE_M2CC_SUM,
                                       ROGSURE_M2CC_COSINE, t->labels, N)))
        require_labels(t->labels, N, CLASSES);
    rogsure_m2cc_free(m2cc);
}

static void learn_svm(trial *t)
{
    enum { WEIGHTS = CLASSES * (FIRST_WIDTH + SECOND_WIDTH + 1), CHANCES = N * CLASSES };
    double weights[WEIGHTS], chances[CHANCES];
    const rogsure_data *data = t->set->data;
    if (succeeds(
            rogsure_svm_fit(data, t->set->truth, N, CLASSES, t->config, weights, WEIGHTS, NULL)) &&
        succeeds(rogsure_svm_predict(weights, WEIGHTS, CLASSES, data, t->config, chances, CHANCES)))
        require_finite(chances, CHANCES);
}

static void learn_events(trial *t)
{
    rogsure_events *events;
    if (succeeds(fit_events(t->set, t->config, &events)))
        use_events(events, t->config);
    rogsure_events_free(events);
}

static bool signal_succeeds(rogsure_status status)
{
    return succeeds_or(status, rogsure_signal_last_error());
}

static double burst(int i)
{
    return sin(i) * exp(-fabs(i - LENGTH / 2.0) / 30);
}

static void hear(trial *t)
{
    rogsure_audio *audio;
    if (!signal_succeeds(rogsure_audio_create(RATE, t->signal, &audio)))
        return;
    float sound[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        sound[i] = (float)burst(i);
    int64_t count;
    PROMISE(!rogsure_audio_shape(audio, NULL, NULL, &count));
    if (count <= MOST_FEATURES) {
        double *features = RGS_ALLOC(t->arena, double, count);
        if (signal_succeeds(
                rogsure_audio_features(audio, sound, LENGTH, 1, RATE, features, count, NULL)))
            require_finite(features, count);
    }
    rogsure_audio_free(audio);
}

static void measure(trial *t)
{
    double log[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        log[i] = burst(i);
    int64_t points;
    PROMISE(!rogsure_series_points(t->signal, &points));
    const int64_t count = 2 * points;
    double *features = RGS_ALLOC(t->arena, double, count);
    if (signal_succeeds(
            rogsure_series_features(log, LENGTH / 2, 2, NULL, t->signal, features, count, NULL)))
        require_finite(features, count);
}

static const struct job {
    const char *name;
    void (*run)(trial *t);
    bool is_signal;
} jobs[] = {
    {"fit", fit, false},        {"uos", learn_uos, false}, {"parts", cluster_in_parts, false},
    {"m2cc", correlate, false}, {"svm", learn_svm, false}, {"events", learn_events, false},
    {"audio", hear, true},      {"series", measure, true}};

static void set_option(trial *t, char *line, bool is_signal)
{
    char *value = line + strcspn(line, "=:");
    const char mark = *value;
    if (!mark)
        return;
    *value++ = '\0';
    if (is_signal)
        (void)signal_succeeds(rogsure_signal_config_set(t->signal, line, value));
    else if (mark == ':')
        (void)succeeds(rogsure_config_set_double(t->config, line, strtod(value, NULL)));
    else
        (void)succeeds(rogsure_config_set(t->config, line, value));
}

const char *fuzz_options(const uint8_t *bytes, size_t size)
{
    static const dataset *set;
    if (!set)
        set = dataset_union(
            (union_shape){CLASSES, 2, EACH, {FIRST_WIDTH, SECOND_WIDTH}, .noise = 0.05});
    RGS_SCRATCH(memory);
    char *text = memcpy(RGS_ALLOC(&memory, char, (int64_t)size + 1), bytes, size);
    const char *name = strsep(&text, "\n");
    const struct job *job = jobs;
    while (strcmp(name, job->name) != 0)
        if (++job == jobs + sizeof jobs / sizeof *jobs)
            return "no such job";
    trial t = {&memory, set, .config = impatient_config()};
    PROMISE(!rogsure_signal_config_create(&t.signal) &&
            !rogsure_signal_config_on_cancel(t.signal, lose_patience, NULL));
    while (text)
        set_option(&t, strsep(&text, "\n"), job->is_signal);
    PROMISE(!rogsure_config_set(t.config, "threads", "1")); /* a thousand are slow to start */
    job->run(&t);
    rogsure_config_free(t.config);
    rogsure_signal_config_free(t.signal);
    return outcome();
}
