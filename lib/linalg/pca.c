#include "linalg/pca.h"

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/blas.h"
#include "linalg/centred.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* The iterated block has at least SPARE_AXES more rows than are wanted, to converge sooner. */
enum { SPARE_AXES = 4, WIDTH_STEP = 8 };

typedef struct precision {
    double least_share; /* a singular value below this share of the largest is rounding */
    double tolerance;   /* on the relative change of each singular value in one product */
    int64_t products;   /* the limit; odd, since even products give left vectors */
    int64_t least_side; /* in block widths: below it the Gram matrix is cheaper */
} precision;

static const precision in_double = {3e-7, 1e-6, 15, 12}, in_single = {1e-3, 2e-2, 5, 6};

/* One of the two pointers is set. */
typedef struct operand {
    const double *doubles;
    const float *floats;
    int64_t rows, columns, stride;
} operand;

static const precision *precision_of(const operand *x)
{
    return x->doubles ? &in_double : &in_single;
}

static operand operand_of(const rgs_matrix *x)
{
    return (operand){x->values, NULL, x->rows, x->columns, x->columns};
}

static void widen(const float *from, double *to, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        to[i] = from[i];
}

/* product = block X (RGS_NN) or block X' (RGS_NT). Sets the shape of `product`. */
static rogsure_status multiply(rgs_context *context, const rgs_matrix *block, const operand *x,
                               rgs_layout layout, rgs_matrix *product)
{
    const int64_t m = block->rows, k = block->columns, n = layout == RGS_NN ? x->columns : x->rows;
    *product = (rgs_matrix){m, n, product->values};
    if (x->doubles)
        return rgs_dgemm_parallel(context, layout, m, n, k, 1, block->values, k, x->doubles,
                                  x->stride, 0, product->values, n);
    RGS_SCRATCH(scratch);
    float *in = RGS_ALLOC_RAW(&scratch, float, (m) * (k));
    float *out = RGS_ALLOC_RAW(&scratch, float, (m) * (n));
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < m * k; i++)
        in[i] = (float)block->values[i];
    RGS_TRY(
        rgs_sgemm_parallel(context, layout, m, n, k, 1, in, k, x->floats, x->stride, 0, out, n));
    widen(out, product->values, m * n);
    return ROGSURE_OK;
}

/* Fills `gram` with X X' (RGS_NT) or X' X (RGS_TN). */
static rogsure_status form_gram(rgs_context *context, const operand *x, rgs_layout layout,
                                double *gram)
{
    const int64_t n = layout == RGS_NT ? x->rows : x->columns, k = x->rows + x->columns - n;
    if (x->doubles)
        return rgs_dgram(context, layout, n, k, x->doubles, x->stride, gram, n);
    RGS_SCRATCH(scratch);
    float *single = RGS_ALLOC_RAW(&scratch, float, (n) * (n));
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_sgram(context, layout, n, k, x->floats, x->stride, single, n));
    widen(single, gram, n * n);
    return ROGSURE_OK;
}

static int64_t numerical_rank(const operand *x, const double *singular, int64_t count)
{
    int64_t rank = 0;
    while (rank < count && singular[rank] > singular[0] * precision_of(x)->least_share)
        rank++;
    return rank;
}

/* Up to `count` axes, no more than either side, from the smaller Gram matrix. */
static rogsure_status axes_by_gram(rgs_context *context, const operand *x, int64_t count,
                                   rgs_matrix *axes, double *singular)
{
    const bool wide = x->rows < x->columns;
    const int64_t side = RGS_MIN(x->rows, x->columns);
    RGS_SCRATCH(scratch);
    double *gram = RGS_ALLOC_RAW(&scratch, double, (side) * (side));
    double *vectors = wide ? RGS_ALLOC_RAW(&scratch, double, (count) * (side)) : axes->values;
    RGS_TRY(scratch.status);
    RGS_TRY(form_gram(context, x, wide ? RGS_NT : RGS_TN, gram));
    RGS_TRY(rgs_top_eigenpairs(side, gram, count, singular, vectors));
    for (int64_t a = 0; a < count; a++)
        singular[a] = sqrt(RGS_MAX(singular[a], 0));
    const rgs_matrix found = {numerical_rank(x, singular, count), side, vectors};
    if (!wide) {
        *axes = found;
        return ROGSURE_OK;
    }
    for (int64_t a = 0; a < found.rows; a++)
        rgs_dscale(1 / singular[a], rgs_row(&found, a), side);
    return multiply(context, &found, x, RGS_NN, axes);
}

/* Subspace iteration from a random block (Halko, Martinsson and Tropp, 2011). */
static rogsure_status axes_by_iteration(rgs_context *context, const operand *x, int64_t count,
                                        int64_t width, rgs_matrix *axes, double *singular)
{
    const precision *goal = precision_of(x);
    const int64_t size = width * RGS_MAX(x->rows, x->columns);
    RGS_SCRATCH(scratch);
    rgs_matrix block = {width, x->rows, RGS_ALLOC_RAW(&scratch, double, size)};
    rgs_matrix product = {.values = RGS_ALLOC_RAW(&scratch, double, size)};
    double *estimate = RGS_ALLOC(&scratch, double, width);
    RGS_TRY(scratch.status);
    rgs_random random = rgs_random_stream(context->seed, 0);
    for (int64_t i = 0; i < width * x->rows; i++)
        block.values[i] = rgs_random_uniform(&random) - 0.5;
    for (int64_t step = 1; step <= goal->products && block.rows > 0; step++) {
        RGS_TRY(multiply(context, &block, x, step % 2 ? RGS_NN : RGS_NT, &product));
        const operand thin = operand_of(&product);
        RGS_TRY(axes_by_gram(context, &thin, product.rows, &block, estimate));
        bool settled = true;
        for (int64_t a = 0; a < RGS_MIN(count, block.rows); a++) {
            settled &= fabs(estimate[a] - singular[a]) <= goal->tolerance * estimate[a];
            singular[a] = estimate[a];
        }
        if (settled && step % 2)
            break;
    }
    axes->rows = numerical_rank(x, singular, RGS_MIN(count, block.rows));
    for (int64_t i = 0; i < axes->rows * axes->columns; i++)
        axes->values[i] = block.values[i];
    return ROGSURE_OK;
}

/* Restores the orthogonality that squaring costs the weakest axes, and fixes the signs. */
static void tidy(const rgs_matrix *axes)
{
    const int64_t m = axes->columns;
    for (int64_t a = 0; a < axes->rows; a++) {
        double *axis = rgs_row(axes, a);
        for (int64_t b = 0; b < a; b++)
            rgs_daxpy(-rgs_ddot(axis, rgs_row(axes, b), m), rgs_row(axes, b), axis, m);
        double largest = 0;
        for (int64_t j = 0; j < m; j++)
            if (fabs(axis[j]) > fabs(largest))
                largest = axis[j];
        rgs_dscale(copysign(1 / sqrt(rgs_ddot(axis, axis, m)), largest), axis, m);
    }
}

static rogsure_status find_axes(rgs_context *context, const operand *x, int64_t count,
                                rgs_arena *arena, rgs_matrix *axes, double **singular_values)
{
    const int64_t side = RGS_MIN(x->rows, x->columns), possible = RGS_MIN(count, side);
    const int64_t width = rgs_round_up(count + SPARE_AXES, WIDTH_STEP);
    *axes = rgs_matrix_alloc(arena, possible, x->columns);
    double *singular = *singular_values = RGS_ALLOC(arena, double, count);
    RGS_TRY(arena->status);
    if (possible == 0)
        return ROGSURE_OK;
    if (side > precision_of(x)->least_side * width)
        RGS_TRY(axes_by_iteration(context, x, count, width, axes, singular));
    else
        RGS_TRY(axes_by_gram(context, x, possible, axes, singular));
    for (int64_t a = axes->rows; a < count; a++)
        singular[a] = 0;
    tidy(axes);
    return ROGSURE_OK;
}

rogsure_status rgs_principal_axes(rgs_context *context, const rgs_matrix *x, int64_t count,
                                  rgs_arena *arena, rgs_matrix *axes, double **singular_values)
{
    const int64_t size = x->rows * x->columns;
    const double unit = rgs_unit_of(x->values, size);
    operand scaled = operand_of(x);
    if (unit > 1e-50 && unit < 1e50)
        return find_axes(context, &scaled, count, arena, axes, singular_values);
    RGS_SCRATCH(scratch);
    double *copy = RGS_CLONE(&scratch, double, x->values, size);
    RGS_TRY(scratch.status);
    rgs_dscale(1 / unit, copy, size);
    scaled.doubles = copy;
    RGS_TRY(find_axes(context, &scaled, count, arena, axes, singular_values));
    rgs_dscale(unit, *singular_values, count);
    return ROGSURE_OK;
}

rogsure_status rgs_principal_axes_f32(rgs_context *context, const float *x, int64_t rows,
                                      int64_t columns, int64_t stride, int64_t count,
                                      rgs_arena *arena, rgs_matrix *axes, double **singular_values)
{
    const operand single = {NULL, x, rows, columns, stride};
    return find_axes(context, &single, count, arena, axes, singular_values);
}
