#include "prepare/collisions.h"

#include "core/numbers.h"

static rogsure_status mute_features(const rogsure_data *data, rgs_view *view, rgs_arena *arena)
{
    RGS_SCRATCH(scratch);
    bool *muted = RGS_ALLOC_RAW(arena, bool, view->folded_from);
    int32_t *counts = RGS_ALLOC(&scratch, int32_t, view->folded_from);
    int32_t *most = RGS_ALLOC(&scratch, int32_t, view->features);
    RGS_TRY(arena->status);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < data->samples; i++) {
        const int64_t row = data->selection ? data->selection[i] : i;
        for (int64_t e = view->offsets[row]; e < view->offsets[row + 1]; e++) {
            const int32_t count = ++counts[view->indices[e]];
            const int64_t folded = rgs_fold_column(view, view->indices[e]);
            most[folded] = RGS_MAX(most[folded], count);
        }
    }
    for (int64_t j = 0; j < view->folded_from; j++)
        muted[j] = counts[j] < most[rgs_fold_column(view, j)];
    view->muted = muted;
    return ROGSURE_OK;
}

rogsure_status rgs_mute_collisions(const rogsure_data *data, rgs_arena *arena)
{
    for (int64_t t = 0; t < data->views; t++)
        if (data->view[t].folded_from && data->view[t].offsets)
            RGS_TRY(mute_features(data, &data->view[t], arena));
    return ROGSURE_OK;
}
