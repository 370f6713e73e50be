#include "probe.h"

#include <math.h>
#include <string.h>

#include "targets.h"

enum { MOST_DENSE_FEATURES = 2000, MOST_POLLS = 400 };

static void add_sparse_view(probe *samples, int64_t features)
{
    const int64_t offsets[PROBE_SAMPLES + 1] = {0, 1, 1, 2, 3, 4, 5};
    const int32_t indices[] = {0, 1, 7, (int32_t)features / 2, (int32_t)features - 1};
    const double values[] = {1, -2, 3, 4, 5};
    rogsure_sparse **view = &samples->sparse[samples->views];
    PROMISE(!rogsure_sparse_create(PROBE_SAMPLES, features, offsets, indices, values, view));
    PROMISE(!rogsure_data_add_view_sparse(samples->data, *view));
}

static void add_dense_view(probe *samples, int64_t features, bool gaps)
{
    double *values = RGS_ALLOC(&samples->memory, double, (PROBE_SAMPLES) * (features));
    for (int64_t i = 0; i < PROBE_SAMPLES; i++)
        for (int64_t j = 0; j < features; j++) {
            const bool is_gap = (i == 2 && j == 0) || (i == 3 && samples->views == 0) || i == 4;
            values[i * features + j] =
                gaps && is_gap ? NAN : (i != 1) * sin((double)((i + 1) * (j + 2)));
        }
    PROMISE(!rogsure_data_add_view_f64(samples->data, values, features, features, 1));
}

void probe_add_view(probe *samples, int64_t features, bool gaps)
{
    if (!samples->data)
        PROMISE(!rogsure_data_create(PROBE_SAMPLES, &samples->data));
    if (features > MOST_DENSE_FEATURES)
        add_sparse_view(samples, features);
    else
        add_dense_view(samples, features, gaps);
    samples->views++;
}

void probe_free(probe *samples)
{
    rogsure_data_free(samples->data);
    for (int64_t t = 0; t < samples->views; t++)
        rogsure_sparse_free(samples->sparse[t]);
    rgs_arena_free(&samples->memory);
}

static int polls;
static char first_refusal[RGS_MESSAGE_SIZE];

int32_t lose_patience(void *unused)
{
    return ++polls > MOST_POLLS;
}

rogsure_config *impatient_config(void)
{
    rogsure_config *config;
    PROMISE(!rogsure_config_create(&config) && !rogsure_config_set(config, "threads", "1") &&
            !rogsure_config_on_cancel(config, lose_patience, NULL));
    return config;
}

bool succeeds_or(rogsure_status status, const char *message)
{
    PROMISE(status == ROGSURE_OK || (*message && status != ROGSURE_ERROR_MEMORY));
    if (status != ROGSURE_OK && !*first_refusal)
        (void)snprintf(first_refusal, sizeof first_refusal, "%s", message);
    return status == ROGSURE_OK;
}

bool succeeds(rogsure_status status)
{
    return succeeds_or(status, rogsure_last_error());
}

const char *outcome(void)
{
    static char told[sizeof first_refusal];
    memcpy(told, first_refusal, sizeof told);
    *first_refusal = '\0';
    polls = 0;
    return told;
}

void require_labels(const int32_t *labels, int64_t count, int64_t classes)
{
    for (int64_t i = 0; i < count; i++)
        PROMISE(labels[i] >= -1 && labels[i] < classes);
}

void require_finite(const double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        PROMISE(isfinite(values[i]));
}

rogsure_status fit_events(const dataset *set, const rogsure_config *config, rogsure_events **events)
{
    static const char text[] = "feature f from s: a, b\nfeature g from t: c < 0\n"
                               "feature h: d, e\no = a and not c or d";
    rogsure_scenario *scenario;
    PROMISE(!rogsure_scenario_parse(text, sizeof text - 1, &scenario));
    RGS_SCRATCH(memory);
    const int64_t length = 3 * set->samples;
    double *values = RGS_ALLOC(&memory, double, length);
    for (int64_t i = 0; i < set->samples; i++) {
        values[3 * i] = values[3 * i + 2] = set->truth[i];
        values[3 * i + 1] = *rgs_row(&set->view[1], i);
    }
    const rogsure_status status =
        rogsure_events_fit(scenario, set->data, values, length, config, events, NULL);
    rogsure_scenario_free(scenario);
    return status;
}

void use_events(const rogsure_events *events, const rogsure_config *config)
{
    const rogsure_scenario *scenario;
    int64_t sensors, objects, columns;
    PROMISE(!rogsure_events_scenario(events, &scenario));
    PROMISE(!rogsure_scenario_shape(scenario, &sensors, NULL, NULL, &objects));
    PROBE(samples);
    for (int64_t sensor = 0; sensor < sensors; sensor++) {
        PROMISE(!rogsure_events_columns(events, sensor, &columns));
        probe_add_view(&samples, columns, true);
    }
    const int64_t length = PROBE_SAMPLES * (objects + 1);
    double *chances = RGS_ALLOC(&samples.memory, double, length);
    int32_t decisions[PROBE_SAMPLES];
    if (!succeeds(rogsure_events_predict(events, samples.data, config, NULL, 0, chances, length,
                                         decisions, PROBE_SAMPLES)))
        return;
    require_labels(decisions, PROBE_SAMPLES, objects + 1);
    for (int64_t i = 0; i < length; i++)
        PROMISE(decisions[i / (objects + 1)] == -1 || (chances[i] >= 0 && chances[i] <= 1 + 1e-9));
}
