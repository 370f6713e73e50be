/* Moving samples cannot part two subspaces that share a cluster. But their union is low-rank too,
 * so L is sound, and free of the errors that misled the graph. */
#include "selection/repair.h"

#include <string.h>

#include "recovery/repair.h"
#include "selection/select.h"

/* A cluster is tiny below the mean size over this. */
enum { TINY_DIVISOR = 5 };

static rogsure_status as_data(const rgs_matrix *clean, const rogsure_data *data, rgs_arena *arena,
                              rogsure_data *cleaned)
{
    *cleaned = rgs_data_select(data, NULL, data->samples);
    cleaned->view = RGS_ALLOC(arena, rgs_view, data->views);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < data->views; t++)
        cleaned->view[t] =
            rgs_dense_view(clean[t].values, true, clean[t].columns, clean[t].columns, 1);
    return ROGSURE_OK;
}

/* Errors can make a tiny cluster of their own, which they then hide in. Lists the other samples. */
static rogsure_status list_sound(const int32_t *labels, int64_t samples, int64_t clusters,
                                 int32_t *rows, int64_t *count)
{
    RGS_SCRATCH(scratch);
    int64_t *sizes = RGS_ALLOC(&scratch, int64_t, clusters);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < samples; i++)
        sizes[labels[i]]++;
    *count = 0;
    for (int32_t i = 0; i < samples; i++)
        if (sizes[labels[i]] * TINY_DIVISOR * clusters >= samples)
            rows[(*count)++] = i;
    return ROGSURE_OK;
}

/* Sets the labels of the rows that `part` selects. */
static rogsure_status recluster(rgs_context *context, const rogsure_data *part,
                                const rgs_survey *original, int64_t clusters, int32_t *labels)
{
    RGS_SCRATCH(scratch);
    rgs_survey survey;
    RGS_TRY(rgs_survey_take(context, part, original->literal, true, &scratch, &survey));
    for (int64_t t = 0; t < survey.views; t++)
        survey.view[t].weight = original->view[t].weight;
    const rgs_input input = {&survey, *part, .clusters = clusters};
    rgs_selection fresh;
    RGS_TRY(rgs_select_partition(context, &input, &scratch, &fresh));
    for (int64_t i = 0; i < part->samples; i++)
        labels[part->selection[i]] = fresh.graph.labels[i];
    return ROGSURE_OK;
}

rogsure_status rgs_propose_repair(rgs_context *context, const rgs_input *input, bool as_clouds,
                                  int32_t *labels, rgs_arena *arena, rogsure_data *cleaned,
                                  bool *accepted)
{
    const rogsure_data *data = &input->data;
    const int64_t clusters = input->clusters;
    rgs_repaired first, second;
    RGS_TRY(rgs_repair(context, data, clusters, labels, arena, &first));
    *accepted = first.accepted;
    if (!first.clean)
        return ROGSURE_OK;
    RGS_TRY(as_data(first.clean, data, arena, cleaned));
    int32_t *rows = RGS_ALLOC_RAW(arena, int32_t, data->samples);
    int32_t *fresh = RGS_ALLOC(arena, int32_t, data->samples); /* repair places those left at 0 */
    RGS_TRY(arena->status);
    int64_t count;
    RGS_TRY(list_sound(labels, data->samples, clusters, rows, &count));
    if (!first.suspect && !as_clouds && count == data->samples)
        return ROGSURE_OK;
    const rogsure_data part = rgs_data_select(cleaned, rows, count);
    const bool muted = context->muted;
    context->muted = true;
    const rogsure_status status = recluster(context, &part, input->survey, clusters, fresh);
    context->muted = muted;
    RGS_TRY(status);
    RGS_TRY(rgs_repair(context, data, clusters, fresh, arena, &second));
    if (!second.accepted || second.mean_rank >= first.mean_rank)
        return ROGSURE_OK;
    *accepted = true;
    memcpy(labels, fresh, (size_t)data->samples * sizeof *labels);
    return as_data(second.clean, data, arena, cleaned);
}
