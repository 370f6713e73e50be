/* The warnings about a batch of new data. */
#include <string.h>

#include "core/inputs.h"
#include "core/report.h"

/* Titles for a message: the first few, and the number of all. */
typedef struct listing {
    char text[4 * sizeof(rgs_title)];
    int64_t count;
} listing;

static void list(listing *l, rgs_title title)
{
    enum { SHOWN = 3 };
    char *end = l->text + strlen(l->text);
    if (l->count < SHOWN)
        (void)stpcpy(stpcpy(end, l->count > 0 ? ", " : ""), title.text);
    else if (l->count == SHOWN)
        (void)stpcpy(end, " and others");
    l->count++;
}

static rogsure_status warn_of_unused_views(rgs_context *context, const rogsure_data *data,
                                           const rogsure_data *matched)
{
    bool used[ROGSURE_MAX_VIEWS] = {false};
    for (int64_t t = 0; t < matched->views; t++)
        used[matched->view[t].number] = true;
    for (int64_t t = 0; t < data->views; t++)
        if (!used[t])
            RGS_TRY(rgs_warn(context, "the model does not use view %s",
                             rgs_view_title(&data->view[t].heading, t).text));
    return ROGSURE_OK;
}

static rogsure_status warn_of_unseen(rgs_context *context, const rgs_heading *known,
                                     const rgs_view *view, int64_t column, int64_t samples)
{
    const rgs_route *route = &view->route[column];
    const rgs_names names =
        rgs_categories(view->heading.categories ? &view->heading : known, column);
    RGS_SCRATCH(scratch);
    bool *listed = RGS_ALLOC(&scratch, bool, route->codes);
    RGS_TRY(scratch.status);
    listing unseen = {0};
    int64_t count = 0;
    for (int64_t i = 0; i < samples; i++) {
        const double x = rgs_view_entry(view, i, column);
        if (!rgs_is_code(x, route->codes) || route->category[(int64_t)x] >= 0)
            continue;
        if (!listed[(int64_t)x])
            list(&unseen, rgs_title_of(names.at[(int64_t)x], 0));
        listed[(int64_t)x] = true;
        count++;
    }
    if (count == 0)
        return ROGSURE_OK;
    return rgs_warn(context,
                    "column %s counts as missing in %" PRId64 " of %" PRId64
                    " samples, whose categories the fit did not see: %s",
                    rgs_column_title(&view->heading, column).text, count, samples, unseen.text);
}

static rogsure_status warn_of_columns(rgs_context *context, const rgs_heading *known,
                                      const rgs_view *view, int64_t samples)
{
    listing unused = {0};
    for (int64_t c = 0; view->route && c < view->heading.columns; c++) {
        if (view->route[c].feature < 0)
            list(&unused, rgs_column_title(&view->heading, c));
        if (view->route[c].category)
            RGS_TRY(warn_of_unseen(context, known, view, c, samples));
    }
    if (unused.count == 0)
        return ROGSURE_OK;
    return rgs_warn(context, "the model does not use %" PRId64 " of the columns of view %s: %s",
                    unused.count, rgs_view_title(&view->heading, view->number).text, unused.text);
}

rogsure_status rogsure_inputs_check(const rogsure_inputs *inputs, const rogsure_data *data,
                                    const rogsure_config *config, rogsure_report **report)
{
    RGS_REQUIRE_OUTPUT(report);
    RGS_REQUIRE(inputs);
    RGS_REQUIRE(data);
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rogsure_data matched;
    RGS_TRY(rgs_inputs_match(inputs, data, "the model", &scratch, &matched));
    RGS_TRY(rgs_report_number(&context, "samples", (double)data->samples));
    RGS_TRY(warn_of_unused_views(&context, data, &matched));
    for (int64_t t = 0; t < matched.views; t++)
        RGS_TRY(
            warn_of_columns(&context, &inputs->view[t].heading, &matched.view[t], data->samples));
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}
