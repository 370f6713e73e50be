/* An input is a saved model of any kind. Its size field and checksum are put right, and what then
 * loads is used and saved again. */
#include <math.h>
#include <string.h>

#include "classify/layout.h"
#include "core/numbers.h"
#include "m2cc/model.h"
#include "model/dictionary.h"
#include "probe.h"
#include "targets.h"

enum { FORMAT_AT = 8, KIND_AT = 12, CHECKSUM_SIZE = 4, N = PROBE_SAMPLES, MOST_FEATURES = 1 << 20 };

typedef struct trial {
    rgs_arena *arena;
    const rogsure_config *config;
    uint8_t *bytes, *again; /* both have room for `size` */
    int64_t size, size_again;
} trial;

static void predict_one(trial *t, rogsure_predictor *predictor, int64_t features, int64_t clusters)
{
    double *row = RGS_ALLOC(t->arena, double, features), confidence;
    int32_t label;
    row[0] = row[features / 2] = 1;
    if (succeeds(rogsure_predict_one(predictor, row, features, &label, NULL, &confidence)))
        require_labels(&label, 1, clusters);
}

static void read_bases(const rogsure_uos *uos, int64_t view, int64_t clusters)
{
    for (int64_t c = 0; c < clusters; c++) {
        const float *basis;
        int64_t dimension, width;
        PROMISE(!rogsure_uos_basis(uos, c, view, &basis, &dimension, &width));
        PROMISE(dimension == 0 || isfinite(basis[0] * 0 + basis[dimension * width - 1]));
    }
}

/* Gives a view of the probe the model's own names and categories. */
static void copy_names(trial *t, const rogsure_inputs *inputs, int64_t view, rogsure_data *data)
{
    const char *name, *settings;
    int64_t features, categories;
    PROMISE(!rogsure_inputs_view(inputs, view, &name, &settings, &features));
    PROMISE(!name || !rogsure_data_name_view(data, view, name));
    if (settings)
        succeeds(rogsure_data_describe_view(data, view, settings));
    const char **names = RGS_ALLOC(t->arena, const char *, features);
    for (int64_t j = 0; j < features; j++) {
        PROMISE(!rogsure_inputs_feature(inputs, view, j, &names[j], &categories));
        const char *const *codes = rgs_categories(&inputs->view[view].heading, j).at;
        if (categories > 0)
            succeeds(rogsure_data_name_categories(data, view, j, codes, categories));
    }
    PROMISE(!names[0] || !rogsure_data_name_features(data, view, names, features));
}

/* Also puts codes into the probe's columns of categories, so that predicting gets further. */
static void use_inputs(trial *t, const rogsure_inputs *inputs, const probe *samples)
{
    for (int64_t v = 0; v < inputs->views; v++) {
        copy_names(t, inputs, v, samples->data);
        const rgs_view *view = &samples->data->view[v];
        for (int64_t e = 0; view->heading.categories && e < N * view->heading.columns; e++) {
            const int64_t count = view->heading.categories[e % view->heading.columns].count;
            if (count > 0)
                ((double *)view->values)[e] = (double)(e % count);
        }
    }
    rogsure_report *report;
    if (succeeds(rogsure_inputs_check(inputs, samples->data, t->config, &report)))
        rogsure_report_free(report);
}

static void use_uos(trial *t)
{
    rogsure_uos *uos;
    if (!succeeds(rogsure_uos_load_memory(t->bytes, t->size, &uos)))
        return;
    PROMISE(!rogsure_uos_save_memory(uos, t->again, t->size, &t->size_again));
    int64_t views, clusters, features, all_features = 0;
    PROMISE(!rogsure_uos_shape(uos, &views, &clusters));
    PROBE(samples);
    for (int64_t v = 0; v < views; v++) {
        PROMISE(!rogsure_uos_features(uos, v, &features));
        all_features += features;
        if (all_features <= MOST_FEATURES)
            probe_add_view(&samples, features, true);
        read_bases(uos, v, clusters);
    }
    if (all_features <= MOST_FEATURES)
        use_inputs(t, &uos->inputs, &samples);
    rogsure_predictor *predictor;
    if (succeeds(rogsure_predictor_create(uos, t->config, &predictor)) &&
        all_features <= MOST_FEATURES) {
        int32_t labels[N];
        double *scores = RGS_ALLOC(t->arena, double, (N) * (clusters)), confidence[N];
        if (succeeds(rogsure_predict_with_confidence(predictor, samples.data, labels, scores,
                                                     confidence, N)))
            require_labels(labels, N, clusters);
        predict_one(t, predictor, all_features, clusters);
    }
    rogsure_predictor_free(predictor);
    rogsure_uos_free(uos);
}

static void use_dictionary(trial *t)
{
    rogsure_dictionary *d;
    if (!succeeds(rogsure_dictionary_load_memory(t->bytes, t->size, &d)))
        return;
    PROMISE(!rogsure_dictionary_save_memory(d, t->again, t->size, &t->size_again));
    const int64_t views = d->preparation.views;
    PROBE(samples);
    for (int64_t v = 0; v < views; v++)
        probe_add_view(&samples, RGS_MIN(d->inputs.view[v].heading.columns, MOST_FEATURES), true);
    rogsure_sparse **w = RGS_ALLOC(t->arena, rogsure_sparse *, views);
    int32_t labels[N];
    if (succeeds(rogsure_dictionary_coefficients(d, samples.data, t->config, w, views, NULL)) &&
        succeeds(rogsure_dictionary_cluster(d, (const rogsure_sparse *const *)w, views, t->config,
                                            labels, N, NULL)))
        require_labels(labels, N, d->clusters);
    for (int64_t v = 0; v < views; v++)
        rogsure_sparse_free(w[v]);
    rogsure_dictionary_free(d);
}

static void use_m2cc(trial *t)
{
    rogsure_m2cc *m2cc;
    if (!succeeds(rogsure_m2cc_load_memory(t->bytes, t->size, &m2cc)))
        return;
    PROMISE(!rogsure_m2cc_save_memory(m2cc, t->again, t->size, &t->size_again));
    int64_t views, projections, components, labelled, features = 0;
    PROMISE(!rogsure_m2cc_shape(m2cc, &views, &projections, &components, &labelled));
    PROBE(samples);
    for (int64_t v = 0; v < views; v++) {
        PROMISE(!rogsure_m2cc_features(m2cc, v, &features));
        probe_add_view(&samples, features, false);
    }
    use_inputs(t, &m2cc->inputs, &samples);
    for (rogsure_m2cc_fusion fusion = ROGSURE_M2CC_SUM; fusion <= ROGSURE_M2CC_STACK; fusion++) {
        const int64_t length = N * components * (fusion == ROGSURE_M2CC_SUM ? 1 : projections);
        double *rows = RGS_ALLOC(t->arena, double, length);
        int32_t labels[N];
        if (succeeds(rogsure_m2cc_transform(m2cc, samples.data, t->config, fusion, rows, length)))
            require_finite(rows, length);
        if (labelled > 0 &&
            succeeds(rogsure_m2cc_classify(m2cc, samples.data, t->config, fusion,
                                           (rogsure_m2cc_distance)fusion, labels, N)))
            require_labels(labels, N, INT64_MAX);
    }
    PROBE(last);
    probe_add_view(&last, features, false);
    const int64_t length = N * components;
    double *rows = RGS_ALLOC(t->arena, double, length);
    if (!rogsure_m2cc_transform_view(m2cc, last.data, t->config, views - 1, rows, length))
        require_finite(rows, length);
    rogsure_m2cc_free(m2cc);
}

static void use_saved_events(trial *t)
{
    rogsure_events *events;
    if (!succeeds(rogsure_events_load_memory(t->bytes, t->size, &events)))
        return;
    PROMISE(!rogsure_events_save_memory(events, t->again, t->size, &t->size_again));
    use_events(events, t->config);
    rogsure_events_free(events);
}

static rogsure_status keep_payload(rgs_archive *archive, void *object)
{
    const trial *t = object;
    archive->format = t->bytes[FORMAT_AT] == 1 ? 1 : 2;
    archive->position = t->size - CHECKSUM_SIZE;
    return ROGSURE_OK;
}

static void use(trial *t)
{
    rogsure_saved_kind kind;
    const char *names;
    int64_t names_size;
    if (!succeeds(rogsure_saved_describe(t->bytes, t->size, &kind, &names, &names_size)))
        return;
    PROMISE(names_size == 0 || names[names_size - 1] == '\0');
    switch (kind) {
    case ROGSURE_SAVED_DICTIONARY: use_dictionary(t); break;
    case ROGSURE_SAVED_M2CC: use_m2cc(t); break;
    case ROGSURE_SAVED_EVENTS: use_saved_events(t); break;
    default: use_uos(t);
    }
    if (t->size_again == 0)
        return;
    PROMISE(t->size_again == t->size && !memcmp(t->again, t->bytes, (size_t)t->size));
}

const char *fuzz_saved(const uint8_t *bytes, size_t size)
{
    RGS_SCRATCH(memory);
    rogsure_config *config = impatient_config();
    trial t = {&memory, config, (uint8_t *)bytes, .size = (int64_t)size};
    rgs_archive_parts parts;
    (void)rgs_archive_split(bytes, t.size, false, &parts); /* the header as it came */
    if (size >= RGS_ARCHIVE_HEADER_SIZE + CHECKSUM_SIZE) {
        t.bytes = RGS_CLONE(&memory, uint8_t, bytes, t.size);
        t.again = RGS_ALLOC(&memory, uint8_t, t.size);
        const int kind = bytes[KIND_AT] | bytes[KIND_AT + 2] << 16;
        PROMISE(!rgs_save_memory(kind, keep_payload, &t, t.bytes, t.size, &t.size));
    }
    use(&t);
    rogsure_config_free(config);
    return outcome();
}
