#include "linalg/sparse.h"

#include <math.h>

#include "core/data.h"
#include "core/numbers.h"

rogsure_sparse rgs_sparse_alloc(rgs_arena *arena, int64_t rows, int64_t columns, int64_t capacity)
{
    rogsure_sparse matrix = {.rows = rows, .columns = columns};
    matrix.offsets = RGS_ALLOC(arena, int64_t, rows + 1);
    matrix.indices = RGS_ALLOC_RAW(arena, int32_t, capacity);
    matrix.values = RGS_ALLOC_RAW(arena, double, capacity);
    return matrix;
}

rogsure_status rgs_sparse_transpose(const rgs_context *context, const rogsure_sparse *matrix,
                                    rgs_arena *arena, rogsure_sparse *transposed)
{
    const int64_t entries = rgs_sparse_entries(matrix);
    const rogsure_sparse out = rgs_sparse_alloc(arena, matrix->columns, matrix->rows, entries);
    RGS_TRY(arena->status);
    /* Each offset starts at its row's end and is walked back to the row's start. */
    for (int64_t e = 0; e < entries; e++)
        out.offsets[matrix->indices[e]]++;
    for (int64_t j = 0; j < out.rows; j++)
        out.offsets[j + 1] += out.offsets[j];
    for (int64_t i = matrix->rows - 1; i >= 0; i--) {
        if (context && i % 16384 == 0)
            RGS_TRY(rgs_progress(context, NULL, 0));
        for (int64_t e = matrix->offsets[i + 1] - 1; e >= matrix->offsets[i]; e--) {
            const int64_t place = --out.offsets[matrix->indices[e]];
            out.indices[place] = (int32_t)i;
            out.values[place] = matrix->values[e];
        }
    }
    *transposed = out;
    return ROGSURE_OK;
}

static void merge_repeats(rogsure_sparse *matrix)
{
    int64_t kept = 0, e = 0;
    for (int64_t i = 0; i < matrix->rows; i++) {
        const int64_t end = matrix->offsets[i + 1];
        while (e < end) {
            const int32_t column = matrix->indices[e];
            double sum = 0;
            while (e < end && matrix->indices[e] == column)
                sum += matrix->values[e++];
            matrix->indices[kept] = column;
            matrix->values[kept] = sum;
            kept += sum != 0;
        }
        matrix->offsets[i + 1] = kept;
    }
}

rogsure_status rgs_sparse_sort(const rogsure_sparse *matrix, rgs_arena *arena,
                               rogsure_sparse *sorted)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse transposed;
    RGS_TRY(rgs_sparse_transpose(NULL, matrix, &scratch, &transposed));
    RGS_TRY(rgs_sparse_transpose(NULL, &transposed, arena, sorted));
    merge_repeats(sorted);
    return ROGSURE_OK;
}

rogsure_status rgs_sparse_publish(const rogsure_sparse *matrix, rgs_arena *arena,
                                  rogsure_sparse **handle)
{
    return RGS_PUBLISH(matrix, arena, handle);
}

static rogsure_status check_offsets(int64_t rows, const int64_t *offsets)
{
    if (offsets[0] != 0)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "offsets start at %" PRId64 ", not at 0",
                        offsets[0]);
    for (int64_t i = 0; i < rows; i++)
        if (offsets[i + 1] < offsets[i])
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "offsets decrease at row %" PRId64, i);
    return ROGSURE_OK;
}

static rogsure_status check_entries(const rogsure_sparse *matrix)
{
    for (int64_t i = 0; i < matrix->rows; i++)
        for (int64_t e = matrix->offsets[i]; e < matrix->offsets[i + 1]; e++) {
            const int32_t column = matrix->indices[e];
            if (column < 0 || column >= matrix->columns)
                return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                                "row %" PRId64 " has column %" PRId32 ", outside 0..%" PRId64, i,
                                column, matrix->columns - 1);
            if (!isfinite(matrix->values[e]))
                return RGS_FAIL(ROGSURE_ERROR_DATA,
                                "row %" PRId64 ", column %" PRId32 " is not finite", i, column);
        }
    return ROGSURE_OK;
}

rogsure_status rogsure_sparse_create(int64_t rows, int64_t columns, const int64_t *offsets,
                                     const int32_t *indices, const double *values,
                                     rogsure_sparse **matrix)
{
    RGS_REQUIRE_OUTPUT(matrix);
    RGS_REQUIRE(offsets);
    RGS_TRY(rgs_check_count("rows", rows, ROGSURE_MAX_SAMPLES));
    RGS_TRY(rgs_check_count("columns", columns, ROGSURE_MAX_SAMPLES));
    RGS_TRY(check_offsets(rows, offsets));
    if (offsets[rows] > 0) {
        RGS_TRY(rgs_check_count("entries", offsets[rows], ROGSURE_MAX_ENTRIES));
        RGS_REQUIRE(indices);
        RGS_REQUIRE(values);
    }
    const rogsure_sparse given = {
        {0}, rows, columns, (int64_t *)offsets, (int32_t *)indices, (double *)values};
    RGS_TRY(check_entries(&given));
    RGS_SCRATCH(memory);
    rogsure_sparse sorted;
    RGS_TRY(rgs_sparse_sort(&given, &memory, &sorted));
    RGS_TRY(check_entries(&sorted)); /* a sum of repeats can overflow */
    return rgs_sparse_publish(&sorted, &memory, matrix);
}

void rogsure_sparse_free(rogsure_sparse *matrix)
{
    if (matrix)
        rgs_arena_free(&matrix->memory);
}

rogsure_status rogsure_sparse_shape(const rogsure_sparse *matrix, int64_t *rows, int64_t *columns,
                                    int64_t *entries)
{
    RGS_REQUIRE(matrix);
    rgs_give(rows, matrix->rows);
    rgs_give(columns, matrix->columns);
    rgs_give(entries, rgs_sparse_entries(matrix));
    return ROGSURE_OK;
}

rogsure_status rogsure_sparse_arrays(const rogsure_sparse *matrix, const int64_t **offsets,
                                     const int32_t **indices, const double **values)
{
    RGS_REQUIRE(matrix);
    if (offsets)
        *offsets = matrix->offsets;
    if (indices)
        *indices = matrix->indices;
    if (values)
        *values = matrix->values;
    return ROGSURE_OK;
}

rogsure_status rogsure_data_add_view_sparse(rogsure_data *data, const rogsure_sparse *matrix)
{
    RGS_REQUIRE(data);
    RGS_REQUIRE(matrix);
    if (matrix->rows != data->samples)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "view %" PRId64 " has %" PRId64 " rows, but there are %" PRId64 " samples",
                        data->views, matrix->rows, data->samples);
    return rgs_data_add(data, (rgs_view){.values = matrix->values,
                                         .is_double = true,
                                         .features = matrix->columns,
                                         .offsets = matrix->offsets,
                                         .indices = matrix->indices});
}

/* The rows of all `parts` in turn, with the columns of the first. */
static rogsure_status stack(const rogsure_sparse *const *parts, int64_t count, rgs_arena *arena,
                            rogsure_sparse *stacked)
{
    int64_t rows = 0, entries = 0;
    for (int64_t p = 0; p < count; p++) {
        rows += parts[p]->rows;
        entries += rgs_sparse_entries(parts[p]);
    }
    RGS_TRY(rgs_check_count("rows in all parts", RGS_MAX(rows, 1), ROGSURE_MAX_SAMPLES));
    RGS_TRY(rgs_check_count("entries in all parts", RGS_MAX(entries, 1), ROGSURE_MAX_ENTRIES));
    *stacked = rgs_sparse_alloc(arena, rows, parts[0]->columns, entries);
    RGS_TRY(arena->status);
    int64_t *offsets = stacked->offsets;
    for (int64_t p = 0; p < count; offsets += parts[p++]->rows) {
        const rogsure_sparse *part = parts[p];
        for (int64_t i = 1; i <= part->rows; i++)
            offsets[i] = offsets[0] + part->offsets[i];
        for (int64_t e = 0; e < rgs_sparse_entries(part); e++) {
            stacked->indices[offsets[0] + e] = part->indices[e];
            stacked->values[offsets[0] + e] = part->values[e];
        }
    }
    return ROGSURE_OK;
}

rogsure_status rogsure_sparse_stack(const rogsure_sparse *const *parts, int64_t count,
                                    rogsure_sparse **matrix)
{
    RGS_REQUIRE_OUTPUT(matrix);
    RGS_REQUIRE(parts);
    if (count < 1)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "there must be at least one part");
    for (int64_t p = 0; p < count; p++) {
        RGS_REQUIRE(parts[p]);
        if (parts[p]->columns != parts[0]->columns)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "part %" PRId64 " has %" PRId64 " columns, but part 0 has %" PRId64, p,
                            parts[p]->columns, parts[0]->columns);
    }
    RGS_SCRATCH(memory);
    rogsure_sparse stacked;
    RGS_TRY(stack(parts, count, &memory, &stacked));
    return rgs_sparse_publish(&stacked, &memory, matrix);
}

rogsure_status rgs_sparse_from_dense(const rgs_matrix *dense, rgs_arena *arena,
                                     rogsure_sparse *sparse)
{
    int64_t count = 0;
    for (int64_t i = 0; i < dense->rows * dense->columns; i++)
        count += dense->values[i] != 0;
    *sparse = rgs_sparse_alloc(arena, dense->rows, dense->columns, count);
    RGS_TRY(arena->status);
    count = 0;
    for (int64_t j = 0; j < dense->rows; j++) {
        const double *row = rgs_row(dense, j);
        for (int32_t k = 0; k < dense->columns; k++)
            if (row[k] != 0) {
                sparse->indices[count] = k;
                sparse->values[count++] = row[k];
            }
        sparse->offsets[j + 1] = count;
    }
    return ROGSURE_OK;
}
