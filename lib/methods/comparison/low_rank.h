/* Singular values, by way of the symmetric eigenproblem of a matrix's shorter side. */
#ifndef RGS_METHODS_COMPARISON_LOW_RANK_H
#define RGS_METHODS_COMPARISON_LOW_RANK_H

#include "core/context.h"
#include "core/matrix.h"

/* G = Q' diag(values) Q, without the eigenvalues that are lost in rounding. */
typedef struct rgs_span {
    rgs_matrix q;   /* rank x n, with orthonormal rows */
    double *values; /* descending */
} rgs_span;

/* Destroys `gram`. */
rogsure_status rgs_span_of_gram(const rgs_context *context, const rgs_matrix *gram,
                                rgs_arena *arena, rgs_span *span);

/* That of G = X X'. */
rogsure_status rgs_span_of_rows(rgs_context *context, const rgs_matrix *x, rgs_arena *arena,
                                rgs_span *span);

/* Q' diag(max(1 - threshold / value, 0)) Q, which is n x n. Destroys the span. */
rogsure_status rgs_span_filter(rgs_context *context, const rgs_span *span, double threshold,
                               double *filter);

/* The proximal map of the nuclear norm: `out` is `matrix` with each singular value lowered by
 * `threshold`, but not below 0. */
rogsure_status rgs_shrink_singular_values(rgs_context *context, const rgs_matrix *matrix,
                                          double threshold, double *out);

/* From an array a x b x `length` to one b x a x `length`. */
void rgs_swap_axes(const double *from, int64_t a, int64_t b, int64_t length, double *to);

#endif
