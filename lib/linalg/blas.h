/* Matrix products, row-major: C = alpha op(A) op(B) + beta C, with C m x n and inner size k.
 *
 * Workers can multiply at the same time, and results do not depend on their number. A BLAS that
 * cannot be told to stay on the calling thread gets pieces that it does not thread (vendor.h). */
#ifndef RGS_LINALG_BLAS_H
#define RGS_LINALG_BLAS_H

#include "core/context.h"

/* Which operands are stored transposed: RGS_NT is A B', with B stored n x k. */
typedef enum rgs_layout { RGS_NN = 0, RGS_NT = 1, RGS_TN = 2, RGS_TT = 3 } rgs_layout;

/* On the calling thread; workers may use these. */
void rgs_sgemm(rgs_layout layout, int64_t m, int64_t n, int64_t k, float alpha, const float *a,
               int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc);
void rgs_dgemm(rgs_layout layout, int64_t m, int64_t n, int64_t k, double alpha, const double *a,
               int64_t lda, const double *b, int64_t ldb, double beta, double *c, int64_t ldc);

/* On the context's threads. They fail only if cancelled or out of memory. */
rogsure_status rgs_sgemm_parallel(rgs_context *context, rgs_layout layout, int64_t m, int64_t n,
                                  int64_t k, float alpha, const float *a, int64_t lda,
                                  const float *b, int64_t ldb, float beta, float *c, int64_t ldc);
rogsure_status rgs_dgemm_parallel(rgs_context *context, rgs_layout layout, int64_t m, int64_t n,
                                  int64_t k, double alpha, const double *a, int64_t lda,
                                  const double *b, int64_t ldb, double beta, double *c,
                                  int64_t ldc);

/* The whole symmetric n x n matrix A A' (RGS_NT) or A' A (RGS_TN), for half a product's work. */
rogsure_status rgs_sgram(rgs_context *context, rgs_layout layout, int64_t n, int64_t k,
                         const float *a, int64_t lda, float *c, int64_t ldc);
rogsure_status rgs_dgram(rgs_context *context, rgs_layout layout, int64_t n, int64_t k,
                         const double *a, int64_t lda, double *c, int64_t ldc);

#endif
