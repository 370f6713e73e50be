/* Applying a preparation. */
#include "prepare/prepare.h"

#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/blas.h"

/* Rows are damped this many at a time. */
enum { BLOCK = 48 };

rogsure_status rgs_preparation_lay_out(rgs_preparation *preparation, rgs_arena *arena)
{
    int64_t *offset = preparation->offset = RGS_ALLOC(arena, int64_t, preparation->views + 1);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < preparation->views; t++) {
        const rgs_view_map *map = &preparation->view[t];
        offset[t + 1] = offset[t] + rgs_intake_width(&map->intake) + (map->lift != 0);
    }
    return ROGSURE_OK;
}

rogsure_data rgs_preparation_fold(const rgs_preparation *preparation, const rogsure_data *data,
                                  rgs_view *views)
{
    rogsure_data folded = {.samples = data->samples, .views = data->views, .view = views};
    for (int64_t t = 0; t < data->views; t++) {
        const rgs_intake *intake = &preparation->view[t].intake;
        views[t] =
            intake->folded_from ? rgs_folded_view(data->view[t], intake->features) : data->view[t];
        folded.features += intake->features;
    }
    return folded;
}

int64_t rgs_preparation_scratch(const rgs_preparation *preparation)
{
    int64_t most = 0;
    for (int64_t t = 0; t < preparation->views; t++) {
        const rgs_view_map *map = &preparation->view[t];
        most = RGS_MAX(most, map->intake.features + rgs_intake_scratch(&map->intake));
    }
    return most;
}

static void damp(const rgs_view_map *map, float *rows, int64_t count, int64_t width, int64_t stride)
{
    float along[BLOCK * RGS_MAX_DAMPED];
    rgs_sgemm(RGS_NT, count, map->damped, width, 1, rows, stride, map->damping, width, 0, along,
              map->damped);
    rgs_sgemm(RGS_NN, count, width, map->damped, -1, along, map->damped, map->damping, width, 1,
              rows, stride);
}

static rogsure_status prepare_view(const rgs_preparation *preparation, rgs_isa isa,
                                   const rogsure_data *data, int64_t t, int64_t first,
                                   int64_t count, float *out, double *row)
{
    const rgs_view_map *map = &preparation->view[t];
    const int64_t stride = preparation->offset[preparation->views];
    const int64_t width = preparation->offset[t + 1] - preparation->offset[t];
    for (int64_t i = 0; i < count; i++) {
        RGS_TRY(rgs_data_read(data, t, first + i, row));
        if (map->weight == 0 || !RGS_DISPATCH(isa, rgs_prepare_row)(map, row, out + i * stride))
            memset(out + i * stride, 0, (size_t)width * sizeof *out);
    }
    if (map->damped > 0)
        damp(map, out, count, width, stride);
    if (preparation->scaling != RGS_SCALING_RAW)
        RGS_DISPATCH(isa, rgs_set_lengths)(out, count, width, stride, (float)sqrt(map->weight));
    return ROGSURE_OK;
}

rogsure_status rgs_prepare_rows(const rgs_preparation *preparation, rgs_isa isa,
                                const rogsure_data *data, int64_t first, int64_t end, float *out,
                                double *scratch)
{
    for (; first < end; first += BLOCK) {
        const int64_t count = RGS_MIN(BLOCK, end - first);
        for (int64_t t = 0; t < preparation->views; t++)
            RGS_TRY(prepare_view(preparation, isa, data, t, first, count,
                                 out + preparation->offset[t], scratch));
        out += count * preparation->offset[preparation->views];
    }
    return ROGSURE_OK;
}

typedef struct prepare_job {
    const rgs_preparation *preparation;
    rgs_isa isa;
    const rogsure_data *data;
    const rgs_samples *samples;
} prepare_job;

static rogsure_status prepare_block(void *argument, int64_t first, int64_t end, int worker)
{
    const prepare_job *job = argument;
    RGS_SCRATCH(scratch);
    double *space = RGS_ALLOC_RAW(&scratch, double, rgs_preparation_scratch(job->preparation));
    RGS_TRY(scratch.status);
    return rgs_prepare_rows(job->preparation, job->isa, job->data, first, end,
                            rgs_sample(job->samples, first, 0), space);
}

rogsure_status rgs_prepare_all(rgs_context *context, const rgs_preparation *preparation,
                               const rogsure_data *data, rgs_arena *arena, rgs_samples *samples)
{
    const int64_t width = preparation->offset[preparation->views];
    RGS_TRY(rgs_check_memory(context, "preparing the samples",
                             (double)data->samples * (double)width * sizeof(float)));
    *samples = (rgs_samples){data->samples, preparation->views, width, preparation->offset,
                             RGS_ALLOC_RAW(arena, float, (data->samples) * width)};
    RGS_TRY(arena->status);
    prepare_job job = {preparation, context->isa, data, samples};
    return rgs_parallel(context, "preparing", data->samples, 2 * BLOCK, prepare_block, &job);
}
