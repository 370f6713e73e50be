#include "model/restore.h"

#include <math.h>

#include "core/numbers.h"
#include "core/report.h"
#include "core/team.h"
#include "linalg/vector.h"

/* Matrices of one pattern, to be renumbered together. */
typedef struct renumbering {
    const rogsure_sparse *from;
    rogsure_sparse *to;
    int64_t count;
    const int32_t *place; /* row i of `to` is row place[i] of `from`, or empty */
    const int32_t *name;  /* column j of `from` becomes column name[j] */
    int64_t longest;      /* row */
} renumbering;

/* Views that share one matrix go on sharing it. */
static bool repeats(const renumbering *job, int64_t m)
{
    return m > 0 && job->from[m].values == job->from[m - 1].values;
}

/* rgs_sort_row takes time in size^2, so a long row is instead laid out over all n columns. */
static void sort_long_row(const int32_t *columns, int64_t size, int64_t n, int32_t *order)
{
    for (int64_t j = 0; j < n; j++)
        order[j] = -1;
    for (int32_t e = 0; e < size; e++)
        order[columns[e]] = e;
    for (int64_t j = 0, found = 0; found < size; j++) {
        order[found] = order[j];
        found += order[j] >= 0;
    }
}

static bool is_long(int64_t size, int64_t n)
{
    return size * size > 32 * n;
}

static rogsure_status renumber_rows(void *argument, int64_t first, int64_t end, int worker)
{
    const renumbering *job = argument;
    RGS_SCRATCH(scratch);
    int32_t *columns = RGS_ALLOC_RAW(&scratch, int32_t, job->longest);
    const int64_t n = job->to->columns;
    int32_t *order = RGS_ALLOC_RAW(&scratch, int32_t, is_long(job->longest, n) ? n : job->longest);
    RGS_TRY(scratch.status);
    for (int64_t i = first; i < end; i++) {
        const int64_t start = job->to->offsets[i], size = job->to->offsets[i + 1] - start;
        const int64_t source = size > 0 ? job->from->offsets[job->place[i]] : 0;
        for (int64_t e = 0; e < size; e++)
            columns[e] = job->name[job->from->indices[source + e]];
        if (is_long(size, n))
            sort_long_row(columns, size, n, order);
        else
            RGS_DISPATCH(rgs_isa_supported(), rgs_sort_row)(columns, size, order);
        for (int64_t e = 0; e < size; e++)
            job->to->indices[start + e] = columns[order[e]];
        for (int64_t m = 0; m < job->count; m++)
            for (int64_t e = 0; e < size && !repeats(job, m); e++)
                job->to[m].values[start + e] = job->from[m].values[source + order[e]];
    }
    return ROGSURE_OK;
}

static rogsure_status renumber(rgs_context *context, renumbering job, int64_t n, rgs_arena *arena)
{
    int64_t *offsets = RGS_ALLOC(arena, int64_t, n + 1);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++) {
        const int64_t *row = job.from->offsets + RGS_MAX(job.place[i], 0);
        const int64_t size = job.place[i] < 0 ? 0 : row[1] - row[0];
        offsets[i + 1] = offsets[i] + size;
        job.longest = RGS_MAX(job.longest, size);
    }
    int32_t *indices = RGS_ALLOC_RAW(arena, int32_t, offsets[n]);
    for (int64_t m = 0; m < job.count; m++) {
        double *values =
            repeats(&job, m) ? job.to[m - 1].values : RGS_ALLOC_RAW(arena, double, offsets[n]);
        job.to[m] = (rogsure_sparse){{0}, n, n, offsets, indices, values};
    }
    RGS_TRY(arena->status);
    return rgs_parallel(context, NULL, n, 512, renumber_rows, &job);
}

/* Undoes the preparation, which here only scaled each row. */
static rogsure_status restore_errors(const rgs_view_map *map, rgs_isa isa, const rgs_matrix *found,
                                     const rgs_order *order, const rogsure_data *data, int64_t t,
                                     rgs_arena *arena, rgs_matrix *errors)
{
    const int64_t m = map->intake.features;
    RGS_SCRATCH(scratch);
    double *row = RGS_ALLOC_RAW(&scratch, double, m + rgs_intake_scratch(&map->intake));
    *errors = rgs_matrix_alloc(arena, data->samples, m);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < data->samples && found->values; i++) {
        RGS_TRY(rgs_data_read(data, t, i, row));
        if (order->place[i] >= 0 && RGS_DISPATCH(isa, rgs_intake_apply)(&map->intake, row, row + m))
            rgs_daxpy(sqrt(rgs_ddot(row, row, m) / map->weight) / map->intake.gain,
                      rgs_row(found, order->place[i]), rgs_row(errors, i), m);
    }
    return ROGSURE_OK;
}

static bool only_scales_rows(const rgs_preparation *preparation)
{
    for (int64_t t = 0; t < preparation->views; t++)
        if (preparation->view[t].intake.components > 0 || preparation->view[t].intake.folded_from)
            return false;
    return preparation->scaling == RGS_SCALING_UNIT;
}

rogsure_status rgs_restore_graph(rgs_context *context, const rgs_candidate *candidate,
                                 const rgs_order *order, const rogsure_data *data,
                                 rogsure_model *model)
{
    const int64_t n = model->samples;
    rgs_arena *arena = &model->memory;
    RGS_SCRATCH(scratch);
    int32_t *first_place = RGS_ALLOC_RAW(&scratch, int32_t, n); /* -1 for duplicates too */
    model->coefficients = RGS_ALLOC(arena, rogsure_sparse, model->views);
    const rgs_matrix *found = candidate->found.errors;
    if (found && only_scales_rows(&candidate->preparation))
        model->errors = RGS_ALLOC(arena, rgs_matrix, model->views);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++)
        first_place[i] =
            order->place[i] >= 0 && order->row[order->place[i]] == i ? order->place[i] : -1;

    const rogsure_sparse *w = candidate->found.w;
    for (int64_t t = 0, alike; t < model->views; t += alike) {
        for (alike = 1; t + alike < model->views && w[t + alike].indices == w[t].indices;)
            alike++;
        const renumbering job = {&w[t], &model->coefficients[t], alike, order->place, order->row,
                                 0};
        RGS_TRY(renumber(context, job, n, arena));
    }
    for (int64_t t = 0; t < model->views && found && model->errors; t++)
        RGS_TRY(restore_errors(&candidate->preparation.view[t], context->isa, &found[t], order,
                               data, t, arena, &model->errors[t]));
    const renumbering job = {&candidate->affinity, &model->affinity, 1, first_place, order->row, 0};
    return renumber(context, job, n, arena);
}

rogsure_status rgs_report_per_sample(rgs_context *context, const char *name, const double *values,
                                     int64_t columns, const rgs_order *order)
{
    const int64_t n = order->count + order->unusable + order->duplicates;
    RGS_SCRATCH(scratch);
    double *restored = RGS_ALLOC_RAW(&scratch, double, (n) * (columns));
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < columns; j++)
            restored[i * columns + j] =
                order->place[i] < 0 ? NAN : values[order->place[i] * columns + j];
    return rgs_report_matrix(context, name, restored, n, columns);
}
