#include "linalg/orthonormal.h"

#include "linalg/vector.h"

/* The share of its squared length below which what is left of a row is rounding. One pass leaves
 * any longer row orthogonal to about six digits. */
#define VANISHED 1e-20

void RGS_KERNEL(rgs_orthonormalise)(const rgs_matrix *rows)
{
    const int64_t m = rows->columns;
    for (int64_t i = 0; i < rows->rows; i++) {
        double *row = rgs_row(rows, i);
        const double before = rgs_ddot(row, row, m);
        for (const double *other = rows->values; other < row; other += m)
            rgs_daxpy(-rgs_ddot(row, other, m), other, row, m);
        const double after = rgs_ddot(row, row, m);
        rgs_dscale(after > VANISHED * before ? 1 / sqrt(after) : 0, row, m);
    }
}
