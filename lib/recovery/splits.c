#include "recovery/splits.h"

#include <string.h>

#include "core/numbers.h"
#include "core/team.h"

/* A subspace is found from a core of its cluster, and the other members are fitted to it in blocks.
 * That bounds the memory and the time between two polls. Even of a wide view, a core has several
 * times as many members as the highest rank. */
enum { MOST_IN_CORE = 2048, FEWEST_IN_CORE = 256, CORE_ENTRIES = 1 << 18, BLOCK_ROWS = 128 };

rogsure_status rgs_read_samples(const rgs_context *context, const rogsure_data *data, int64_t view,
                                const int32_t *samples, int64_t count, rgs_arena *arena,
                                rgs_matrix *rows)
{
    const int64_t m = data->view[view].features;
    *rows = (rgs_matrix){count, m, RGS_ALLOC_RAW(arena, double, (count) * (m))};
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < count; i++) {
        if (context && i % MOST_IN_CORE == 0)
            RGS_TRY(rgs_progress(context, NULL, 0));
        RGS_TRY(rgs_data_read(data, view, samples ? samples[i] : i, rgs_row(rows, i)));
    }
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
                           .stray = RGS_ALLOC(scratch, bool, (n) * (views)),
                           .stale = RGS_ALLOC(scratch, bool, clusters)};
    RGS_TRY(scratch->status);
    RGS_TRY(keep->status);
    for (int64_t c = 0; c < clusters; c++)
        splits->stale[c] = true;
    for (int64_t t = 0; t < views; t++) {
        RGS_TRY(rgs_read_samples(context, data, t, NULL, n, keep, &splits->clean[t]));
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

/* One cluster in one view. Its core is every member whose place is a multiple of `step`. */
typedef struct part {
    const rgs_splits *splits;
    int64_t cluster, view;
    int64_t size, step; /* 0 unless it is stale */
} part;

static part part_of(const rgs_splits *splits, int64_t item)
{
    const int64_t c = item / splits->data->views, t = item % splits->data->views;
    const int64_t size = splits->stale[c] ? splits->start[c + 1] - splits->start[c] : 0;
    const int64_t affordable = CORE_ENTRIES / splits->data->view[t].features;
    const int64_t most = RGS_MIN(RGS_MAX(affordable, FEWEST_IN_CORE), MOST_IN_CORE);
    return (part){splits, c, t, size, rgs_ceil_div(size, most)};
}

/* Cleans those of the members first..end-1 that are in the core, or those that are not. */
static rogsure_status clean_members(const part *p, int64_t first, int64_t end, bool core)
{
    const rgs_splits *splits = p->splits;
    const int64_t views = splits->data->views, t = p->view;
    int32_t samples[MOST_IN_CORE] = {0};
    int64_t count = 0;
    for (int64_t i = first; i < end; i++)
        if ((i % p->step == 0) == core)
            samples[count++] = splits->members[splits->start[p->cluster] + i];
    RGS_SCRATCH(scratch);
    rgs_matrix x;
    RGS_TRY(rgs_read_samples(NULL, splits->data, t, samples, count, &scratch, &x));
    rgs_cluster_split *split = &splits->split[p->cluster * views + t];
    rgs_lines further;
    if (core) {
        rgs_arena_free(&split->memory);
        RGS_TRY(rgs_robust_pca_split(&x, &splits->rule[t], &split->memory, &split->pca));
    } else {
        RGS_TRY(rgs_robust_pca_extend(&split->pca, &x, &splits->rule[t], &scratch, &further));
    }
    for (int64_t i = 0; i < count; i++) {
        memcpy(rgs_row(&splits->clean[t], samples[i]), rgs_row(&x, i),
               (size_t)x.columns * sizeof(double));
        splits->stray[samples[i] * views + t] =
            rgs_lines_is_stray(core ? &split->pca.samples : &further, i);
    }
    return ROGSURE_OK;
}

static rogsure_status split_core(void *job, int64_t item, int64_t end, int worker)
{
    const part p = part_of(job, item);
    return p.size > 0 ? clean_members(&p, 0, p.size, true) : ROGSURE_OK;
}

static rogsure_status extend_block(void *job, int64_t first, int64_t end, int worker)
{
    return clean_members(job, first, end, false);
}

rogsure_status rgs_splits_update(rgs_context *context, rgs_splits *splits, const int32_t *labels,
                                 int64_t count)
{
    const int64_t items = count * splits->data->views;
    list_members(splits, labels);
    RGS_TRY(rgs_parallel(context, "recovery", items, 1, split_core, splits));
    for (int64_t item = 0; item < items; item++) {
        part p = part_of(splits, item);
        if (p.step > 1)
            RGS_TRY(rgs_parallel(context, NULL, p.size, BLOCK_ROWS, extend_block, &p));
    }
    memset(splits->stale, 0, (size_t)count * sizeof *splits->stale);
    return ROGSURE_OK;
}
