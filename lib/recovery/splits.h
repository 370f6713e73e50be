/* Robust PCA of every cluster in every view, which recovery and repair share. */
#ifndef RGS_RECOVERY_SPLITS_H
#define RGS_RECOVERY_SPLITS_H

#include "core/context.h"
#include "core/data.h"
#include "recovery/robust_pca.h"

typedef struct rgs_cluster_split {
    rgs_arena memory;
    rgs_robust_pca pca; /* rank 0 until it is split, and for an empty cluster */
} rgs_cluster_split;

typedef struct rgs_splits {
    const rogsure_data *data;
    int64_t clusters;
    rgs_gross_rule *rule;     /* per view */
    rgs_matrix *clean;        /* per view: L, or X in rows that have not been split */
    rgs_cluster_split *split; /* clusters x views */
    int32_t *members;         /* the samples of cluster c: members[start[c]..start[c + 1] - 1] */
    int64_t *start;
    bool *stray; /* samples x views: it fits its cluster much worse than the others do */
    bool *stale; /* per cluster: it awaits splitting */
} rgs_splits;

/* Declares splits that are freed when their scope ends. Declare their arena before them. */
#define RGS_SPLITS(name) __attribute__((cleanup(rgs_splits_close))) rgs_splits name = {0}

/* Reads the data into `clean`, whose values live in `keep`, and finds each view's rule. Every
 * cluster starts stale. */
rogsure_status rgs_splits_open(rgs_context *context, const rogsure_data *data, int64_t clusters,
                               rgs_arena *scratch, rgs_arena *keep, rgs_splits *splits);
void rgs_splits_close(rgs_splits *splits);

/* Splits the stale clusters among the first `count`, in parallel. */
rogsure_status rgs_splits_update(rgs_context *context, rgs_splits *splits, const int32_t *labels,
                                 int64_t count);

static inline const rgs_robust_pca *rgs_split_of(const rgs_splits *splits, int64_t cluster,
                                                 int64_t view)
{
    return &splits->split[cluster * splits->data->views + view].pca;
}

/* Copies the listed samples of one view to a new matrix, or the first `count` if `samples` is NULL.
 * `context` is polled for cancellation, and is NULL on a worker. */
rogsure_status rgs_read_samples(const rgs_context *context, const rogsure_data *data, int64_t view,
                                const int32_t *samples, int64_t count, rgs_arena *arena,
                                rgs_matrix *rows);

#endif
