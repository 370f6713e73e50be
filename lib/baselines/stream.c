#include "baselines/stream.h"

#include "baselines/kernels.h"
#include "core/numbers.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

/* The number of parts is fixed, to keep the order of summation independent of the threads. Sums in
 * single precision move to double after a run, so that their error does not grow. */
enum { BLOCK = 112, RUN = 16 * BLOCK, PARTS = 8 };

typedef struct source {
    rgs_isa isa;
    const rogsure_data *data;
    bool single;
    rgs_centred frame;
} source;

typedef struct moments {
    source from;
    rgs_matrix sums, grams; /* a row per part */
} moments;

typedef struct projection {
    source from;
    const rgs_matrix *axes, *scores;
    const float *narrow_axes;
} projection;

/* `count` samples, at most BLOCK, `step` apart. */
static rogsure_status copy_block(const rogsure_data *data, int64_t first, int64_t count,
                                 int64_t step, rgs_arena *arena, rgs_matrix *block)
{
    int32_t rows[BLOCK];
    for (int64_t i = 0; i < count; i++)
        rows[i] = (int32_t)(first + i * step);
    const rogsure_data chosen = rgs_data_select(data, rows, count);
    return rgs_data_join(NULL, &chosen, arena, block);
}

/* Fills `block` with samples in the frame and the precision of `from`, and adds them to `sums`. */
static rogsure_status read_block(const source *from, int64_t first, int64_t count, void *block,
                                 double *sums)
{
    const int64_t m = from->data->features;
    RGS_SCRATCH(scratch);
    rgs_matrix copy;
    rgs_view rows;
    if (!rgs_data_borrow(from->data, first, &rows)) {
        RGS_TRY(copy_block(from->data, first, count, 1, &scratch, &copy));
        rows = rgs_dense_view(copy.values, true, m, m, 1);
    }
    RGS_DISPATCH(from->isa, rgs_centre_block)
    (&rows, count, from->frame.mean, 1 / from->frame.unit, from->single, block, sums);
    /* An entry that is not finite shows in the sums, and copying names its place. */
    if (!isfinite(rgs_ddot(sums, sums, m)))
        return copy_block(from->data, first, count, 1, &scratch, &copy);
    return ROGSURE_OK;
}

static rogsure_status add_part(void *job, int64_t first, int64_t end, int worker)
{
    const moments *total = job;
    const source *from = &total->from;
    const int64_t m = from->data->features, part = first / rgs_ceil_div(from->data->samples, PARTS);
    double *gram = rgs_row(&total->grams, part);
    RGS_SCRATCH(scratch);
    void *block = RGS_ALLOC_RAW(&scratch, double, (BLOCK) * (m));
    float *run = from->single ? RGS_ALLOC(&scratch, float, (m) * (m)) : NULL;
    RGS_TRY(scratch.status);
    for (int64_t i = first; i < end; i += BLOCK) {
        const int64_t count = RGS_MIN(BLOCK, end - i);
        RGS_TRY(read_block(from, i, count, block, rgs_row(&total->sums, part)));
        if (!run) {
            rgs_add_lower_gram(&(rgs_operand){block, NULL, count, m, m}, gram);
            continue;
        }
        rgs_add_lower_gram(&(rgs_operand){NULL, block, count, m, m}, run);
        if ((i + count - first) % RUN == 0 || i + count == end)
            for (int64_t e = 0; e < m * m; e++) {
                gram[e] += run[e];
                run[e] = 0;
            }
    }
    return ROGSURE_OK;
}

rogsure_status rgs_stream_frame(const rogsure_data *data, rgs_arena *arena, rgs_centred *frame)
{
    rgs_matrix spread;
    RGS_TRY(copy_block(data, 0, BLOCK, data->samples / BLOCK, arena, &spread));
    return rgs_centre(spread, arena, frame);
}

rogsure_status rgs_stream_scatter(rgs_context *context, const rogsure_data *data, bool single,
                                  rgs_arena *arena, rgs_centred *frame, rgs_matrix *scatter)
{
    const int64_t n = data->samples, m = data->features;
    moments total = {.from = {context->isa, data, single, *frame}};
    total.sums = rgs_matrix_alloc(arena, PARTS, m);
    total.grams = rgs_matrix_alloc(arena, PARTS, m * m);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_parallel(context, "scatter", n, rgs_ceil_div(n, PARTS), add_part, &total));
    double *sums = total.sums.values;
    *scatter = (rgs_matrix){m, m, total.grams.values};
    for (int64_t part = 1; part < PARTS; part++) {
        rgs_daxpy(1, rgs_row(&total.sums, part), sums, m);
        rgs_daxpy(1, rgs_row(&total.grams, part), scatter->values, m * m);
    }
    for (int64_t j = 0; j < m; j++)
        rgs_daxpy(-sums[j] / (double)n, sums, rgs_row(scatter, j), m);
    rgs_daxpy(frame->unit / (double)n, sums, frame->mean, m);
    return ROGSURE_OK;
}

/* Returns whether the scores are finite. */
static bool score_in_single(const projection *p, const float *block, int64_t count, float *narrow,
                            double *scores)
{
    const int64_t k = p->axes->rows, m = p->axes->columns;
    const double unit = p->from.frame.unit;
    rgs_sgemm(RGS_NT, count, k, m, 1, block, m, p->narrow_axes, m, 0, narrow, k);
    for (int64_t e = 0; e < count * k; e++)
        scores[e] = unit * narrow[e];
    return isfinite(rgs_sdot(narrow, narrow, count * k));
}

static rogsure_status score_run(void *job, int64_t first, int64_t end, int worker)
{
    const projection *p = job;
    const int64_t k = p->axes->rows, m = p->axes->columns, most = RGS_MIN(BLOCK, end - first);
    const source exact = {
        p->from.isa, p->from.data, false, {.mean = p->from.frame.mean, .unit = 1}};
    RGS_SCRATCH(scratch);
    void *block = RGS_ALLOC_RAW(&scratch, double, (most) * (m));
    float *narrow = RGS_ALLOC_RAW(&scratch, float, (most) * (k));
    double *sums = RGS_ALLOC(&scratch, double, m);
    RGS_TRY(scratch.status);
    for (int64_t i = first; i < end; i += BLOCK) {
        const int64_t count = RGS_MIN(BLOCK, end - i);
        double *scores = rgs_row(p->scores, i);
        if (p->from.single) {
            RGS_TRY(read_block(&p->from, i, count, block, sums));
            if (score_in_single(p, block, count, narrow, scores))
                continue;
        }
        RGS_TRY(read_block(&exact, i, count, block, sums));
        rgs_dgemm(RGS_NT, count, k, m, 1, block, m, p->axes->values, m, 0, scores, k);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_stream_scores(rgs_context *context, const rogsure_data *data, bool single,
                                 const rgs_centred *frame, const rgs_matrix *axes,
                                 const rgs_matrix *scores)
{
    const int64_t size = single ? axes->rows * axes->columns : 0;
    RGS_SCRATCH(scratch);
    float *narrow_axes = RGS_ALLOC_RAW(&scratch, float, size);
    RGS_TRY(scratch.status);
    rgs_narrow(axes->values, narrow_axes, size);
    projection job = {{context->isa, data, single, *frame}, axes, scores, narrow_axes};
    return rgs_parallel(context, NULL, data->samples, RUN, score_run, &job);
}
