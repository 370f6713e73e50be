/* A sample is looked at again only once the centres have moved enough to use up its margin, the
 * gap between its two nearest centres (Hamerly, 2010). Sums change only by the samples that move.
 */
#include "baselines/kmeans.h"

#include <string.h>

#include "baselines/kernels.h"
#include "baselines/seeding.h"
#include "core/numbers.h"
#include "core/team.h"
#include "linalg/vector.h"

enum { BATCH = RGS_ASSIGN_BATCH, TASK_ROWS = 2048, UNASSIGNED = -1 };

/* A run ends when the centres' squared shifts sum to this share of a feature's mean variance. */
static const double shift_tolerance = 1e-4;

/* A later run must lower the inertia by this share, so that rounding cannot renumber clusters. */
static const double least_gain = 1e-10;

/* In centred units, a squared distance that is only rounding. */
static const double negligible = 1e-24;

typedef struct lloyd {
    rgs_isa isa;
    const rgs_matrix *x;
    double *norms, *margins;   /* per sample */
    int32_t *nearest, *labels; /* per sample: its latest centre, and the one whose sum holds it */
    rgs_matrix centres, sums;
    int64_t *sizes;
    double *centre_norms;
    double *losses;  /* per centre: the most that the last shift took from its samples' margins */
    rgs_matrix work; /* per worker: a batch of rows, then their scores */
} lloyd;

static double distance(const lloyd *l, const double *a, const double *b)
{
    return RGS_DISPATCH(l->isa, rgs_squared_distance)(a, b, l->x->columns);
}

static void assign_batch(const lloyd *l, const int32_t *batch, int64_t count, double *work)
{
    const int64_t m = l->x->columns, k = l->centres.rows;
    const bool consecutive = batch[count - 1] - batch[0] == count - 1;
    for (int64_t b = 0; !consecutive && b < count; b++)
        memcpy(work + b * m, rgs_row(l->x, batch[b]), (size_t)m * sizeof *work);
    double *scores = work + BATCH * m, norms[BATCH], margins[BATCH];
    int64_t centre[BATCH];
    for (int64_t b = 0; b < count; b++)
        norms[b] = l->norms[batch[b]];
    const double *rows = consecutive ? rgs_row(l->x, batch[0]) : work;
    RGS_DISPATCH(l->isa, rgs_score_centres)(&l->centres, rows, count, scores, count);
    RGS_DISPATCH(l->isa, rgs_nearest_centres)
    (scores, l->centre_norms, norms, k, count, margins, centre);
    for (int64_t b = 0; b < count; b++) {
        l->nearest[batch[b]] = (int32_t)centre[b];
        l->margins[batch[b]] = margins[b];
    }
}

static rogsure_status assign(void *job, int64_t first, int64_t end, int worker)
{
    const lloyd *l = job;
    int32_t doubtful[TASK_ROWS] = {0};
    int64_t count = 0;
    for (int64_t i = first; i < end; i++) {
        const double margin = l->margins[i] -= l->losses[l->nearest[i]];
        doubtful[count] = (int32_t)i;
        count += margin <= 0;
    }
    for (int64_t b = 0; b < count; b += BATCH)
        assign_batch(l, doubtful + b, RGS_MIN(BATCH, count - b), rgs_row(&l->work, worker));
    return ROGSURE_OK;
}

static void move_sample(const lloyd *l, int64_t i, int32_t to)
{
    const int32_t from = l->labels[i];
    if (from != UNASSIGNED) {
        rgs_daxpy(-1, rgs_row(l->x, i), rgs_row(&l->sums, from), l->x->columns);
        l->sizes[from]--;
    }
    rgs_daxpy(1, rgs_row(l->x, i), rgs_row(&l->sums, to), l->x->columns);
    l->sizes[to]++;
    l->labels[i] = l->nearest[i] = to;
}

static double own_distance(const lloyd *l, int64_t i)
{
    return distance(l, rgs_row(l->x, i), rgs_row(&l->centres, l->labels[i]));
}

/* Gives each empty cluster the sample farthest from its centre, while there is one to spare. */
static void fill_empty_clusters(const lloyd *l)
{
    for (int32_t c = 0; c < l->centres.rows; c++) {
        if (l->sizes[c] > 0)
            continue;
        int64_t farthest = UNASSIGNED;
        double largest = negligible;
        for (int64_t i = 0; i < l->x->rows; i++) {
            const double gap = l->sizes[l->labels[i]] > 1 ? own_distance(l, i) : 0;
            if (gap > largest) {
                largest = gap;
                farthest = i;
            }
        }
        if (farthest == UNASSIGNED)
            return;
        move_sample(l, farthest, c);
        l->margins[farthest] = 0;
    }
}

/* Moves each centre to the mean of its samples and returns the sum of the squared shifts. */
static double shift_centres(const lloyd *l)
{
    const int64_t m = l->x->columns;
    double *mean = l->work.values, total = 0, largest = 0, second = 0;
    for (int64_t c = 0; c < l->centres.rows; c++) {
        double *centre = rgs_row(&l->centres, c);
        for (int64_t j = 0; j < m; j++)
            mean[j] = l->sizes[c] ? rgs_row(&l->sums, c)[j] / (double)l->sizes[c] : centre[j];
        const double shift = l->losses[c] = sqrt(distance(l, mean, centre));
        memcpy(centre, mean, (size_t)m * sizeof *mean);
        total += shift * shift;
        second = RGS_MAX(second, RGS_MIN(shift, largest));
        largest = RGS_MAX(largest, shift);
    }
    for (int64_t c = 0; c < l->centres.rows; c++)
        l->losses[c] += l->losses[c] == largest ? second : largest;
    return total;
}

static rogsure_status iterate(rgs_context *context, lloyd *l, int64_t limit, double tolerance,
                              rgs_kmeans_result *run)
{
    const int64_t n = l->x->rows, m = l->x->columns, k = l->centres.rows;
    memset(l->sums.values, 0, (size_t)(k * m) * sizeof(double));
    memset(l->sizes, 0, (size_t)k * sizeof *l->sizes);
    for (int64_t i = 0; i < n; i++) {
        l->margins[i] = 0;
        l->labels[i] = UNASSIGNED;
    }
    for (*run = (rgs_kmeans_result){0}; !run->converged && run->iterations < limit;
         run->iterations++) {
        for (int64_t c = 0; c < k; c++)
            l->centre_norms[c] = rgs_ddot(rgs_row(&l->centres, c), rgs_row(&l->centres, c), m);
        RGS_TRY(rgs_parallel(context, NULL, n, TASK_ROWS, assign, l));
        for (int64_t i = 0; i < n; i++)
            if (l->nearest[i] != l->labels[i])
                move_sample(l, i, l->nearest[i]);
        fill_empty_clusters(l);
        run->converged = shift_centres(l) <= tolerance;
    }
    for (int64_t i = 0; i < n; i++)
        run->inertia += own_distance(l, i);
    return ROGSURE_OK;
}

static lloyd lloyd_alloc(const rgs_context *context, const rgs_matrix *x, int64_t k,
                         rgs_arena *arena)
{
    lloyd l = {.isa = context->isa, .x = x};
    l.norms = RGS_ALLOC_RAW(arena, double, x->rows);
    l.margins = RGS_ALLOC_RAW(arena, double, x->rows);
    l.nearest = RGS_ALLOC(arena, int32_t, x->rows);
    l.labels = RGS_ALLOC_RAW(arena, int32_t, x->rows);
    l.centres = rgs_matrix_alloc(arena, k, x->columns);
    l.sums = rgs_matrix_alloc(arena, k, x->columns);
    l.sizes = RGS_ALLOC(arena, int64_t, k);
    l.centre_norms = RGS_ALLOC(arena, double, k);
    l.losses = RGS_ALLOC(arena, double, k);
    l.work = (rgs_matrix){context->threads, BATCH * (x->columns + k), NULL};
    l.work.values = RGS_ALLOC_RAW(arena, double, (l.work.rows) * (l.work.columns));
    return l;
}

rogsure_status rgs_kmeans_centred(rgs_context *context, const rgs_centred *data,
                                  rgs_kmeans_settings settings, int32_t *labels, double *centroids,
                                  rgs_kmeans_result *result)
{
    const rgs_matrix *x = &data->x;
    const int64_t n = x->rows, m = x->columns, k = settings.clusters;
    RGS_SCRATCH(scratch);
    lloyd l = lloyd_alloc(context, x, k, &scratch);
    RGS_TRY(scratch.status);
    double tolerance = 0;
    for (int64_t i = 0; i < n; i++) {
        l.norms[i] = rgs_ddot(rgs_row(x, i), rgs_row(x, i), m);
        tolerance += l.norms[i] * (shift_tolerance / (double)(n * m));
    }
    rgs_kmeans_result best = {.inertia = INFINITY}, run;
    for (int64_t r = 0; r < settings.restarts; r++) {
        if (r == 0 && settings.initial)
            for (int64_t i = 0; i < k * m; i++)
                l.centres.values[i] = (settings.initial[i] - data->mean[i % m]) / data->unit;
        else
            RGS_TRY(rgs_seed_centres(context, x, l.norms, r, &l.centres));
        RGS_TRY(iterate(context, &l, settings.iterations, tolerance, &run));
        if (run.inertia >= best.inertia * (1 - least_gain))
            continue;
        best = run;
        memcpy(labels, l.labels, (size_t)n * sizeof *labels);
        if (centroids)
            memcpy(centroids, l.centres.values, (size_t)(k * m) * sizeof *centroids);
    }
    if (centroids)
        rgs_uncentre(data, centroids, k);
    best.inertia = best.inertia * data->unit * data->unit;
    if (result)
        *result = best;
    return ROGSURE_OK;
}

rogsure_status rgs_kmeans(rgs_context *context, const rgs_matrix *x, rgs_kmeans_settings settings,
                          int32_t *labels, double *centroids, rgs_kmeans_result *result)
{
    RGS_SCRATCH(scratch);
    rgs_centred data;
    RGS_TRY(rgs_centre_copy(x, &scratch, &data));
    return rgs_kmeans_centred(context, &data, settings, labels, centroids, result);
}
