/* The multiclass SVM of Crammer and Singer (2001), by ascent on its dual, a sample at a time:
 *
 *     min 0.5 |W|^2 + C sum_n max_t (u_nt - u_ny),    u_nt = w_t'x_n + [t is not y_n]
 *
 * A sample spreads the amount C over the classes as shares b_n, and W = sum_n (C e_y - b_n) x_n'.
 * Its part of the duality gap is sum_t b_nt (max u_n - u_nt). */
#ifndef RGS_EVENTS_SVM_H
#define RGS_EVENTS_SVM_H

#include "core/context.h"
#include "core/matrix.h"
#include "core/random.h"
#include "events/calibrate.h"

enum { RGS_SVM_PADDING = 8 }; /* a row's length is a multiple of this */

typedef struct rgs_svm {
    rgs_matrix x;
    const int32_t *labels; /* -1 leaves a row out, but it is still scored */
    double *costs;         /* for each class, the factor on its samples' C */
    rgs_matrix weights;    /* classes x x.columns */
    rgs_matrix scores;     /* x.rows x classes, of the weights that rgs_svm_solve returns */
    double c, objective;
    bool converged;

    rgs_matrix shares;
    double *steps;      /* 1 / |x_n|^2 */
    int32_t *rivals;    /* x.rows x classes: the classes between which a sample's shares may move */
    int32_t *contested; /* their number, for each sample */
    int32_t *queue;     /* the `queued` samples that have two or more */
    int64_t queued;
    double *work; /* 2 x classes */
    rgs_random random;
} rgs_svm;

/* Borrows `x`, which has no row of zeros, and `labels`. */
rogsure_status rgs_svm_start(const rgs_context *context, const rgs_matrix *x, const int32_t *labels,
                             int64_t classes, rgs_arena *arena, rgs_svm *svm);

/* Continues from the last solution, whose C was no larger, until the gap is below `tolerance` of
 * the objective. A round costs a few passes over all samples and classes. */
rogsure_status rgs_svm_solve(rgs_context *context, rgs_svm *svm, double c, double tolerance,
                             int64_t rounds);

/* Visits the queue in random order, and drops the classes and samples that have settled. Returns
 * the gap that it met, and adds the number of inner products to *products. */
RGS_DECLARE_KERNEL(double, rgs_svm_sweep, (rgs_svm * svm, int64_t *products));

#endif
