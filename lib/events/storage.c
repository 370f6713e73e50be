/* Saving and loading a fitted scenario: see docs/format.md. */
#include "events/events.h"

#include <math.h>

#include "core/storage.h"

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

static bool are_distributions(const rogsure_scenario *scenario, const double *shares)
{
    for (int64_t k = 0; k < scenario->features; k++) {
        double sum = 0;
        for (int64_t j = 0; j < scenario->feature[k].pieces; j++, shares++)
            sum += *shares < 0 ? INFINITY : *shares;
        if (fabs(sum - 1) > 1e-9)
            return false;
    }
    return true;
}

static rogsure_status transfer_events(rgs_archive *archive, void *object)
{
    rogsure_events *events = object;
    RGS_TRY(transfer_scenario(archive, &events->scenario));
    RGS_TRY(rgs_transfer_double(archive, &events->rho));
    if (events->rho < 0 || events->rho > 1)
        return rgs_archive_damaged(archive, "its rho is out of range");
    RGS_TRY(rgs_transfer_doubles(archive, &events->shares, events->scenario.pieces));
    if (!are_distributions(&events->scenario, events->shares))
        return rgs_archive_damaged(archive, "a feature's shares do not sum to 1");
    RGS_TRY(rgs_learner_transfer(archive, &events->learner));
    if (!agree(&events->scenario, &events->learner))
        return rgs_archive_damaged(archive, "its classifiers do not match its scenario");
    return ROGSURE_OK;
}

/* rogsure_events_save, _load, _save_memory and _load_memory */
RGS_DEFINE_STORAGE(events, ROGSURE_SAVED_EVENTS, transfer_events, RGS_PUBLISH)
