/* The handle of a scenario. */
#include "events/scenario.h"

rogsure_status rogsure_scenario_parse(const char *text, int64_t size, rogsure_scenario **scenario)
{
    RGS_REQUIRE_OUTPUT(scenario);
    RGS_REQUIRE(text);
    RGS_WITHOUT_TRAPS();
    RGS_SCRATCH(memory);
    rogsure_scenario parsed;
    RGS_TRY(rgs_scenario_parse(text, size, &memory, &parsed));
    return RGS_PUBLISH(&parsed, &memory, scenario);
}

void rogsure_scenario_free(rogsure_scenario *scenario)
{
    if (scenario)
        rgs_arena_free(&scenario->memory);
}

rogsure_status rogsure_scenario_shape(const rogsure_scenario *scenario, int64_t *sensors,
                                      int64_t *features, int64_t *pieces, int64_t *objects)
{
    RGS_REQUIRE(scenario);
    rgs_give(sensors, scenario->sensors);
    rgs_give(features, scenario->features);
    rgs_give(pieces, scenario->pieces);
    rgs_give(objects, scenario->objects);
    return ROGSURE_OK;
}

const char *rogsure_scenario_name(const rogsure_scenario *scenario, rogsure_scenario_part part,
                                  int64_t index)
{
    if (!scenario || index < 0)
        return NULL;
    switch (part) {
    case ROGSURE_SCENARIO_SENSOR:
        return index < scenario->sensors ? scenario->sensor_name[index] : NULL;
    case ROGSURE_SCENARIO_FEATURE:
        return index < scenario->features ? scenario->feature[index].name : NULL;
    case ROGSURE_SCENARIO_PIECE:
        return index < scenario->pieces ? scenario->piece_name[index] : NULL;
    case ROGSURE_SCENARIO_OBJECT:
        return index <= scenario->objects ? scenario->object_name[index] : NULL;
    }
    return NULL;
}

const char *rogsure_scenario_text(const rogsure_scenario *scenario)
{
    return scenario ? scenario->text : NULL;
}

rogsure_status rogsure_scenario_feature(const rogsure_scenario *scenario, int64_t feature,
                                        int64_t *sensor, int64_t *first_piece, int64_t *pieces,
                                        int32_t *classes)
{
    RGS_REQUIRE(scenario);
    RGS_TRY(rgs_check_index("feature", feature, scenario->features));
    rgs_give(sensor, scenario->feature[feature].sensor);
    rgs_give(first_piece, scenario->feature[feature].first_piece);
    rgs_give(pieces, scenario->feature[feature].pieces);
    if (classes)
        *classes = scenario->feature[feature].intervals == 0;
    return ROGSURE_OK;
}
