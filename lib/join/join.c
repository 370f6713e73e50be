/* Deciding how each list pairs with the samples so far, and saying what came of it. */
#include <rogsure/join.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "core/report.h"
#include "join/match.h"

typedef struct row_list {
    const char *name;
    rgs_ids ids;
    int64_t *sample; /* of each row, or -1 */
    bool are_named, by_numbers;
    const struct row_list *twin; /* whose rows it pairs with by position, or NULL */
} row_list;

/* Room for the most views, and for as many lists of labels. */
enum { MOST_LISTS = 2 * ROGSURE_MAX_VIEWS };

struct rogsure_join {
    rgs_arena memory;
    row_list *list;
    int64_t lists, views; /* the views come first */
    rgs_ids samples;
    const row_list *guide; /* the view that gave the first samples their IDs, or NULL */
};

rogsure_status rogsure_join_create(rogsure_join **join)
{
    RGS_REQUIRE_OUTPUT(join);
    RGS_SCRATCH(memory);
    const rogsure_join fresh = {.list = RGS_ALLOC_RAW(&memory, row_list, MOST_LISTS)};
    return RGS_PUBLISH(&fresh, &memory, join);
}

void rogsure_join_free(rogsure_join *join)
{
    if (join)
        rgs_arena_free(&join->memory);
}

static rogsure_status copy_ids(rgs_arena *arena, rgs_ids *ids)
{
    rgs_names copies;
    RGS_TRY(rgs_names_copy(ids->item, ids->count, arena, &copies));
    ids->item = copies.at;
    return ROGSURE_OK;
}

static bool counts_rows(rgs_ids ids)
{
    const int64_t start = strcmp(ids.item[0], "1") == 0;
    for (int64_t i = 0; i < ids.count; i++) {
        char *end;
        if (strtoll(ids.item[i], &end, 10) != start + i || end == ids.item[i] || *end)
            return false;
    }
    return true;
}

static bool are_equal(rgs_ids a, rgs_ids b)
{
    for (int64_t i = 0; a.count == b.count && i < a.count; i++)
        if (strcmp(a.item[i], b.item[i]) != 0)
            return false;
    return a.count == b.count;
}

static rogsure_status pair_by_position(const rogsure_join *join, row_list *fresh)
{
    for (const row_list *other = join->list; other < join->list + join->lists; other++)
        if (other->ids.count == fresh->ids.count) {
            fresh->twin = other;
            fresh->sample = other->sample;
            return ROGSURE_OK;
        }
    return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                    "%.150s has %" PRId64 " rows, but %.150s has %" PRId64
                    ": without IDs in both, each needs one row per sample",
                    fresh->name, fresh->ids.count, join->list->name, join->list->ids.count);
}

static rogsure_status refuse_repeat(const row_list *owner, int64_t row, const row_list *other)
{
    if (!*owner->ids.item[row])
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "%.150s has no ID in row %" PRId64
                        " (counted from 1), so its rows cannot be paired with those of %.150s",
                        owner->name, row + 1, other->name);
    return RGS_FAIL(ROGSURE_ERROR_DATA,
                    "%.150s repeats the ID '%.60s', so its rows cannot be paired with those of "
                    "%.150s",
                    owner->name, owner->ids.item[row], other->name);
}

static rogsure_status pair_by_ids(const rogsure_join *join, rgs_arena *arena, row_list *fresh)
{
    const row_list *guide = join->guide;
    const bool guide_counts = counts_rows(guide->ids), fresh_counts = counts_rows(fresh->ids);
    const bool are_as_long = guide->ids.count == fresh->ids.count;
    const row_list *doubted = guide_counts && !guide->are_named   ? guide
                              : fresh_counts && !fresh->are_named ? fresh
                                                                  : NULL;
    if (are_equal(guide->ids, fresh->ids) ||
        (guide_counts && fresh_counts && (are_as_long || doubted)))
        return pair_by_position(join, fresh);

    bool expects_numbers = false;
    for (int64_t l = 0; l < join->lists; l++)
        expects_numbers |= join->list[l].by_numbers;
    rgs_match match;
    RGS_TRY(rgs_match_ids(join->samples, fresh->ids, expects_numbers, arena, &match));
    const bool has_repeats = match.known_repeat >= 0 || match.new_repeat >= 0;
    if ((guide_counts || fresh_counts) && are_as_long && (match.shared == 0 || has_repeats))
        return pair_by_position(join, fresh);
    if (has_repeats) /* only the guide can have brought a repeat to the samples */
        return match.new_repeat >= 0 ? refuse_repeat(fresh, match.new_repeat, guide)
                                     : refuse_repeat(guide, match.known_repeat, fresh);
    if (match.shared == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "%.150s and %.150s have no ID in common: the first are '%.60s' and '%.60s'",
                        guide->name, fresh->name, *guide->ids.item, *fresh->ids.item);
    if (doubted && are_as_long && match.shared < fresh->ids.count)
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "the IDs of %.150s may be mere row numbers, and %.150s shares only %" PRId64
                        " of them; give them a name such as 'id' if they are IDs, or else remove "
                        "them",
                        doubted->name, (doubted == guide ? fresh : guide)->name, match.shared);
    fresh->sample = match.place;
    fresh->by_numbers = match.by_numbers;
    return ROGSURE_OK;
}

/* Makes a sample of each row that has none yet. */
static rogsure_status add_samples(row_list *view, rgs_arena *arena, rgs_ids *samples)
{
    const rgs_ids known = *samples;
    for (int64_t i = 0; i < view->ids.count; i++)
        if (view->sample[i] < 0)
            view->sample[i] = samples->count++;
    RGS_TRY(rgs_check_count("samples", samples->count, ROGSURE_MAX_SAMPLES));
    if (samples->count == known.count || !view->ids.item)
        return ROGSURE_OK;
    const char **ids = RGS_ALLOC_RAW(arena, const char *, samples->count);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < view->ids.count; i++)
        ids[view->sample[i]] = view->ids.item[i];
    for (int64_t s = 0; s < known.count; s++)
        ids[s] = known.item[s];
    samples->item = ids;
    return ROGSURE_OK;
}

static rogsure_status pair(const rogsure_join *join, rgs_arena *arena, row_list *fresh)
{
    if (join->guide && fresh->ids.item)
        return pair_by_ids(join, arena, fresh);
    if (join->lists > 0)
        return pair_by_position(join, fresh);
    fresh->sample = RGS_ALLOC_RAW(arena, int64_t, fresh->ids.count);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < fresh->ids.count; i++)
        fresh->sample[i] = -1;
    return ROGSURE_OK;
}

/* A view that pairs by position lends the samples its IDs, if they have nothing better. */
static bool has_better_ids(const rogsure_join *join, const row_list *view)
{
    if (!view->ids.item || !join->guide)
        return view->ids.item != NULL;
    return view->twin && view->ids.count == join->samples.count && counts_rows(join->samples) &&
           !counts_rows(view->ids);
}

rogsure_status rogsure_join_add(rogsure_join *join, rogsure_join_role role, const char *name,
                                const char *const *ids, int64_t rows, int32_t are_named)
{
    RGS_REQUIRE(join);
    RGS_REQUIRE(name);
    RGS_TRY(rgs_check_index("role", role, ROGSURE_JOIN_LABELS + 1));
    RGS_TRY(rgs_check_count("rows", rows, ROGSURE_MAX_SAMPLES));
    RGS_TRY(rgs_check_count("lists", join->lists + 1, MOST_LISTS));
    const bool is_view = role == ROGSURE_JOIN_VIEW;
    if (is_view ? join->lists > join->views : join->views == 0)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the views must be added before any labels");
    RGS_SCRATCH(memory);
    row_list fresh = {.name = RGS_CLONE(&memory, char, name, (int64_t)strlen(name) + 1),
                      .ids = {ids, rows},
                      .are_named = are_named != 0};
    RGS_TRY(ids ? copy_ids(&memory, &fresh.ids) : memory.status);
    RGS_TRY(pair(join, &memory, &fresh));
    rgs_ids samples = join->samples;
    if (is_view)
        RGS_TRY(add_samples(&fresh, &memory, &samples));
    if (is_view && has_better_ids(join, &fresh)) {
        samples = fresh.ids;
        join->guide = &join->list[join->lists];
    }
    join->samples = samples;
    join->list[join->lists++] = fresh;
    join->views += is_view;
    rgs_arena_move(&join->memory, &memory);
    return ROGSURE_OK;
}

rogsure_status rogsure_join_samples(const rogsure_join *join, int64_t *samples,
                                    const char *const **ids)
{
    RGS_REQUIRE(join);
    rgs_give(samples, join->samples.count);
    if (ids)
        *ids = join->samples.item;
    return ROGSURE_OK;
}

static bool is_in_order(const row_list *l)
{
    for (int64_t i = 0; i < l->ids.count; i++)
        if (l->sample[i] != i)
            return false;
    return true;
}

static rogsure_status tell_pairing(rgs_context *context, const rogsure_join *join,
                                   const row_list *l)
{
    bool orders_differ = false;
    for (int64_t t = 0; t < join->views; t++)
        orders_differ |= !join->list[t].twin && !is_in_order(&join->list[t]);
    char text[RGS_MESSAGE_SIZE];
    if (l->by_numbers)
        (void)snprintf(text, sizeof text, "its samples are paired by the numbers in their names");
    else if (!l->twin && !is_in_order(l))
        (void)snprintf(text, sizeof text, "its samples are put in the order of %.150s, by ID",
                       join->guide->name);
    else if (l->twin && !l->ids.item && orders_differ)
        (void)snprintf(text, sizeof text,
                       "it has no IDs, so its rows are taken to be in the order of %.150s",
                       l->twin->name);
    else
        return ROGSURE_OK;
    return rgs_report_text(context, "pairing", text);
}

static rogsure_status warn_of_absent(rgs_context *context, const rogsure_join *join, int64_t index,
                                     const int64_t *rows)
{
    int64_t absent = 0, first = 0;
    for (int64_t s = 0; s < join->samples.count; s++)
        if (rows[s] < 0 && absent++ == 0)
            first = s;
    if (absent == 0)
        return ROGSURE_OK;
    return rgs_warn(context, "%.150s lacks %" PRId64 " of the %" PRId64 " IDs, such as '%.60s'%s",
                    join->list[index].name, absent, join->samples.count, join->samples.item[first],
                    index < join->views ? "; the views are joined, and it is missing there" : "");
}

rogsure_status rogsure_join_rows(const rogsure_join *join, int64_t list, int64_t *rows,
                                 int64_t samples, rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE(join);
    RGS_REQUIRE(rows);
    RGS_TRY(rgs_check_index("list", list, join->lists));
    RGS_TRY(rgs_check_length("rows", samples, join->samples.count));
    const row_list *chosen = &join->list[list];
    for (int64_t s = 0; s < samples; s++)
        rows[s] = -1;
    for (int64_t i = 0; i < chosen->ids.count; i++)
        if (chosen->sample[i] >= 0)
            rows[chosen->sample[i]] = i;
    RGS_CONTEXT(context, NULL);
    RGS_TRY(rgs_report_number(&context, "rows", (double)chosen->ids.count));
    RGS_TRY(tell_pairing(&context, join, chosen));
    RGS_TRY(warn_of_absent(&context, join, list, rows));
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}
