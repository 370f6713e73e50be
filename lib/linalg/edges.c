#include "linalg/edges.h"

#include <string.h>

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/vector.h"

enum { ROWS_PER_TASK = 512 };

/* A row under construction, with a worker's scratch space of n zeroed integers and n numbers. */
typedef struct row {
    int64_t number, size;
    int32_t *columns;
    double *weights;
    int32_t *slots;
    double *spare;
} row;

/* One operation, which builds each row of its result from the same row of the terms. */
typedef struct operation {
    rogsure_status (*build)(const struct operation *op, row *out);
    const rogsure_sparse *terms;
    int64_t count;
    int64_t most; /* entries in a row */
    double total;
    rgs_isa isa;
    rogsure_sparse result;
    int64_t *starts; /* where each task writes, until the gaps are closed */
    int32_t *slots;
    double *spare;
} operation;

static int64_t room_for_row(const operation *op, int64_t i)
{
    int64_t room = 0;
    for (int64_t t = 0; t < op->count; t++)
        room += op->terms[t].offsets[i + 1] - op->terms[t].offsets[i];
    return RGS_MIN(room, op->most);
}

static rogsure_status build_rows(void *argument, int64_t first, int64_t end, int worker)
{
    const operation *op = argument;
    const int64_t n = op->result.rows;
    for (int64_t i = first, place = op->starts[first / ROWS_PER_TASK]; i < end; i++) {
        row out = {i,
                   0,
                   op->result.indices + place,
                   op->result.values + place,
                   op->slots + worker * n,
                   op->spare + worker * n};
        RGS_TRY(op->build(op, &out));
        op->result.offsets[i + 1] = out.size;
        place += out.size;
    }
    return ROGSURE_OK;
}

static rogsure_status apply(rgs_context *context, operation op, rgs_arena *arena,
                            rogsure_sparse *result)
{
    const int64_t n = op.terms[0].rows;
    RGS_SCRATCH(scratch);
    op.isa = context->isa;
    op.starts = RGS_ALLOC(&scratch, int64_t, rgs_ceil_div(n, ROWS_PER_TASK));
    op.slots = RGS_ALLOC(&scratch, int32_t, (context->threads) * n);
    op.spare = RGS_ALLOC_RAW(&scratch, double, (context->threads) * n);
    RGS_TRY(scratch.status);
    int64_t capacity = 0;
    for (int64_t i = 0; i < n; capacity += room_for_row(&op, i++))
        if (i % ROWS_PER_TASK == 0)
            op.starts[i / ROWS_PER_TASK] = capacity;
    *result = op.result = rgs_sparse_alloc(arena, n, n, capacity);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_parallel(context, NULL, n, ROWS_PER_TASK, build_rows, &op));

    for (int64_t i = 0; i < n; i++)
        result->offsets[i + 1] += result->offsets[i];
    for (int64_t first = 0; first < n; first += ROWS_PER_TASK) {
        const int64_t from = op.starts[first / ROWS_PER_TASK], to = result->offsets[first];
        const size_t size = (size_t)(result->offsets[RGS_MIN(first + ROWS_PER_TASK, n)] - to);
        memmove(result->indices + to, result->indices + from, size * sizeof(int32_t));
        memmove(result->values + to, result->values + from, size * sizeof(double));
    }
    return ROGSURE_OK;
}

static void append(row *out, int32_t column, double weight)
{
    out->columns[out->size] = column;
    out->weights[out->size++] = weight;
}

static rogsure_status check_sums(const row *out)
{
    for (int64_t e = 0; e < out->size; e++)
        if (isinf(out->weights[e]))
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "the weights at row %" PRId64 ", column %" PRId32
                            " overflow when added: rescale them",
                            out->number, out->columns[e]);
    return ROGSURE_OK;
}

static rogsure_status add_row(const operation *op, row *out)
{
    const int64_t i = out->number;
    for (const rogsure_sparse *term = op->terms; term < op->terms + op->count; term++)
        for (int64_t e = term->offsets[i]; e < term->offsets[i + 1]; e++) {
            const int32_t j = term->indices[e];
            const double weight = rgs_edge_weight(term, i, e);
            /* A slot left by an earlier row points past this one's end, or at another column. */
            if (term > op->terms && out->slots[j] < out->size && out->columns[out->slots[j]] == j) {
                out->weights[out->slots[j]] += weight;
            } else if (weight > 0) {
                out->slots[j] = (int32_t)out->size;
                append(out, j, weight);
            }
        }
    return check_sums(out);
}

rogsure_status rgs_add_edges(rgs_context *context, const rogsure_sparse *terms, int64_t count,
                             rgs_arena *arena, rogsure_sparse *sum)
{
    const operation op = {.build = add_row, .terms = terms, .count = count, .most = INT64_MAX};
    return apply(context, op, arena, sum);
}

/* Merges a matrix's row, which is short or sorted already, with the sorted row of its transpose. */
static rogsure_status merge_row(const operation *op, row *out)
{
    const rogsure_sparse *own = &op->terms[0], *other = &op->terms[1];
    const int64_t i = out->number, first = own->offsets[i], length = own->offsets[i + 1] - first;
    const int32_t *columns = own->indices + first;
    int32_t *order = out->slots;
    RGS_DISPATCH(op->isa, rgs_sort_row)(columns, length, order);

    for (int64_t a = 0, b = other->offsets[i]; a < length || b < other->offsets[i + 1];) {
        const int32_t left = a < length ? columns[order[a]] : INT32_MAX;
        const int32_t right = b < other->offsets[i + 1] ? other->indices[b] : INT32_MAX;
        double weight = left <= right ? rgs_edge_weight(own, i, first + order[a++]) : 0;
        weight += right <= left ? rgs_edge_weight(other, i, b++) : 0;
        if (weight > 0)
            append(out, RGS_MIN(left, right), weight);
    }
    return check_sums(out);
}

rogsure_status rgs_symmetrise(rgs_context *context, const rogsure_sparse *matrix, rgs_arena *arena,
                              rogsure_sparse *symmetric)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse terms[2] = {*matrix};
    RGS_TRY(rgs_sparse_transpose(context, matrix, &scratch, &terms[1]));
    const operation op = {.build = merge_row, .terms = terms, .count = 2, .most = INT64_MAX};
    return apply(context, op, arena, symmetric);
}

/* Goes by way of the largest weight, so that neither the sum nor its inverse can overflow. */
static void scale_to_sum(double total, double *weights, int64_t count)
{
    double largest = 0, sum = 0;
    for (int64_t e = 0; e < count; e++)
        largest = RGS_MAX(largest, weights[e]);
    for (int64_t e = 0; e < count; e++) {
        weights[e] /= largest;
        sum += weights[e];
    }
    rgs_dscale(total / fmax(sum, 1), weights, count);
}

/* Of equal weights at the threshold, the first are kept. */
static rogsure_status keep_strongest(const operation *op, row *out)
{
    const rogsure_sparse *matrix = op->terms;
    const int64_t i = out->number, first = matrix->offsets[i],
                  length = matrix->offsets[i + 1] - first;
    for (int64_t e = 0; e < length; e++)
        out->spare[e] = rgs_edge_weight(matrix, i, first + e);
    const double threshold =
        length > op->most ? rgs_select(out->spare, length, length - op->most) : 0;
    int64_t ties = op->most;
    for (int64_t e = 0; e < length; e++)
        ties -= out->spare[e] > threshold;
    for (int64_t e = first; e < first + length; e++) {
        const double weight = rgs_edge_weight(matrix, i, e);
        if (weight > threshold || (weight == threshold && weight > 0 && ties-- > 0))
            append(out, matrix->indices[e], weight);
    }
    scale_to_sum(op->total, out->weights, out->size);
    return ROGSURE_OK;
}

rogsure_status rgs_strongest_edges(rgs_context *context, const rogsure_sparse *matrix, int64_t most,
                                   double total, rgs_arena *arena, rogsure_sparse *strongest)
{
    const operation op = {
        .build = keep_strongest, .terms = matrix, .count = 1, .most = most, .total = total};
    return apply(context, op, arena, strongest);
}
