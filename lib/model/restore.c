#include "model/restore.h"

#include <math.h>

#include "core/report.h"
#include "linalg/vector.h"

static int64_t row_size(const rogsure_sparse *matrix, int64_t row)
{
    return matrix->offsets[row + 1] - matrix->offsets[row];
}

/* Row i of the result is row place[i] of `matrix`, or empty; its columns are those of `matrix`. */
static rogsure_status spread_rows(const rogsure_sparse *matrix, const int32_t *place, int64_t n,
                                  rgs_arena *arena, rogsure_sparse *spread)
{
    int64_t entries = 0;
    for (int64_t i = 0; i < n; i++)
        entries += place[i] < 0 ? 0 : row_size(matrix, place[i]);
    *spread = rgs_sparse_alloc(arena, n, matrix->columns, entries);
    RGS_TRY(arena->status);
    for (int64_t i = 0, next = 0; i < n; spread->offsets[++i] = next)
        for (int64_t e = 0; place[i] >= 0 && e < row_size(matrix, place[i]); e++) {
            const int64_t from = matrix->offsets[place[i]] + e;
            spread->indices[next] = matrix->indices[from];
            spread->values[next] = matrix->values[from];
            next += matrix->values[from] != 0;
        }
    return ROGSURE_OK;
}

/* Spreads the columns and then the rows; the transposition between them sorts each row. */
static rogsure_status restore(const rogsure_sparse *transposed, const int32_t *column_place,
                              const int32_t *row_place, int64_t n, rgs_arena *arena,
                              rogsure_sparse *restored)
{
    RGS_SCRATCH(first);
    RGS_SCRATCH(second);
    rogsure_sparse columns, rows;
    RGS_TRY(spread_rows(transposed, column_place, n, &first, &columns));
    RGS_TRY(rgs_sparse_transpose(&columns, &second, &rows));
    rgs_arena_free(&first);
    return spread_rows(&rows, row_place, n, arena, restored);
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
        if (preparation->view[t].intake.components > 0)
            return false;
    return preparation->scaling == RGS_SCALING_UNIT;
}

rogsure_status rgs_restore_graph(const rgs_context *context, const rgs_candidate *candidate,
                                 const rgs_order *order, const rogsure_data *data,
                                 rogsure_model *model)
{
    const int64_t n = model->samples;
    rgs_arena *arena = &model->memory;
    RGS_SCRATCH(scratch);
    int32_t *first_place = RGS_ALLOC_RAW(&scratch, int32_t, n); /* -1 for duplicates too */
    model->coefficients = RGS_ALLOC(arena, rogsure_sparse, model->views);
    const rgs_matrix *found = candidate->coefficients.errors;
    if (found && only_scales_rows(&candidate->preparation))
        model->errors = RGS_ALLOC(arena, rgs_matrix, model->views);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++)
        first_place[i] =
            order->place[i] >= 0 && order->row[order->place[i]] == i ? order->place[i] : -1;

    for (int64_t t = 0; t < model->views; t++) {
        RGS_SCRATCH(temporary);
        rogsure_sparse transposed;
        RGS_TRY(rgs_sparse_transpose(&candidate->coefficients.w[t], &temporary, &transposed));
        RGS_TRY(restore(&transposed, first_place, order->place, n, arena, &model->coefficients[t]));
        if (found && model->errors)
            RGS_TRY(restore_errors(&candidate->preparation.view[t], context->isa, &found[t], order,
                                   data, t, arena, &model->errors[t]));
    }
    return restore(&candidate->affinity, first_place, first_place, n, arena, &model->affinity);
}

rogsure_status rgs_report_per_sample(rgs_context *context, const char *name, const double *values,
                                     int64_t columns, const rgs_order *order)
{
    const int64_t n = order->count + order->unusable + order->duplicates;
    RGS_SCRATCH(scratch);
    double *restored = RGS_ALLOC_RAW(&scratch, double, (n)*columns);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < columns; j++)
            restored[i * columns + j] =
                order->place[i] < 0 ? NAN : values[order->place[i] * columns + j];
    return rgs_report_matrix(context, name, restored, n, columns);
}
