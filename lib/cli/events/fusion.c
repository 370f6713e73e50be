#include "fusion.h"

#include <stdio.h>

#include "../classes.h"
#include "../fail.h"
#include "../result.h"

static texts names_of(const rogsure_scenario *scenario, rogsure_scenario_part part)
{
    texts names = {0};
    for (const char *name; (name = rogsure_scenario_name(scenario, part, names.count));)
        texts_add_copy(&names, name);
    return names;
}

static void list_names(fusion *model)
{
    model->sensors = names_of(model->scenario, ROGSURE_SCENARIO_SENSOR);
    model->features = names_of(model->scenario, ROGSURE_SCENARIO_FEATURE);
    model->objects = names_of(model->scenario, ROGSURE_SCENARIO_OBJECT);
    for (int64_t k = 0; k < model->features.count; k++)
        for (int64_t left = feature_at(model, k).pieces; left > 0; left--)
            texts_add(&model->pieces, format_text("%s:%s", model->features.item[k],
                                                  piece_name(model, model->pieces.count)));
}

fusion fusion_parse(const file *source)
{
    fusion model = {0};
    check_file(source->path,
               rogsure_scenario_parse(source->bytes, (int64_t)source->size, &model.parsed));
    model.scenario = model.parsed;
    list_names(&model);
    return model;
}

fusion fusion_load(const saved_model *saved)
{
    saved_require(saved, ROGSURE_SAVED_EVENTS);
    const file *source = &saved->source;
    fusion model = {0};
    check_file(source->path,
               rogsure_events_load_memory(source->bytes, (int64_t)source->size, &model.events));
    check(rogsure_events_scenario(model.events, &model.scenario));
    check(rogsure_events_rho(model.events, &model.rho));
    list_names(&model);
    return model;
}

void fusion_free(fusion *model)
{
    texts_free(&model->sensors);
    texts_free(&model->features);
    texts_free(&model->pieces);
    texts_free(&model->objects);
    rogsure_scenario_free(model->parsed);
    rogsure_events_free(model->events);
}

feature feature_at(const fusion *model, int64_t index)
{
    feature found;
    check(rogsure_scenario_feature(model->scenario, index, &found.sensor, &found.first_piece,
                                   &found.pieces, &found.has_classes));
    return found;
}

const char *piece_name(const fusion *model, int64_t piece)
{
    return rogsure_scenario_name(model->scenario, ROGSURE_SCENARIO_PIECE, piece);
}

const rogsure_inputs *fusion_inputs(const fusion *model)
{
    const rogsure_inputs *inputs;
    check(rogsure_events_inputs(model->events, &inputs));
    return inputs;
}

int64_t fusion_columns(const fusion *model, int64_t sensor)
{
    int64_t columns;
    check(rogsure_events_columns(model->events, sensor, &columns));
    return columns;
}

void fusion_describe(const fusion *model, bool json)
{
    printf(json ? "{\"kind\": \"events\", \"rho\": %.17g, \"views\": ["
                : "kind: events\nrho: %.4g\n",
           model->rho);
    for (int64_t t = 0; t < model->sensors.count; t++) {
        const int64_t columns = fusion_columns(model, t);
        if (json)
            printf("%s{\"features\": %" PRId64, comma(t), columns);
        else
            printf("view %" PRId64 ": %s, %" PRId64 " column%s", t, model->sensors.item[t], columns,
                   plural(columns));
        describe_inputs(fusion_inputs(model), t, json);
    }
    if (!json) {
        print_names("pieces", &model->pieces, false);
        print_names("objects", &model->objects, false);
        printf("\n%s", rogsure_scenario_text(model->scenario));
        return;
    }
    putchar(']');
    print_names("sensors", &model->sensors, true);
    print_names("pieces", &model->pieces, true);
    print_names("objects", &model->objects, true);
    printf(", \"scenario\": ");
    print_json_text(rogsure_scenario_text(model->scenario));
}

void describe_events(const saved_model *saved, bool json)
{
    fusion model = fusion_load(saved);
    fusion_describe(&model, json);
    printf("%s", json ? "}\n" : "");
    fusion_free(&model);
}
