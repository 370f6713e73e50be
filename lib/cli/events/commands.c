/* events fit, predict and fuse. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../fail.h"
#include "../flags.h"
#include "../output.h"
#include "../progress.h"
#include "../result.h"
#include "columns.h"
#include "fusion.h"
#include "verdicts.h"

static const char *model_path, *values_path;
static texts dead_sensors;
static bool shows_pieces;
static double given_rho = NAN;

static matrix values_for(input *in, const arguments *given, const fusion *model)
{
    matrix values = read_values(values_path, &given->reading, model, in->view);
    input_join_values(in, &values);
    return values;
}

static void fit(arguments *given)
{
    if (!values_path || !model_path)
        fail_usage("events fit needs --values FILE and --model FILE");
    texts_add_copy(&given->inputs, values_path);
    output_check(model_path, OUTPUT_EVENTS, &given->inputs);
    const file source = file_load(arguments_take_model(given));
    fusion model = fusion_parse(&source);
    input in = input_read(given);
    input_name_after(&in, &model.sensors);
    matrix values = values_for(&in, given, &model);
    rogsure_report *report;
    progress_attach(given->config);
    progress_check(rogsure_events_fit(model.scenario, in.data, values.values,
                                      values.rows * values.columns, given->config, &model.events,
                                      &report));
    output_begin();
    output_end(rogsure_events_save(model.events, model_path));
    check(rogsure_events_rho(model.events, &model.rho));
    if (given->json) {
        fusion_describe(&model, true);
        print_json_report(report);
        printf("}\n");
    }
    note(model_path, "wrote a model of %" PRId64 " feature%s, with rho = %.3g",
         model.features.count, plural(model.features.count), model.rho);
    print_warnings(report);
    rogsure_report_free(report);
    fusion_free(&model);
    matrix_free(&values);
    input_free(&in);
    free(source.bytes);
}

/* Makes the objects that --values implies the input's known classes. */
static void derive_truth(input *in, const arguments *given, const fusion *model)
{
    if (!values_path)
        return;
    if (given->truth_path)
        fail_usage("give --values or --truth, not both");
    matrix values = values_for(in, given, model);
    in->truth = resize(in->truth, (size_t)in->samples, sizeof *in->truth);
    check(rogsure_scenario_truth(model->scenario, values.values, values.rows * values.columns,
                                 in->truth, in->samples));
    int64_t unknown = 0;
    for (int64_t i = 0; i < in->samples; i++)
        unknown += in->truth[i] < 0;
    if (unknown == in->samples)
        fail("%s: every sample lacks a value, so none can be scored", values_path);
    if (unknown > 0)
        note(values_path, "%" PRId64 " sample(s) lack a value, and are not scored", unknown);
    texts_free(&in->classes);
    in->classes = texts_copy(&model->objects);
    matrix_free(&values);
}

/* The first view, from number `v` on, that has this place; the number of views if none has. */
static int64_t view_placed_at(const input *in, int64_t place, int64_t v)
{
    while (v < in->views && in->place[v] != place)
        v++;
    return v;
}

/* A view for each sensor. The file of a dead one may have been given, or not. */
static rogsure_data *sensor_data(const fusion *model, const input *in)
{
    static const double missing = NAN;
    const texts *sensors = &model->sensors;
    for (int64_t j = 0; j < dead_sensors.count; j++)
        if (!texts_contain(sensors, dead_sensors.item[j]))
            fail("--without: the model has no sensor '%s'; see 'rogsure info'",
                 dead_sensors.item[j]);
    const int64_t working = sensors->count - texts_count_distinct(&dead_sensors);
    if (in->views != sensors->count && in->views != working)
        fail("the model has %" PRId64 " sensor%s, but there are files for %" PRId64
             "; name the absent ones by --without",
             sensors->count, plural(sensors->count), in->views);
    rogsure_data *data;
    check(rogsure_data_create(in->samples, &data));
    int64_t next = 0; /* views whose names say nothing keep their order */
    for (int64_t t = 0; t < sensors->count; t++) {
        const bool is_dead = texts_contain(&dead_sensors, sensors->item[t]);
        int64_t v = view_placed_at(in, t, 0);
        const char *name = NULL;
        if (is_dead || v < in->views)
            check(rogsure_inputs_view(fusion_inputs(model), t, &name, NULL, NULL));
        if (v == in->views && (!is_dead || in->views == sensors->count)) {
            v = view_placed_at(in, -1, next);
            next = v + 1;
        }
        if (is_dead)
            check(rogsure_data_add_view_f64(data, &missing, fusion_columns(model, t), 0, 0));
        else if (v < in->views)
            input_add_view(data, t, &in->view[v]);
        else
            fail("by their names, none of the files is that of the sensor '%s'; see --without",
                 sensors->item[t]);
        input_name_view(data, t, name);
    }
    return data;
}

static void predict(arguments *given)
{
    saved_model saved = saved_read(arguments_take_model(given));
    fusion model = fusion_load(&saved);
    saved_free(&saved);
    given->reading.model = fusion_inputs(&model);
    input in = input_read(given);
    derive_truth(&in, given, &model);
    rogsure_data *data = sensor_data(&model, &in);
    input_check_batch(data, given);
    verdicts found = verdicts_make(&model, in.samples, shows_pieces);
    progress_attach(given->config);
    progress_check(rogsure_events_predict(model.events, data, given->config, found.pieces,
                                          found.pieces_length, found.objects, found.objects_length,
                                          found.decisions, in.samples));
    verdicts_print(&found, &model, &in, given->json);
    verdicts_free(&found);
    rogsure_data_free(data);
    input_free(&in);
    fusion_free(&model);
    texts_free(&dead_sensors);
}

static void fuse(arguments *given)
{
    saved_model saved = {.source = file_load(arguments_take_model(given))};
    const bool is_text = table_format.recognises(&saved.source);
    if (!is_text)
        saved = saved_of(saved.source);
    fusion model = is_text ? fusion_parse(&saved.source) : fusion_load(&saved);
    saved_free(&saved);
    input in = input_of_view(read_probabilities(*given->paths, &given->reading, &model), given);
    derive_truth(&in, given, &model);
    verdicts found = verdicts_make(&model, in.samples, false);
    progress_attach(given->config);
    progress_check(
        rogsure_scenario_fuse(model.scenario, in.view->values, in.samples * in.view->columns,
                              isnan(given_rho) ? model.rho : given_rho, given->config,
                              found.objects, found.objects_length, found.decisions, in.samples));
    verdicts_print(&found, &model, &in, given->json);
    verdicts_free(&found);
    input_free(&in);
    fusion_free(&model);
}

static void take_without(arguments *given, const char *name, char *value)
{
    for (const char *sensor; (sensor = strsep(&value, ","));)
        texts_add_copy(&dead_sensors, sensor);
}

static void take_rho(arguments *given, const char *name, char *value)
{
    char *end;
    given_rho = strtod(value, &end);
    if (end == value || *end || !(given_rho >= 0 && given_rho <= 1))
        fail_usage("--rho takes a number from 0 to 1, not '%s'", value);
    arguments_set_option(given, "events_rho", value);
}

static const flag_group values_flags = {
    .flags = {{"values", "FILE", "a table of the features' true values, to learn or to score by",
               .text = &values_path}}};

static const flag_group rho_flags = {
    .flags = {{"rho", "NUMBER", "how the features go together, from 0 (independent) to 1",
               .take = take_rho}}};

static const flag_group fit_flags = {
    .flags = {{"model", "FILE", "save the fitted model, for predict", .text = &model_path}}};

static const flag_group predict_flags = {
    .flags = {
        {"without", "SENSOR,...", "these are dead; their files may be left out",
         .take = take_without},
        {"pieces", NULL, "also print the probabilities of the events", .is_given = &shows_pieces},
    }};

const command events_fit_command = {
    .name = "events fit",
    .operands = "SCENARIO VIEW...",
    .summary = "learn to see a scenario's events in its sensors",
    .details = "A SCENARIO is a text file that defines objects by events, with lines such as\n"
               "'feature speed from radar: fast >= 15' and 'dangerous = close and fast'.\n",
    .examples =
        "  rogsure events fit sky.txt radar.npy scope.npy --values true.csv --model sky.events\n",
    .needs = "a scenario and a view for each sensor",
    .groups = {&fit_flags, &values_flags, &rho_flags, &option_flags, &column_flags, &reading_flags,
               &json_flags},
    .run = fit,
};

const command events_predict_command = {
    .name = "events predict",
    .operands = "MODEL VIEW...",
    .summary = "give each object's probability, from the sensors that work",
    .examples = "  rogsure events predict sky.events new_radar.npy --without telescope\n",
    .needs = "a model and at least one view",
    .groups = {&predict_flags, &values_flags, &option_flags, &truth_flags, &column_flags,
               &reading_flags, &json_flags},
    .run = predict,
};

const command events_fuse_command = {
    .name = "events fuse",
    .operands = "SCENARIO TABLE",
    .summary = "fuse your own probabilities of events",
    .examples = "  rogsure events fuse sky.txt probabilities.csv --rho 0.5\n",
    .needs = "a scenario or a model, and one table",
    .groups = {&rho_flags, &values_flags, &option_flags, &truth_flags, &column_flags,
               &reading_flags, &json_flags},
    .run = fuse,
};
