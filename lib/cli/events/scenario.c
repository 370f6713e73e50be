#include "scenario.h"

#include "../fail.h"

rogsure_scenario *scenario_parse(const file *source)
{
    rogsure_scenario *scenario;
    check_file(source->path,
               rogsure_scenario_parse(source->bytes, (int64_t)source->size, &scenario));
    return scenario;
}

static texts names_of(const rogsure_scenario *scenario, rogsure_scenario_part part)
{
    texts names = {0};
    for (const char *name; (name = rogsure_scenario_name(scenario, part, names.count));)
        texts_add_copy(&names, name);
    return names;
}

outline outline_of(const rogsure_scenario *scenario)
{
    outline names = {.scenario = scenario,
                     .sensors = names_of(scenario, ROGSURE_SCENARIO_SENSOR),
                     .features = names_of(scenario, ROGSURE_SCENARIO_FEATURE),
                     .objects = names_of(scenario, ROGSURE_SCENARIO_OBJECT)};
    for (int64_t k = 0; k < names.features.count; k++)
        for (int64_t left = feature_at(&names, k).pieces; left > 0; left--)
            texts_add(&names.pieces, format_text("%s:%s", names.features.item[k],
                                                 piece_name(&names, names.pieces.count)));
    return names;
}

void outline_free(outline *names)
{
    texts_free(&names->sensors);
    texts_free(&names->features);
    texts_free(&names->pieces);
    texts_free(&names->objects);
}

feature feature_at(const outline *names, int64_t index)
{
    feature found;
    check(rogsure_scenario_feature(names->scenario, index, &found.sensor, &found.first_piece,
                                   &found.pieces, &found.has_classes));
    return found;
}

const char *piece_name(const outline *names, int64_t piece)
{
    return rogsure_scenario_name(names->scenario, ROGSURE_SCENARIO_PIECE, piece);
}
