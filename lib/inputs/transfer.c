/* Saving and loading a model's inputs: see docs/format.md. */
#include "core/numbers.h"
#include "core/storage.h"
#include "inputs/inputs.h"

rogsure_status rgs_transfer_classes(rgs_archive *archive, rogsure_inputs *inputs)
{
    /* The format is settled here, before any part that depends on it. */
    const bool recorded = rgs_archive_has_format(archive, 2, inputs->recorded);
    if (archive->arena)
        inputs->recorded = recorded;
    else
        archive->named = inputs->classes.count > 0;
    return archive->named ? rgs_transfer_names(archive, &inputs->classes) : ROGSURE_OK;
}

/* Sets *features to the number that the columns come to. */
static rogsure_status transfer_categories(rgs_archive *archive, rgs_known_view *view,
                                          int64_t *features)
{
    rgs_heading *heading = &view->heading;
    bool present = heading->categories != NULL;
    RGS_TRY(rgs_transfer_flag(archive, &present));
    *features = present ? 0 : heading->columns;
    if (!present)
        return ROGSURE_OK;
    RGS_TRY(
        rgs_make_room(archive, (void **)&heading->categories, heading->columns, sizeof(rgs_names)));
    for (int64_t c = 0; c < heading->columns; c++) {
        RGS_TRY(rgs_transfer_names(archive, &heading->categories[c]));
        *features += rgs_column_width(heading, c);
    }
    RGS_TRY(rgs_make_room(archive, (void **)&view->seen, *features, sizeof(bool)));
    for (int64_t j = 0; j < *features; j++)
        RGS_TRY(rgs_transfer_flag(archive, &view->seen[j]));
    return ROGSURE_OK;
}

static rogsure_status transfer_profile(rgs_archive *archive, rgs_known_view *view)
{
    rgs_profile *profile = &view->profile;
    const int64_t width = RGS_MIN(view->features, RGS_PROFILE_WIDTH);
    bool present = profile->width > 0;
    RGS_TRY(rgs_transfer_flag(archive, &present));
    if (!present)
        return ROGSURE_OK;
    if (archive->arena)
        profile->width = width;
    RGS_TRY(rgs_transfer_flag(archive, &profile->folded));
    RGS_TRY(rgs_transfer_double(archive, &profile->unit));
    RGS_TRY(rgs_transfer_doubles(archive, &profile->mean, width));
    RGS_TRY(rgs_transfer_doubles(archive, &profile->deviation, width));
    RGS_TRY(rgs_transfer_integer(archive, &profile->rank, 0, RGS_PROFILE_RANK));
    RGS_TRY(rgs_transfer_floats(archive, &profile->axes, profile->rank * width));
    for (int kind = 0; kind < RGS_MISFITS; kind++)
        RGS_TRY(rgs_transfer_double(archive, &profile->usual[kind]));
    return ROGSURE_OK;
}

static rogsure_status transfer_view(rgs_archive *archive, rgs_known_view *view)
{
    rgs_heading *heading = &view->heading;
    int64_t features;
    RGS_TRY(rgs_transfer_names(archive, &heading->name));
    RGS_TRY(rgs_transfer_names(archive, &heading->settings));
    RGS_TRY(rgs_transfer_integer(archive, &heading->columns, 1, view->features));
    RGS_TRY(rgs_transfer_names(archive, &heading->column_names));
    RGS_TRY(transfer_categories(archive, view, &features));
    const int64_t named = heading->column_names.count;
    if (features != view->features || (named != 0 && named != heading->columns))
        return rgs_archive_damaged(archive, "its names do not match its features");
    return transfer_profile(archive, view);
}

rogsure_status rgs_transfer_inputs(rgs_archive *archive, rogsure_inputs *inputs, int64_t views,
                                   int64_t (*features)(const void *model, int64_t view),
                                   const void *model)
{
    if (archive->arena) {
        inputs->views = views;
        inputs->view = RGS_ALLOC(archive->arena, rgs_known_view, views);
        RGS_TRY(archive->arena->status);
        for (int64_t t = 0; t < views; t++)
            inputs->view[t].features = inputs->view[t].heading.columns = features(model, t);
    }
    for (int64_t t = 0; inputs->recorded && t < views; t++)
        RGS_TRY(transfer_view(archive, &inputs->view[t]));
    return ROGSURE_OK;
}
