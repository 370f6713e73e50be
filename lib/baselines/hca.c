/* A cluster lives in the row of one of its samples. A merge rewrites that row only: other rows
 * fetch the new distance when they are next read, which most never are.
 *
 * Distances stay squared except under average linkage, the one that needs their roots. */
#include "baselines/hca.h"

#include <stdlib.h>
#include <string.h>

#include "baselines/kernels.h"
#include "baselines/spanning.h"
#include "core/report.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

enum { ROWS_PER_TASK = 64, MERGES_PER_POLL = 64, TREE_COLUMNS = 4 };

/* With more features, single linkage too gains from having its distances from one product. */
enum { SPANNING_FEATURES = 64 };

/* Below this share of two squared lengths, a distance from their product has lost many digits. */
static const double cancelled_share = 1e-6;

typedef struct merge {
    double height;
    int32_t step, kept, dropped;
} merge;

typedef struct forest {
    rgs_isa isa;
    rgs_linkage linkage;
    const rgs_matrix *x;
    rgs_matrix distances;
    double *norms;
    double *sizes;           /* 0 for a row that is out of use */
    int32_t *born, *updated; /* the number of merges when a cluster was made, and its row read */
    int32_t *unions;         /* the clusters of several samples, oldest first */
    int32_t *chain;
    merge *merges;
    int32_t union_count, merge_count;
} forest;

static rogsure_status products_to_distances(void *job, int64_t first, int64_t end, int worker)
{
    const forest *f = job;
    const int64_t n = f->x->rows;
    for (int64_t i = first; i < end; i++) {
        double *row = rgs_row(&f->distances, i);
        for (int64_t j = 0; j < n; j++) {
            const double lengths = f->norms[i] + f->norms[j];
            row[j] = lengths - 2 * row[j];
            if (row[j] < cancelled_share * lengths)
                row[j] = RGS_DISPATCH(f->isa, rgs_squared_distance)(
                    rgs_row(f->x, i), rgs_row(f->x, j), f->x->columns);
        }
        if (f->linkage == RGS_LINKAGE_AVERAGE)
            for (int64_t j = 0; j < n; j++)
                row[j] = sqrt(row[j]);
        row[i] = INFINITY;
    }
    return ROGSURE_OK;
}

static const double *current_row(const forest *f, int32_t a)
{
    double *row = rgs_row(&f->distances, a);
    for (int32_t u = f->union_count - 1; u >= 0 && f->born[f->unions[u]] > f->updated[a]; u--)
        row[f->unions[u]] = rgs_row(&f->distances, f->unions[u])[a];
    f->updated[a] = f->merge_count;
    return row;
}

static void forget_union(forest *f, int32_t a)
{
    if (f->born[a] == 0)
        return;
    int32_t u = --f->union_count;
    while (f->unions[u] != a)
        u--;
    memmove(f->unions + u, f->unions + u + 1, (size_t)(f->union_count - u) * sizeof *f->unions);
}

static void join(forest *f, int32_t a, int32_t b)
{
    f->merges[f->merge_count] = (merge){current_row(f, b)[a], f->merge_count, a, b};
    RGS_DISPATCH(f->isa, rgs_merge_distances)(f->linkage, &f->distances, f->sizes, a, b);
    rgs_row(&f->distances, a)[a] = INFINITY;
    f->sizes[a] += f->sizes[b];
    f->sizes[b] = 0;
    forget_union(f, a);
    forget_union(f, b);
    f->unions[f->union_count++] = a;
    f->born[a] = f->updated[a] = ++f->merge_count;
}

/* Follows nearest neighbours until two are each other's, and joins them. */
static rogsure_status agglomerate(const rgs_context *context, forest *f)
{
    const int64_t n = f->x->rows;
    int64_t length = 0;
    while (f->merge_count < n - 1) {
        if (length == 0)
            f->chain[length++] = f->merge_count ? f->unions[f->union_count - 1] : 0;
        const int32_t tip = f->chain[length - 1];
        const double *row = current_row(f, tip);
        const int64_t nearest = RGS_DISPATCH(f->isa, rgs_nearest_cluster)(row, f->sizes, n);
        if (length == 1 || row[nearest] < row[f->chain[length - 2]]) {
            f->chain[length++] = (int32_t)nearest;
            continue;
        }
        length -= 2;
        join(f, tip, f->chain[length]);
        if (f->merge_count % MERGES_PER_POLL == 0)
            RGS_TRY(rgs_progress(context, "merging", f->merge_count / (double)n));
    }
    return ROGSURE_OK;
}

static int by_height(const void *left, const void *right)
{
    const merge *a = left, *b = right;
    return a->height != b->height ? (a->height > b->height ? 1 : -1) : a->step - b->step;
}

/* Writes the merges in SciPy's linkage format, where merge t makes node n + t. */
static rogsure_status report_tree(rgs_context *context, rgs_linkage linkage, const merge *merges,
                                  const rgs_centred *data)
{
    const int64_t n = data->x.rows;
    RGS_SCRATCH(scratch);
    const rgs_matrix tree = rgs_matrix_alloc(&scratch, n - 1, TREE_COLUMNS);
    double *node = RGS_ALLOC_RAW(&scratch, double, n), *size = RGS_ALLOC_RAW(&scratch, double, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        node[i] = (double)i;
        size[i] = 1;
    }
    for (int64_t t = 0; t < n - 1; t++) {
        const merge step = merges[t];
        double *row = rgs_row(&tree, t);
        row[0] = fmin(node[step.kept], node[step.dropped]);
        row[1] = fmax(node[step.kept], node[step.dropped]);
        row[2] = data->unit * (linkage == RGS_LINKAGE_AVERAGE ? step.height : sqrt(step.height));
        row[3] = size[step.kept] += size[step.dropped];
        node[step.kept] = (double)(n + t);
    }
    return rgs_report_matrix(context, "merges", tree.values, tree.rows, tree.columns);
}

static rogsure_status cut_tree(const merge *merges, int64_t n, int64_t clusters, int32_t *labels)
{
    RGS_SCRATCH(scratch);
    int32_t *number = RGS_ALLOC(&scratch, int32_t, n); /* of each root, counted from 1 */
    RGS_TRY(scratch.status);
    for (int32_t i = 0; i < n; i++)
        labels[i] = i;
    for (int64_t t = n - clusters - 1; t >= 0; t--)
        labels[merges[t].dropped] = labels[merges[t].kept];
    int32_t seen = 0;
    for (int64_t i = 0; i < n; i++) {
        if (number[labels[i]] == 0)
            number[labels[i]] = ++seen;
        labels[i] = number[labels[i]] - 1;
    }
    return ROGSURE_OK;
}

static rogsure_status merge_by_chain(rgs_context *context, rgs_linkage linkage, const rgs_matrix *x,
                                     merge *merges)
{
    const int64_t n = x->rows, m = x->columns;
    RGS_TRY(rgs_check_memory(context, "agglomerative clustering",
                             (double)n * (double)n * sizeof(double)));
    forest f = {context->isa, linkage, .x = x, .merges = merges};
    RGS_SCRATCH(scratch);
    f.distances = (rgs_matrix){n, n, RGS_ALLOC_RAW(&scratch, double, (n) * (n))};
    f.norms = RGS_ALLOC_RAW(&scratch, double, n);
    f.sizes = RGS_ALLOC_RAW(&scratch, double, n);
    f.born = RGS_ALLOC(&scratch, int32_t, n);
    f.updated = RGS_ALLOC(&scratch, int32_t, n);
    f.unions = RGS_ALLOC(&scratch, int32_t, n);
    f.chain = RGS_ALLOC(&scratch, int32_t, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        f.norms[i] = rgs_ddot(rgs_row(x, i), rgs_row(x, i), m);
        f.sizes[i] = 1;
    }
    RGS_TRY(rgs_dgram(context, RGS_NT, n, m, x->values, m, f.distances.values, n));
    RGS_TRY(rgs_parallel(context, "distances", n, ROWS_PER_TASK, products_to_distances, &f));
    RGS_TRY(agglomerate(context, &f));
    qsort(merges, (size_t)(n - 1), sizeof *merges, by_height);
    return ROGSURE_OK;
}

/* Each merge joins two neighbouring runs of the spanning order. A run lives in its first sample. */
static rogsure_status merge_by_spanning(const rgs_context *context, const rgs_matrix *x,
                                        merge *merges)
{
    const int64_t n = x->rows;
    RGS_SCRATCH(scratch);
    int32_t *order = RGS_ALLOC_RAW(&scratch, int32_t, n);
    int32_t *other_end = RGS_ALLOC_RAW(&scratch, int32_t, n);
    double *gaps = RGS_ALLOC(&scratch, double, n);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_spanning_order(context, x, order, gaps));
    for (int32_t p = 0; p < n; p++) {
        merges[p] = (merge){.height = gaps[p], .step = p};
        other_end[p] = p;
    }
    qsort(merges, (size_t)(n - 1), sizeof *merges, by_height);
    for (int64_t t = 0; t < n - 1; t++) {
        const int32_t p = merges[t].step, first = other_end[p], last = other_end[p + 1];
        merges[t].kept = order[first];
        merges[t].dropped = order[p + 1];
        other_end[first] = last;
        other_end[last] = first;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_hca(rgs_context *context, const rgs_centred *data, int64_t clusters,
                       int32_t *labels)
{
    const rgs_linkage linkage = (rgs_linkage)rgs_option_integer(context->config, RGS_OPT_LINKAGE);
    const int64_t n = data->x.rows;
    RGS_SCRATCH(scratch);
    merge *merges = RGS_ALLOC(&scratch, merge, n);
    RGS_TRY(scratch.status);
    if (linkage == RGS_LINKAGE_SINGLE && data->x.columns <= SPANNING_FEATURES)
        RGS_TRY(merge_by_spanning(context, &data->x, merges));
    else
        RGS_TRY(merge_by_chain(context, linkage, &data->x, merges));
    RGS_TRY(report_tree(context, linkage, merges, data));
    return cut_tree(merges, n, clusters, labels);
}
