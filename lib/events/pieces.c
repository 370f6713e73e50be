/* From a feature's values to its disjoint pieces, and to the object that they make true. */
#include "events/scenario.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numbers.h"

static uint64_t members_at(const rgs_feature *feature, double value)
{
    uint64_t members = 0;
    for (int64_t e = 0; e < feature->intervals; e++) {
        const rgs_interval *interval = &feature->interval[e];
        if ((interval->has_low ? value >= interval->low : value > interval->low) &&
            (interval->has_high ? value <= interval->high : value < interval->high))
            members |= rgs_interval_bit(e);
    }
    return members;
}

static int descending(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a < b) - (a > b);
}

/* Joins the members' names with '&'. NULL if the arena has failed. */
static const char *piece_name(uint64_t members, const char *const *names, int64_t intervals,
                              rgs_arena *arena)
{
    if (!members)
        return "other";
    char joined[ROGSURE_SCENARIO_MAX_INTERVALS * (ROGSURE_SCENARIO_MAX_NAME + 1) + 1];
    char *end = joined;
    for (int64_t e = 0; e < intervals; e++)
        if (members & rgs_interval_bit(e))
            end = stpcpy(stpcpy(end, "&"), names[e]);
    return RGS_CLONE(arena, char, joined + 1, end - joined);
}

rogsure_status rgs_split_intervals(rgs_feature *feature, const char *const *interval_names,
                                   rgs_arena *arena, const char **names)
{
    /* Membership changes only at an end, so the ends and their neighbours meet every piece. */
    uint64_t seen[2 * 3 * ROGSURE_SCENARIO_MAX_INTERVALS];
    int64_t probes = 0;
    for (int64_t e = 0; e < 2 * feature->intervals; e++) {
        const double end = e % 2 ? feature->interval[e / 2].high : feature->interval[e / 2].low;
        const double near[] = {nextafter(end, -INFINITY), end, nextafter(end, INFINITY)};
        for (int64_t i = 0; i < RGS_LENGTH(near); i++)
            if (isfinite(near[i]))
                seen[probes++] = members_at(feature, near[i]);
    }
    qsort(seen, (size_t)probes, sizeof *seen, descending);
    int64_t pieces = 0;
    for (int64_t i = 0; i < probes; i++)
        if (pieces == 0 || seen[i] != seen[pieces - 1])
            seen[pieces++] = seen[i];
    for (int64_t j = 0; j < pieces; j++)
        names[j] = piece_name(seen[j], interval_names, feature->intervals, arena);
    feature->pieces = pieces;
    feature->members = RGS_CLONE(arena, uint64_t, seen, pieces);
    return arena->status;
}

static int32_t piece_at(const rgs_feature *feature, double value)
{
    if (!feature->intervals)
        return (int32_t)value;
    const uint64_t members = members_at(feature, value);
    int32_t piece = 0;
    while (piece < feature->pieces - 1 && feature->members[piece] != members)
        piece++;
    return piece;
}

rogsure_status rgs_find_cell(const rogsure_scenario *scenario, const double *values, int64_t sample,
                             int32_t *cell)
{
    for (int64_t k = 0; k < scenario->features; k++) {
        const rgs_feature *feature = &scenario->feature[k];
        const double value = values[sample * scenario->features + k];
        if (isinf(value))
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "the value of '%s' in row %" PRId64 " (counted from 0) is infinite",
                            feature->name, sample);
        if (!feature->intervals &&
            (value < 0 || value >= (double)feature->pieces || value > floor(value)))
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "the value of '%s' in row %" PRId64
                            " (counted from 0) is %g, but its classes are numbered 0 to %" PRId64,
                            feature->name, sample, value, feature->pieces - 1);
        cell[k] = isnan(value) ? -1 : piece_at(feature, value);
    }
    return ROGSURE_OK;
}

static int32_t first_object(const rogsure_scenario *scenario, const int32_t *cell)
{
    for (int64_t k = 0; k < scenario->features; k++)
        if (cell[k] < 0)
            return -1;
    int32_t object = 0;
    while (!rgs_object_holds(scenario, object, cell))
        object++;
    return object;
}

rogsure_status rogsure_scenario_truth(const rogsure_scenario *scenario, const double *values,
                                      int64_t length, int32_t *decisions, int64_t samples)
{
    RGS_REQUIRE(scenario);
    RGS_REQUIRE(values);
    RGS_REQUIRE(decisions);
    RGS_TRY(rgs_check_count("samples", samples, ROGSURE_MAX_SAMPLES));
    RGS_TRY(rgs_check_length("values", length, samples * scenario->features));
    RGS_WITHOUT_TRAPS();
    int32_t cell[ROGSURE_SCENARIO_MAX_FEATURES] = {0};
    for (int64_t i = 0; i < samples; i++) {
        RGS_TRY(rgs_find_cell(scenario, values, i, cell));
        decisions[i] = first_object(scenario, cell);
    }
    return ROGSURE_OK;
}
