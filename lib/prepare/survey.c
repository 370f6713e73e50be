#include "prepare/survey.h"

#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "core/team.h"
#include "linalg/blas.h"
#include "linalg/pca.h"
#include "linalg/vector.h"
#include "prepare/categories.h"
#include "prepare/extremes.h"

/* A survey reads this many samples, or fewer of a wide view, but enough for any PCA asked for. */
enum { MOST_ROWS = 1000, FEWEST_ROWS = 200, MOST_ENTRIES = 1000000, ROWS_PER_COMPONENT = 20 };

/* Rows with this many entries other than zero are not all zero by chance: e^-8 is below the level
 * of a false alarm. So many rows vote on what a row of zeros means. */
enum { NEVER_ALL_ZERO = 8, VOTING_ROWS = 25 };

/* The numbers that it works out for each feature. */
enum { ROWS_OF_FINDINGS = 10 };

typedef struct survey_job {
    const rogsure_data *data;
    const rgs_survey *survey;
    const double *components;
    bool find_gross;
    rgs_isa isa;
    rgs_arena *arenas; /* one per view, since views are surveyed in parallel */
} survey_job;

/* Steps of this size visit all of 0..n-1, evenly spread wherever they stop. */
static int64_t golden_step(int64_t n)
{
    for (int64_t step = (int64_t)(0.618 * (double)n) + 1;; step++) {
        int64_t a = n, b = step;
        while (b != 0) {
            const int64_t rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1)
            return step;
    }
}

static int64_t rows_wanted(const rogsure_data *data, int64_t t, const double *components)
{
    const int64_t affordable =
        RGS_MIN(MOST_ROWS, RGS_MAX(FEWEST_ROWS, MOST_ENTRIES / data->view[t].features));
    const int64_t for_pca = components ? ROWS_PER_COMPONENT * (int64_t)components[t] : 0;
    return RGS_MIN(data->samples, RGS_MAX(affordable, for_pca));
}

rogsure_status rgs_survey_check_memory(const rgs_context *context, const rogsure_data *data,
                                       const double *components)
{
    double entries = 0;
    for (int64_t t = 0; t < data->views; t++)
        entries += (double)(rows_wanted(data, t, components) + ROWS_OF_FINDINGS) *
                   (double)data->view[t].features;
    return rgs_check_memory(context, "surveying the views", entries * sizeof(double));
}

/* Whether zeros would be a reading of the same kind as this row, which holds counts or is nearly
 * empty itself. */
static bool could_be_zero(const double *row, int64_t features)
{
    int64_t nonzero = 0;
    bool counts = true;
    for (int64_t j = 0; j < features && (counts || nonzero < NEVER_ALL_ZERO); j++) {
        if (row[j] == 0)
            continue;
        nonzero++;
        counts &= isnan(row[j]) || (row[j] > 0 && row[j] < INT32_MAX && row[j] == (int32_t)row[j]);
    }
    return counts || nonzero < NEVER_ALL_ZERO;
}

/* Up to `wanted` rows that have the view. */
static rogsure_status read_rows(const rogsure_data *data, int64_t t, int64_t wanted,
                                bool zero_is_missing, rgs_arena *arena, rgs_matrix *rows)
{
    const int64_t n = data->samples, m = data->view[t].features, step = golden_step(n);
    *rows = (rgs_matrix){0, m, RGS_ALLOC_RAW(arena, double, (wanted) * (m))};
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < n && rows->rows < wanted; i++) {
        double *row = rgs_row(rows, rows->rows);
        RGS_TRY(rgs_data_read(data, t, i * step % n, row));
        rows->rows += rgs_row_is_present(row, m, zero_is_missing);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_survey_zeros(const rogsure_data *data, int64_t view, bool *missing)
{
    *missing = data->view[view].features >= NEVER_ALL_ZERO;
    if (!*missing)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    rgs_matrix rows;
    RGS_TRY(read_rows(data, view, RGS_MIN(data->samples, VOTING_ROWS), true, &scratch, &rows));
    int64_t votes = 0;
    for (int64_t i = 0; i < rows.rows; i++)
        votes += could_be_zero(rgs_row(&rows, i), rows.columns);
    *missing = 2 * votes <= rows.rows;
    return ROGSURE_OK;
}

/* Finds the origin, gain and mean from the entries that are neither missing nor gross, and applies
 * the first two. */
static rogsure_status fit_intake(rgs_view_survey *view, bool literal, rgs_isa isa, rgs_arena *arena)
{
    rgs_intake *intake = &view->intake;
    const int64_t m = intake->features, n = view->rows.rows;
    RGS_SCRATCH(scratch);
    rgs_tally tally = {.count = RGS_ALLOC(&scratch, double, m),
                       .sum = RGS_ALLOC(arena, double, m),
                       .low = RGS_ALLOC(&scratch, double, m),
                       .high = RGS_ALLOC(&scratch, double, m)};
    intake->origin = RGS_ALLOC(arena, double, m);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    int64_t gross = 0, gaps = n * m;
    for (int64_t i = 0; i < n; i++) {
        gross += rgs_gross_apply(&intake->gross, rgs_row(&view->rows, i));
        RGS_DISPATCH(isa, rgs_tally_row)(&tally, rgs_row(&view->rows, i), m, 1 / (double)n);
    }

    double largest = 0, constant_zeros = 0, constant_negatives = 0, entries = 0;
    for (int64_t j = 0; j < m; j++) {
        const bool constant = tally.low[j] == tally.high[j];
        if (constant && !literal)
            intake->origin[j] = tally.low[j];
        else
            largest = fmax(largest, fmax(-tally.low[j], tally.high[j]));
        view->varying += !constant;
        gaps -= (int64_t)tally.count[j];
        entries += constant ? 0 : tally.count[j];
        constant_zeros += constant && tally.low[j] == 0 ? tally.count[j] : 0;
        constant_negatives += constant && tally.low[j] < 0 ? tally.count[j] : 0;
    }
    view->has_gaps = gaps > (intake->gross.scattered ? gross : 0);
    view->gross_share = (double)gross / fmax((double)(n * m), 1);
    view->zero_share = ((double)tally.zeros - constant_zeros) / fmax(entries, 1);
    view->negative_share = ((double)tally.negatives - constant_negatives) / fmax(entries, 1);
    intake->gain = largest > 0 ? ldexp(1, -RGS_MAX(ilogb(largest), -1000)) : 1;
    intake->mean = tally.sum;
    for (int64_t j = 0; j < m; j++) {
        const double mean = tally.low[j] == tally.high[j]
                                ? tally.low[j]
                                : tally.sum[j] / tally.count[j] * (double)n;
        intake->mean[j] = (mean - intake->origin[j]) * intake->gain;
    }
    for (int64_t i = 0; i < n; i++)
        RGS_DISPATCH(isa, rgs_intake_scale)(intake, rgs_row(&view->rows, i));
    return ROGSURE_OK;
}

rogsure_status rgs_survey_moments(const rgs_view_survey *view, const rgs_view_map *map, rgs_isa isa,
                                  rgs_arena *arena, rgs_moments *moments)
{
    const int64_t m = view->rows.columns;
    double *space = RGS_ALLOC(arena, double, 5 * m);
    RGS_TRY(arena->status);
    *moments = (rgs_moments){space, space + m, space + 2 * m};
    RGS_DISPATCH(isa, rgs_measure_moments)(&view->rows, map, space + 3 * m, moments);
    return ROGSURE_OK;
}

rogsure_status rgs_survey_measure(rgs_view_survey *view, rgs_isa isa, rgs_arena *arena)
{
    const rgs_view_map unchanged = {.intake = view->intake};
    return rgs_survey_moments(view, &unchanged, isa, arena, &view->moments);
}

static rogsure_status fill_and_measure(rgs_view_survey *view, bool literal, rgs_isa isa,
                                       rgs_arena *arena)
{
    for (int64_t i = 0; i < view->rows.rows && (view->has_gaps || view->gross_share > 0); i++)
        RGS_DISPATCH(isa, rgs_intake_fill)(&view->intake, rgs_row(&view->rows, i));
    RGS_TRY(rgs_survey_measure(view, isa, arena));
    return literal ? ROGSURE_OK : rgs_tame_extreme_rows(view, isa, arena);
}

static rogsure_status survey_views(void *argument, int64_t first, int64_t end, int worker)
{
    const survey_job *job = argument;
    for (int64_t t = first; t < end; t++) {
        rgs_view_survey *view = &job->survey->view[t];
        view->intake.features = job->data->view[t].features;
        view->intake.folded_from = job->data->view[t].folded_from;
        if (!job->survey->literal)
            RGS_TRY(rgs_survey_zeros(job->data, t, &view->intake.zero_is_missing));
        RGS_TRY(read_rows(job->data, t, rows_wanted(job->data, t, job->components),
                          view->intake.zero_is_missing, &job->arenas[t], &view->rows));
        const rgs_heading *heading = &job->data->view[t].heading;
        rgs_gross_rule *gross = &view->intake.gross;
        if (job->find_gross && view->rows.rows > 0)
            RGS_TRY(heading->categories
                        ? rgs_detect_beside_categories(heading, &view->rows, &job->arenas[t], gross)
                        : rgs_gross_detect(&view->rows, &job->arenas[t], gross));
        RGS_TRY(fit_intake(view, job->survey->literal, job->isa, &job->arenas[t]));
        if (!view->has_gaps)
            RGS_TRY(fill_and_measure(view, job->survey->literal, job->isa, &job->arenas[t]));
    }
    return ROGSURE_OK;
}

/* Adds PCA to a view's intake, and surveys the view again behind it. */
static rogsure_status reduce(rgs_context *context, rgs_view_survey *view, int64_t t,
                             int64_t components, rgs_arena *arena)
{
    rgs_matrix *rows = &view->rows;
    const int64_t n = rows->rows, m = rows->columns;
    if (components > RGS_MIN(n, m))
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "option 'pca' asks for %" PRId64 " components of view %" PRId64
                        ", which has %" PRId64 " features and %" PRId64 " usable samples",
                        components, t, m, n);
    for (int64_t i = 0; i < n; i++)
        rgs_daxpy(-1, view->intake.mean, rgs_row(rows, i), m);
    rgs_matrix axes;
    double *lengths;
    RGS_TRY(rgs_principal_axes(context, rows, components, arena, &axes, &lengths));
    components = RGS_MAX(axes.rows, 1); /* a view without variance keeps one, of zeros */
    if (axes.rows == 0)
        axes = rgs_matrix_alloc(arena, 1, m);
    const rgs_matrix scores = rgs_matrix_alloc(arena, n, components);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_dgemm_parallel(context, RGS_NT, n, components, m, 1, rows->values, m, axes.values,
                               m, 0, scores.values, components));
    view->intake.components = components;
    view->intake.axes = axes.values;
    view->rows = scores;
    view->varying = RGS_MIN(view->varying, components);
    view->zero_share = 0;
    view->negative_share = 0.5;
    return rgs_survey_measure(view, context->isa, arena);
}

rogsure_status rgs_survey_take(rgs_context *context, const rogsure_data *data, bool literal,
                               bool find_gross, rgs_arena *arena, rgs_survey *survey)
{
    const int64_t views = data->views;
    RGS_SCRATCH(scratch);
    double *components = RGS_ALLOC(&scratch, double, views);
    double *weights = RGS_ALLOC(&scratch, double, views);
    rgs_arena *arenas = RGS_ALLOC(&scratch, rgs_arena, views);
    *survey = (rgs_survey){views, RGS_ALLOC(arena, rgs_view_survey, views), literal};
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_option_per_view(context->config, RGS_OPT_PCA, views, components));
    RGS_TRY(rgs_option_per_view(context->config, RGS_OPT_VIEW_WEIGHTS, views, weights));
    RGS_TRY(rgs_survey_check_memory(context, data, components));
    survey_job job = {data, survey, components, find_gross, context->isa, arenas};
    const rogsure_status status = rgs_parallel(context, "surveying", views, 1, survey_views, &job);
    for (int64_t t = 0; t < views; t++)
        rgs_arena_move(arena, &arenas[t]);
    RGS_TRY(status);
    for (int64_t t = 0; t < views; t++) {
        rgs_view_survey *view = &survey->view[t];
        view->weight_is_set = !isnan(weights[t]);
        view->weight = view->weight_is_set ? weights[t] : view->varying > 0 || literal;
        if (view->has_gaps) {
            RGS_TRY(rgs_completion_fit(context, &view->rows, view->intake.mean, arena,
                                       &view->intake.completion));
            RGS_TRY(fill_and_measure(view, literal, context->isa, arena));
        }
        if (components[t] > 0)
            RGS_TRY(reduce(context, view, t, (int64_t)components[t], arena));
        else if (data->view[t].heading.categories)
            RGS_TRY(rgs_weigh_categories(context, &data->view[t].heading, view, arena));
    }
    return ROGSURE_OK;
}
