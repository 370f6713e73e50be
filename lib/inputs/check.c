/* The warnings about a batch of new data. */
#include <string.h>

#include "core/numbers.h"
#include "core/report.h"
#include "inputs/inputs.h"

/* Of the samples that are drawn, a verdict needs so many. Swaps are sought among so many views. */
enum { DRAWN = 64, WITNESSES = 5, SWAPPED_WITHIN = 16 };

/* A sample fits far worse at this multiple of a usual misfit. */
static const double FAR = 2;

/* It favours a swap if the product of its two distances falls by this share for each view: more
 * views are more pairs that could do so by chance. */
static const double SWAP_GAIN = 0.1;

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

static bool most_fit_badly(const rgs_profile *profile, const rgs_matrix *misfits)
{
    int64_t measured = 0, far = 0;
    for (int64_t i = 0; i < misfits->rows; i++) {
        const double *misfit = rgs_row(misfits, i);
        if (isnan(misfit[RGS_MISFIT_DISTANCE]))
            continue;
        bool is_far = false;
        for (int kind = 0; kind < RGS_MISFITS; kind++)
            is_far |= misfit[kind] > FAR * profile->usual[kind];
        measured++;
        far += is_far;
    }
    return far >= WITNESSES && 2 * far > measured;
}

/* Sensors of one kind can be too alike for either to fit badly in the other's place. */
static rogsure_status warn_of_swap(rgs_context *context, const rogsure_inputs *inputs,
                                   const rogsure_data *drawn, const rgs_matrix *own, int64_t t,
                                   int64_t u)
{
    if (!own[t].values || !own[u].values || inputs->view[t].features != inputs->view[u].features)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rgs_matrix t_as_u, u_as_t;
    RGS_TRY(rgs_profile_measure(&inputs->view[u].profile, drawn, t, &scratch, &t_as_u));
    RGS_TRY(rgs_profile_measure(&inputs->view[t].profile, drawn, u, &scratch, &u_as_t));
    int64_t measured = 0, in_favour = 0;
    for (int64_t i = 0; i < drawn->samples; i++) {
        const int64_t at = i * RGS_MISFITS + RGS_MISFIT_DISTANCE;
        const double gain =
            own[t].values[at] * own[u].values[at] / (t_as_u.values[at] * u_as_t.values[at]);
        measured += !isnan(gain);
        in_favour += gain > 1 + SWAP_GAIN * (double)inputs->views;
    }
    if (in_favour < WITNESSES || 4 * in_favour <= 3 * measured)
        return ROGSURE_OK;
    return rgs_warn(context,
                    "views %s and %s fit the model worse than they would in each other's place: "
                    "check whether they are swapped",
                    rgs_view_title(&drawn->view[t].heading, drawn->view[t].number).text,
                    rgs_view_title(&drawn->view[u].heading, drawn->view[u].number).text);
}

static rogsure_status warn_of_misfits(rgs_context *context, const rogsure_inputs *inputs,
                                      const rogsure_data *data)
{
    if (data->samples < WITNESSES)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rgs_matrix *misfits = RGS_ALLOC(&scratch, rgs_matrix, data->views);
    rgs_drawn drawn;
    RGS_TRY(rgs_draw_samples(data, NULL, DRAWN, &scratch, &drawn));
    for (int64_t t = 0; t < data->views; t++) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        const rgs_profile *profile = &inputs->view[t].profile;
        if (profile->width == 0)
            continue;
        RGS_TRY(rgs_profile_measure(profile, &drawn.data, t, &scratch, &misfits[t]));
        if (most_fit_badly(profile, &misfits[t]))
            RGS_TRY(rgs_warn(context,
                             "view %s fits the model far worse than the training data did, so the "
                             "results may be wrong: check the order of the views and columns, "
                             "and their units",
                             rgs_view_title(&data->view[t].heading, data->view[t].number).text));
        for (int64_t u = RGS_MAX(t - SWAPPED_WITHIN, 0); u < t; u++)
            RGS_TRY(warn_of_swap(context, inputs, &drawn.data, misfits, u, t));
    }
    return ROGSURE_OK;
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
    RGS_TRY(warn_of_misfits(&context, inputs, &matched));
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}
