#include "m2cc/kernels.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

rgs_points rgs_points_around(rgs_arena *arena, rgs_matrix x)
{
    const rgs_points points = {x, RGS_ALLOC(arena, double, x.rows),
                               RGS_ALLOC(arena, double, x.rows), RGS_ALLOC(arena, int32_t, x.rows)};
    for (int32_t i = 0; points.index && i < x.rows; i++)
        points.index[i] = i;
    return points;
}

void rgs_points_measure(const rgs_kernel_sum *sum, const rgs_points *points)
{
    for (int64_t i = 0; sum->kinds && i < points->x.rows; i++) {
        const double *row = rgs_row(&points->x, i);
        points->squares[i] = rgs_ddot(row, row, points->x.columns);
        points->along[i] = rgs_ddot(row, sum->anchor, points->x.columns);
    }
}

rgs_points rgs_points_slice(const rgs_points *points, int64_t first, int64_t count)
{
    const rgs_matrix *x = &points->x;
    return (rgs_points){{RGS_MIN(count, x->rows - first), x->columns, rgs_row(x, first)},
                        points->squares + first,
                        points->along + first,
                        points->index + first};
}

rogsure_status rgs_points_gather(const rgs_points *points, const int32_t *rows, int64_t count,
                                 rgs_arena *arena, rgs_points *gathered)
{
    const int64_t width = points->x.columns;
    *gathered = rgs_points_around(arena, rgs_matrix_alloc(arena, count, width));
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < count; i++) {
        memcpy(rgs_row(&gathered->x, i), rgs_row(&points->x, rows[i]),
               (size_t)width * sizeof(double));
        gathered->squares[i] = points->squares[rows[i]];
        gathered->along[i] = points->along[rows[i]];
        gathered->index[i] = points->index[rows[i]];
    }
    return ROGSURE_OK;
}

/* k(x, z) - k(x, m) - k(m, z) + k(m, m) for the polynomial kernel and the anchor m, from
 * c = 1 + m'm, a = m'(x - m), b = m'(z - m) and s = (x - m)'(z - m). Raising the degree one step at
 * a time subtracts nothing, so samples far from the origin lose no digits. */
static void anchored_polynomial(int64_t degree, double c, double a, const double *b,
                                const double *s, int64_t count, double *values)
{
    double rise_b[RGS_TILE_COLUMNS]; /* (c + b)^q - c^q */
    double rise_a = a, power = c;
    memcpy(values, s, (size_t)count * sizeof *s);
    memcpy(rise_b, b, (size_t)count * sizeof *b);
    for (int64_t q = 1; q < degree; q++) {
        for (int64_t j = 0; j < count; j++) {
            values[j] = values[j] * (c + a + b[j] + s[j]) + s[j] * (power + rise_a + rise_b[j]) +
                        b[j] * rise_a + a * rise_b[j];
            rise_b[j] = rise_b[j] * (c + b[j]) + power * b[j];
        }
        rise_a = rise_a * (c + a) + power * a;
        power *= c;
    }
}

/* Replaces the products of the one point `a` with the points `b` by the kernel sum. */
static void from_products(const rgs_kernel_sum *sum, double base, const rgs_points *a,
                          const rgs_points *b, double *values)
{
    const int64_t count = b->x.rows;
    double products[RGS_TILE_COLUMNS], polynomial[RGS_TILE_COLUMNS];
    memcpy(products, values, (size_t)count * sizeof *values);
    rgs_dscale(rgs_has_kernel(sum, RGS_KERNEL_LINEAR) ? sum->weights[RGS_KERNEL_LINEAR] : 0, values,
               count);
    if (rgs_has_kernel(sum, RGS_KERNEL_POLYNOMIAL)) {
        anchored_polynomial(sum->degree, base, *a->along, b->along, products, count, polynomial);
        rgs_daxpy(sum->weights[RGS_KERNEL_POLYNOMIAL], polynomial, values, count);
    }
    if (rgs_has_kernel(sum, RGS_KERNEL_RBF)) {
        const rgs_kernel rbf = {.kind = RGS_KERNEL_RBF, .width = sum->width};
        rgs_kernel_row(rbf, *a->squares, b->squares, count, products);
        rgs_daxpy(sum->weights[RGS_KERNEL_RBF], products, values, count);
    }
}

void rgs_kernel_sum_tile(const rgs_kernel_sum *sum, const rgs_points *a, const rgs_points *b,
                         double *values)
{
    const int64_t rows = a->x.rows, columns = b->x.rows, width = a->x.columns;
    if (!sum->kinds) {
        for (int64_t i = 0; i < rows; i++)
            for (int64_t j = 0; j < columns; j++)
                values[i * columns + j] = rgs_row(&a->x, i)[b->index[j]];
        return;
    }
    rgs_dgemm(RGS_NT, rows, columns, width, 1, a->x.values, width, b->x.values, width, 0, values,
              columns);
    const double base = 1 + rgs_ddot(sum->anchor, sum->anchor, width);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j += RGS_TILE_COLUMNS) {
            const rgs_points one = rgs_points_slice(a, i, 1);
            const rgs_points some = rgs_points_slice(b, j, RGS_TILE_COLUMNS);
            from_products(sum, base, &one, &some, values + i * columns + j);
        }
}
