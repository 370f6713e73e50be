#include "m2cc/krylov.h"

#include <string.h>

#include "core/numbers.h"
#include "core/random.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* A narrow block needs fewer products in all, and a wide one runs them faster. */
enum { NARROW_BLOCK = 8, WIDE_BLOCK = 16, WIDE_FROM = 32 };

/* Up to this many times the pairs wanted, plus a little, the basis would fill the space anyway. */
enum { DIRECT_FACTOR = 4, DIRECT_SPARE = 100 };

/* On residuals, against the largest eigenvalue. Eigenvalues are accurate to about its square. */
static const double tolerance = 1e-8;

typedef struct krylov {
    const rgs_operator *matrix;
    rgs_matrix basis, images; /* orthonormal rows, and their products with the operator */
    rgs_random random;
} krylov;

/* product = a b' (RGS_NT) or a b (RGS_NN), times alpha, plus beta times itself. */
static rogsure_status multiply(rgs_context *context, rgs_layout layout, double alpha,
                               const rgs_matrix *a, const rgs_matrix *b, double beta,
                               const rgs_matrix *product)
{
    return rgs_dgemm_parallel(context, layout, product->rows, product->columns, a->columns, alpha,
                              a->values, a->columns, b->values, b->columns, beta, product->values,
                              product->columns);
}

/* Adds to the basis the `count` rows that follow it. */
static rogsure_status accept(rgs_context *context, krylov *k, int64_t count)
{
    const int64_t end = k->basis.rows + count;
    for (int64_t first = k->basis.rows; first < end; first += RGS_KRYLOV_BLOCK) {
        const rgs_matrix rows = {RGS_MIN(RGS_KRYLOV_BLOCK, end - first), k->basis.columns,
                                 rgs_row(&k->basis, first)};
        RGS_TRY(k->matrix->apply(context, k->matrix->self, &rows, rgs_row(&k->images, first)));
    }
    k->basis.rows = k->images.rows = end;
    return ROGSURE_OK;
}

static void randomise(krylov *k, double *row)
{
    for (int64_t j = 0; j < k->basis.columns; j++)
        row[j] = rgs_random_uniform(&k->random) - 0.5;
    rgs_dnormalise(row, k->basis.columns);
}

/* Makes unit rows orthonormal and orthogonal to the basis. A row that adds nothing is replaced by a
 * random one, which takes two more passes. */
static rogsure_status orthonormalise(rgs_context *context, krylov *k, const rgs_matrix *block)
{
    const int64_t order = block->columns;
    RGS_SCRATCH(scratch);
    const rgs_matrix overlaps = rgs_matrix_alloc(&scratch, block->rows, k->basis.rows);
    RGS_TRY(scratch.status);
    for (int passes = 2; passes > 0; passes--) {
        RGS_TRY(multiply(context, RGS_NT, 1, block, &k->basis, 0, &overlaps));
        RGS_TRY(multiply(context, RGS_NN, -1, &overlaps, &k->basis, 1, block));
        for (int64_t i = 0; i < block->rows; i++) {
            double *row = rgs_row(block, i);
            for (int64_t j = 0; j < i; j++)
                rgs_daxpy(-rgs_ddot(row, rgs_row(block, j), order), rgs_row(block, j), row, order);
            if (rgs_dnormalise(row, order) < 1e-12) {
                randomise(k, row);
                passes = 3;
            }
        }
    }
    return ROGSURE_OK;
}

static rogsure_status extend(rgs_context *context, krylov *k, int64_t width)
{
    const int64_t order = k->basis.columns, size = k->basis.rows;
    const rgs_matrix block = {RGS_MIN(width, order - size), order, rgs_row(&k->basis, size)};
    for (int64_t i = 0; i < block.rows; i++) {
        double *row = rgs_row(&block, i);
        if (size == 0)
            randomise(k, row);
        else
            memcpy(row, rgs_row(&k->images, size - width + i), (size_t)order * sizeof *row);
        rgs_dnormalise(row, order);
    }
    RGS_TRY(orthonormalise(context, k, &block));
    return accept(context, k, block.rows);
}

/* The best pairs in the span of the basis, and their largest relative residual. */
static rogsure_status ritz_pairs(rgs_context *context, const krylov *k, double *values,
                                 const rgs_matrix *vectors, double *worst)
{
    const int64_t size = k->basis.rows, count = vectors->rows, order = vectors->columns;
    RGS_SCRATCH(scratch);
    const rgs_matrix small = rgs_matrix_alloc(&scratch, size, size);
    const rgs_matrix mixes = rgs_matrix_alloc(&scratch, count, size);
    const rgs_matrix residuals = rgs_matrix_alloc(&scratch, count, order);
    RGS_TRY(scratch.status);
    RGS_TRY(multiply(context, RGS_NT, 1, &k->basis, &k->images, 0, &small));
    RGS_TRY(rgs_top_eigenpairs(context, size, small.values, count, values, mixes.values));
    RGS_TRY(multiply(context, RGS_NN, 1, &mixes, &k->basis, 0, vectors));
    RGS_TRY(multiply(context, RGS_NN, 1, &mixes, &k->images, 0, &residuals));
    *worst = 0;
    for (int64_t c = 0; c < count; c++) {
        rgs_daxpy(-values[c], rgs_row(vectors, c), rgs_row(&residuals, c), order);
        *worst = fmax(*worst, rgs_dnormalise(rgs_row(&residuals, c), order) / values[0]);
    }
    return ROGSURE_OK;
}

static rogsure_status iterate(rgs_context *context, krylov *k, int64_t width, double *values,
                              const rgs_matrix *vectors)
{
    const int64_t order = k->matrix->order;
    k->basis.rows = k->images.rows = 0;
    double worst = 1;
    for (int64_t goal = 2 * vectors->rows + 4 * width; worst > tolerance && k->basis.rows < order;
         goal = k->basis.rows + k->basis.rows / 5) {
        RGS_TRY(rgs_progress(context, "eigenvectors", fmax(log(worst) / log(tolerance), 0)));
        while (k->basis.rows < RGS_MIN(goal, order))
            RGS_TRY(extend(context, k, width));
        RGS_TRY(ritz_pairs(context, k, values, vectors, &worst));
    }
    return ROGSURE_OK;
}

/* A block finds no more copies of an eigenvalue than it has rows. */
static bool may_lack_copies(const double *values, int64_t count, int64_t width)
{
    for (int64_t c = 0; c + width < count; c++)
        if (values[c] - values[c + width - 1] < tolerance * values[0] &&
            values[c] - values[count - 1] > tolerance * values[0])
            return true;
    return false;
}

rogsure_status rgs_krylov_eigenpairs(rgs_context *context, const rgs_operator *matrix,
                                     double *values, const rgs_matrix *vectors)
{
    const int64_t order = matrix->order, count = vectors->rows, size = order * order;
    RGS_SCRATCH(scratch);
    /* Only the rows that get used take up memory. */
    krylov k = {matrix,
                {0, order, RGS_ALLOC_RAW(&scratch, double, size)},
                {0, order, RGS_ALLOC_RAW(&scratch, double, size)},
                rgs_random_stream(context->seed, 2)};
    RGS_TRY(scratch.status);
    if (order <= DIRECT_FACTOR * count + DIRECT_SPARE) {
        for (int64_t i = 0; i < size; i++)
            k.basis.values[i] = i % (order + 1) == 0;
        RGS_TRY(accept(context, &k, order));
        return rgs_top_eigenpairs(context, order, k.images.values, count, values, vectors->values);
    }
    const int64_t width = count < WIDE_FROM ? NARROW_BLOCK : WIDE_BLOCK;
    RGS_TRY(iterate(context, &k, width, values, vectors));
    if (may_lack_copies(values, count, width))
        return iterate(context, &k, count, values, vectors);
    return ROGSURE_OK;
}
