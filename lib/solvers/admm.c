/* Samples are rows here, so each matrix is the transpose of the paper's. H stands for I - W. */
#include "solvers/admm.h"

#include <string.h>

#include "core/random.h"
#include "core/report.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/vector.h"
#include "solvers/proximal.h"

/* A linearised step is safe when it is shorter than 1 / (the squared spectral norm). */
#define STEP_MARGIN 1.05
#define NORM_TOLERANCE 5e-3
/* Beyond this the thresholds are lost in rounding. */
#define MAX_MU 1e20
/* L this much shorter than X explains nothing. */
#define COLLAPSED_LENGTH 1e-3

enum { MAX_POWER_STEPS = 50, ROW_BLOCK = 32 };

typedef struct view_state {
    const rgs_matrix *x;
    rgs_matrix w, l, e;
    double *y;
    double *residual;        /* H L */
    double *gradient;        /* H L - Y / mu */
    double *top_l, *top_h;   /* leading singular vectors, carried from step to step */
    double l_norm2, h_norm2; /* and their squared singular values */
} view_state;

typedef struct admm {
    rgs_context *context;
    rgs_admm_settings settings;
    int64_t n, views;
    double lambda, mu, eta;
    view_state *view;
    double *w;       /* views x n x n */
    double *scratch; /* `width` numbers per worker */
    int64_t width;
} admm;

static int64_t entries(const view_state *view)
{
    return view->x->rows * view->x->columns;
}

static double norm(const rgs_matrix *a)
{
    return sqrt(rgs_ddot(a->values, a->values, a->rows * a->columns));
}

/* Updates the squared spectral norm of A, or of A - I, by power iteration from `top`. */
static void track_norm(const rgs_matrix *a, bool minus_identity, double *top, double *next,
                       double *norm2)
{
    const int64_t m = a->columns;
    for (int step = 0; step < MAX_POWER_STEPS; step++) {
        memset(next, 0, (size_t)m * sizeof *next);
        for (int64_t i = 0; i < a->rows; i++) {
            const double image = rgs_ddot(rgs_row(a, i), top, m) - (minus_identity ? top[i] : 0);
            rgs_daxpy(image, rgs_row(a, i), next, m);
            if (minus_identity)
                next[i] -= image;
        }
        const double before = *norm2;
        *norm2 = rgs_dnormalise(next, m);
        if (*norm2 == 0)
            return;
        memcpy(top, next, (size_t)m * sizeof *top);
        if (step > 0 && *norm2 - before <= NORM_TOLERANCE * before)
            return;
    }
}

static rogsure_status track_l_norms(void *job, int64_t first, int64_t end, int worker)
{
    const admm *s = job;
    for (view_state *v = s->view + first; v < s->view + end; v++)
        track_norm(&v->l, false, v->top_l, s->scratch + worker * s->width, &v->l_norm2);
    return ROGSURE_OK;
}

static rogsure_status track_h_norms(void *job, int64_t first, int64_t end, int worker)
{
    const admm *s = job;
    for (view_state *v = s->view + first; v < s->view + end; v++)
        track_norm(&v->w, true, v->top_h, s->scratch + worker * s->width, &v->h_norm2);
    return ROGSURE_OK;
}

/* out = H in (RGS_NN) or H' in (RGS_TN) */
static rogsure_status apply_h(const admm *s, const view_state *v, rgs_layout layout,
                              const double *in, double *out)
{
    const int64_t n = s->n, m = v->x->columns;
    memcpy(out, in, (size_t)entries(v) * sizeof *out);
    return rgs_dgemm_parallel(s->context, layout, n, m, n, -1, v->w.values, n, in, m, 1, out, m);
}

static void set_gradient(const admm *s, const view_state *v)
{
    for (int64_t i = 0; i < entries(v); i++)
        v->gradient[i] = v->residual[i] - v->y[i] / s->mu;
}

static rogsure_status shrink_rows(void *job, int64_t first, int64_t end, int worker)
{
    const admm *s = job;
    const double threshold = 1 / (s->mu * s->eta);
    for (int64_t j = first; j < end; j++) {
        for (int64_t t = 0; t < s->views; t++)
            rgs_row(&s->view[t].w, j)[j] = 0;
        RGS_DISPATCH(s->context->isa, rgs_shrink_groups)
        (s->w + j * s->n, s->views, s->n * s->n, s->n, s->settings.rho * threshold, threshold,
         s->scratch + worker * s->width);
    }
    return ROGSURE_OK;
}

static rogsure_status step_w(admm *s)
{
    RGS_TRY(rgs_parallel(s->context, NULL, s->views, 1, track_l_norms, s));
    s->eta = 0;
    for (int64_t t = 0; t < s->views; t++)
        s->eta = fmax(s->eta, STEP_MARGIN * s->view[t].l_norm2);
    if (s->eta == 0)
        return ROGSURE_OK;
    for (const view_state *v = s->view; v < s->view + s->views; v++) {
        const int64_t n = s->n, m = v->x->columns;
        set_gradient(s, v);
        RGS_TRY(rgs_dgemm_parallel(s->context, RGS_NT, n, n, m, 1 / s->eta, v->gradient, m,
                                   v->l.values, m, 1, v->w.values, n));
    }
    return rgs_parallel(s->context, NULL, s->n, ROW_BLOCK, shrink_rows, s);
}

static rogsure_status step_e(const admm *s, const view_state *v)
{
    RGS_TRY(apply_h(s, v, RGS_NN, v->l.values, v->residual));
    set_gradient(s, v);
    double *direction = v->residual;
    RGS_TRY(apply_h(s, v, RGS_TN, v->gradient, direction));
    const double step = 1 / (STEP_MARGIN * v->h_norm2), threshold = step * s->lambda / s->mu;
    for (int64_t i = 0; i < entries(v); i++) {
        v->e.values[i] = rgs_soft(v->e.values[i] + step * direction[i], threshold);
        v->l.values[i] = v->x->values[i] - v->e.values[i];
    }
    return ROGSURE_OK;
}

/* Sets *worst to the largest |H L| / |X| among the views. */
static rogsure_status iterate(admm *s, double *worst)
{
    RGS_TRY(step_w(s));
    if (!s->settings.error_free)
        RGS_TRY(rgs_parallel(s->context, NULL, s->views, 1, track_h_norms, s));
    *worst = 0;
    for (const view_state *v = s->view; v < s->view + s->views; v++) {
        if (!s->settings.error_free)
            RGS_TRY(step_e(s, v));
        RGS_TRY(apply_h(s, v, RGS_NN, v->l.values, v->residual));
        rgs_daxpy(-s->mu, v->residual, v->y, entries(v));
        const double length = sqrt(rgs_ddot(v->residual, v->residual, entries(v)));
        if (!isfinite(length))
            return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "the ADMM overflowed: rescale the data");
        if (length > 0)
            *worst = fmax(*worst, length / norm(v->x));
    }
    return ROGSURE_OK;
}

static double *random_direction(rgs_arena *arena, int64_t length)
{
    double *direction = RGS_ALLOC(arena, double, length);
    if (!direction)
        return NULL;
    rgs_random random = {0};
    for (int64_t i = 0; i < length; i++)
        direction[i] = rgs_random_normal(&random);
    rgs_dnormalise(direction, length);
    return direction;
}

static rogsure_status start(admm *s, const rgs_matrix *views, rgs_arena *arena)
{
    const int64_t n = s->n;
    double bytes = 0;
    s->width = n;
    for (int64_t t = 0; t < s->views; t++) {
        s->width = RGS_MAX(s->width, views[t].columns);
        /* W is held dense, and at worst once more, in full, as the sparse result. */
        bytes += (double)n * (20 * (double)n + 48 * (double)views[t].columns);
    }
    RGS_TRY(rgs_check_memory(s->context, "the ADMM", bytes));
    s->view = RGS_ALLOC(arena, view_state, s->views);
    s->w = RGS_ALLOC(arena, double, (s->views) * (n) * (n));
    s->scratch = RGS_ALLOC(arena, double, s->context->threads * s->width);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < s->views; t++) {
        const int64_t m = views[t].columns, size = n * m;
        s->view[t] = (view_state){
            .x = &views[t],
            .w = {n, n, s->w + t * n * n},
            .l = {n, m, RGS_CLONE(arena, double, views[t].values, size)},
            .e = rgs_matrix_alloc(arena, n, m),
            .y = RGS_ALLOC(arena, double, size),
            .residual = RGS_CLONE(arena, double, views[t].values, size),
            .gradient = RGS_ALLOC(arena, double, size),
            .top_l = random_direction(arena, m),
            .top_h = random_direction(arena, n),
        };
    }
    return arena->status;
}

/* Equation 10. */
static double objective(const admm *s)
{
    const int64_t pairs = s->n * s->n;
    double sum = 0;
    for (int64_t i = 0; i < pairs; i++) {
        double group = 0;
        for (const double *w = s->w + i; w < s->w + s->views * pairs; w += pairs) {
            group += *w * *w;
            sum += s->settings.rho * fabs(*w);
        }
        sum += sqrt(group);
    }
    for (const view_state *v = s->view; v < s->view + s->views; v++)
        for (int64_t i = 0; i < entries(v); i++)
            sum += s->lambda * fabs(v->e.values[i]);
    return sum;
}

static rogsure_status collect(const admm *s, rgs_arena *arena, rogsure_sparse *w,
                              rgs_matrix *errors)
{
    bool explained = false;
    for (int64_t t = 0; t < s->views; t++) {
        const view_state *v = &s->view[t];
        RGS_TRY(rgs_sparse_from_dense(&v->w, arena, &w[t]));
        explained |= rgs_sparse_entries(&w[t]) > 0 && norm(&v->l) > COLLAPSED_LENGTH * norm(v->x);
        if (errors)
            errors[t] =
                (rgs_matrix){s->n, v->e.columns, RGS_CLONE(arena, double, v->e.values, entries(v))};
    }
    RGS_TRY(arena->status);
    if (!explained)
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL,
                        "the ADMM collapsed to E = X, W = 0, where no sample explains another: "
                        "raise option 'lambda' or 'admm_mu', or use solver=working-set");
    return ROGSURE_OK;
}

rogsure_status rgs_admm(rgs_context *context, const rgs_matrix *views, int64_t view_count,
                        rgs_admm_settings settings, rgs_arena *arena, rogsure_sparse *w,
                        rgs_matrix *errors)
{
    const rogsure_config *config = context->config;
    const double growth = rgs_option_number(config, RGS_OPT_ADMM_GROWTH);
    const double tolerance = rgs_option_number(config, RGS_OPT_ADMM_TOLERANCE);
    const int64_t limit = rgs_option_integer(config, RGS_OPT_ADMM_ITERATIONS);
    admm s = {.context = context,
              .settings = settings,
              .n = views[0].rows,
              .views = view_count,
              .lambda = rgs_option_number(config, RGS_OPT_LAMBDA),
              .mu = rgs_option_number(config, RGS_OPT_ADMM_MU)};
    RGS_SCRATCH(scratch);
    RGS_TRY(start(&s, views, &scratch));

    int64_t steps = 0;
    double residual = 1, done = 0;
    for (; steps < limit && residual >= tolerance; steps++) {
        done = fmax(done, fmax((double)steps / (double)limit, log(residual) / log(tolerance)));
        RGS_TRY(rgs_progress(context, "coefficients", done));
        RGS_TRY(iterate(&s, &residual));
        s.mu = fmin(s.mu * growth, MAX_MU);
    }
    RGS_TRY(collect(&s, arena, w, errors));
    RGS_TRY(rgs_report_number(context, "admm_iterations", (double)steps));
    RGS_TRY(rgs_report_number(context, "admm_residual", residual));
    RGS_TRY(rgs_report_number(context, "admm_objective", objective(&s)));
    return rgs_report_convergence(context, "the ADMM", residual < tolerance);
}
