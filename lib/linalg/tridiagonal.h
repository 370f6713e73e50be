/* Householder reduction of a small symmetric matrix. LAPACK's are too slow here. OpenBLAS 0.3.21
 * threads dsytrd at any order, and dsptrd at all but the smallest, and its threads then spin on the
 * cores that ours need. dsbtrd wakes none, but does more work. With two threads, an eigenproblem of
 * order 128 takes 1.8 times as long by each of the three, and MLRR on 210 samples 1.4, 1.2 and 1.3
 * times. */
#ifndef RGS_LINALG_TRIDIAGONAL_H
#define RGS_LINALG_TRIDIAGONAL_H

#include <stdint.h>

#include "core/isa.h"

/* Reads the lower triangle, whose entries are of order 1, and leaves the reflections as rows.
 * `diagonal` and `beside` have n entries, and `work` 2 n. */
RGS_DECLARE_KERNEL(void, rgs_tridiagonalise,
                   (int64_t n, double *matrix, double *diagonal, double *beside, double *work));

enum { RGS_REFLECTIONS = 16 }; /* are applied together */

/* Turns `count` <= n rows from eigenvectors of the tridiagonal matrix into those of the original.
 * `work` has 2 RGS_REFLECTIONS n entries. */
RGS_DECLARE_KERNEL(void, rgs_reflect_back,
                   (int64_t n, const double *reflections, int64_t count, double *vectors,
                    double *work));

#endif
