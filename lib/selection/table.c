#include "selection/table.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/pca.h"
#include "linalg/vector.h"
#include "prepare/scaling.h"

/* Rows: enough for several of a cluster that is a hundred times smaller than the rest, unless that
 * is costly. The axes are found from a part of them. */
enum { ROWS_PER_CLUSTER = 600, COSTLY_ROWS = 8000, FEWEST_PER_CLUSTER = 20, ROWS_FOR_AXES = 1000 };

/* Axes: the centres of k clusters span fewer than k, and a few more catch the faint ones. */
enum { SPARE_AXES = 16, MOST_AXES = 64 };

/* Spreads that differ by less than this factor are not worth a table that evens them out. */
static const double UNEQUAL = 1.5;

bool rgs_spreads_differ(const rgs_survey *survey, const rgs_table *raw)
{
    /* Of each feature's share in the variance of its view. */
    double least = INFINITY, most = 0, count = 0, sum = 0, squares = 0;
    for (const rgs_view_survey *view = survey->view; view < survey->view + survey->views; view++) {
        const double *deviation = view->moments.deviation;
        const double total = rgs_ddot(deviation, deviation, view->rows.columns);
        for (int64_t j = 0; view->weight > 0 && j < view->rows.columns; j++) {
            if (deviation[j] == 0)
                continue;
            const bool fixed = rgs_view_is_text(view) || view->indicator_weight;
            const double share =
                fixed ? 1 / (double)view->varying : deviation[j] * deviation[j] / total;
            least = RGS_MIN(least, share);
            most = RGS_MAX(most, share);
            count++;
            sum += share;
            squares += share * share;
        }
    }
    /* Among many features some always differ, so there the typical share must. */
    const double ratio = raw->axes ? count * squares / (sum * sum) : most / least;
    return ratio > UNEQUAL * UNEQUAL;
}

/* A view's weight is spread over its features, so equal features need unequal views. */
static void weigh_by_width(const rgs_survey *survey, rgs_preparation *cloud)
{
    int64_t widest = 1;
    for (int64_t t = 0; t < survey->views; t++)
        widest = RGS_MAX(widest, survey->view[t].weight > 0 ? survey->view[t].varying : 0);
    for (int64_t t = 0; t < survey->views; t++)
        cloud->view[t].weight *= (double)RGS_MAX(survey->view[t].varying, 1) / (double)widest;
}

static rogsure_status join_views(const rgs_preparation *cloud, rgs_arena *arena,
                                 rgs_preparation *joined)
{
    *joined = *cloud;
    joined->scaling = RGS_SCALING_RAW;
    joined->view = RGS_CLONE(arena, rgs_view_map, cloud->view, cloud->views);
    RGS_TRY(arena->status);
    for (rgs_view_map *map = joined->view; map < joined->view + joined->views; map++) {
        const int64_t width = rgs_intake_width(&map->intake);
        map->lift = 0;
        map->scale = RGS_CLONE(arena, double, map->scale, width);
        RGS_TRY(arena->status);
        rgs_dscale(sqrt(map->weight), map->scale, width);
    }
    return rgs_preparation_lay_out(joined, arena);
}

static rogsure_status prepare(rgs_context *context, const rgs_table *table, const rgs_input *input,
                              const int32_t *samples, int64_t count, rgs_arena *arena,
                              rgs_samples *prepared)
{
    int32_t *rows = RGS_ALLOC_RAW(arena, int32_t, count);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < count; i++)
        rows[i] = input->data.selection ? input->data.selection[samples[i]] : samples[i];
    const rogsure_data chosen = rgs_data_select(&input->data, rows, count);
    return rgs_prepare_all(context, &table->joined, &chosen, arena, prepared);
}

static rogsure_status reduce(rgs_context *context, const rgs_table *table,
                             const rgs_samples *prepared, rgs_arena *arena, rgs_matrix *x)
{
    const int64_t n = prepared->count, m = prepared->width, columns = table->x.columns;
    RGS_SCRATCH(scratch);
    float *scores =
        table->axes ? RGS_ALLOC_RAW(&scratch, float, (n) * (columns)) : prepared->values;
    *x = (rgs_matrix){n, columns, RGS_ALLOC_RAW(arena, double, (n) * (columns))};
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    if (table->axes)
        RGS_TRY(rgs_sgemm_parallel(context, RGS_NT, n, columns, m, 1, prepared->values, m,
                                   table->axes, m, 0, scores, columns));
    for (int64_t e = 0; e < n * columns; e++)
        x->values[e] = scores[e];
    return ROGSURE_OK;
}

rogsure_status rgs_table_project(rgs_context *context, const rgs_table *table,
                                 const rgs_input *input, const int32_t *samples, int64_t count,
                                 rgs_arena *arena, rgs_matrix *x)
{
    RGS_SCRATCH(scratch);
    rgs_samples prepared;
    RGS_TRY(prepare(context, table, input, samples, count, &scratch, &prepared));
    return reduce(context, table, &prepared, arena, x);
}

static rogsure_status draw_rows(const rgs_input *input, int64_t clusters, rgs_arena *arena,
                                rgs_table *table)
{
    int64_t total = 0;
    for (int64_t i = 0; i < input->data.samples; i++)
        total += input->copies ? input->copies[i] : 1;
    const int64_t affordable = RGS_MAX(COSTLY_ROWS, FEWEST_PER_CLUSTER * clusters);
    const int64_t rows = table->x.rows =
        RGS_MIN(total, RGS_MIN(ROWS_PER_CLUSTER * clusters, affordable));
    table->sample = RGS_ALLOC_RAW(arena, int32_t, rows);
    RGS_TRY(arena->status);
    for (int64_t i = 0, passed = 0, drawn = 0; drawn < rows; i++)
        for (passed += input->copies ? input->copies[i] : 1;
             drawn < rows && drawn * total < passed * rows;)
            table->sample[drawn++] = (int32_t)i;
    return ROGSURE_OK;
}

static rogsure_status find_axes(rgs_context *context, const rgs_samples *prepared, int64_t count,
                                rgs_arena *arena, rgs_table *table)
{
    const int64_t m = prepared->width, step = rgs_ceil_div(prepared->count, ROWS_FOR_AXES);
    const int64_t rows = rgs_ceil_div(prepared->count, step);
    RGS_SCRATCH(scratch);
    rgs_matrix axes;
    double *strength;
    RGS_TRY(rgs_principal_axes_f32(context, prepared->values, rows, m, step * m,
                                   RGS_MIN(count, rows), &scratch, &axes, &strength));
    table->x.columns = RGS_MAX(axes.rows, 1);
    table->axes = RGS_ALLOC(arena, float, table->x.columns *m);
    RGS_TRY(arena->status);
    for (int64_t e = 0; e < axes.rows * m; e++)
        table->axes[e] = (float)axes.values[e];
    return ROGSURE_OK;
}

static rogsure_status measure_blur(const rgs_survey *survey, rgs_arena *arena, rgs_table *table)
{
    const int64_t columns = table->x.columns, m = table->joined.offset[survey->views];
    RGS_SCRATCH(scratch);
    double *along = RGS_ALLOC(&scratch, double, columns);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < survey->views; t++)
        for (int64_t j = 0, at = table->joined.offset[t]; at < table->joined.offset[t + 1];
             j++, at++) {
            const double step =
                rgs_feature_step(&survey->view[t], j) * table->joined.view[t].scale[j];
            if (step == 0)
                continue;
            if (!table->blur.values)
                table->blur = rgs_matrix_alloc(arena, columns, columns);
            RGS_TRY(arena->status);
            for (int64_t c = 0; c < columns; c++)
                along[c] = table->axes ? table->axes[c * m + at] : (double)(c == at);
            for (int64_t c = 0; c < columns; c++)
                if (along[c] != 0)
                    rgs_daxpy(along[c] * step * step / 12, along, rgs_row(&table->blur, c),
                              columns);
        }
    return ROGSURE_OK;
}

rogsure_status rgs_table_create(rgs_context *context, const rgs_input *input, bool standardised,
                                int64_t clusters, rgs_arena *arena, rgs_table *table)
{
    *table = (rgs_table){0};
    RGS_TRY(rgs_undistorted_cloud(context, input->survey, standardised, arena, &table->cloud));
    if (standardised)
        weigh_by_width(input->survey, &table->cloud);
    RGS_TRY(join_views(&table->cloud, arena, &table->joined));
    RGS_TRY(draw_rows(input, clusters, arena, table));
    RGS_SCRATCH(scratch);
    rgs_samples prepared;
    RGS_TRY(prepare(context, table, input, table->sample, table->x.rows, &scratch, &prepared));
    const int64_t axes = RGS_MIN(clusters + SPARE_AXES, MOST_AXES);
    table->x.columns = prepared.width;
    if (prepared.width > 2 * axes)
        RGS_TRY(find_axes(context, &prepared, axes, arena, table));
    RGS_TRY(reduce(context, table, &prepared, arena, &table->x));
    table->hidden = RGS_ALLOC(arena, double, prepared.count);
    RGS_TRY(arena->status);
    for (int64_t i = 0; table->axes && i < prepared.count; i++) {
        const float *row = rgs_sample(&prepared, i, 0);
        const double *kept = rgs_row(&table->x, i);
        table->hidden[i] =
            fmax(rgs_sdot(row, row, prepared.width) - rgs_ddot(kept, kept, table->x.columns), 0);
    }
    return measure_blur(input->survey, arena, table);
}

rogsure_status rgs_table_round(rgs_context *context, const rgs_input *input, const rgs_table *table,
                               const int32_t *labels, rgs_arena *arena, rgs_table *round,
                               bool *changed)
{
    const int64_t m = table->x.columns;
    RGS_SCRATCH(scratch);
    rgs_matrix offsets, axes;
    double *spreads;
    RGS_TRY(rgs_cluster_offsets(&table->x, labels, input->clusters, &scratch, &offsets));
    RGS_TRY(
        rgs_principal_axes(context, &offsets, RGS_MIN(offsets.rows, m), &scratch, &axes, &spreads));
    const int64_t median = axes.rows / 2;
    *changed = median > 0 && spreads[0] > UNEQUAL * spreads[median];
    if (!*changed)
        return ROGSURE_OK;
    *round = *table;
    round->blur = (rgs_matrix){0};
    float *map = round->axes = RGS_ALLOC(arena, float, m *m);
    float *along = RGS_ALLOC_RAW(&scratch, float, m);
    RGS_TRY(arena->status);
    RGS_TRY(scratch.status);
    for (int64_t e = 0; e < m * m; e++)
        map[e] = table->axes ? table->axes[e] : (float)(e % (m + 1) == 0);
    for (int64_t a = 0; a < median; a++) {
        const double *axis = rgs_row(&axes, a), loss = 1 - spreads[median] / spreads[a];
        memset(along, 0, (size_t)m * sizeof *along);
        for (int64_t i = 0; i < m; i++)
            rgs_saxpy((float)axis[i], map + i * m, along, m);
        for (int64_t i = 0; i < m; i++)
            rgs_saxpy((float)(-loss * axis[i]), along, map + i * m, m);
    }
    RGS_TRY(
        rgs_table_project(context, round, input, table->sample, table->x.rows, arena, &round->x));
    return measure_blur(input->survey, arena, round);
}

rogsure_status rgs_cluster_means(const rgs_matrix *x, const int32_t *labels, int64_t clusters,
                                 rgs_arena *arena, rgs_matrix *means, double **sizes)
{
    *means = rgs_matrix_alloc(arena, clusters, x->columns);
    *sizes = RGS_ALLOC(arena, double, clusters);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < x->rows; i++)
        (*sizes)[labels[i]]++;
    for (int64_t i = 0; i < x->rows; i++)
        rgs_daxpy(1 / (*sizes)[labels[i]], rgs_row(x, i), rgs_row(means, labels[i]), x->columns);
    return ROGSURE_OK;
}

rogsure_status rgs_cluster_offsets(const rgs_matrix *x, const int32_t *labels, int64_t clusters,
                                   rgs_arena *arena, rgs_matrix *offsets)
{
    *offsets = *x;
    offsets->values = RGS_CLONE(arena, double, x->values, (x->rows) * (x->columns));
    rgs_matrix means;
    double *sizes;
    RGS_TRY(rgs_cluster_means(x, labels, clusters, arena, &means, &sizes));
    for (int64_t i = 0; i < x->rows; i++)
        rgs_daxpy(-1, rgs_row(&means, labels[i]), rgs_row(offsets, i), x->columns);
    return ROGSURE_OK;
}
