#include "linalg/tridiagonal.h"

#include <string.h>

#include "linalg/vector.h"

/* Replaces x with the v for which I - v v' takes x to a multiple of the last axis, and returns that
 * multiple. An x too short to square is left out: it is far below rounding. */
static double make_reflection(double *x, int64_t length)
{
    const double squared = rgs_ddot(x, x, length);
    if (squared < 1e-200) {
        rgs_dscale(0, x, length);
        return 0;
    }
    const double image = -copysign(sqrt(squared), x[length - 1]);
    const double half_square = squared - image * x[length - 1];
    x[length - 1] -= image;
    rgs_dscale(1 / sqrt(half_square), x, length);
    return image;
}

void RGS_KERNEL(rgs_tridiagonalise)(int64_t n, double *matrix, double *diagonal, double *beside,
                                    double *work)
{
    for (int64_t k = n - 1; k > 0; k--) {
        double *v = matrix + k * n, *p = memset(work, 0, (size_t)k * sizeof *work);
        diagonal[k] = v[k];
        beside[k - 1] = make_reflection(v, k);
        /* With p = A v - (v' A v / 2) v, the reflected block is A - v p' - p v'. */
        for (int64_t i = 0; i < k; i++) {
            const double *row = matrix + i * n;
            rgs_daxpy(v[i], row, p, i);
            p[i] += rgs_ddot(row, v, i + 1);
        }
        rgs_daxpy(-rgs_ddot(p, v, k) / 2, v, p, k);
        for (int64_t i = 0; i < k; i++) {
            double *row = matrix + i * n;
            const double vi = v[i], pi = p[i];
#pragma omp simd
            for (int64_t j = 0; j <= i; j++)
                row[j] -= vi * p[j] + pi * v[j];
        }
    }
    diagonal[0] = matrix[0];
}

void RGS_KERNEL(rgs_reflect_back)(int64_t n, const double *reflections, double *vector)
{
    for (int64_t k = 1; k < n; k++)
        rgs_daxpy(-rgs_ddot(reflections + k * n, vector, k), reflections + k * n, vector, k);
}
