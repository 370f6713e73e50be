/* The leading right singular vectors of a matrix as it is: the caller centres it. */
#ifndef RGS_LINALG_PCA_H
#define RGS_LINALG_PCA_H

#include "core/context.h"
#include "core/matrix.h"

/* Finds up to `count` axes of a finite `x`: orthonormal rows, each with its largest entry positive,
 * and their singular values, descending. Both come from `arena`. axes->rows is less than `count`,
 * and may be 0, if the numerical rank is; `singular_values` then ends in zeros.
 *
 * When `count` is far below both sides of a large matrix the method is randomised: axes that stand
 * out from the rest of the spectrum are accurate, and others capture nearly as much as the true. */
rogsure_status rgs_principal_axes(rgs_context *context, const rgs_matrix *x, int64_t count,
                                  rgs_arena *arena, rgs_matrix *axes, double **singular_values);

/* Whether that method is randomised, for a matrix whose smaller side is `side`. */
bool rgs_axes_are_approximate(int64_t side, int64_t count);

/* rgs_principal_axes in single precision, for entries of moderate size, with rows `stride` apart.
 * It iterates less, and takes singular values below 1e-3 of the largest for zero. */
rogsure_status rgs_principal_axes_f32(rgs_context *context, const float *x, int64_t rows,
                                      int64_t columns, int64_t stride, int64_t count,
                                      rgs_arena *arena, rgs_matrix *axes, double **singular_values);

/* A matrix in either precision: one of the two pointers is set. */
typedef struct rgs_operand {
    const double *doubles;
    const float *floats;
    int64_t rows, columns, stride;
} rgs_operand;

/* The randomised method itself, subspace iteration (Halko, Martinsson and Tropp, 2011), for callers
 * that want only a round or two, or that change X within one. After the start, each round projects
 * and then improves. A worker passes a context of its own, with one thread. */
typedef struct rgs_sketch {
    rgs_matrix axes;   /* orthonormal from the first round on, and fewer if X has a lower rank */
    rgs_matrix scores; /* axes X' */
    double *singular;  /* a lower bound for each axis, descending; 0 for those that were lost */
} rgs_sketch;

/* Starts from `count` random mixtures of X's rows. The arrays come from `arena`. */
rogsure_status rgs_sketch_start(rgs_context *context, const rgs_operand *x, int64_t count,
                                rgs_arena *arena, rgs_sketch *sketch);

/* Finds the scores from the axes. */
rogsure_status rgs_sketch_project(rgs_context *context, const rgs_operand *x, rgs_sketch *sketch);

/* Finds better axes, and their singular values, from the scores, which it destroys. */
rogsure_status rgs_sketch_improve(rgs_context *context, const rgs_operand *x, rgs_sketch *sketch);

/* For rows that arrive in contiguous blocks X: adds X' X to the lower triangle of `gram`, which has
 * X's precision. Entries above the diagonal may change too. Workers may call it. */
void rgs_add_lower_gram(const rgs_operand *x, void *gram);

/* rgs_principal_axes of the matrix X whose X' X has the lower triangle `gram`, which is destroyed.
 * `count` is from 1 to its side. */
rogsure_status rgs_axes_of_gram(const rgs_context *context, const rgs_matrix *gram, int64_t count,
                                rgs_arena *arena, rgs_matrix *axes, double **singular_values);

#endif
