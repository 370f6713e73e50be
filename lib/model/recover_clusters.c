#include "model/recover_clusters.h"

#include <string.h>

#include "core/team.h"

rogsure_status rgs_read_samples(const rogsure_data *data, int64_t view, const int32_t *samples,
                                int64_t count, rgs_arena *arena, rgs_matrix *rows)
{
    const int64_t m = data->view[view].features;
    *rows = (rgs_matrix){count, m, RGS_ALLOC_RAW(arena, double, count *m)};
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < count; i++)
        RGS_TRY(rgs_data_read(data, view, samples ? samples[i] : i, rgs_row(rows, i)));
    return ROGSURE_OK;
}

rogsure_status rgs_splits_open(rgs_context *context, const rogsure_data *data, int64_t clusters,
                               rgs_arena *scratch, rgs_arena *keep, rgs_splits *splits)
{
    const int64_t n = data->samples, views = data->views;
    *splits = (rgs_splits){.data = data,
                           .clusters = clusters,
                           .rule = RGS_ALLOC(scratch, rgs_gross_rule, views),
                           .clean = RGS_ALLOC(keep, rgs_matrix, views),
                           .split = RGS_ALLOC(scratch, rgs_cluster_split, clusters * views),
                           .members = RGS_ALLOC(scratch, int32_t, n),
                           .start = RGS_ALLOC(scratch, int64_t, clusters + 2),
                           .stale = RGS_ALLOC(scratch, bool, clusters)};
    RGS_TRY(scratch->status);
    RGS_TRY(keep->status);
    for (int64_t c = 0; c < clusters; c++)
        splits->stale[c] = true;
    for (int64_t t = 0; t < views; t++) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        RGS_TRY(rgs_read_samples(data, t, NULL, n, keep, &splits->clean[t]));
        RGS_TRY(rgs_gross_detect(&splits->clean[t], scratch, &splits->rule[t]));
    }
    return ROGSURE_OK;
}

void rgs_splits_close(rgs_splits *splits)
{
    for (int64_t i = 0; splits->split && i < splits->clusters * splits->data->views; i++)
        rgs_arena_free(&splits->split[i].memory);
}

static void list_members(const rgs_splits *splits, const int32_t *labels)
{
    /* A counting sort, shifted by one so that the cursors end as the starts. */
    int64_t *cursor = splits->start + 1;
    memset(splits->start, 0, (size_t)(splits->clusters + 2) * sizeof *cursor);
    for (int64_t i = 0; i < splits->data->samples; i++)
        cursor[labels[i] + 1] += labels[i] >= 0;
    for (int64_t c = 0; c < splits->clusters; c++)
        cursor[c + 1] += cursor[c];
    for (int32_t i = 0; i < splits->data->samples; i++)
        if (labels[i] >= 0)
            splits->members[cursor[labels[i]]++] = i;
}

static rogsure_status split_clusters(void *job, int64_t first, int64_t end, int worker)
{
    const rgs_splits *splits = job;
    for (int64_t item = first; item < end; item++) {
        const int64_t c = item / splits->data->views, t = item % splits->data->views;
        const int64_t count = splits->start[c + 1] - splits->start[c];
        const int32_t *members = splits->members + splits->start[c];
        if (!splits->stale[c] || count == 0)
            continue;
        rgs_cluster_split *split = &splits->split[item];
        rgs_arena_free(&split->memory);
        RGS_SCRATCH(scratch);
        rgs_matrix x;
        RGS_TRY(rgs_read_samples(splits->data, t, members, count, &scratch, &x));
        RGS_TRY(rgs_robust_pca_split(&x, &splits->rule[t], &split->memory, &split->pca));
        for (int64_t i = 0; i < count; i++)
            memcpy(rgs_row(&splits->clean[t], members[i]), rgs_row(&x, i),
                   (size_t)x.columns * sizeof(double));
    }
    return ROGSURE_OK;
}

rogsure_status rgs_splits_update(rgs_context *context, rgs_splits *splits, const int32_t *labels,
                                 int64_t count)
{
    list_members(splits, labels);
    RGS_TRY(
        rgs_parallel(context, "recovery", count * splits->data->views, 1, split_clusters, splits));
    memset(splits->stale, 0, (size_t)count * sizeof *splits->stale);
    return ROGSURE_OK;
}
