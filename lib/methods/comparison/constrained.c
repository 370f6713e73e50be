/* Two changes of basis shrink the problem and leave the iterates as they are. Each view is replaced
 * by its principal coordinates, as errors never leave a view's span. And the rows of every W stay
 * in the span Q of the features of all views, so W = A Q and the solver works on A, n x rank.
 *
 * A has one slice, or one per view for a tensor. It has a copy C, with a multiplier V, for each of
 * its q nuclear norms. With D = Q X and B = mean(C - V / mu), a step sets each slice to
 *
 *     A = B + (X - E + Y / mu - B D) H,    H = D' (D D' + q I)^-1 */
#include <string.h>

#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"
#include "methods/comparison/dense.h"
#include "methods/comparison/low_rank.h"

static const rgs_schedule USUAL = {.mu = 0.1, .tolerance = 1e-6, .steps = 1000};
static const double MOST_MU = 1e10;

/* The axis of the slices x n x rank array that an unfolding keeps apart. */
enum { BY_ATOM, BY_SAMPLE, BY_VIEW, MODES };

typedef struct solver {
    rgs_context *context;
    rgs_constrained_problem problem;
    int64_t n, views, width, rank, slices, copies;
    int64_t size;    /* of A */
    int64_t *offset; /* of each view among the `width` columns */
    double mu, growth;
    rgs_matrix x, q;
    double *e, *y, *gap; /* n x width */
    double *d, *h;       /* D' and H, width x rank */
    double *a, *work, *copy[MODES], *multiplier[MODES];
} solver;

/* The first column of group g, when the columns form one group or one per view. */
static int64_t edge(const solver *s, int64_t groups, int64_t g)
{
    return g == groups ? s->width : s->offset[g];
}

static rogsure_status reduce_views(solver *s, const rgs_products *products, rgs_arena *arena)
{
    const int64_t views = s->views;
    RGS_SCRATCH(scratch);
    rgs_span *spans = RGS_ALLOC(&scratch, rgs_span, views);
    s->offset = RGS_ALLOC(arena, int64_t, views);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++) {
        const rgs_view_products *view = &products->view[t];
        const rgs_matrix x =
            rgs_widen_rows(view->samples, s->n, view->width, products->stride, &scratch);
        RGS_TRY(scratch.status);
        RGS_TRY(rgs_span_of_rows(s->context, &x, &scratch, &spans[t]));
        s->offset[t] = s->width;
        s->width += spans[t].q.rows;
    }
    s->x = rgs_matrix_alloc(arena, s->n, s->width);
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < views; t++)
        for (int64_t c = 0; c < spans[t].q.rows; c++) {
            const double length = sqrt(spans[t].values[c]), *axis = rgs_row(&spans[t].q, c);
            for (int64_t i = 0; i < s->n; i++)
                rgs_row(&s->x, i)[s->offset[t] + c] = length * axis[i];
        }
    return ROGSURE_OK;
}

static rogsure_status factor_slice(const solver *s, int64_t slice)
{
    const int64_t first = edge(s, s->slices, slice), r = s->rank;
    const int64_t m = edge(s, s->slices, slice + 1) - first;
    RGS_TRY(rgs_dgram(s->context, RGS_TN, r, m, s->d + first * r, r, s->work, r));
    rgs_add_identity((double)s->copies, s->work, r);
    if (!rgs_cholesky(r, s->work))
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "the dense solver overflowed");
    memcpy(s->h + first * r, s->d + first * r, (size_t)(m * r) * sizeof *s->h);
    rgs_cholesky_solve(r, s->work, m, s->h + first * r);
    return ROGSURE_OK;
}

static rogsure_status start(solver *s, rgs_arena *arena)
{
    rgs_span span;
    RGS_TRY(rgs_span_of_rows(s->context, &s->x, arena, &span));
    s->q = span.q;
    const int64_t n = s->n, m = s->width, r = s->rank = span.q.rows;
    s->size = s->slices * n * r;
    s->e = RGS_ALLOC(arena, double, (n) * (m));
    s->y = RGS_ALLOC(arena, double, (n) * (m));
    s->gap = RGS_ALLOC(arena, double, (n) * (m));
    s->d = RGS_ALLOC(arena, double, (m) * (r));
    s->h = RGS_ALLOC(arena, double, (m) * (r));
    s->a = RGS_ALLOC(arena, double, s->size);
    s->work = RGS_ALLOC(arena, double, s->size);
    for (int64_t k = 0; k < s->copies; k++) {
        s->copy[k] = RGS_ALLOC(arena, double, s->size);
        s->multiplier[k] = RGS_ALLOC(arena, double, s->size);
    }
    RGS_TRY(arena->status);
    RGS_TRY(rgs_dgemm_parallel(s->context, RGS_TT, m, r, n, 1, s->x.values, m, s->q.values, n, 0,
                               s->d, r));
    for (int64_t slice = 0; slice < s->slices; slice++)
        RGS_TRY(factor_slice(s, slice));
    return ROGSURE_OK;
}

/* gap -= A D, slice by slice; or, backwards, A += gap H. */
static rogsure_status multiply(const solver *s, bool backwards)
{
    const int64_t n = s->n, r = s->rank;
    for (int64_t slice = 0; slice < s->slices; slice++) {
        const int64_t first = edge(s, s->slices, slice);
        const int64_t m = edge(s, s->slices, slice + 1) - first;
        double *a = s->a + slice * n * r, *gap = s->gap + first;
        RGS_TRY(backwards ? rgs_dgemm_parallel(s->context, RGS_NN, n, r, m, 1, gap, s->width,
                                               s->h + first * r, r, 1, a, r)
                          : rgs_dgemm_parallel(s->context, RGS_NT, n, m, r, -1, a, r,
                                               s->d + first * r, r, 1, gap, s->width));
    }
    return ROGSURE_OK;
}

static rogsure_status step_a(const solver *s)
{
    const double share = 1 / (double)s->copies, step = 1 / s->mu;
    memset(s->a, 0, (size_t)s->size * sizeof *s->a);
    for (int64_t k = 0; k < s->copies; k++)
        for (int64_t i = 0; i < s->size; i++)
            s->a[i] += share * (s->copy[k][i] - step * s->multiplier[k][i]);
    for (int64_t i = 0; i < s->n * s->width; i++)
        s->gap[i] = s->x.values[i] - s->e[i] + step * s->y[i];
    RGS_TRY(multiply(s, false));
    return multiply(s, true);
}

/* Updates m entries of E and Y that shrink together, given X - A D. Returns the length of the
 * residual, which is left in `gap`. */
static double shrink_error(const solver *s, int64_t first, int64_t m)
{
    double *e = s->e + first, *y = s->y + first, *gap = s->gap + first;
    const double step = 1 / s->mu, threshold = step * s->problem.errors;
    for (int64_t j = 0; j < m; j++)
        e[j] = gap[j] + step * y[j];
    const double length = sqrt(rgs_ddot(e, e, m));
    rgs_dscale(length > threshold ? 1 - threshold / length : 0, e, m);
    rgs_daxpy(-1, e, gap, m);
    rgs_daxpy(s->mu, gap, y, m);
    return sqrt(rgs_ddot(gap, gap, m));
}

static rogsure_status step_e(const solver *s, double *residual)
{
    const int64_t groups = s->problem.tensor ? 1 : s->views;
    memcpy(s->gap, s->x.values, (size_t)(s->n * s->width) * sizeof *s->gap);
    RGS_TRY(multiply(s, false));
    for (int64_t i = 0; i < s->n; i++)
        for (int64_t g = 0; g < groups; g++) {
            const int64_t first = edge(s, groups, g), m = edge(s, groups, g + 1) - first;
            *residual = fmax(*residual, shrink_error(s, i * s->width + first, m));
        }
    return ROGSURE_OK;
}

static rogsure_status step_copy(const solver *s, int64_t mode)
{
    const int64_t n = s->n, r = s->rank;
    const int64_t rows[] = {[BY_ATOM] = s->slices * n, [BY_SAMPLE] = n, [BY_VIEW] = s->slices};
    const double step = 1 / s->mu, threshold = step * s->problem.nuclear;
    double *copy = s->copy[mode], *output = mode == BY_SAMPLE ? s->work : copy;
    double *input = mode == BY_SAMPLE ? copy : s->work;
    for (int64_t i = 0; i < s->size; i++)
        s->work[i] = s->a[i] + step * s->multiplier[mode][i];
    if (mode == BY_SAMPLE)
        rgs_swap_axes(s->work, s->slices, n, r, input);
    const rgs_matrix unfolded = {rows[mode], s->size / rows[mode], input};
    RGS_TRY(rgs_shrink_singular_values(s->context, &unfolded, threshold, output));
    if (mode == BY_SAMPLE)
        rgs_swap_axes(output, n, s->slices, r, copy);
    return ROGSURE_OK;
}

/* Returns the length of the longest row of A - C. */
static double step_multiplier(const solver *s, int64_t mode)
{
    double worst = 0, *gap = s->work;
    for (int64_t first = 0; first < s->size; first += s->rank) {
        for (int64_t j = 0; j < s->rank; j++)
            gap[j] = s->a[first + j] - s->copy[mode][first + j];
        rgs_daxpy(s->mu, gap, s->multiplier[mode] + first, s->rank);
        worst = fmax(worst, rgs_ddot(gap, gap, s->rank));
    }
    return sqrt(worst);
}

/* The matrix form updates its copy before A, and the tensor form its copies after. Residuals are
 * lengths of rows, which bound every entry in any basis. */
static rogsure_status step(void *argument, double *residual)
{
    solver *s = argument;
    *residual = 0;
    if (!s->problem.tensor)
        RGS_TRY(step_copy(s, BY_ATOM));
    RGS_TRY(step_a(s));
    RGS_TRY(step_e(s, residual));
    for (int64_t mode = 0; mode < s->copies; mode++) {
        if (s->problem.tensor)
            RGS_TRY(step_copy(s, mode));
        *residual = fmax(*residual, step_multiplier(s, mode));
    }
    s->mu = fmin(s->growth * s->mu, MOST_MU);
    return ROGSURE_OK;
}

rogsure_status rgs_solve_constrained(rgs_context *context, const rgs_products *views,
                                     rgs_constrained_problem problem, double *w)
{
    const rgs_schedule schedule = rgs_read_schedule(context->config, USUAL);
    solver s = {.context = context,
                .problem = problem,
                .n = views->samples,
                .views = views->views,
                .slices = problem.tensor ? views->views : 1,
                .copies = problem.tensor ? MODES : 1,
                .mu = schedule.mu,
                .growth = rgs_option_number(context->config, RGS_OPT_DENSE_GROWTH)};
    RGS_SCRATCH(scratch);
    RGS_TRY(reduce_views(&s, views, &scratch));
    RGS_TRY(start(&s, &scratch));
    RGS_TRY(rgs_iterate(context, schedule, step, &s));
    /* A copy agrees with A to the tolerance, and is exactly 0 if the errors take everything. */
    return rgs_dgemm_parallel(context, RGS_NN, s.slices * s.n, s.n, s.rank, 1, s.copy[BY_ATOM],
                              s.rank, s.q.values, s.n, 0, w, s.n);
}
