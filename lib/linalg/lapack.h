/* Dense factorisations, on row-major matrices. They allocate their own workspace. */
#ifndef RGS_LINALG_LAPACK_H
#define RGS_LINALG_LAPACK_H

#include <stdbool.h>

#include "core/context.h"

/* The `count` largest eigenvalues of the symmetric n x n `matrix`, in descending order, with their
 * eigenvectors as the rows of `vectors` (count x n, or NULL). Destroys `matrix`.
 * A large problem polls for cancellation, unless `context` is NULL, as it must be on a worker. */
rogsure_status rgs_top_eigenpairs(const rgs_context *context, int64_t n, double *matrix,
                                  int64_t count, double *values, double *vectors);

/* Overwrites the lower triangle of a symmetric matrix with L, where L L' is the matrix. Returns
 * false if it is not positive definite. */
bool rgs_cholesky(int64_t n, double *matrix);

/* Replaces each of the `count` rows b (length n) with the x that solves L L' x = b. */
void rgs_cholesky_solve(int64_t n, const double *factor, int64_t count, double *rows);

/* Replaces L with its inverse, and the upper triangle with zeros. */
void rgs_invert_factor(int64_t n, double *factor);

/* rgs_cholesky and then rgs_invert_factor, for a matrix so large that they must poll for
 * cancellation. Gives ROGSURE_ERROR_NUMERICAL with `if_indefinite` as its message. */
rogsure_status rgs_inverse_cholesky(const rgs_context *context, int64_t n, double *matrix,
                                    const char *if_indefinite);

#endif
