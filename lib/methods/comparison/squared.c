/* W has a copy for each norm in use. With q copies C and their scaled multipliers U, a step sets
 *
 *     W = I + (mean(C - U) - I - E X' a / (q mu)) K,    K = (I + G a / (q mu))^-1
 *
 * and then each copy to the proximal map of its norm at W + U. */
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"
#include "methods/comparison/dense.h"
#include "methods/comparison/low_rank.h"
#include "solvers/proximal.h"

static const rgs_schedule USUAL = {.mu = 20, .tolerance = 1e-4, .steps = 2000};

typedef struct copy {
    bool sparse;
    double threshold;
    double *values, *multiplier;
} copy;

typedef struct solver {
    rgs_context *context;
    rgs_squared_problem problem;
    int64_t n, copies;
    copy copy[2];
    double stiffness; /* a / (q mu) */
    double *k, *w, *work;
    double *e, *fitted; /* shaped like X; NULL without E */
} solver;

/* Destroys `gram`. */
static rogsure_status invert(const solver *s, double *gram)
{
    const int64_t n = s->n;
    rgs_dscale(s->stiffness, gram, n * n);
    rgs_add_identity(1, gram, n);
    RGS_TRY(rgs_inverse_cholesky(s->context, n, gram,
                                 "the loss outweighs the penalty beyond double "
                                 "precision: lower 'alpha' or raise 'dense_mu'"));
    return rgs_dgram(s->context, RGS_TN, n, n, gram, n, s->k, n);
}

static rogsure_status step_w(const solver *s)
{
    const int64_t n = s->n;
    const double share = 1 / (double)s->copies;
    const copy *first = s->copy, *last = first + s->copies - 1;
    for (int64_t i = 0; i < n * n; i++)
        s->work[i] = share * (first->values[i] - first->multiplier[i]);
    for (int64_t i = 0; i < n * n && last != first; i++)
        s->work[i] += share * (last->values[i] - last->multiplier[i]);
    rgs_add_identity(-1, s->work, n);
    if (s->e) {
        const int64_t m = s->problem.x->columns;
        RGS_TRY(rgs_dgemm_parallel(s->context, RGS_NT, n, n, m, -s->stiffness, s->e, m,
                                   s->problem.x->values, m, 1, s->work, n));
    }
    RGS_TRY(rgs_dgemm_parallel(s->context, RGS_NN, n, n, n, 1, s->work, n, s->k, n, 0, s->w, n));
    rgs_add_identity(1, s->w, n);
    return ROGSURE_OK;
}

static rogsure_status step_e(const solver *s, double *residual)
{
    const rgs_matrix *x = s->problem.x;
    const int64_t n = s->n, m = x->columns;
    RGS_TRY(
        rgs_dgemm_parallel(s->context, RGS_NN, n, m, n, 1, s->w, n, x->values, m, 0, s->fitted, m));
    double worst = *residual;
#pragma omp simd reduction(max : worst)
    for (int64_t i = 0; i < n * m; i++) {
        const double e = rgs_soft(x->values[i] - s->fitted[i], s->problem.threshold);
        worst = RGS_MAX(worst, fabs(e - s->e[i]));
        s->e[i] = e;
    }
    *residual = worst;
    return ROGSURE_OK;
}

static rogsure_status step_copy(const solver *s, const copy *c, double *residual)
{
    const int64_t n = s->n;
    double *next = s->work;
    rgs_daxpy(1, s->w, c->multiplier, n * n);
    if (c->sparse) {
        for (int64_t i = 0; i < n * n; i++)
            next[i] = rgs_soft(c->multiplier[i], c->threshold);
        for (int64_t i = 0; i < n; i++)
            next[i * n + i] = 0;
    } else {
        RGS_TRY(rgs_shrink_singular_values(s->context, &(rgs_matrix){n, n, c->multiplier},
                                           c->threshold, next));
    }
    double worst = *residual;
#pragma omp simd reduction(max : worst)
    for (int64_t i = 0; i < n * n; i++) {
        const double gap = fabs(s->w[i] - next[i]), change = fabs(c->values[i] - next[i]);
        const double larger = RGS_MAX(gap, change);
        worst = RGS_MAX(worst, larger);
        c->multiplier[i] -= next[i];
        c->values[i] = next[i];
    }
    *residual = worst;
    return ROGSURE_OK;
}

static rogsure_status step(void *argument, double *residual)
{
    const solver *s = argument;
    *residual = 0;
    RGS_TRY(step_w(s));
    if (s->e)
        RGS_TRY(step_e(s, residual));
    for (int64_t c = 0; c < s->copies; c++)
        RGS_TRY(step_copy(s, &s->copy[c], residual));
    return ROGSURE_OK;
}

rogsure_status rgs_solve_squared(rgs_context *context, rgs_squared_problem problem,
                                 const rgs_matrix *w)
{
    const rgs_schedule schedule = rgs_read_schedule(context->config, USUAL);
    const int64_t n = w->rows, size = n * n;
    RGS_SCRATCH(scratch);
    solver s = {.context = context,
                .problem = problem,
                .n = n,
                .k = RGS_ALLOC_RAW(&scratch, double, size),
                .w = w->values,
                .work = RGS_ALLOC_RAW(&scratch, double, size)};
    const double weights[] = {problem.sparse, problem.nuclear};
    for (int64_t c = 0; c < RGS_LENGTH(weights); c++)
        if (weights[c] > 0)
            s.copy[s.copies++] =
                (copy){c == 0, weights[c] / schedule.mu, RGS_ALLOC(&scratch, double, size),
                       RGS_ALLOC(&scratch, double, size)};
    if (problem.threshold > 0) {
        s.e = RGS_ALLOC(&scratch, double, (n) * (problem.x->columns));
        s.fitted = RGS_ALLOC_RAW(&scratch, double, (n) * (problem.x->columns));
    }
    RGS_TRY(scratch.status);
    s.stiffness = problem.a / ((double)s.copies * schedule.mu);
    RGS_TRY(invert(&s, w->values));
    RGS_TRY(rgs_iterate(context, schedule, step, &s));
    for (int64_t i = 0; i < size && s.copies > 0; i++)
        w->values[i] = s.copy[0].values[i];
    return ROGSURE_OK;
}
