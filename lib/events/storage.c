/* Saving and loading a fitted scenario: see docs/format.md. */
#include "events/events.h"

/* The text stands for the scenario, and is compiled anew. */
static rogsure_status transfer_scenario(rgs_archive *archive, rogsure_scenario *scenario)
{
    RGS_TRY(rgs_transfer_integer(archive, &scenario->size, 1, ROGSURE_SCENARIO_MAX_BYTES));
    RGS_TRY(rgs_transfer_bytes(archive, &scenario->text, scenario->size));
    if (!archive->arena)
        return ROGSURE_OK;
    const rogsure_status status =
        rgs_scenario_parse(scenario->text, scenario->size, archive->arena, scenario);
    return status == ROGSURE_OK || status == ROGSURE_ERROR_MEMORY
               ? status
               : rgs_archive_damaged(archive, "its scenario has a mistake");
}

static bool agree(const rogsure_scenario *scenario, const rgs_learner *learner)
{
    const rgs_learnt_feature *learnt = learner->feature, *end = learnt + learner->features;
    for (int64_t k = 0; k < scenario->features; k++) {
        const rgs_feature *feature = &scenario->feature[k];
        if (feature->sensor < 0)
            continue;
        if (learnt == end || learnt->sensor != feature->sensor || learnt->events != feature->pieces)
            return false;
        learnt++;
    }
    return learnt == end && learner->sensors == scenario->sensors;
}

static rogsure_status transfer_events(rgs_archive *archive, void *object)
{
    rogsure_events *events = object;
    RGS_TRY(transfer_scenario(archive, &events->scenario));
    RGS_TRY(rgs_transfer_double(archive, &events->rho));
    if (events->rho < 0 || events->rho > 1)
        return rgs_archive_damaged(archive, "its rho is out of range");
    RGS_TRY(rgs_transfer_doubles(archive, &events->shares, events->scenario.pieces));
    RGS_TRY(rgs_learner_transfer(archive, &events->learner));
    if (!agree(&events->scenario, &events->learner))
        return rgs_archive_damaged(archive, "its classifiers do not match its scenario");
    return ROGSURE_OK;
}

rogsure_status rogsure_events_save(const rogsure_events *events, const char *path)
{
    RGS_REQUIRE(events);
    RGS_REQUIRE(path);
    return rgs_save_file(RGS_ARCHIVE_EVENTS, transfer_events, events, path);
}

rogsure_status rogsure_events_save_memory(const rogsure_events *events, void *buffer,
                                          int64_t capacity, int64_t *size)
{
    RGS_REQUIRE(events);
    RGS_REQUIRE(size);
    return rgs_save_memory(RGS_ARCHIVE_EVENTS, transfer_events, events, buffer, capacity, size);
}

rogsure_status rogsure_events_load(const char *path, rogsure_events **events)
{
    RGS_REQUIRE_OUTPUT(events);
    RGS_REQUIRE(path);
    RGS_WITHOUT_TRAPS();
    RGS_SCRATCH(memory);
    rogsure_events loaded = {0};
    RGS_TRY(rgs_load_file(RGS_ARCHIVE_EVENTS, transfer_events, &loaded, &memory, path));
    return rgs_events_publish(&loaded, &memory, events);
}

rogsure_status rogsure_events_load_memory(const void *buffer, int64_t size, rogsure_events **events)
{
    RGS_REQUIRE_OUTPUT(events);
    RGS_REQUIRE(buffer);
    RGS_WITHOUT_TRAPS();
    RGS_SCRATCH(memory);
    rogsure_events loaded = {0};
    RGS_TRY(rgs_load_memory(RGS_ARCHIVE_EVENTS, transfer_events, &loaded, &memory, buffer, size));
    return rgs_events_publish(&loaded, &memory, events);
}
