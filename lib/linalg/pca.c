#include "linalg/pca.h"

#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/blas.h"
#include "linalg/centred.h"
#include "linalg/lapack.h"
#include "linalg/orthonormal.h"
#include "linalg/vector.h"

/* The iterated block has at least SPARE_AXES more rows than are wanted, to converge sooner. */
enum { SPARE_AXES = 4, WIDTH_STEP = 8 };

/* Rows of a Gram matrix per product: what lies to the right of a panel is skipped. */
enum { PANEL = 24 };

typedef struct precision {
    double least_share; /* a singular value below this share of the largest is rounding */
    double tolerance;   /* on the relative change of each singular value in one round */
    int64_t rounds;     /* the limit */
    int64_t least_side; /* in block widths: below it the Gram matrix is cheaper */
} precision;

static const precision in_double = {3e-7, 1e-5, 8, 12}, in_single = {1e-3, 0, 2, 6};

static const precision *precision_of(const rgs_operand *x)
{
    return x->doubles ? &in_double : &in_single;
}

static int64_t width_for(int64_t count)
{
    return rgs_round_up(count + SPARE_AXES, WIDTH_STEP);
}

static bool iterates(const precision *goal, int64_t side, int64_t count)
{
    return side > goal->least_side * width_for(count);
}

bool rgs_axes_are_approximate(int64_t side, int64_t count)
{
    return iterates(&in_double, side, count);
}

static rgs_operand operand_of(const rgs_matrix *x)
{
    return (rgs_operand){x->values, NULL, x->rows, x->columns, x->columns};
}

/* product = block X (RGS_NN) or block X' (RGS_NT). Sets the shape of `product`. */
static rogsure_status multiply(rgs_context *context, const rgs_matrix *block, const rgs_operand *x,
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
    rgs_narrow(block->values, in, m * k);
    RGS_TRY(
        rgs_sgemm_parallel(context, layout, m, n, k, 1, in, k, x->floats, x->stride, 0, out, n));
    rgs_widen(out, product->values, m * n);
    return ROGSURE_OK;
}

/* Fills `gram` with X X' (RGS_NT) or X' X (RGS_TN). */
static rogsure_status form_gram(rgs_context *context, const rgs_operand *x, rgs_layout layout,
                                double *gram)
{
    const int64_t n = layout == RGS_NT ? x->rows : x->columns, k = x->rows + x->columns - n;
    if (x->doubles)
        return rgs_dgram(context, layout, n, k, x->doubles, x->stride, gram, n);
    RGS_SCRATCH(scratch);
    float *single = RGS_ALLOC_RAW(&scratch, float, (n) * (n));
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_sgram(context, layout, n, k, x->floats, x->stride, single, n));
    rgs_widen(single, gram, n * n);
    return ROGSURE_OK;
}

static int64_t numerical_rank(const precision *goal, const double *singular, int64_t count)
{
    int64_t rank = 0;
    while (rank < count && singular[rank] > singular[0] * goal->least_share)
        rank++;
    return rank;
}

/* Fills `vectors`, whose columns give the side of `gram`, and sets its rows to the rank. */
static rogsure_status decompose_gram(const rgs_context *context, const precision *goal,
                                     double *gram, int64_t count, rgs_matrix *vectors,
                                     double *singular)
{
    RGS_TRY(rgs_top_eigenpairs(context, vectors->columns, gram, count, singular, vectors->values));
    for (int64_t a = 0; a < count; a++)
        singular[a] = sqrt(RGS_MAX(singular[a], 0));
    vectors->rows = numerical_rank(goal, singular, count);
    return ROGSURE_OK;
}

/* Up to `count` axes, no more than either side, from the smaller Gram matrix. */
static rogsure_status axes_by_gram(rgs_context *context, const rgs_operand *x, int64_t count,
                                   rgs_matrix *axes, double *singular)
{
    const bool wide = x->rows < x->columns;
    const int64_t side = RGS_MIN(x->rows, x->columns);
    RGS_SCRATCH(scratch);
    double *gram = RGS_ALLOC_RAW(&scratch, double, (side) * (side));
    double *vectors = wide ? RGS_ALLOC_RAW(&scratch, double, (count) * (side)) : axes->values;
    RGS_TRY(scratch.status);
    RGS_TRY(form_gram(context, x, wide ? RGS_NT : RGS_TN, gram));
    rgs_matrix found = {count, side, vectors};
    RGS_TRY(decompose_gram(context, precision_of(x), gram, count, &found, singular));
    if (!wide) {
        *axes = found;
        return ROGSURE_OK;
    }
    for (int64_t a = 0; a < found.rows; a++)
        rgs_dscale(1 / singular[a], rgs_row(&found, a), side);
    return multiply(context, &found, x, RGS_NN, axes);
}

rogsure_status rgs_sketch_start(rgs_context *context, const rgs_operand *x, int64_t count,
                                rgs_arena *arena, rgs_sketch *sketch)
{
    double *scores = RGS_ALLOC_RAW(arena, double, (count) * (x->rows));
    *sketch = (rgs_sketch){.axes.values = RGS_ALLOC_RAW(arena, double, (count) * (x->columns)),
                           .scores = {count, x->rows, scores},
                           .singular = RGS_ALLOC(arena, double, count)};
    RGS_TRY(arena->status);
    rgs_random random = rgs_random_stream(context->seed, 0);
    for (int64_t i = 0; i < count * x->rows; i++)
        scores[i] = rgs_random_uniform(&random) - 0.5;
    return multiply(context, &sketch->scores, x, RGS_NN, &sketch->axes);
}

rogsure_status rgs_sketch_project(rgs_context *context, const rgs_operand *x, rgs_sketch *sketch)
{
    return multiply(context, &sketch->axes, x, RGS_NT, &sketch->scores);
}

rogsure_status rgs_sketch_improve(rgs_context *context, const rgs_operand *x, rgs_sketch *sketch)
{
    const int64_t count = sketch->scores.rows;
    RGS_SCRATCH(scratch);
    rgs_matrix mixed = {.values = RGS_ALLOC_RAW(&scratch, double, (count) * (x->columns))};
    RGS_TRY(scratch.status);
    RGS_DISPATCH(context->isa, rgs_orthonormalise)(&sketch->scores);
    RGS_TRY(multiply(context, &sketch->scores, x, RGS_NN, &mixed));
    const rgs_operand thin = operand_of(&mixed);
    RGS_TRY(axes_by_gram(context, &thin, count, &sketch->axes, sketch->singular));
    for (int64_t a = sketch->axes.rows; a < count; a++)
        sketch->singular[a] = 0;
    return ROGSURE_OK;
}

/* A sketch corrects its own errors, so all but its last round are in single precision, at twice
 * the speed. */
static rogsure_status axes_by_iteration(rgs_context *context, const rgs_operand *x, int64_t count,
                                        rgs_matrix *axes, double *singular)
{
    const precision *goal = precision_of(x);
    RGS_SCRATCH(scratch);
    float *copy = x->doubles ? RGS_ALLOC_RAW(&scratch, float, (x->rows) * (x->columns)) : NULL;
    RGS_TRY(scratch.status);
    if (copy)
        rgs_narrow(x->doubles, copy, x->rows * x->columns);
    const rgs_operand rough = {NULL, copy ? copy : x->floats, x->rows, x->columns, x->stride};
    rgs_sketch sketch;
    RGS_TRY(rgs_sketch_start(context, &rough, width_for(count), &scratch, &sketch));
    /* Otherwise the strongest axes would drown the weakest in the first scores. */
    RGS_DISPATCH(context->isa, rgs_orthonormalise)(&sketch.axes);
    for (int64_t round = 1, last = goal->rounds; round <= last; round++) {
        RGS_TRY(rgs_sketch_project(context, round == last ? x : &rough, &sketch));
        RGS_TRY(rgs_sketch_improve(context, round == last ? x : &rough, &sketch));
        bool settled = true;
        for (int64_t a = 0; a < count; a++) {
            settled &= fabs(sketch.singular[a] - singular[a]) <= goal->tolerance * singular[a];
            singular[a] = sketch.singular[a];
        }
        if (settled)
            last = RGS_MIN(last, round + 1);
    }
    axes->rows = numerical_rank(goal, singular, count);
    memcpy(axes->values, sketch.axes.values, (size_t)(axes->rows * x->columns) * sizeof(double));
    return ROGSURE_OK;
}

/* Restores the orthogonality that squaring costs the weakest axes, fixes the signs, and zeroes
 * the singular values that have no axis. */
static void tidy(const rgs_context *context, const rgs_matrix *axes, int64_t count,
                 double *singular)
{
    for (int64_t a = axes->rows; a < count; a++)
        singular[a] = 0;
    RGS_DISPATCH(context->isa, rgs_orthonormalise)(axes);
    const int64_t m = axes->columns;
    for (int64_t a = 0; a < axes->rows; a++) {
        double *axis = rgs_row(axes, a);
        double largest = 0;
        for (int64_t j = 0; j < m; j++)
            if (fabs(axis[j]) > fabs(largest))
                largest = axis[j];
        rgs_dscale(copysign(1, largest), axis, m);
    }
}

static rogsure_status find_axes(rgs_context *context, const rgs_operand *x, int64_t count,
                                rgs_arena *arena, rgs_matrix *axes, double **singular_values)
{
    const int64_t side = RGS_MIN(x->rows, x->columns), possible = RGS_MIN(count, side);
    *axes = rgs_matrix_alloc(arena, possible, x->columns);
    double *singular = *singular_values = RGS_ALLOC(arena, double, count);
    RGS_TRY(arena->status);
    if (possible == 0)
        return ROGSURE_OK;
    if (iterates(precision_of(x), side, count))
        RGS_TRY(axes_by_iteration(context, x, count, axes, singular));
    else
        RGS_TRY(axes_by_gram(context, x, possible, axes, singular));
    tidy(context, axes, count, singular);
    return ROGSURE_OK;
}

rogsure_status rgs_principal_axes(rgs_context *context, const rgs_matrix *x, int64_t count,
                                  rgs_arena *arena, rgs_matrix *axes, double **singular_values)
{
    const int64_t size = x->rows * x->columns;
    const double unit = rgs_unit_of(x->values, size);
    rgs_operand scaled = operand_of(x);
    if (unit > 1e-15 && unit < 1e15)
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
    const rgs_operand single = {NULL, x, rows, columns, stride};
    return find_axes(context, &single, count, arena, axes, singular_values);
}

void rgs_add_lower_gram(const rgs_operand *x, void *gram)
{
    const int64_t m = x->columns;
    /* The first panel is the short one, since its rows are too. */
    for (int64_t end = m; end > 0; end -= PANEL) {
        const int64_t first = RGS_MAX(end - PANEL, 0);
        if (x->doubles)
            rgs_dgemm(RGS_TN, end - first, end, x->rows, 1, x->doubles + first, m, x->doubles, m, 1,
                      (double *)gram + first * m, m);
        else
            rgs_sgemm(RGS_TN, end - first, end, x->rows, 1, x->floats + first, m, x->floats, m, 1,
                      (float *)gram + first * m, m);
    }
}

rogsure_status rgs_axes_of_gram(const rgs_context *context, const rgs_matrix *gram, int64_t count,
                                rgs_arena *arena, rgs_matrix *axes, double **singular_values)
{
    *axes = rgs_matrix_alloc(arena, count, gram->columns);
    *singular_values = RGS_ALLOC(arena, double, count);
    RGS_TRY(arena->status);
    RGS_TRY(decompose_gram(context, &in_double, gram->values, count, axes, *singular_values));
    tidy(context, axes, count, *singular_values);
    return ROGSURE_OK;
}
