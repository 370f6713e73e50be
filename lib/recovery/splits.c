#include "recovery/splits.h"

#include <string.h>

#include "core/numbers.h"
#include "core/team.h"

/* A subspace is found from a core of its cluster, and the other members are fitted to it in blocks.
 * That bounds the memory and the time between two polls. */
enum { MOST_IN_CORE = 2048, FEWEST_IN_CORE = 256, CORE_ENTRIES = 1 << 18, BLOCK_ROWS = 128 };

rogsure_status rgs_read_samples(const rogsure_data *data, int64_t view, const int32_t *samples,
                                int64_t count, rgs_arena *arena, rgs_matrix *rows)
{
    const int64_t m = data->view[view].features;
    *rows = (rgs_matrix){count, m, RGS_ALLOC_RAW(arena, double, (count) * (m))};
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < count; i++)
        RGS_TRY(rgs_data_read(data, view, samples[i], rgs_row(rows, i)));
    return ROGSURE_OK;
}

typedef struct reading {
    const rogsure_data *data;
    const rgs_matrix *views;
} reading;

static rogsure_status read_block(void *job, int64_t first, int64_t end, int worker)
{
    const reading *r = job;
    for (int64_t t = 0; t < r->data->views; t++)
        for (int64_t i = first; i < end; i++)
            RGS_TRY(rgs_data_read(r->data, t, i, rgs_row(&r->views[t], i)));
    return ROGSURE_OK;
}

rogsure_status rgs_read_views(rgs_context *context, const rogsure_data *data, rgs_arena *arena,
                              rgs_matrix *views)
{
    const int64_t n = data->samples;
    for (int64_t t = 0; t < data->views; t++) {
        const int64_t m = data->view[t].features;
        views[t] = (rgs_matrix){n, m, RGS_ALLOC_RAW(arena, double, (n) * (m))};
    }
    RGS_TRY(arena->status);
    return rgs_parallel(context, NULL, n, MOST_IN_CORE, read_block, &(reading){data, views});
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
                           .stray = RGS_ALLOC(scratch, bool, (n) * (views)),
                           .stale = RGS_ALLOC(scratch, bool, clusters)};
    RGS_TRY(scratch->status);
    RGS_TRY(keep->status);
    for (int64_t c = 0; c < clusters; c++)
        splits->stale[c] = true;
    RGS_TRY(rgs_read_views(context, data, keep, splits->clean));
    for (int64_t t = 0; t < views; t++) {
        RGS_TRY(rgs_progress(context, NULL, 0));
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

static int64_t size_of(const rgs_splits *splits, int64_t cluster)
{
    return splits->start[cluster + 1] - splits->start[cluster];
}

/* The core is every member whose place in the cluster is a multiple of this. */
static int64_t core_step(const rgs_splits *splits, int64_t cluster, int64_t view)
{
    const int64_t affordable = CORE_ENTRIES / splits->data->view[view].features;
    return rgs_ceil_div(size_of(splits, cluster),
                        RGS_MIN(RGS_MAX(affordable, FEWEST_IN_CORE), MOST_IN_CORE));
}

static void store(const rgs_splits *splits, int64_t view, const int32_t *samples,
                  const rgs_matrix *rows, const bool *strays)
{
    for (int64_t i = 0; i < rows->rows; i++) {
        memcpy(rgs_row(&splits->clean[view], samples[i]), rgs_row(rows, i),
               (size_t)rows->columns * sizeof(double));
        splits->stray[samples[i] * splits->data->views + view] = strays[i];
    }
}

static rogsure_status split_cores(void *job, int64_t first, int64_t end, int worker)
{
    const rgs_splits *splits = job;
    for (int64_t item = first; item < end; item++) {
        const int64_t c = item / splits->data->views, t = item % splits->data->views;
        if (!splits->stale[c] || size_of(splits, c) == 0)
            continue;
        int32_t core[MOST_IN_CORE] = {0};
        bool strays[MOST_IN_CORE] = {0};
        int64_t count = 0;
        for (int64_t i = 0, step = core_step(splits, c, t); i < size_of(splits, c); i += step)
            core[count++] = splits->members[splits->start[c] + i];
        rgs_cluster_split *split = &splits->split[item];
        rgs_arena_free(&split->memory);
        RGS_SCRATCH(scratch);
        rgs_matrix x;
        RGS_TRY(rgs_read_samples(splits->data, t, core, count, &scratch, &x));
        RGS_TRY(rgs_robust_pca_split(&x, &splits->rule[t], &split->memory, &split->pca));
        for (int64_t i = 0; i < x.rows; i++)
            strays[i] = rgs_robust_pca_is_stray(&split->pca, i);
        store(splits, t, core, &x, strays);
    }
    return ROGSURE_OK;
}

typedef struct extension {
    const rgs_splits *splits;
    int64_t cluster, view;
} extension;

static rogsure_status extend_block(void *job, int64_t first, int64_t end, int worker)
{
    const extension *e = job;
    const rgs_splits *splits = e->splits;
    int32_t rest[BLOCK_ROWS];
    bool strays[BLOCK_ROWS];
    int64_t count = 0;
    for (int64_t i = first, step = core_step(splits, e->cluster, e->view); i < end; i++)
        if (i % step != 0)
            rest[count++] = splits->members[splits->start[e->cluster] + i];
    RGS_SCRATCH(scratch);
    rgs_matrix x;
    RGS_TRY(rgs_read_samples(splits->data, e->view, rest, count, &scratch, &x));
    RGS_TRY(rgs_robust_pca_extend(rgs_split_of(splits, e->cluster, e->view), &x,
                                  &splits->rule[e->view], strays));
    store(splits, e->view, rest, &x, strays);
    return ROGSURE_OK;
}

rogsure_status rgs_splits_update(rgs_context *context, rgs_splits *splits, const int32_t *labels,
                                 int64_t count)
{
    const int64_t views = splits->data->views;
    list_members(splits, labels);
    RGS_TRY(rgs_parallel(context, "recovery", count * views, 1, split_cores, splits));
    for (int64_t item = 0; item < count * views; item++) {
        extension e = {splits, item / views, item % views};
        if (splits->stale[e.cluster] && core_step(splits, e.cluster, e.view) > 1)
            RGS_TRY(rgs_parallel(context, NULL, size_of(splits, e.cluster), BLOCK_ROWS,
                                 extend_block, &e));
    }
    memset(splits->stale, 0, (size_t)count * sizeof *splits->stale);
    return ROGSURE_OK;
}
