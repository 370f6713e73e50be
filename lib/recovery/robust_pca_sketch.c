#include "recovery/robust_pca_sketch.h"

#include <string.h>

#include "core/random.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

enum { POWER_STEPS = 2 };

/* Rows that depend on earlier ones become zero. */
static void orthonormalise(const rgs_matrix *basis)
{
    const int64_t m = basis->columns;
    for (int64_t k = 0; k < basis->rows; k++) {
        double *row = rgs_row(basis, k);
        rgs_dnormalise(row, m);
        for (const double *other = basis->values; other < row; other += m)
            rgs_daxpy(-rgs_ddot(row, other, m), other, row, m);
        if (rgs_dnormalise(row, m) < 1e-7)
            memset(row, 0, (size_t)m * sizeof *row);
    }
}

rogsure_status rgs_sketch(const rgs_matrix *a, uint64_t seed, const rgs_matrix *vectors,
                          double *squares)
{
    const int64_t n = a->rows, m = a->columns, b = vectors->rows;
    RGS_SCRATCH(scratch);
    const rgs_matrix basis = rgs_matrix_alloc(&scratch, b, m);
    double *image = RGS_ALLOC_RAW(&scratch, double, (b) * (n));
    RGS_TRY(scratch.status);
    rgs_random random = {seed};
    for (int64_t i = 0; i < b * n; i++)
        image[i] = rgs_random_uniform(&random) - 0.5;
    for (int step = 0; step < POWER_STEPS; step++) {
        rgs_dgemm(RGS_NN, b, m, n, 1, image, n, a->values, m, 0, basis.values, m);
        orthonormalise(&basis);
        rgs_dgemm(RGS_NT, b, n, m, 1, basis.values, m, a->values, m, 0, image, n);
    }
    double gram[RGS_MAX_SKETCH * RGS_MAX_SKETCH], rotation[RGS_MAX_SKETCH * RGS_MAX_SKETCH];
    rgs_dgemm(RGS_NT, b, b, n, 1, image, n, image, n, 0, gram, b);
    RGS_TRY(rgs_top_eigenpairs(NULL, b, gram, b, squares, rotation));
    rgs_dgemm(RGS_NN, b, m, b, 1, rotation, b, basis.values, m, 0, vectors->values, m);
    return ROGSURE_OK;
}
