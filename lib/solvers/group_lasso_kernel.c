/* Accelerated proximal gradient with restarts (O'Donoghue and Candes). It takes more steps than
 * coordinate descent takes sweeps, but every part of a step fills the vector registers. */
#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "neighbours/lanes.h"
#include "solvers/group_lasso.h"

/* Ends a solve whose tolerance rounding keeps out of reach. */
enum { MOST_STEPS = 20000 };

typedef struct state {
    float *ahead;     /* views x stride: the extrapolated point */
    float *next;      /* views x stride: the gradient step from there, then the new iterate */
    float *curvature; /* per atom: 1 / step size */
    float *shrink;    /* per atom: 1 / (curvature + tau lambda) */
} state;

/* A diagonal of absolute row sums dominates H, so these steps cannot diverge. */
static void choose_steps(const rgs_group_lasso *p, const state *s)
{
    for (int64_t b = 0; b < p->stride; b++)
        s->curvature[b] = 1e-6F; /* keeps the padding's steps finite */
    for (int64_t t = 0; t < p->views; t++) {
        float *restrict sums = memset(s->next, 0, (size_t)p->stride * sizeof(float));
        for (int64_t a = 0; a < p->size; a++) {
            const float *row = p->gram + (t * p->size + a) * p->stride;
            for (int64_t group = 0; group < p->stride; group += RGS_LANES)
#pragma omp simd
                for (int64_t b = group; b < group + RGS_LANES; b++)
                    sums[b] += fabsf(row[b]);
        }
        for (int64_t b = 0; b < p->stride; b++)
            s->curvature[b] = RGS_MAX(s->curvature[b], sums[b]);
    }
    for (int64_t b = 0; b < p->stride; b++)
        s->shrink[b] = 1 / (s->curvature[b] + p->tau * p->lambda);
}

/* next = c - H ahead */
static void negative_gradient(const rgs_group_lasso *p, const state *s)
{
    for (int64_t t = 0; t < p->views; t++) {
        const int64_t at = t * p->stride;
        const rgs_rows gram = {p->gram + at * p->size, p->stride, NULL, s->ahead + at, p->size};
        rgs_subtract_rows(s->next + at, p->target + at, gram, p->stride);
    }
}

typedef struct progress {
    float violation[RGS_LANES]; /* the largest entry of the gradient mapping */
    float uphill[RGS_LANES];    /* sums to more than 0 if momentum worked against the step */
} progress;

/* The proximal map for one group of atoms: entries first, then each atom's vector over views. */
static inline void step(const rgs_group_lasso *p, const state *s, int64_t group, float momentum,
                        progress *made)
{
    const float lambda = p->lambda, margin = p->rho * lambda;
    const float lowest = p->nonnegative ? -INFINITY : -margin;
    const float *curvature = s->curvature + group, *shrink = s->shrink + group;
    float factor[RGS_LANES] = {0};
    if (p->views < 1) /* never; but unless it knows, GCC does not vectorise the square roots */
        return;
    for (int64_t t = 0; t < p->views; t++) {
        float *next = s->next + t * p->stride + group;
        const float *ahead = s->ahead + t * p->stride + group;
#pragma omp simd
        for (int64_t i = 0; i < RGS_LANES; i++) {
            const float z = curvature[i] * ahead[i] + next[i], below = RGS_MIN(z, margin);
            next[i] = z - RGS_MAX(below, lowest);
            factor[i] += next[i] * next[i];
        }
    }
#pragma omp simd
    for (int64_t i = 0; i < RGS_LANES; i++) {
        const float kept = (1 - lambda / sqrtf(factor[i])) * shrink[i];
        factor[i] = RGS_MAX(kept, 0.0F);
    }
    for (int64_t t = 0; t < p->views; t++) {
        const float *next = s->next + t * p->stride + group;
        float *ahead = s->ahead + t * p->stride + group, *w = p->weights + t * p->stride + group;
#pragma omp simd
        for (int64_t i = 0; i < RGS_LANES; i++) {
            const float fresh = factor[i] * next[i], moved = fresh - w[i];
            const float mapping = curvature[i] * (ahead[i] - fresh);
            made->violation[i] = RGS_MAX(made->violation[i], fabsf(mapping));
            made->uphill[i] += mapping * moved;
            w[i] = fresh;
            ahead[i] = fresh + momentum * moved;
        }
    }
}

bool RGS_KERNEL(rgs_group_lasso_solve)(const rgs_group_lasso *problem, float *scratch)
{
    const rgs_group_lasso p = *problem;
    const int64_t all = p.views * p.stride;
    const state s = {scratch, scratch + all, scratch + 2 * all, scratch + 2 * all + p.stride};
    choose_steps(&p, &s);
    memcpy(s.ahead, p.weights, (size_t)all * sizeof(float));
    for (int steps = 0, run = 0; steps < MOST_STEPS; steps++, run++) {
        negative_gradient(&p, &s);
        progress made = {0};
        for (int64_t group = 0; group < p.stride; group += RGS_LANES)
            step(&p, &s, group, (float)run / (float)(run + 3), &made);
        int unsettled = 0;
        float uphill = 0;
#pragma omp simd reduction(+ : unsettled, uphill)
        for (int64_t i = 0; i < RGS_LANES; i++) {
            unsettled += made.violation[i] > p.tolerance;
            uphill += made.uphill[i];
        }
        if (unsettled == 0)
            return true;
        if (uphill > 0) {
            memcpy(s.ahead, p.weights, (size_t)all * sizeof(float));
            run = 0;
        }
    }
    return false;
}
