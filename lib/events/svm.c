#include "events/svm.h"

#include "events/simplex.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

/* A round ends when the queue's gap has fallen to this share, or after this many full passes' work.
 */
static const double GAP_REDUCTION = 0.1;
enum { PASSES_PER_ROUND = 4 };

rogsure_status rgs_svm_start(const rgs_context *context, const rgs_matrix *x, const int32_t *labels,
                             int64_t classes, rgs_arena *arena, rgs_svm *svm)
{
    const int64_t n = x->rows, cells = n * classes;
    *svm = (rgs_svm){
        .x = *x,
        .labels = labels,
        .costs = RGS_ALLOC_RAW(arena, double, classes),
        .weights = rgs_matrix_alloc(arena, classes, x->columns),
        .scores = rgs_matrix_alloc(arena, n, classes),
        .shares = rgs_matrix_alloc(arena, n, classes),
        .steps = RGS_ALLOC_RAW(arena, double, n),
        .rivals = RGS_ALLOC_RAW(arena, int32_t, cells),
        .contested = RGS_ALLOC_RAW(arena, int32_t, n),
        .queue = RGS_ALLOC_RAW(arena, int32_t, n),
        .work = RGS_ALLOC_RAW(arena, double, 2 * classes),
        .random = rgs_random_stream(context->seed, 0),
    };
    RGS_TRY(arena->status);
    rgs_class_costs(context, (rgs_labels){n, classes, labels}, svm->costs);
    for (int64_t i = 0; i < n; i++) {
        svm->steps[i] = 1 / rgs_ddot(rgs_row(x, i), rgs_row(x, i), x->columns);
        if (!(svm->steps[i] > 1e-200))
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "row %" PRId64 " (counted from 0) is too large for svm_scaling=none",
                            i);
    }
    return ROGSURE_OK;
}

/* Lists the classes that hold a share or would take one. Returns the sample's gap. */
static double review_sample(rgs_svm *svm, int64_t sample)
{
    const int64_t classes = svm->weights.rows, label = svm->labels[sample];
    const double *scores = rgs_row(&svm->scores, sample), *shares = rgs_row(&svm->shares, sample);
    double *u = svm->work, lowest = INFINITY, highest = -INFINITY, gap = 0;
    for (int64_t t = 0; t < classes; t++) {
        u[t] = scores[t] + (t != label);
        const double held = shares[t] > 0 ? u[t] : INFINITY;
        lowest = RGS_MIN(lowest, held);
        highest = RGS_MAX(highest, u[t]);
    }
    int32_t *rivals = svm->rivals + sample * classes, count = 0;
    for (int32_t t = 0; t < classes; t++) {
        rivals[count] = t;
        count += u[t] >= lowest;
        gap += shares[t] * (highest - u[t]);
    }
    svm->contested[sample] = count;
    if (count > 1)
        svm->queue[svm->queued++] = (int32_t)sample;
    svm->objective += svm->c * svm->costs[label] * (highest - u[label]);
    return gap;
}

/* Scores all samples in one product, which gives the objective, the gap and a fresh queue. */
static rogsure_status review(rgs_context *context, rgs_svm *svm, double *gap)
{
    const int64_t classes = svm->weights.rows, m = svm->x.columns;
    const double *w = svm->weights.values;
    RGS_TRY(rgs_dgemm_parallel(context, RGS_NT, svm->x.rows, classes, m, 1, svm->x.values, m, w, m,
                               0, svm->scores.values, classes));
    svm->objective = 0.5 * rgs_ddot(w, w, classes * m);
    svm->queued = 0;
    *gap = 0;
    for (int64_t i = 0; i < svm->x.rows; i++)
        if (svm->labels[i] >= 0)
            *gap += review_sample(svm, i);
    return ROGSURE_OK;
}

rogsure_status rgs_svm_solve(rgs_context *context, rgs_svm *svm, double c, double tolerance,
                             int64_t rounds)
{
    for (int64_t i = 0; i < svm->x.rows; i++)
        if (svm->labels[i] >= 0)
            rgs_row(&svm->shares, i)[svm->labels[i]] += (c - svm->c) * svm->costs[svm->labels[i]];
    svm->c = c;
    const int64_t budget = PASSES_PER_ROUND * svm->x.rows * svm->weights.rows;
    for (int64_t round = 0;; round++) {
        double gap;
        RGS_TRY(review(context, svm, &gap));
        svm->converged = gap <= tolerance * svm->objective;
        if (svm->converged || round == rounds)
            return ROGSURE_OK;
        const double goal = GAP_REDUCTION * gap;
        for (int64_t products = 0; gap > goal && products < budget;) {
            RGS_TRY(rgs_progress(context, NULL, 0));
            gap = RGS_DISPATCH(context->isa, rgs_svm_sweep)(svm, &products);
        }
    }
}
