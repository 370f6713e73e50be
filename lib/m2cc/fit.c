/* The fit: factor each view's kernel, solve for the axes, and express them by the landmarks. */
#include "m2cc/model.h"

#include "core/report.h"
#include "linalg/vector.h"
#include "m2cc/findings.h"

/* The low-rank route takes means over pairs within groups of this size. */
enum { GROUP = 2048 };

/* It stops short of its rank once a view can move no eigenvalue by more than this. */
static const double eigenvalue_tolerance = 1e-4;

/* An RBF kernel has lost half its digits when its width is this far from the samples' spread. */
static const double width_range = 1e4;

typedef struct fitting {
    rgs_context *context;
    const rogsure_data *data;
    rgs_m2cc_plan plan;
    rogsure_m2cc *model;
    rgs_arena *scratch;
    rgs_factor *factors; /* per projection */
    double **means;      /* per projection: a precomputed sum's row means */
} fitting;

static rogsure_status calibrate(const fitting *f, int64_t p, const rgs_points *points)
{
    const int64_t n = f->plan.samples;
    rgs_kernel_sum *sum = &f->model->projection[p].sum;
    if (rgs_has_kernel(sum, RGS_KERNEL_RBF))
        sum->width = f->plan.widths[p] * rgs_m2cc_width_gain(f->model, p);
    double spread = 0;
    for (int64_t i = 0; i < n; i++)
        spread += points->squares[i] / (double)n;
    const double ratio = sum->width / sqrt(spread);
    if (rgs_has_kernel(sum, RGS_KERNEL_RBF) && (ratio < 1 / width_range || ratio > width_range))
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "m2cc_width is %.3g times the spread of view %" PRId64
                        ", and must be within a factor of %g",
                        ratio, p, width_range);
    return rgs_calibrate_kernels(f->context, points, f->plan.exact ? n : GROUP, f->plan.balanced,
                                 sum);
}

/* Replaces the kernels that lie side by side in `points` with their centred sum. */
static rogsure_status combine(const fitting *f, int64_t p, rgs_arena *arena, rgs_points *points)
{
    const int64_t n = f->plan.samples;
    const rgs_matrix given = points->x;
    points->x = rgs_matrix_alloc(arena, n, n);
    f->means[p] = RGS_ALLOC(f->scratch, double, n);
    RGS_TRY(arena->status);
    RGS_TRY(f->scratch->status);
    return rgs_combine_precomputed(f->context, &given, p, f->plan.balanced,
                                   &f->model->projection[p].sum, &points->x, f->means[p]);
}

static rogsure_status factor_projection(const fitting *f, int64_t p)
{
    const rgs_m2cc_plan *plan = &f->plan;
    rgs_m2cc_projection *projection = &f->model->projection[p];
    rgs_kernel_sum *sum = &projection->sum;
    rgs_arena *memory = &f->model->memory;
    *sum = (rgs_kernel_sum){
        .kinds = (int64_t)plan->kinds[p], .width = 1, .degree = (int64_t)plan->degrees[p]};
    RGS_SCRATCH(scratch);
    rgs_matrix x;
    RGS_TRY(rgs_m2cc_prepare(f->context, f->data, plan, f->model, p, &scratch, &x));
    rgs_points points = rgs_points_around(&scratch, x);
    sum->terms = sum->kinds ? RGS_KERNEL_KINDS : x.columns / x.rows;
    sum->weights = RGS_ALLOC(memory, double, sum->terms);
    RGS_TRY(scratch.status);
    RGS_TRY(memory->status);
    rgs_points_measure(sum, &points);
    RGS_TRY(sum->kinds ? calibrate(f, p, &points) : combine(f, p, &scratch, &points));
    rgs_factor *factor = &f->factors[p];
    const double tolerance = plan->exact ? 0 : eigenvalue_tolerance * rgs_kernel_error_unit(plan);
    RGS_TRY(rgs_factor_kernel(f->context, sum, &points, p, rgs_planned_rank(plan, p, x.columns),
                              tolerance, f->scratch, factor));
    if (!sum->kinds)
        return ROGSURE_OK;
    return rgs_points_gather(&points, factor->pivots, factor->g.rows, memory,
                             &projection->landmarks);
}

/* A precomputed row arrives uncentred, so the coefficients at the pivots spread over all samples:
 * they lose their mean, and the row means enter the offset. */
static rogsure_status absorb_centring(const fitting *f, int64_t p)
{
    rgs_m2cc_projection *projection = &f->model->projection[p];
    const rgs_matrix at_pivots = projection->coefficients;
    const int64_t n = f->plan.samples, d = at_pivots.columns;
    const rgs_matrix all = projection->coefficients = rgs_matrix_alloc(&f->model->memory, n, d);
    double *mean = RGS_ALLOC(f->scratch, double, d);
    RGS_TRY(f->model->memory.status);
    RGS_TRY(f->scratch->status);
    for (int64_t k = 0; k < at_pivots.rows; k++) {
        rgs_daxpy(1, rgs_row(&at_pivots, k), rgs_row(&all, f->factors[p].pivots[k]), d);
        rgs_daxpy(1 / (double)n, rgs_row(&at_pivots, k), mean, d);
    }
    for (int64_t i = 0; i < n; i++) {
        rgs_daxpy(-1, mean, rgs_row(&all, i), d);
        rgs_daxpy(f->means[p][i], rgs_row(&all, i), projection->offset, d);
    }
    return ROGSURE_OK;
}

static rogsure_status keep_axes(const fitting *f, int64_t p, const rgs_matrix *axes)
{
    rgs_m2cc_projection *projection = &f->model->projection[p];
    const int64_t d = axes->rows, rank = axes->columns;
    projection->coefficients = rgs_matrix_alloc(&f->model->memory, rank, d);
    projection->offset = RGS_ALLOC(&f->model->memory, double, d);
    RGS_TRY(f->model->memory.status);
    for (int64_t c = 0; c < d; c++) {
        projection->offset[c] = rgs_ddot(rgs_row(axes, c), f->factors[p].means, rank);
        for (int64_t k = 0; k < rank; k++)
            rgs_row(&projection->coefficients, k)[c] = rgs_row(axes, c)[k];
    }
    rgs_axes_to_coefficients(&f->factors[p], &projection->coefficients);
    return projection->sum.kinds ? ROGSURE_OK : absorb_centring(f, p);
}

static rogsure_status keep_labelled(rogsure_m2cc *model, const int32_t *labels,
                                    const rgs_matrix *features)
{
    const int64_t n = features->columns, d = model->components;
    int64_t count = 0;
    for (int64_t i = 0; labels && i < n; i++)
        count += labels[i] >= 0;
    model->known = rgs_matrix_alloc(&model->memory, count, model->projections * d);
    model->labels = RGS_ALLOC(&model->memory, int64_t, count);
    RGS_TRY(model->memory.status);
    for (int64_t i = 0, kept = 0; kept < count; i++) {
        if (labels[i] < 0)
            continue;
        for (int64_t j = 0; j < model->known.columns; j++)
            rgs_row(&model->known, kept)[j] = rgs_row(&features[j / d], j % d)[i];
        model->labels[kept++] = labels[i];
    }
    return ROGSURE_OK;
}

static rogsure_status fit(rgs_context *context, const rogsure_data *data, const int32_t *labels,
                          rogsure_m2cc *model)
{
    RGS_SCRATCH(scratch);
    fitting f = {.context = context, .data = data, .model = model, .scratch = &scratch};
    RGS_TRY(rgs_plan_m2cc(context, data, &scratch, &f.plan));
    RGS_TRY(rgs_inputs_learn(context, data, labels, &model->memory, &model->inputs));
    RGS_TRY(rgs_inputs_record_classes(data, labels, &model->memory, &model->inputs));
    model->views = data->views;
    model->projections = f.plan.projections;
    model->view = RGS_ALLOC(&model->memory, rgs_m2cc_view, model->views);
    model->projection = RGS_ALLOC(&model->memory, rgs_m2cc_projection, model->projections);
    f.factors = RGS_ALLOC(&scratch, rgs_factor, model->projections);
    f.means = RGS_ALLOC(&scratch, double *, model->projections);
    RGS_TRY(model->memory.status);
    RGS_TRY(scratch.status);
    for (int64_t p = 0; p < model->projections; p++)
        RGS_TRY(factor_projection(&f, p));
    rgs_m2cc_solution solution;
    RGS_TRY(rgs_solve_m2cc(context, &f.plan, f.factors, &scratch, &solution));
    model->components = solution.components;
    for (int64_t p = 0; p < model->projections; p++)
        RGS_TRY(keep_axes(&f, p, &solution.axes[p]));
    RGS_TRY(keep_labelled(model, labels, solution.features));
    return rgs_m2cc_findings(context, &f.plan, f.factors, &solution, model);
}

static rogsure_status check_labels(const int32_t *labels, int64_t samples)
{
    for (int64_t i = 0; labels && i < samples; i++)
        if (labels[i] < -1)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "label %" PRId64 " (counted from 0) is %d, which is below -1", i,
                            labels[i]);
    return ROGSURE_OK;
}

rogsure_status rogsure_m2cc_fit(const rogsure_data *data, const int32_t *labels, int64_t samples,
                                const rogsure_config *config, rogsure_m2cc **m2cc,
                                rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE_OUTPUT(m2cc);
    RGS_REQUIRE(data);
    RGS_TRY(rgs_check_length("labels", samples, data->samples));
    RGS_TRY(check_labels(labels, samples));
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(memory);
    rogsure_m2cc model = {0};
    const rogsure_status status = fit(&context, data, labels, &model);
    rgs_arena_move(&memory, &model.memory);
    RGS_TRY(status);
    RGS_TRY(RGS_PUBLISH(&model, &memory, m2cc));
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}
