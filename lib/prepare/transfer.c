/* Saving, loading and copying a preparation. */
#include "prepare/prepare.h"

static rogsure_status transfer_completion(rgs_archive *archive, rgs_completion *completion,
                                          int64_t m)
{
    RGS_TRY(rgs_transfer_integer(archive, &completion->rank, 0, RGS_COMPLETION_RANK));
    RGS_TRY(rgs_transfer_doubles(archive, &completion->spread, completion->rank > 0 ? m : 0));
    RGS_TRY(rgs_transfer_doubles(archive, &completion->basis, completion->rank * m));
    return rgs_transfer_doubles(archive, &completion->ridge, completion->rank);
}

static rogsure_status transfer_intake(rgs_archive *archive, rgs_intake *intake)
{
    RGS_TRY(rgs_transfer_integer(archive, &intake->folded_from, 0, ROGSURE_MAX_FEATURES));
    RGS_TRY(rgs_transfer_integer(archive, &intake->features, 1, ROGSURE_MAX_FEATURES));
    const int64_t m = intake->features;
    RGS_TRY(rgs_transfer_flag(archive, &intake->zero_is_missing));
    RGS_TRY(rgs_gross_transfer(archive, &intake->gross, m));
    RGS_TRY(rgs_transfer_doubles(archive, &intake->origin, m));
    RGS_TRY(rgs_transfer_double(archive, &intake->gain));
    RGS_TRY(rgs_transfer_doubles(archive, &intake->mean, m));
    RGS_TRY(transfer_completion(archive, &intake->completion, m));
    RGS_TRY(rgs_transfer_integer(archive, &intake->components, 0, m));
    return rgs_transfer_doubles(archive, &intake->axes, intake->components * m);
}

static rogsure_status transfer_map(rgs_archive *archive, rgs_view_map *map)
{
    RGS_TRY(transfer_intake(archive, &map->intake));
    const int64_t m = rgs_intake_width(&map->intake);
    RGS_TRY(rgs_transfer_flag(archive, &map->root));
    RGS_TRY(rgs_transfer_flag(archive, &map->unit_first));
    bool shifted = map->shift != NULL;
    RGS_TRY(rgs_transfer_flag(archive, &shifted));
    if (shifted) {
        RGS_TRY(rgs_transfer_doubles(archive, &map->shift, m));
        RGS_TRY(rgs_transfer_doubles(archive, &map->scale, m));
    }
    RGS_TRY(rgs_transfer_double(archive, &map->lift));
    RGS_TRY(rgs_transfer_integer(archive, &map->damped, 0, map->lift == 0 ? RGS_MAX_DAMPED : 0));
    RGS_TRY(rgs_transfer_floats(archive, &map->damping, map->damped * m));
    return rgs_transfer_double(archive, &map->weight);
}

rogsure_status rgs_preparation_transfer(rgs_archive *archive, rgs_preparation *preparation)
{
    rgs_arena *loading = archive->arena;
    int64_t scaling = preparation->scaling;
    RGS_TRY(rgs_transfer_integer(archive, &scaling, RGS_SCALING_RAW, RGS_SCALING_CLOUD));
    RGS_TRY(rgs_transfer_integer(archive, &preparation->views, 1, ROGSURE_MAX_VIEWS));
    if (loading) {
        preparation->scaling = (rgs_scaling)scaling;
        preparation->view = RGS_ALLOC(loading, rgs_view_map, preparation->views);
        RGS_TRY(loading->status);
    }
    for (int64_t t = 0; t < preparation->views; t++)
        RGS_TRY(transfer_map(archive, &preparation->view[t]));
    return loading ? rgs_preparation_lay_out(preparation, loading) : ROGSURE_OK;
}

/* Through a buffer, so that the fields are listed only once. */
rogsure_status rgs_preparation_copy(const rgs_preparation *preparation, rgs_arena *arena,
                                    rgs_preparation *copy)
{
    rgs_preparation source = *preparation;
    rgs_archive measure = {0};
    RGS_TRY(rgs_preparation_transfer(&measure, &source));
    RGS_SCRATCH(scratch);
    uint8_t *bytes = RGS_ALLOC_RAW(&scratch, uint8_t, measure.position);
    RGS_TRY(scratch.status);
    rgs_archive save = {.bytes = bytes, .size = measure.position};
    RGS_TRY(rgs_preparation_transfer(&save, &source));
    rgs_archive load = {.arena = arena, .bytes = bytes, .size = measure.position};
    *copy = (rgs_preparation){0};
    return rgs_preparation_transfer(&load, copy);
}
