#include "fusion.h"

#include <stdio.h>

#include "../classes.h"
#include "../fail.h"
#include "../result.h"

fusion fusion_of(rogsure_events *events)
{
    fusion model = {.events = events};
    const rogsure_scenario *scenario;
    check(rogsure_events_scenario(events, &scenario));
    check(rogsure_events_rho(events, &model.rho));
    model.names = outline_of(scenario);
    return model;
}

fusion fusion_load(const saved_model *saved)
{
    saved_require(saved, ROGSURE_SAVED_EVENTS);
    rogsure_events *events;
    check_file(saved->source.path, rogsure_events_load_memory(
                                       saved->source.bytes, (int64_t)saved->source.size, &events));
    return fusion_of(events);
}

void fusion_free(fusion *model)
{
    outline_free(&model->names);
    rogsure_events_free(model->events);
}

int64_t fusion_columns(const fusion *model, int64_t sensor)
{
    int64_t columns;
    check(rogsure_events_columns(model->events, sensor, &columns));
    return columns;
}

void fusion_describe(const fusion *model, bool json)
{
    const outline *names = &model->names;
    printf(json ? "{\"kind\": \"events\", \"rho\": %.17g, \"views\": ["
                : "kind: events\nrho: %.4g\n",
           model->rho);
    for (int64_t t = 0; t < names->sensors.count; t++) {
        const int64_t columns = fusion_columns(model, t);
        if (json)
            printf("%s{\"features\": %" PRId64 "}", comma(t), columns);
        else
            printf("view %" PRId64 ": %s, %" PRId64 " column%s\n", t, names->sensors.item[t],
                   columns, plural(columns));
    }
    if (!json) {
        print_names("pieces", &names->pieces, false);
        print_names("objects", &names->objects, false);
        printf("\n%s", rogsure_scenario_text(names->scenario));
        return;
    }
    putchar(']');
    print_names("sensors", &names->sensors, true);
    print_names("pieces", &names->pieces, true);
    print_names("objects", &names->objects, true);
    printf(", \"scenario\": ");
    print_json_text(rogsure_scenario_text(names->scenario));
}

void describe_events(const saved_model *saved, bool json)
{
    fusion model = fusion_load(saved);
    fusion_describe(&model, json);
    printf("%s", json ? "}\n" : "");
    fusion_free(&model);
}
