/* Saving and loading a fitted scenario: see docs/format.md. */
#include "events/events.h"

#include <math.h>

#include "core/storage.h"

/* The text stands for the scenario, and is compiled anew. */
static rogsure_status transfer_scenario(rgs_archive *archive, rogsure_events *events)
{
    rogsure_scenario *scenario = &events->scenario;
    RGS_TRY(rgs_transfer_integer(archive, &scenario->size, 1, ROGSURE_SCENARIO_MAX_BYTES));
    RGS_TRY(rgs_transfer_bytes(archive, &scenario->text, scenario->size));
    if (!archive->arena)
        return ROGSURE_OK;
    rogsure_status status =
        rgs_scenario_parse(scenario->text, scenario->size, archive->arena, scenario);
    if (status == ROGSURE_OK)
        status = rgs_learner_outline(scenario, &events->learner);
    return status == ROGSURE_OK || status == ROGSURE_ERROR_MEMORY
               ? status
               : rgs_archive_damaged(archive, "its scenario has a mistake");
}

/* A number that follows from the scenario. */
static rogsure_status transfer_known(rgs_archive *archive, int64_t known)
{
    int64_t value = known;
    RGS_TRY(rgs_transfer_integer(archive, &value, 0, INT64_MAX));
    if (value != known)
        return rgs_archive_damaged(archive, "its classifiers do not match its scenario");
    return ROGSURE_OK;
}

static rogsure_status transfer_learner(rgs_archive *archive, rgs_learner *learner)
{
    RGS_TRY(transfer_known(archive, learner->sensors));
    RGS_TRY(transfer_known(archive, learner->features));
    for (int64_t k = 0; k < learner->features; k++) {
        RGS_TRY(transfer_known(archive, learner->feature[k].sensor));
        RGS_TRY(transfer_known(archive, learner->feature[k].events));
    }
    for (int64_t r = 0; r < learner->sensors; r++) {
        rgs_learnt_sensor *sensor = &learner->sensor[r];
        RGS_TRY(rgs_transfer_integer(archive, &sensor->columns, 1, ROGSURE_MAX_FEATURES));
        const int64_t weights = learner->events * (sensor->columns + 1);
        RGS_TRY(rgs_transfer_doubles(archive, &sensor->mean, sensor->columns));
        RGS_TRY(rgs_transfer_doubles(archive, &sensor->weights, weights));
    }
    const int64_t pairs = learner->features * learner->sensors;
    RGS_TRY(rgs_transfer_doubles(archive, &learner->log_prior, learner->events));
    RGS_TRY(rgs_transfer_doubles(archive, &learner->overlap, pairs * learner->sensors));
    return rgs_transfer_doubles(archive, &learner->tempering, pairs);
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

static int64_t features_of(const void *model, int64_t sensor)
{
    return ((const rgs_learner *)model)->sensor[sensor].columns;
}

static rogsure_status transfer_events(rgs_archive *archive, void *object)
{
    rogsure_events *events = object;
    RGS_TRY(rgs_transfer_classes(archive, &events->inputs));
    RGS_TRY(transfer_scenario(archive, events));
    RGS_TRY(rgs_transfer_double(archive, &events->rho));
    if (events->rho < 0 || events->rho > 1)
        return rgs_archive_damaged(archive, "its rho is out of range");
    RGS_TRY(rgs_transfer_doubles(archive, &events->shares, events->scenario.pieces));
    if (!are_distributions(&events->scenario, events->shares))
        return rgs_archive_damaged(archive, "a feature's shares do not sum to 1");
    rgs_learner *learner = &events->learner;
    RGS_TRY(transfer_learner(archive, learner));
    RGS_TRY(rgs_transfer_inputs(archive, &events->inputs, learner->sensors, features_of, learner));
    return archive->arena ? rgs_events_name_places(events, archive->arena) : ROGSURE_OK;
}

/* rogsure_events_save, _load, _save_memory and _load_memory */
RGS_DEFINE_STORAGE(events, ROGSURE_SAVED_EVENTS, transfer_events, RGS_PUBLISH)
