#include "prepare/order.h"

#include <stdlib.h>

#include "core/random.h"
#include "core/team.h"
#include "prepare/intake.h"
#include "prepare/survey.h"

typedef struct hash_job {
    const rgs_context *context;
    const rogsure_data *data;
    uint64_t salt;
    bool literal;
    rgs_hashed_row *rows;
} hash_job;

static rogsure_status hash_rows(void *argument, int64_t first, int64_t end, int worker)
{
    const hash_job *job = argument;
    const rogsure_data *data = job->data;
    RGS_SCRATCH(scratch);
    double *row = RGS_ALLOC_RAW(&scratch, double, data->features);
    RGS_TRY(scratch.status);
    for (int64_t i = first; i < end; i++) {
        rgs_hashed_row hashed = {job->salt, (int32_t)i, false};
        for (int64_t t = 0; t < data->views; t++) {
            const int64_t m = data->view[t].features;
            RGS_TRY(rgs_data_read(data, t, i, row));
            hashed.usable |= rgs_row_is_present(row, m, !job->literal);
            hashed.hash = RGS_DISPATCH(job->context->isa, rgs_hash_row)(row, m, hashed.hash);
        }
        job->rows[i] = hashed;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_hash_samples(rgs_context *context, const rogsure_data *data, uint64_t salt,
                                bool literal, rgs_arena *arena, rgs_hashed_row **rows)
{
    *rows = RGS_ALLOC_RAW(arena, rgs_hashed_row, data->samples);
    RGS_TRY(arena->status);
    hash_job job = {context, data, salt, literal, *rows};
    return rgs_parallel(context, "reading", data->samples, 1 + 100000 / data->features, hash_rows,
                        &job);
}

static int by_hash(const void *left, const void *right)
{
    const rgs_hashed_row *a = left, *b = right;
    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash) : a->row - b->row;
}

/* Marks the samples as usable that have only zeros, but in a view where those are a reading.
 * `sorted` has room for all samples. */
static rogsure_status admit_zeros(rgs_context *context, const rogsure_data *data,
                                  rgs_hashed_row *rows, int32_t *sorted)
{
    int64_t count = 0;
    for (int64_t i = 0; i < data->samples; i++)
        if (rows[i].usable && (i == 0 || rows[i].hash != rows[i - 1].hash))
            sorted[count++] = data->selection ? data->selection[rows[i].row] : rows[i].row;
    const rogsure_data others = rgs_data_select(data, sorted, count);
    RGS_SCRATCH(scratch);
    double *row = RGS_ALLOC_RAW(&scratch, double, data->features);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < data->views; t++) {
        bool missing;
        RGS_TRY(rgs_progress(context, NULL, 0));
        RGS_TRY(rgs_survey_zeros(&others, t, &missing));
        for (int64_t i = 0; i < data->samples && !missing; i++) {
            if (rows[i].usable)
                continue;
            RGS_TRY(rgs_data_read(data, t, rows[i].row, row));
            rows[i].usable = rgs_row_is_present(row, data->view[t].features, false);
        }
    }
    return ROGSURE_OK;
}

rogsure_status rgs_order_samples(rgs_context *context, const rogsure_data *data, bool literal,
                                 rgs_arena *arena, rgs_order *order)
{
    const int64_t n = data->samples;
    /* qsort takes a copy. A survey follows, and is better refused before all the data is read. */
    RGS_TRY(rgs_check_memory(context, "ordering the samples",
                             2.0 * sizeof(rgs_hashed_row) * (double)n));
    RGS_TRY(rgs_survey_check_memory(context, data, NULL));
    RGS_SCRATCH(scratch);
    rgs_hashed_row *rows;
    RGS_TRY(rgs_hash_samples(context, data, rgs_mix(context->seed), literal, &scratch, &rows));
    qsort(rows, (size_t)n, sizeof *rows, by_hash);

    *order = (rgs_order){.row = RGS_ALLOC_RAW(arena, int32_t, n),
                         .place = RGS_ALLOC_RAW(arena, int32_t, n)};
    RGS_TRY(arena->status);
    bool all_usable = true;
    for (int64_t i = 0; i < n; i++)
        all_usable &= rows[i].usable;
    if (!all_usable && !literal)
        RGS_TRY(admit_zeros(context, data, rows, order->row));
    for (int64_t i = 0; i < n; i++) {
        const bool repeats = !literal && i > 0 && rows[i].hash == rows[i - 1].hash;
        if (!rows[i].usable)
            order->unusable++;
        else if (repeats)
            order->duplicates++;
        else
            order->row[order->count++] = rows[i].row;
        order->place[rows[i].row] = rows[i].usable ? (int32_t)order->count - 1 : -1;
    }
    if (order->count == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA, "no sample is usable: all are missing or all zero");
    return ROGSURE_OK;
}
