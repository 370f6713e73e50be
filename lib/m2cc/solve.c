#include "m2cc/solve.h"

#include <string.h>

#include "core/numbers.h"
#include "core/report.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"
#include "m2cc/krylov.h"

/* An eigenvalue below this share of the largest counts as zero. */
static const double negligible = 1e-10;

typedef struct whitened {
    const rgs_matrix *g;
    rgs_matrix t;  /* without values for KPCA, where it is the identity */
    bool is_lower; /* whether T is triangular */
    int64_t first; /* its place in a stacked vector */
} whitened;

typedef struct problem {
    const rgs_m2cc_plan *plan;
    whitened *view;
    int64_t order;
    rgs_matrix *axes, *features; /* per view: room for a block of each */
    double *total;               /* and for the features' sum */
} problem;

/* T = diag(sqrt(e / r)) V', where G G' = V diag(e) V' and r is the regulariser's eigenvalue. */
static rogsure_status whiten_by_spectrum(const rgs_context *context, const rgs_m2cc_plan *plan,
                                         rgs_matrix *t)
{
    const int64_t rank = t->columns, size = rank * rank;
    RGS_SCRATCH(scratch);
    double *gram = RGS_CLONE(&scratch, double, t->values, size);
    double *e = RGS_ALLOC(&scratch, double, rank);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_top_eigenpairs(context, rank, gram, rank, e, t->values));
    for (t->rows = 0; t->rows < rank && e[t->rows] > negligible * e[0]; t->rows++) {
        const double value = e[t->rows];
        const double penalty = plan->penalise_axis ? plan->ridge : plan->ridge / value;
        rgs_dscale(1 / sqrt(value + penalty), rgs_row(t, t->rows), rank);
    }
    return ROGSURE_OK;
}

/* Under the axis penalty T = L^-1, where L L' = G G' + n kappa I, unless that is near singular. */
static rogsure_status whiten(rgs_context *context, const rgs_m2cc_plan *plan, rgs_arena *arena,
                             whitened *view)
{
    const rgs_matrix *g = view->g;
    rgs_matrix *t = &view->t;
    const int64_t rank = g->rows, size = rank * rank;
    *t = (rgs_matrix){rank, rank, plan->kpca ? NULL : RGS_ALLOC_RAW(arena, double, size)};
    if (!t->values)
        return arena->status;
    RGS_TRY(rgs_dgram(context, RGS_NT, rank, g->columns, g->values, g->columns, t->values, rank));
    double trace = 0;
    for (int64_t k = 0; k < rank; k++)
        trace += rgs_row(t, k)[k];
    if (!plan->penalise_axis || plan->ridge <= negligible * trace)
        return whiten_by_spectrum(context, plan, t);
    rgs_add_identity(plan->ridge, t->values, rank);
    if (!rgs_cholesky(rank, t->values))
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "a regularised kernel is not positive definite");
    rgs_invert_factor(rank, t->values);
    view->is_lower = true;
    return ROGSURE_OK;
}

typedef struct t_product {
    const whitened *view;
    rgs_layout layout;
    int64_t count;
    const double *from;
    int64_t from_stride;
    double *to;
    int64_t to_stride;
} t_product;

/* The columns first..end-1 of the product, without the terms in which a triangular T is zero. */
static rogsure_status multiply_panel(void *job, int64_t first, int64_t end, int worker)
{
    const t_product *p = job;
    const rgs_matrix *t = &p->view->t;
    const bool transposed = p->layout == RGS_NT, is_lower = p->view->is_lower;
    const int64_t skipped = is_lower && !transposed ? first : 0;
    const int64_t terms = !transposed ? t->rows - skipped : is_lower ? end : t->columns;
    const double *panel = transposed ? rgs_row(t, first) : rgs_row(t, skipped) + first;
    rgs_dgemm(p->layout, p->count, end - first, terms, 1, p->from + skipped, p->from_stride, panel,
              t->columns, 0, p->to + first, p->to_stride);
    return ROGSURE_OK;
}

/* to = from T (RGS_NN) or from T' (RGS_NT), for `count` rows. */
static rogsure_status times_t(rgs_context *context, const whitened *view, rgs_layout layout,
                              int64_t count, const double *from, int64_t from_stride, double *to,
                              int64_t to_stride)
{
    const int64_t width = layout == RGS_NN ? view->t.columns : view->t.rows;
    t_product job = {view, layout, count, from, from_stride, to, to_stride};
    if (view->t.values)
        return rgs_parallel(context, NULL, width, RGS_TILE_COLUMNS, multiply_panel, &job);
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, (size_t)width * sizeof *to);
    return ROGSURE_OK;
}

/* Each view's axes and features for stacked vectors, and the sum of the features. */
static rogsure_status project(rgs_context *context, const problem *p, const rgs_matrix *rows)
{
    const int64_t count = rows->rows, n = p->plan->samples;
    memset(p->total, 0, (size_t)(count * n) * sizeof *p->total);
    for (int64_t v = 0; v < p->plan->projections; v++) {
        const whitened *view = &p->view[v];
        const int64_t rank = view->g->rows;
        RGS_TRY(times_t(context, view, RGS_NN, count, rows->values + view->first, p->order,
                        p->axes[v].values, rank));
        RGS_TRY(rgs_dgemm_parallel(context, RGS_NN, count, n, rank, 1, p->axes[v].values, rank,
                                   view->g->values, n, 0, p->features[v].values, n));
        rgs_daxpy(1, p->features[v].values, p->total, count * n);
    }
    return ROGSURE_OK;
}

/* Multiplies by Z Z'. For distinct pairs its diagonal blocks become the identity. */
static rogsure_status apply(rgs_context *context, const void *self, const rgs_matrix *rows,
                            double *images)
{
    const problem *p = self;
    const int64_t count = rows->rows, n = p->plan->samples;
    const bool distinct = p->plan->distinct_pairs;
    RGS_TRY(project(context, p, rows));
    for (int64_t v = 0; v < p->plan->projections; v++) {
        const whitened *view = &p->view[v];
        const int64_t rank = view->g->rows;
        double *others = p->features[v].values;
        for (int64_t i = 0; distinct && i < count * n; i++)
            others[i] = p->total[i] - others[i];
        RGS_TRY(rgs_dgemm_parallel(context, RGS_NT, count, rank, n, 1, distinct ? others : p->total,
                                   n, view->g->values, n, 0, p->axes[v].values, rank));
        RGS_TRY(times_t(context, view, RGS_NT, count, p->axes[v].values, rank, images + view->first,
                        p->order));
    }
    if (distinct)
        rgs_daxpy(1, rows->values, images, count * p->order);
    return ROGSURE_OK;
}

static rogsure_status make_room(problem *p, int64_t rows, rgs_arena *arena)
{
    const int64_t views = p->plan->projections, n = p->plan->samples;
    p->axes = RGS_ALLOC(arena, rgs_matrix, views);
    p->features = RGS_ALLOC(arena, rgs_matrix, views);
    p->total = rgs_matrix_alloc(arena, rows, n).values;
    RGS_TRY(arena->status);
    for (int64_t v = 0; v < views; v++) {
        p->axes[v] = rgs_matrix_alloc(arena, rows, p->view[v].g->rows);
        p->features[v] = rgs_matrix_alloc(arena, rows, n);
    }
    return arena->status;
}

/* Unless the regulariser restrains them, views that span enough of the n - 1 dimensions agree on
 * any data. One that is dwarfed by the kernels shows in a second eigenvalue at the bound. */
static rogsure_status warn_if_arbitrary(rgs_context *context, const problem *p,
                                        const double *values, int64_t components)
{
    const int64_t views = p->plan->projections, space = p->plan->samples - 1;
    bool arbitrary = p->order > (views - 1) * space;
    for (int64_t v = 0; v < views; v++)
        arbitrary |= p->view[v].t.rows >= space;
    const bool tied = components > 1 && values[1] > (double)views * (1 - 1e-6);
    if (p->plan->kpca || (p->plan->ridge > 0 && !tied) || !arbitrary)
        return ROGSURE_OK;
    return rgs_warn(context,
                    "With so little regularisation, kernels of this rank correlate "
                    "perfectly on any data, so the features are arbitrary. Raise m2cc_kappa.");
}

/* Makes the entry of largest magnitude in each summed feature positive. */
static void fix_signs(const problem *p, int64_t components)
{
    const int64_t n = p->plan->samples;
    for (int64_t c = 0; c < components; c++) {
        double largest = 0;
        for (const double *value = p->total + c * n; value < p->total + (c + 1) * n; value++)
            largest = fabs(*value) > fabs(largest) ? *value : largest;
        for (int64_t v = 0; largest < 0 && v < p->plan->projections; v++) {
            rgs_dscale(-1, rgs_row(&p->axes[v], c), p->axes[v].columns);
            rgs_dscale(-1, rgs_row(&p->features[v], c), n);
        }
    }
}

/* Leaves in `vectors` the eigenvectors that mean something. */
static rogsure_status find_vectors(rgs_context *context, problem p, double *values,
                                   rgs_matrix *vectors)
{
    RGS_SCRATCH(scratch);
    RGS_TRY(make_room(&p, RGS_KRYLOV_BLOCK, &scratch));
    if (vectors->rows > 0)
        RGS_TRY(
            rgs_krylov_eigenpairs(context, &(rgs_operator){p.order, apply, &p}, values, vectors));
    const double least = (p.plan->distinct_pairs ? 1 : 0) + negligible * values[0];
    while (vectors->rows > 0 && values[vectors->rows - 1] <= least)
        vectors->rows--;
    if (vectors->rows == 0)
        return RGS_FAIL(ROGSURE_ERROR_DATA, "the views have no correlated component");
    return ROGSURE_OK;
}

rogsure_status rgs_solve_m2cc(rgs_context *context, const rgs_m2cc_plan *plan,
                              const rgs_factor *factors, rgs_arena *arena,
                              rgs_m2cc_solution *solution)
{
    RGS_SCRATCH(scratch);
    problem p = {.plan = plan, .view = RGS_ALLOC(&scratch, whitened, plan->projections)};
    RGS_TRY(scratch.status);
    for (int64_t v = 0; v < plan->projections; v++) {
        RGS_TRY(rgs_progress(context, "whitening", (double)v / (double)plan->projections));
        p.view[v] = (whitened){.g = &factors[v].g, .first = p.order};
        RGS_TRY(whiten(context, plan, &scratch, &p.view[v]));
        p.order += p.view[v].t.rows;
    }
    const int64_t possible = RGS_MIN(p.order, plan->samples - 1);
    rgs_matrix vectors = rgs_matrix_alloc(&scratch, RGS_MIN(plan->components, possible), p.order);
    double *values = RGS_ALLOC(arena, double, plan->components);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    RGS_TRY(find_vectors(context, p, values, &vectors));
    RGS_TRY(warn_if_arbitrary(context, &p, values, vectors.rows));
    RGS_TRY(make_room(&p, vectors.rows, arena));
    RGS_TRY(project(context, &p, &vectors));
    fix_signs(&p, vectors.rows);
    *solution = (rgs_m2cc_solution){vectors.rows, values, p.axes, p.features};
    return ROGSURE_OK;
}
