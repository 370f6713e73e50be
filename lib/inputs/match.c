/* Matching new data to a model's inputs: first the views, then their columns and categories. */
#include <string.h>

#include "core/numbers.h"
#include "inputs/inputs.h"

#define REFUSE(...) RGS_FAIL(ROGSURE_ERROR_ARGUMENT, __VA_ARGS__)

typedef struct matching {
    const rogsure_inputs *inputs;
    const rogsure_data *data;
    const char *model;
    rgs_arena *arena;
} matching;

/* Reasons to pair two views, the best first. */
typedef enum reason { SAME_PLACE, SAME_NAME, SAME_COLUMNS, HAS_COLUMNS, LEFT_OVER } reason;

static bool both_have(rgs_names a, rgs_names b)
{
    return a.count > 0 && b.count > 0;
}

/* Pairs the columns by name. Sets *lacking to the first known one that is not given, or to -1. */
static rogsure_status pair_columns(const rgs_heading *known, const rgs_heading *given,
                                   rgs_arena *arena, int64_t **places, int64_t *lacking)
{
    RGS_TRY(rgs_names_pair(known->column_names, given->column_names, arena, places));
    *lacking = -1;
    for (int64_t c = known->columns - 1; c >= 0; c--)
        *lacking = (*places)[c] < 0 ? c : *lacking;
    return ROGSURE_OK;
}

static rogsure_status may_pair(const rgs_known_view *view, const rgs_heading *given, reason why,
                               bool *may)
{
    const rgs_heading *known = &view->heading;
    if (why == SAME_PLACE) {
        *may = view->place.count > 0 && rgs_names_equal(view->place, given->name);
        return ROGSURE_OK;
    }
    *may = why == LEFT_OVER;
    if (both_have(known->name, given->name)) {
        *may = rgs_names_equal(known->name, given->name);
        return ROGSURE_OK;
    }
    if (why == SAME_NAME || why == LEFT_OVER ||
        !both_have(known->column_names, given->column_names))
        return ROGSURE_OK;
    *may = rgs_names_equal(known->column_names, given->column_names);
    if (*may || (why == SAME_COLUMNS && known->columns != given->columns))
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    int64_t *places, lacking;
    RGS_TRY(pair_columns(known, given, &scratch, &places, &lacking));
    *may = lacking < 0;
    return ROGSURE_OK;
}

/* Fills those of `views` that are still empty. Views in their own places have the first claim, and
 * those left over keep their order. */
static rogsure_status pair_views(const matching *m, reason why, bool *taken, rgs_view *views)
{
    for (int anywhere = why == LEFT_OVER; anywhere < 2; anywhere++)
        for (int64_t t = 0; t < m->inputs->views; t++) {
            const int64_t end = anywhere ? m->data->views : RGS_MIN(t + 1, m->data->views);
            for (int64_t v = anywhere ? 0 : t; views[t].features == 0 && v < end; v++) {
                if (taken[v])
                    continue;
                RGS_TRY(may_pair(&m->inputs->view[t], &m->data->view[v].heading, why, &taken[v]));
                if (taken[v])
                    views[t] = m->data->view[v];
            }
        }
    return ROGSURE_OK;
}

/* The first of the model's views that has no partner, or -1. */
static int64_t first_unpaired(const matching *m, const rgs_view *views)
{
    for (int64_t t = 0; t < m->inputs->views; t++)
        if (views[t].features == 0)
            return t;
    return -1;
}

/* Further views are ignored only if names say which they are. */
static rogsure_status match_views(const matching *m, rgs_view *views)
{
    bool taken[ROGSURE_MAX_VIEWS] = {false};
    RGS_TRY(pair_views(m, SAME_PLACE, taken, views));
    RGS_TRY(pair_views(m, SAME_NAME, taken, views));
    if (first_unpaired(m, views) < 0)
        return ROGSURE_OK;
    for (reason why = SAME_COLUMNS; why <= LEFT_OVER; why++)
        RGS_TRY(pair_views(m, why, taken, views));
    const int64_t t = first_unpaired(m, views);
    const bool by_name = t >= 0 && m->data->views > 0 &&
                         both_have(m->inputs->view[t].heading.name, m->data->view[0].heading.name);
    if (!by_name && m->data->views != m->inputs->views)
        return REFUSE("the data has %" PRId64 " views, but %s has %" PRId64, m->data->views,
                      m->model, m->inputs->views);
    return t < 0 ? ROGSURE_OK
                 : REFUSE("the data has no view %s, which %s needs",
                          rgs_view_title(&m->inputs->view[t].heading, t).text, m->model);
}

/* A line of settings. */
typedef struct setting {
    const char *text;
    int length;
} setting;

static setting next_setting(setting last)
{
    const char *text = last.text + last.length;
    text += strspn(text, "\r\n");
    return (setting){text, (int)strcspn(text, "\r\n")};
}

/* Only keys that both sides have are compared, since a later release may add some. */
static rogsure_status compare_settings(const matching *m, const rgs_heading *known,
                                       const rgs_view *view)
{
    if (!both_have(known->settings, view->heading.settings))
        return ROGSURE_OK;
    for (setting fitted = {known->settings.at[0], 0}; (fitted = next_setting(fitted)).length > 0;)
        for (setting given = {view->heading.settings.at[0], 0};
             (given = next_setting(given)).length > 0;) {
            if (strncmp(given.text, fitted.text, strcspn(fitted.text, "=") + 1) != 0)
                continue;
            if (given.length == fitted.length &&
                memcmp(given.text, fitted.text, (size_t)given.length) == 0)
                break;
            return REFUSE("view %s was made with %.*s, but %s was fitted with %.*s: make its "
                          "features again with %.*s",
                          rgs_view_title(&view->heading, view->number).text, given.length,
                          given.text, m->model, fitted.length, fitted.text, fitted.length,
                          fitted.text);
        }
    return ROGSURE_OK;
}

/* A model without names or categories may have been fitted on the numbers of a table alone. */
static rogsure_status place_by_position(const matching *m, const rgs_heading *known,
                                        const rgs_view *view, int64_t **places)
{
    const rgs_heading *given = &view->heading;
    *places = RGS_ALLOC_RAW(m->arena, int64_t, given->columns);
    RGS_TRY(m->arena->status);
    const bool all =
        known->categories || known->column_names.count > 0 || known->columns == given->columns;
    int64_t count = 0;
    for (int64_t c = 0; c < given->columns; c++)
        if (all || rgs_categories(given, c).count == 0)
            (*places)[count++] = c;
    if (count != known->columns)
        return REFUSE("view %s has %" PRId64 " features, but %s has %" PRId64,
                      rgs_view_title(given, view->number).text, given->columns, m->model,
                      known->columns);
    return ROGSURE_OK;
}

/* Finds the caller's column for each of the model's. */
static rogsure_status place_columns(const matching *m, const rgs_heading *known,
                                    const rgs_view *view, int64_t **places)
{
    if (!both_have(known->column_names, view->heading.column_names))
        return place_by_position(m, known, view, places);
    int64_t lacking;
    RGS_TRY(pair_columns(known, &view->heading, m->arena, places, &lacking));
    if (lacking >= 0)
        return REFUSE("view %s has no column %s, which %s needs",
                      rgs_view_title(&view->heading, view->number).text,
                      rgs_column_title(known, lacking).text, m->model);
    return ROGSURE_OK;
}

/* A column in which everything is missing passes for either sort. */
static rogsure_status check_sort(const matching *m, const rgs_view *view, int64_t column,
                                 const rgs_route *route)
{
    const char *const sorts[] = {"numbers", "categories"};
    const bool given = route->codes > 0, fitted = route->indicators > 0;
    for (int64_t i = 0; given != fitted && i < m->data->samples; i++)
        if (view->offsets || !isnan(rgs_view_entry(view, i, column)))
            return REFUSE("column %s of view %s holds %s, but %s was fitted on %s",
                          rgs_column_title(&view->heading, column).text,
                          rgs_view_title(&view->heading, view->number).text, sorts[given], m->model,
                          sorts[fitted]);
    return ROGSURE_OK;
}

static rogsure_status route_column(const matching *m, const rgs_known_view *known, int64_t c,
                                   const rgs_view *view, int64_t column, rgs_route *route)
{
    const rgs_heading *given = &view->heading;
    const bool has_fitted_codes =
        !given->categories && given->column_names.count == 0 && !view->offsets;
    const rgs_names fitted = rgs_categories(&known->heading, c);
    const rgs_names codes = has_fitted_codes ? fitted : rgs_categories(given, column);
    route->indicators = fitted.count;
    route->codes = codes.count;
    if (!both_have(fitted, codes))
        return check_sort(m, view, column, route);
    int64_t *category;
    RGS_TRY(rgs_names_pair(codes, fitted, m->arena, &category));
    for (int64_t code = 0; code < codes.count; code++)
        if (category[code] >= 0 && !known->seen[route->feature + category[code]])
            category[code] = -1;
    route->category = category;
    return ROGSURE_OK;
}

static bool needs_no_route(const rgs_heading *known, const rgs_heading *given)
{
    return !known->categories && !given->categories && known->columns == given->columns &&
           (!both_have(known->column_names, given->column_names) ||
            rgs_names_equal(known->column_names, given->column_names));
}

static rogsure_status route_view(const matching *m, const rgs_known_view *known, rgs_view *view)
{
    const rgs_heading *heading = &known->heading;
    if (needs_no_route(heading, &view->heading))
        return ROGSURE_OK;
    int64_t *places;
    RGS_TRY(place_columns(m, heading, view, &places));
    rgs_route *route = RGS_ALLOC_RAW(m->arena, rgs_route, view->heading.columns);
    RGS_TRY(m->arena->status);
    for (int64_t column = 0; column < view->heading.columns; column++)
        route[column] = (rgs_route){.feature = -1};
    for (int64_t c = 0, next = 0; c < heading->columns; next += rgs_column_width(heading, c++)) {
        route[places[c]].feature = next;
        RGS_TRY(route_column(m, known, c, view, places[c], &route[places[c]]));
    }
    view->route = route;
    view->features = known->features;
    return ROGSURE_OK;
}

rogsure_status rgs_inputs_match(const rogsure_inputs *inputs, const rogsure_data *data,
                                const char *model, rgs_arena *arena, rogsure_data *matched)
{
    const matching m = {inputs, data, model, arena};
    rogsure_data found = {.samples = data->samples,
                          .views = inputs->views,
                          .view = RGS_ALLOC(arena, rgs_view, inputs->views)};
    RGS_TRY(arena->status);
    RGS_TRY(match_views(&m, found.view));
    for (int64_t t = 0; t < found.views; t++) {
        RGS_TRY(compare_settings(&m, &inputs->view[t].heading, &found.view[t]));
        RGS_TRY(route_view(&m, &inputs->view[t], &found.view[t]));
        found.features += found.view[t].features;
    }
    *matched = found;
    return ROGSURE_OK;
}
