/* Fitting a scenario to sensors, and predicting its objects. */
#include "events/events.h"

#include <math.h>
#include <string.h>

#include "core/data.h"
#include "core/report.h"
#include "linalg/vector.h"

/* The place of the sensor that a view is named after, or -1. */
static int64_t sensor_of(const rogsure_scenario *scenario, const rgs_view *view)
{
    const char *name = rgs_name(view->heading.name, 0);
    for (int64_t r = 0; name && r < scenario->sensors; r++)
        if (strcmp(name, rogsure_scenario_name(scenario, ROGSURE_SCENARIO_SENSOR, r)) == 0)
            return r;
    return -1;
}

/* Gives each sensor the view of its name, and the others those that are left, in order. */
static rogsure_status arrange(const rogsure_scenario *scenario, const rogsure_data *data,
                              rgs_arena *arena, rogsure_data *arranged)
{
    if (data->views != scenario->sensors)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "the data have %" PRId64 " views, but the scenario has %" PRId64 " sensors",
                        data->views, scenario->sensors);
    *arranged = rgs_data_select(data, NULL, data->samples);
    rgs_view *views = arranged->view = RGS_ALLOC(arena, rgs_view, data->views);
    RGS_TRY(arena->status);
    bool placed[ROGSURE_SCENARIO_MAX_SENSORS] = {false};
    for (int64_t t = 0; t < data->views; t++) {
        const int64_t r = sensor_of(scenario, &data->view[t]);
        placed[t] = r >= 0 && views[r].features == 0;
        if (placed[t])
            views[r] = data->view[t];
    }
    for (int64_t t = 0, r = 0; t < data->views; t++) {
        while (!placed[t] && views[r].features > 0)
            r++;
        if (!placed[t])
            views[r] = data->view[t];
    }
    return ROGSURE_OK;
}

/* Finds the samples' pieces: their shares, and the `labels` of each feature that has a sensor. */
static rogsure_status read_values(const rogsure_scenario *scenario, const double *values,
                                  int64_t samples, rgs_arena *arena, double *shares,
                                  rgs_labels *labels)
{
    int32_t *pieces = RGS_ALLOC_RAW(arena, int32_t, (scenario->features * samples));
    RGS_TRY(arena->status);
    int32_t cell[ROGSURE_SCENARIO_MAX_FEATURES] = {0};
    for (int64_t i = 0; i < samples; i++) {
        RGS_TRY(rgs_find_cell(scenario, values, i, cell));
        for (int64_t k = 0; k < scenario->features; k++)
            pieces[k * samples + i] = cell[k];
    }
    for (int64_t k = 0; k < scenario->features; k++) {
        const rgs_feature *feature = &scenario->feature[k];
        const rgs_labels found = {samples, feature->pieces, pieces + k * samples};
        const double total = rgs_count_classes(found, shares + feature->first_piece);
        if (total == 0)
            return RGS_FAIL(ROGSURE_ERROR_DATA, "no sample has a value of '%s'", feature->name);
        rgs_dscale(1 / total, shares + feature->first_piece, feature->pieces);
        if (feature->sensor >= 0)
            *labels++ = found;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_events_name_places(rogsure_events *events, rgs_arena *arena)
{
    for (int64_t r = 0; r < events->inputs.views; r++) {
        const char *name = rogsure_scenario_name(&events->scenario, ROGSURE_SCENARIO_SENSOR, r);
        RGS_TRY(rgs_names_copy(&name, 1, arena, &events->inputs.view[r].place));
    }
    return ROGSURE_OK;
}

static rogsure_status learn(rgs_context *context, const rogsure_data *data, const double *values,
                            rgs_arena *memory, rogsure_events *events)
{
    const rogsure_scenario *scenario = &events->scenario;
    RGS_TRY(rgs_learner_outline(scenario, &events->learner));
    RGS_SCRATCH(scratch);
    rgs_labels labels[ROGSURE_SCENARIO_MAX_FEATURES] = {0};
    events->shares = RGS_ALLOC(memory, double, scenario->pieces);
    RGS_TRY(memory->status);
    RGS_TRY(read_values(scenario, values, data->samples, &scratch, events->shares, labels));
    events->rho = rgs_option_number(context->config, RGS_OPT_EVENTS_RHO);
    if (isnan(events->rho))
        RGS_TRY(rgs_mean_association(context, scenario, values, data->samples, &events->rho));
    RGS_TRY(rgs_report_number(context, "events_rho", events->rho));
    RGS_TRY(rgs_learner_fit(context, data, labels, memory, &events->learner));
    RGS_TRY(rgs_inputs_learn(context, data, labels[0].of, memory, &events->inputs));
    return rgs_events_name_places(events, memory);
}

rogsure_status rogsure_events_fit(const rogsure_scenario *scenario, const rogsure_data *data,
                                  const double *values, int64_t length,
                                  const rogsure_config *config, rogsure_events **events,
                                  rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE_OUTPUT(events);
    RGS_REQUIRE(scenario);
    RGS_REQUIRE(data);
    RGS_REQUIRE(values);
    RGS_SCRATCH(scratch);
    rogsure_data arranged;
    RGS_TRY(arrange(scenario, data, &scratch, &arranged));
    RGS_TRY(rgs_check_length("values", length, data->samples * scenario->features));
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(memory);
    rogsure_events fitted = {0};
    RGS_TRY(rgs_scenario_parse(scenario->text, scenario->size, &memory, &fitted.scenario));
    RGS_TRY(learn(&context, &arranged, values, &memory, &fitted));
    RGS_TRY(RGS_PUBLISH(&fitted, &memory, events));
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}

void rogsure_events_free(rogsure_events *events)
{
    if (events)
        rgs_arena_free(&events->memory);
}

rogsure_status rogsure_events_scenario(const rogsure_events *events,
                                       const rogsure_scenario **scenario)
{
    RGS_REQUIRE_OUTPUT(scenario);
    RGS_REQUIRE(events);
    *scenario = &events->scenario;
    return ROGSURE_OK;
}

rogsure_status rogsure_events_rho(const rogsure_events *events, double *rho)
{
    RGS_REQUIRE(events);
    RGS_REQUIRE(rho);
    *rho = events->rho;
    return ROGSURE_OK;
}

rogsure_status rogsure_events_columns(const rogsure_events *events, int64_t sensor,
                                      int64_t *columns)
{
    RGS_REQUIRE(events);
    RGS_REQUIRE(columns);
    RGS_TRY(rgs_check_index("sensor", sensor, events->learner.sensors));
    *columns = events->inputs.view[sensor].heading.columns;
    return ROGSURE_OK;
}

rogsure_status rogsure_events_inputs(const rogsure_events *events, const rogsure_inputs **inputs)
{
    RGS_REQUIRE_OUTPUT(inputs);
    RGS_REQUIRE(events);
    *inputs = &events->inputs;
    return ROGSURE_OK;
}

rogsure_status rogsure_events_predict(const rogsure_events *events, const rogsure_data *data,
                                      const rogsure_config *config, double *pieces,
                                      int64_t pieces_length, double *objects,
                                      int64_t objects_length, int32_t *decisions, int64_t samples)
{
    RGS_REQUIRE(events);
    RGS_REQUIRE(data);
    const rogsure_scenario *scenario = &events->scenario;
    RGS_TRY(rgs_check_length("decisions", samples, data->samples));
    RGS_TRY(rgs_check_fusion(scenario, pieces, pieces_length, objects, objects_length, samples));
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rogsure_data matched;
    RGS_TRY(rgs_inputs_match(&events->inputs, data, "the model", &scratch, &matched));
    const int64_t length = samples * scenario->pieces;
    if (!pieces)
        pieces = RGS_ALLOC_RAW(&scratch, double, length);
    RGS_TRY(scratch.status);
    const rgs_matrix rows = {samples, scenario->pieces, pieces};
    if (events->learner.features < scenario->features) /* the others keep their shares */
        for (int64_t i = 0; i < samples; i++)
            memcpy(rgs_row(&rows, i), events->shares, (size_t)rows.columns * sizeof *pieces);
    RGS_TRY(rgs_learner_predict(&context, &events->learner, &matched, rows));
    if (!objects && !decisions)
        return ROGSURE_OK;
    const double rho = rgs_option_or(config, RGS_OPT_EVENTS_RHO, events->rho);
    return rgs_fuse_events(&context, scenario, pieces, samples, rho, objects, decisions);
}
