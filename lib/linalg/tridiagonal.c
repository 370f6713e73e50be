#include "linalg/tridiagonal.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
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

/* The block A - v p' - p v' that a reflection leaves, where p = A v - (v' A v / 2) v. */
typedef struct update {
    const double *v, *p;
} update;

/* Updates row i, and adds its share of the updated block's product with `next` to `product`. Doing
 * both at once halves the passes over the matrix. */
static inline void update_and_multiply(double *row, int64_t i, update by, const double *next,
                                       double *product)
{
    const double vi = by.v[i], pi = by.p[i], along = next[i];
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t j = 0; j < i; j++) {
        const double entry = row[j] -= vi * by.p[j] + pi * by.v[j];
        product[j] += along * entry;
        sum += entry * next[j];
    }
    row[i] -= 2 * vi * pi;
    product[i] = sum + along * row[i];
}

void RGS_KERNEL(rgs_tridiagonalise)(int64_t n, double *matrix, double *diagonal, double *beside,
                                    double *work)
{
    update pending = {work, memset(work, 0, (size_t)n * sizeof *work)};
    for (int64_t k = n - 1; k >= 0; k--) {
        double *v = matrix + k * n, *p = pending.p == work ? work + n : work;
        rgs_daxpy(-pending.v[k], pending.p, v, k + 1);
        rgs_daxpy(-pending.p[k], pending.v, v, k + 1);
        diagonal[k] = v[k];
        memset(v + k, 0, (size_t)(n - k) * sizeof *v);
        if (k == 0)
            return;
        beside[k - 1] = make_reflection(v, k);
        for (int64_t i = 0; i < k; i++)
            update_and_multiply(matrix + i * n, i, pending, v, p);
        rgs_daxpy(-rgs_ddot(p, v, k) / 2, v, p, k);
        pending = (update){v, p};
    }
}

/* A block of reflections V acts in two products, once each one's share of the vectors has been
 * corrected for the reflections before it. */
void RGS_KERNEL(rgs_reflect_back)(int64_t n, const double *reflections, int64_t count,
                                  double *vectors, double *work)
{
    for (int64_t first = 1; first < n; first += RGS_REFLECTIONS) {
        const int64_t size = RGS_MIN(RGS_REFLECTIONS, n - first), length = first + size - 1;
        const double *v = reflections + first * n;
        double *shares = work, *overlaps = work + size * count;
        rgs_dgemm(RGS_NT, size, count, length, 1, v, n, vectors, n, 0, shares, count);
        rgs_dgemm(RGS_NT, size, size, length, 1, v, n, v, n, 0, overlaps, size);
        for (int64_t k = 1; k < size; k++)
            for (int64_t j = 0; j < k; j++)
                rgs_daxpy(-overlaps[k * size + j], shares + j * count, shares + k * count, count);
        rgs_dgemm(RGS_TN, count, length, size, -1, shares, count, v, n, 1, vectors, n);
    }
}
