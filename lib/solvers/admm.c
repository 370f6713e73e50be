/* Samples are rows here, so each matrix is the transpose of the paper's. While it runs, the
 * solver holds W - I, which is -H, in place of W. */
#include "solvers/admm.h"

#include <string.h>

#include "core/random.h"
#include "core/report.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/vector.h"
#include "solvers/proximal.h"

/* A linearised step is safe when it is shorter than 1 / (the squared spectral norm). Power
 * iteration nears that from below, and goes on until it gains a tenth of the margin or less. */
#define STEP_MARGIN 1.05
#define NORM_TOLERANCE ((STEP_MARGIN - 1) / 10)
/* Beyond this the thresholds are lost in rounding. */
#define MAX_MU 1e20
/* L this much shorter than X explains nothing. */
#define COLLAPSED_LENGTH 1e-3

enum { MAX_POWER_STEPS = 50 }; /* only a cold start needs many */
enum { ROW_BLOCK = 32 };       /* of a task */

/* The spectral norm of a matrix that changes little from step to step. */
typedef struct tracked_norm {
    const rgs_matrix *matrix;
    double *top, *next; /* its leading singular vector, and room for a better one */
    double squared;
} tracked_norm;

typedef struct view_state {
    const rgs_matrix *x;
    rgs_matrix w, l, e;
    double *y;
    double *residual; /* H L */
    double *gradient; /* H L - Y / mu */
} view_state;

typedef struct admm {
    rgs_context *context;
    rgs_admm_settings settings;
    int64_t n, views;
    double lambda, mu, eta;
    view_state *view;
    tracked_norm *l_norm, *h_norm; /* per view */
    double *w;                     /* views x n x n */
    double *scratch;               /* n numbers per worker */
} admm;

static int64_t entries(const view_state *view)
{
    return view->x->rows * view->x->columns;
}

static double norm(const rgs_matrix *a)
{
    return sqrt(rgs_ddot(a->values, a->values, a->rows * a->columns));
}

/* Updates one of an array of norms, by power iteration. */
static rogsure_status track_norm(void *norms, int64_t view, int64_t end, int worker)
{
    tracked_norm *n = (tracked_norm *)norms + view;
    const rgs_matrix *a = n->matrix;
    const int64_t m = a->columns;
    for (int step = 0; step < MAX_POWER_STEPS; step++) {
        memset(n->next, 0, (size_t)m * sizeof *n->next);
        for (int64_t i = 0; i < a->rows; i++)
            rgs_daxpy(rgs_ddot(rgs_row(a, i), n->top, m), rgs_row(a, i), n->next, m);
        const double before = n->squared;
        n->squared = rgs_dnormalise(n->next, m);
        if (n->squared == 0)
            break;
        memcpy(n->top, n->next, (size_t)m * sizeof *n->top);
        if (step > 0 && n->squared - before <= NORM_TOLERANCE * before)
            break;
    }
    return ROGSURE_OK;
}

/* out = H in (RGS_NN) or H' in (RGS_TN) */
static rogsure_status apply_h(const admm *s, const view_state *v, rgs_layout layout,
                              const double *in, double *out)
{
    const int64_t n = s->n, m = v->x->columns;
    return rgs_dgemm_parallel(s->context, layout, n, m, n, -1, v->w.values, n, in, m, 0, out, m);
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
        RGS_DISPATCH(s->context->isa, rgs_shrink_groups)
        (s->w + j * s->n, s->views, s->n * s->n, s->n, s->settings.rho * threshold, threshold,
         s->scratch + worker * s->n);
        for (int64_t t = 0; t < s->views; t++)
            rgs_row(&s->view[t].w, j)[j] = -1;
    }
    return ROGSURE_OK;
}

static rogsure_status step_w(admm *s)
{
    RGS_TRY(rgs_parallel(s->context, NULL, s->views, 1, track_norm, s->l_norm));
    s->eta = 0;
    for (int64_t t = 0; t < s->views; t++)
        s->eta = fmax(s->eta, STEP_MARGIN * s->l_norm[t].squared);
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
    const double step = 1 / (STEP_MARGIN * s->h_norm[v - s->view].squared);
    const double threshold = step * s->lambda / s->mu;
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
        RGS_TRY(rgs_parallel(s->context, NULL, s->views, 1, track_norm, s->h_norm));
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

/* Starts from a random direction. Test arena->status before use. */
static tracked_norm norm_of(const rgs_matrix *matrix, rgs_arena *arena)
{
    const int64_t m = matrix->columns;
    double *top = RGS_ALLOC_RAW(arena, double, m);
    rgs_random random = {0};
    for (int64_t i = 0; top && i < m; i++)
        top[i] = rgs_random_normal(&random);
    rgs_dnormalise(top, top ? m : 0);
    return (tracked_norm){matrix, top, RGS_ALLOC_RAW(arena, double, m), 0};
}

/* Only E lives in `keep`. */
static rogsure_status start(admm *s, const rgs_matrix *views, rgs_arena *arena, rgs_arena *keep)
{
    const int64_t n = s->n;
    double bytes = 0;
    /* W is held dense, and at worst once more, in full, as the sparse result. */
    for (int64_t t = 0; t < s->views; t++)
        bytes += (double)n * (20 * (double)n + 48 * (double)views[t].columns);
    RGS_TRY(rgs_check_memory(s->context, "the ADMM", bytes));
    s->view = RGS_ALLOC(arena, view_state, s->views);
    s->l_norm = RGS_ALLOC(arena, tracked_norm, s->views);
    s->h_norm = RGS_ALLOC(arena, tracked_norm, s->views);
    s->w = RGS_ALLOC(arena, double, (s->views) * (n) * (n));
    s->scratch = RGS_ALLOC(arena, double, s->context->threads *n);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < s->views; t++) {
        const int64_t m = views[t].columns, size = n * m;
        s->view[t] = (view_state){
            .x = &views[t],
            .w = {n, n, s->w + t * n * n},
            .l = {n, m, RGS_CLONE(arena, double, views[t].values, size)},
            .e = rgs_matrix_alloc(keep, n, m),
            .y = RGS_ALLOC(arena, double, size),
            .residual = RGS_CLONE(arena, double, views[t].values, size),
            .gradient = RGS_ALLOC(arena, double, size),
        };
        rgs_add_identity(-1, s->view[t].w.values, n);
        s->l_norm[t] = norm_of(&s->view[t].l, arena);
        s->h_norm[t] = norm_of(&s->view[t].w, arena);
    }
    RGS_TRY(keep->status);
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
        rgs_add_identity(1, v->w.values, s->n);
        RGS_TRY(rgs_sparse_from_dense(&v->w, arena, &w[t]));
        explained |= rgs_sparse_entries(&w[t]) > 0 && norm(&v->l) > COLLAPSED_LENGTH * norm(v->x);
        errors[t] = v->e;
    }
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
    RGS_TRY(start(&s, views, &scratch, arena));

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
