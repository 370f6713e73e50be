/* Making, saving and loading a dictionary, and recognising its atoms. */
#include "model/dictionary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "classify/layout.h"
#include "core/storage.h"
#include "methods/bisparse.h"
#include "model/model.h"
#include "neighbours/absent.h"
#include "prepare/order.h"

static rogsure_status take_fingerprints(rgs_context *context, const rogsure_data *data,
                                        rgs_arena *arena, int64_t **fingerprint)
{
    *fingerprint = RGS_ALLOC_RAW(arena, int64_t, data->samples);
    RGS_TRY(arena->status);
    RGS_SCRATCH(scratch);
    rgs_hashed_row *rows;
    RGS_TRY(rgs_hash_samples(context, data, 0, true, &scratch, &rows));
    for (int64_t i = 0; i < data->samples; i++)
        (*fingerprint)[i] = (int64_t)(rows[i].hash >> 1);
    return ROGSURE_OK;
}

typedef struct entry {
    int64_t fingerprint;
    int32_t atom;
} entry;

static int by_fingerprint(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return (a->fingerprint > b->fingerprint) - (a->fingerprint < b->fingerprint);
}

rogsure_status rgs_dictionary_find_twins(rgs_context *context, const rogsure_dictionary *dictionary,
                                         const rogsure_data *data, rgs_arena *arena,
                                         const int32_t **twins)
{
    const int64_t atoms = dictionary->atoms.count;
    RGS_SCRATCH(scratch);
    int64_t *fingerprint;
    RGS_TRY(take_fingerprints(context, data, &scratch, &fingerprint));
    entry *index = RGS_ALLOC_RAW(&scratch, entry, atoms);
    int32_t *twin = RGS_ALLOC_RAW(arena, int32_t, data->samples);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int32_t a = 0; a < atoms; a++)
        index[a] = (entry){dictionary->fingerprint[a], a};
    qsort(index, (size_t)atoms, sizeof *index, by_fingerprint);
    for (int64_t i = 0; i < data->samples; i++) {
        const entry key = {.fingerprint = fingerprint[i]};
        const entry *found = bsearch(&key, index, (size_t)atoms, sizeof *index, by_fingerprint);
        twin[i] = found ? found->atom : -1;
    }
    *twins = twin;
    return ROGSURE_OK;
}

rogsure_status rgs_dictionary_check_rows(const rgs_samples *rows)
{
    const float largest = 1e4F; /* a view's length is the root of its weight, so at most 32 */
    int is_moderate = 1;
    for (int64_t i = 0; i < rows->count * rows->width; i++)
        is_moderate &= fabsf(rows->values[i]) <= largest;
    if (!is_moderate)
        return RGS_FAIL(ROGSURE_ERROR_FORMAT,
                        "the saved dictionary is damaged: it gives numbers that are too large");
    return ROGSURE_OK;
}

rogsure_status rgs_dictionary_check_options(const rogsure_config *config)
{
    if (rgs_option_is(config, RGS_OPT_SOLVER, RGS_SOLVER_ADMM))
        return RGS_FAIL(ROGSURE_ERROR_OPTION, "solver=admm cannot work from a dictionary");
    return rgs_check_bisparse(config);
}

static rogsure_status adopt_choices(const rogsure_model *model, rogsure_dictionary *d)
{
    d->geometry = model->geometry;
    d->by_centres = model->by_centres;
    d->clusters = model->clusters;
    return rgs_preparation_copy(&model->uos->preparation, &d->memory, &d->preparation);
}

static rogsure_status prepare_atoms(const rogsure_data *data, const int32_t *labels,
                                    const rogsure_config *config, rogsure_dictionary *d)
{
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rogsure_data folded;
    rgs_order order;
    rgs_products products;
    RGS_TRY(rgs_inputs_record(data, &d->memory, &d->inputs));
    RGS_TRY(rgs_data_fold(data, &scratch, &folded));
    RGS_TRY(rgs_order_samples(&context, &folded, false, &scratch, &order));
    if (order.count < 2 || order.count < d->clusters)
        return RGS_FAIL(ROGSURE_ERROR_DATA,
                        "a dictionary needs two distinct samples, and one for each cluster, but "
                        "there are %" PRId64,
                        order.count);
    d->labels = RGS_ALLOC_RAW(&d->memory, int32_t, order.count);
    RGS_TRY(d->memory.status);
    for (int64_t a = 0; a < order.count; a++)
        d->labels[a] = labels[order.row[a]];
    const rogsure_data atoms = rgs_data_select(&folded, order.row, order.count);
    RGS_TRY(take_fingerprints(&context, &atoms, &d->memory, &d->fingerprint));
    RGS_TRY(rgs_prepare_all(&context, &d->preparation, &atoms, &d->memory, &d->atoms));
    RGS_TRY(rgs_products_create(&d->atoms, NULL, &scratch, &products));
    return rgs_fill_absent_views(&context, &products,
                                 rgs_similarity(rgs_recipes[d->geometry].penalty), &d->atoms);
}

rogsure_status rogsure_dictionary_create(const rogsure_data *data, const rogsure_config *config,
                                         rogsure_dictionary **dictionary, rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE_OUTPUT(dictionary);
    RGS_TRY(rgs_dictionary_check_options(config));
    rogsure_model *model;
    RGS_TRY(rogsure_fit(data, config, &model));
    rogsure_dictionary draft = {0};
    rogsure_status status = adopt_choices(model, &draft);
    if (status == ROGSURE_OK)
        status = prepare_atoms(data, model->labels, config, &draft);
    RGS_SCRATCH(memory);
    rgs_arena_move(&memory, &draft.memory);
    if (status == ROGSURE_OK)
        status = RGS_PUBLISH(&draft, &memory, dictionary);
    if (status == ROGSURE_OK && report) {
        *report = model->report;
        model->report = NULL;
    }
    rogsure_model_free(model);
    return status;
}

void rogsure_dictionary_free(rogsure_dictionary *dictionary)
{
    if (dictionary)
        rgs_arena_free(&dictionary->memory);
}

rogsure_status rogsure_dictionary_shape(const rogsure_dictionary *dictionary, int64_t *atoms,
                                        int64_t *views, int64_t *clusters)
{
    RGS_REQUIRE(dictionary);
    rgs_give(atoms, dictionary->atoms.count);
    rgs_give(views, dictionary->atoms.views);
    rgs_give(clusters, dictionary->clusters);
    return ROGSURE_OK;
}

static rogsure_status transfer_labels(rgs_archive *archive, rogsure_dictionary *d)
{
    if (!d->inputs.recorded)
        return ROGSURE_OK;
    RGS_TRY(rgs_transfer_flag(archive, &d->by_centres));
    RGS_TRY(rgs_make_room(archive, (void **)&d->labels, d->atoms.count, sizeof *d->labels));
    for (int64_t a = 0; a < d->atoms.count; a++) {
        int64_t label = d->labels[a];
        RGS_TRY(rgs_transfer_integer(archive, &label, -1, d->clusters - 1));
        if (archive->arena)
            d->labels[a] = (int32_t)label;
    }
    return ROGSURE_OK;
}

static rogsure_status transfer(rgs_archive *archive, void *object)
{
    rogsure_dictionary *d = object;
    rgs_samples *atoms = &d->atoms;
    RGS_TRY(rgs_transfer_classes(archive, &d->inputs));
    RGS_TRY(rgs_transfer_integer(archive, &d->geometry, 0, RGS_GEOMETRY_COUNT - 1));
    RGS_TRY(rgs_transfer_integer(archive, &atoms->count, 2, ROGSURE_MAX_SAMPLES));
    RGS_TRY(rgs_transfer_integer(archive, &d->clusters, 1, atoms->count));
    RGS_TRY(rgs_preparation_transfer(archive, &d->preparation));
    RGS_TRY(rgs_archive_expect(archive, atoms->count, sizeof *d->fingerprint));
    if (archive->arena) {
        atoms->views = d->preparation.views;
        atoms->offset = d->preparation.offset;
        atoms->width = atoms->offset[atoms->views];
        d->fingerprint = RGS_ALLOC(archive->arena, int64_t, atoms->count);
        RGS_TRY(archive->arena->status);
    }
    for (int64_t a = 0; a < atoms->count; a++)
        RGS_TRY(rgs_transfer_integer(archive, &d->fingerprint[a], 0, INT64_MAX));
    RGS_TRY(rgs_archive_expect(archive, atoms->width, sizeof *atoms->values));
    RGS_TRY(rgs_transfer_floats(archive, &atoms->values, atoms->count * atoms->width));
    RGS_TRY(transfer_labels(archive, d));
    RGS_TRY(rgs_transfer_prepared_inputs(archive, &d->preparation, &d->inputs));
    return archive->arena ? rgs_dictionary_check_rows(atoms) : ROGSURE_OK;
}

/* rogsure_dictionary_save, _load, _save_memory and _load_memory */
RGS_DEFINE_STORAGE(dictionary, ROGSURE_SAVED_DICTIONARY, transfer, RGS_PUBLISH)
