#include "spectral/edges.h"

#include "core/numbers.h"
#include "linalg/vector.h"

/* `ends[j]` is one past the place of the latest entry of `sum` in column j. */
static rogsure_status add_row(const rogsure_sparse *term, int64_t i, int64_t *ends,
                              rogsure_sparse *sum)
{
    for (int64_t e = term->offsets[i]; e < term->offsets[i + 1]; e++) {
        const int32_t j = term->indices[e];
        const double weight = rgs_edge_weight(term, i, e);
        if (ends[j] > sum->offsets[i]) {
            sum->values[ends[j] - 1] += weight;
            if (isinf(sum->values[ends[j] - 1]))
                return RGS_FAIL(ROGSURE_ERROR_DATA,
                                "the weights at row %" PRId64 ", column %" PRId32
                                " overflow when added: rescale them",
                                i, j);
        } else if (weight > 0) {
            rgs_append_edge(sum, i, j, weight);
            ends[j] = sum->offsets[i + 1];
        }
    }
    return ROGSURE_OK;
}

rogsure_status rgs_add_edges(const rogsure_sparse *terms, int64_t count, rgs_arena *arena,
                             rogsure_sparse *sum)
{
    const int64_t n = terms[0].rows;
    int64_t capacity = 0;
    for (int64_t t = 0; t < count; t++)
        capacity += rgs_sparse_entries(&terms[t]);
    RGS_SCRATCH(scratch);
    int64_t *ends = RGS_ALLOC(&scratch, int64_t, n);
    RGS_TRY(scratch.status);
    *sum = rgs_sparse_alloc(arena, n, n, capacity);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++) {
        sum->offsets[i + 1] = sum->offsets[i];
        for (int64_t t = 0; t < count; t++)
            RGS_TRY(add_row(&terms[t], i, ends, sum));
    }
    return ROGSURE_OK;
}

static rogsure_status add_transpose(const rogsure_sparse *matrix, rgs_arena *arena,
                                    rogsure_sparse *sum)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse terms[2] = {*matrix};
    RGS_TRY(rgs_sparse_transpose(matrix, &scratch, &terms[1]));
    return rgs_add_edges(terms, 2, arena, sum);
}

rogsure_status rgs_symmetrise(const rogsure_sparse *matrix, rgs_arena *arena,
                              rogsure_sparse *symmetric)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse unsorted;
    RGS_TRY(add_transpose(matrix, &scratch, &unsorted));
    return rgs_sparse_transpose(&unsorted, arena, symmetric);
}

/* Of equal weights at the threshold, the first are kept. */
static void keep_strongest(const rogsure_sparse *matrix, int64_t i, int64_t most, double *weights,
                           rogsure_sparse *out)
{
    const int64_t first = matrix->offsets[i], length = matrix->offsets[i + 1] - first;
    for (int64_t e = 0; e < length; e++)
        weights[e] = rgs_edge_weight(matrix, i, first + e);
    const double threshold = length > most ? rgs_select(weights, length, length - most) : 0;
    int64_t ties = most;
    for (int64_t e = 0; e < length; e++)
        ties -= weights[e] > threshold;
    for (int64_t e = first; e < first + length; e++) {
        const double weight = rgs_edge_weight(matrix, i, e);
        if (weight > threshold || (weight == threshold && weight > 0 && ties-- > 0))
            rgs_append_edge(out, i, matrix->indices[e], weight);
    }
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

rogsure_status rgs_strongest_edges(const rogsure_sparse *matrix, int64_t most, double total,
                                   rgs_arena *arena, rogsure_sparse *strongest)
{
    const int64_t n = matrix->rows;
    RGS_SCRATCH(scratch);
    double *weights = RGS_ALLOC_RAW(&scratch, double, n);
    RGS_TRY(scratch.status);
    *strongest = rgs_sparse_alloc(arena, n, n, RGS_MIN(n * most, rgs_sparse_entries(matrix)));
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n; i++) {
        const int64_t first = strongest->offsets[i + 1] = strongest->offsets[i];
        keep_strongest(matrix, i, most, weights, strongest);
        scale_to_sum(total, strongest->values + first, strongest->offsets[i + 1] - first);
    }
    return ROGSURE_OK;
}
