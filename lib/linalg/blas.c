#include "linalg/blas.h"

#include <cblas.h>

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/gate.h"

/* OpenBLAS threads a product, under a global lock, once m n k exceeds TILE_VOLUME. The other two
 * were the fastest shape measured within that. */
enum { TILE_VOLUME = 262144, TILE_SIDE = 96, TILE_DEPTH = 28 };

/* A parallel task computes one square of C with this side. */
enum { TASK_SIDE = 2 * TILE_SIDE };

typedef struct product {
    size_t size; /* of an element: one description serves float and double */
    rgs_layout layout;
    int64_t m, n, k;
    double alpha;
    const void *a;
    int64_t lda;
    const void *b;
    int64_t ldb;
    double beta;
    void *c;
    int64_t ldc;
} product;

/* The product of the arguments that all public functions here share. */
#define PRODUCT ((product){sizeof *c, layout, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc})

/* At most `rows` x `columns` of C from (i, j), and at most `depth` terms from term l. */
static product part(const product *whole, int64_t i, int64_t j, int64_t l, int64_t rows,
                    int64_t columns, int64_t depth)
{
    product p = *whole;
    const int64_t size = (int64_t)p.size;
    p.m = RGS_MIN(rows, p.m - i);
    p.n = RGS_MIN(columns, p.n - j);
    p.k = RGS_MIN(depth, p.k - l);
    p.a = (const char *)p.a + size * (p.layout & RGS_TN ? l * p.lda + i : i * p.lda + l);
    p.b = (const char *)p.b + size * (p.layout & RGS_NT ? j * p.ldb + l : l * p.ldb + j);
    p.c = (char *)p.c + size * (i * p.ldc + j);
    p.beta = l == 0 ? p.beta : 1;
    return p;
}

static void call_blas(const product *p)
{
    const enum CBLAS_TRANSPOSE op_a = p->layout & RGS_TN ? CblasTrans : CblasNoTrans;
    const enum CBLAS_TRANSPOSE op_b = p->layout & RGS_NT ? CblasTrans : CblasNoTrans;
    /* The reference BLAS exits on a leading dimension of 0, which k = 0 can bring. */
    const int lda = (int)RGS_MAX(p->lda, 1), ldb = (int)RGS_MAX(p->ldb, 1);
    if (p->size == sizeof(float))
        cblas_sgemm(CblasRowMajor, op_a, op_b, (int)p->m, (int)p->n, (int)p->k, (float)p->alpha,
                    p->a, lda, p->b, ldb, (float)p->beta, p->c, (int)p->ldc);
    else
        cblas_dgemm(CblasRowMajor, op_a, op_b, (int)p->m, (int)p->n, (int)p->k, p->alpha, p->a, lda,
                    p->b, ldb, p->beta, p->c, (int)p->ldc);
}

static void multiply_in_tiles(const product *p)
{
    /* Volume that a thin side leaves unused goes to the depth first, then to the other sides. */
    int64_t rows = RGS_MIN(p->m, TILE_SIDE), columns = RGS_MIN(p->n, TILE_SIDE);
    const int64_t terms = RGS_MAX(p->k, 1);
    const int64_t slices = rgs_ceil_div(terms, RGS_MAX(TILE_DEPTH, TILE_VOLUME / (rows * columns)));
    const int64_t depth = rgs_ceil_div(terms, slices);
    columns = RGS_MIN(p->n, TILE_VOLUME / (rows * depth * columns) * columns);
    rows = RGS_MIN(p->m, TILE_VOLUME / (rows * depth * columns) * rows);
    for (int64_t i = 0; i < p->m; i += rows)
        for (int64_t j = 0; j < p->n; j += columns)
            for (int64_t l = 0; l < terms; l += depth) {
                const product tile = part(p, i, j, l, rows, columns, depth);
                call_blas(&tile);
            }
}

/* Each row of C is op(B)' times a row of op(A). */
static void multiply_by_rows(const product *p)
{
    const bool flipped = p->layout & RGS_NT;
    const enum CBLAS_TRANSPOSE op = flipped ? CblasNoTrans : CblasTrans;
    const int rows = (int)(flipped ? p->n : p->k), columns = (int)(flipped ? p->k : p->n);
    const int step = p->layout & RGS_TN ? (int)p->lda : 1;
    for (int64_t i = 0; i < p->m; i++) {
        const product row = part(p, i, 0, 0, 1, p->n, p->k);
        if (p->size == sizeof(float))
            cblas_sgemv(CblasRowMajor, op, rows, columns, (float)p->alpha, p->b, (int)p->ldb, row.a,
                        step, (float)p->beta, row.c, 1);
        else
            cblas_dgemv(CblasRowMajor, op, rows, columns, p->alpha, p->b, (int)p->ldb, row.a, step,
                        p->beta, row.c, 1);
    }
}

static void multiply(const product *p)
{
    if (p->m == 0 || p->n == 0)
        return;
    RGS_BLAS_TURN();
    const rgs_unthreaded largest = rgs_blas_unthreaded();
    if (largest == RGS_SMALL_TILES)
        multiply_in_tiles(p);
    else if (largest == RGS_VECTORS_ONLY && p->k > 0)
        multiply_by_rows(p);
    else
        call_blas(p);
}

/* Copies a tile of C, with corner (i, j), to its place across the diagonal. */
static void mirror(const product *whole, int64_t i, int64_t j, const product *tile)
{
    const int64_t ldc = whole->ldc;
    for (int64_t column = 0; column < tile->n; column++)
        for (int64_t row = i == j ? column + 1 : 0; row < tile->m; row++) {
            const int64_t from = (i + row) * ldc + j + column, to = (j + column) * ldc + i + row;
            if (whole->size == sizeof(float))
                ((float *)whole->c)[to] = ((float *)whole->c)[from];
            else
                ((double *)whole->c)[to] = ((double *)whole->c)[from];
        }
}

typedef struct tiling {
    product whole;
    int64_t side;
    bool symmetric; /* so that the squares above the diagonal are copies of those below */
} tiling;

static rogsure_status multiply_squares(void *job, int64_t first, int64_t end, int worker)
{
    const tiling *t = job;
    const int64_t across = rgs_ceil_div(t->whole.n, t->side);
    for (int64_t s = first; s < end; s++) {
        const int64_t i = s / across * t->side, j = s % across * t->side;
        if (t->symmetric && j > i)
            continue;
        const product square = part(&t->whole, i, j, 0, t->side, t->side, t->whole.k);
        multiply(&square);
        if (t->symmetric)
            mirror(&t->whole, i, j, &square);
    }
    return ROGSURE_OK;
}

static rogsure_status share(rgs_context *context, product p, bool symmetric)
{
    const int64_t side = symmetric ? TILE_SIDE : TASK_SIDE;
    const int64_t squares = rgs_ceil_div(p.m, side) * rgs_ceil_div(p.n, side);
    const int64_t volume = RGS_MIN(p.m, side) * RGS_MIN(p.n, side) * p.k;
    return rgs_parallel(context, NULL, squares, 1 + (int64_t)4 * TILE_VOLUME / (volume + 1),
                        multiply_squares, &(tiling){p, side, symmetric});
}

void rgs_sgemm(rgs_layout layout, int64_t m, int64_t n, int64_t k, float alpha, const float *a,
               int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc)
{
    multiply(&PRODUCT);
}

void rgs_dgemm(rgs_layout layout, int64_t m, int64_t n, int64_t k, double alpha, const double *a,
               int64_t lda, const double *b, int64_t ldb, double beta, double *c, int64_t ldc)
{
    multiply(&PRODUCT);
}

rogsure_status rgs_sgemm_parallel(rgs_context *context, rgs_layout layout, int64_t m, int64_t n,
                                  int64_t k, float alpha, const float *a, int64_t lda,
                                  const float *b, int64_t ldb, float beta, float *c, int64_t ldc)
{
    return share(context, PRODUCT, false);
}

rogsure_status rgs_dgemm_parallel(rgs_context *context, rgs_layout layout, int64_t m, int64_t n,
                                  int64_t k, double alpha, const double *a, int64_t lda,
                                  const double *b, int64_t ldb, double beta, double *c, int64_t ldc)
{
    return share(context, PRODUCT, false);
}

rogsure_status rgs_sgram(rgs_context *context, rgs_layout layout, int64_t n, int64_t k,
                         const float *a, int64_t lda, float *c, int64_t ldc)
{
    return share(context, (product){sizeof *c, layout, n, n, k, 1, a, lda, a, lda, 0, c, ldc},
                 true);
}

rogsure_status rgs_dgram(rgs_context *context, rgs_layout layout, int64_t n, int64_t k,
                         const double *a, int64_t lda, double *c, int64_t ldc)
{
    return share(context, (product){sizeof *c, layout, n, n, k, 1, a, lda, a, lda, 0, c, ldc},
                 true);
}
