/* Saving and loading a UoS: see docs/format.md. */
#include "classify/layout.h"

#include "core/storage.h"

static rogsure_status transfer_flats(rgs_archive *archive, const rogsure_uos *uos, int64_t view)
{
    rgs_flats *flats = &uos->view[view];
    const int64_t width = rgs_uos_view_width(uos, view);
    RGS_TRY(rgs_make_room(archive, (void **)&flats->flat, uos->clusters, sizeof(rgs_flat)));
    for (rgs_flat *flat = flats->flat; flat < flats->flat + uos->clusters; flat++) {
        RGS_TRY(rgs_transfer_flag(archive, &flat->seen));
        RGS_TRY(rgs_transfer_integer(archive, &flat->dimension, 0, RGS_MAX_DIMENSION));
        RGS_TRY(rgs_transfer_double(archive, &flat->typical));
        RGS_TRY(rgs_transfer_double(archive, &flat->scale));
        RGS_TRY(rgs_transfer_double(archive, &flat->penalty));
        if (uos->kind == RGS_UOS_LANDMARKS)
            RGS_TRY(
                rgs_transfer_floats(archive, &flat->whitening, flat->dimension * flat->dimension));
        if (archive->arena) {
            flat->first = flats->rows;
            flats->rows += uos->affine + flat->dimension;
        }
    }
    if (uos->kind == RGS_UOS_LANDMARKS)
        RGS_TRY(rgs_transfer_double(archive, &flats->kernel_width));
    RGS_TRY(rgs_transfer_floats(archive, &flats->axes, flats->rows * width));
    RGS_TRY(rgs_transfer_floats(archive, &flats->origin, flats->rows));
    return rgs_transfer_floats(archive, &flats->shrink, flats->rows);
}

static rogsure_status transfer_mixture(rgs_archive *archive, rogsure_uos *uos)
{
    rgs_mixture *mixture = &uos->mixture;
    if (archive->arena)
        *mixture = (rgs_mixture){.components = uos->clusters, .features = rgs_uos_width(uos)};
    RGS_TRY(rgs_transfer_flag(archive, &mixture->diagonal));
    RGS_TRY(rgs_transfer_doubles(archive, &mixture->offsets, uos->clusters));
    RGS_TRY(rgs_transfer_doubles(archive, &mixture->means, uos->clusters * mixture->features));
    const int64_t factor_size = rgs_mixture_factor_size(mixture);
    RGS_TRY(rgs_archive_expect(archive, factor_size, sizeof(double))); /* or the next overflows */
    return rgs_transfer_doubles(archive, &mixture->factors, uos->clusters * factor_size);
}

static rogsure_status transfer_clusters(rgs_archive *archive, rogsure_uos *uos)
{
    int64_t kind = uos->kind;
    RGS_TRY(rgs_transfer_integer(archive, &kind, RGS_UOS_SUBSPACES, RGS_UOS_LANDMARKS));
    if (archive->arena)
        uos->kind = (rgs_uos_kind)kind;
    RGS_TRY(rgs_preparation_transfer(archive, &uos->preparation));
    RGS_TRY(rgs_transfer_integer(archive, &uos->clusters, 1, ROGSURE_MAX_CLUSTERS));
    RGS_TRY(rgs_make_room(archive, (void **)&uos->occupied, uos->clusters, sizeof(bool)));
    for (int64_t c = 0; c < uos->clusters; c++)
        RGS_TRY(rgs_transfer_flag(archive, &uos->occupied[c]));
    if (uos->kind == RGS_UOS_MIXTURE)
        return transfer_mixture(archive, uos);
    RGS_TRY(rgs_transfer_flag(archive, &uos->affine));
    RGS_TRY(rgs_make_room(archive, (void **)&uos->view, uos->preparation.views, sizeof(rgs_flats)));
    for (int64_t view = 0; view < uos->preparation.views; view++)
        RGS_TRY(transfer_flats(archive, uos, view));
    return ROGSURE_OK;
}

static int64_t features_of(const void *model, int64_t view)
{
    const rgs_preparation *preparation = model;
    return rgs_intake_given(&preparation->view[view].intake);
}

rogsure_status rgs_transfer_prepared_inputs(rgs_archive *archive,
                                            const rgs_preparation *preparation,
                                            rogsure_inputs *inputs)
{
    RGS_TRY(rgs_transfer_inputs(archive, inputs, preparation->views, features_of, preparation));
    for (int64_t t = 0; t < inputs->views; t++)
        if (preparation->view[t].intake.folded_from && inputs->view[t].heading.categories)
            return rgs_archive_damaged(archive, "a folded view has categories");
    return ROGSURE_OK;
}

static rogsure_status transfer_uos(rgs_archive *archive, void *object)
{
    rogsure_uos *uos = object;
    RGS_TRY(rgs_transfer_classes(archive, &uos->inputs));
    RGS_TRY(transfer_clusters(archive, uos));
    return rgs_transfer_prepared_inputs(archive, &uos->preparation, &uos->inputs);
}

/* rogsure_uos_save, _load, _save_memory and _load_memory */
RGS_DEFINE_STORAGE(uos, ROGSURE_SAVED_UOS, transfer_uos, rgs_uos_publish)
