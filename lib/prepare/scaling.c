/* Choosing each view's map from its survey. docs/preparation.md explains the rules. */
#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "linalg/pca.h"
#include "linalg/vector.h"
#include "prepare/scaling.h"

/* The constant appended to a cloud's rows, over their typical length. It keeps a row's distance
 * from the centre in its direction, which scaling to unit length would otherwise discard. */
static const double LIFT = 0.7;

/* Features in one unit seldom differ this much in spread, and features in several often do. */
static const double DOMINANCE = 3;

/* A feature with more values than this counts as continuous. */
enum { MOST_LEVELS = 40 };

/* The top directions are damped to the strength of the last of them, but not below this share of
 * the first, where noise would take over. */
enum { DAMPED_DIRECTIONS = 12 };
static const double DAMPING_FLOOR = 0.02;

/* Copies the values of the features that vary, and returns their number. */
static int64_t of_varying(const rgs_moments *moments, const double *values, int64_t m, double *out)
{
    int64_t count = 0;
    for (int64_t j = 0; j < m; j++)
        if (moments->deviation[j] > 0)
            out[count++] = values[j];
    return count;
}

static bool has_skewed_magnitudes(const rgs_view_survey *view, double *scratch)
{
    const int64_t count =
        of_varying(&view->moments, view->moments.skewness, view->rows.columns, scratch);
    return view->negative_share < 0.2 && count > 0 && rgs_median(scratch, count) > 1;
}

/* Whether a few features would drown the others: the mean variance is far above the typical one. */
static bool has_dominant_features(double *deviations, int64_t count)
{
    const double overall = sqrt(rgs_ddot(deviations, deviations, count) / (double)count);
    return overall > DOMINANCE * rgs_select(deviations, count, (count - 1) / 2);
}

double rgs_feature_step(const rgs_view_survey *view, int64_t feature)
{
    double levels[MOST_LEVELS], step = INFINITY;
    int count = 0;
    for (int64_t i = 0; i < view->rows.rows; i++) {
        const double x = rgs_row(&view->rows, i)[feature];
        int level = 0;
        while (level < count && levels[level] != x)
            level++;
        if (level < count)
            continue;
        /* So few levels would almost surely have repeated within half as many rows. */
        if (count == MOST_LEVELS || (count == i && 2 * count == MOST_LEVELS))
            return 0;
        levels[count++] = x;
    }
    for (int a = 0; a < count; a++)
        for (int b = 0; b < a; b++)
            step = RGS_MIN(step, fabs(levels[a] - levels[b]));
    return count > 1 ? step : 0;
}

/* What standardising divides by. Divided by less than its step, a yes/no feature would make two
 * sharp clusters of any data. `deviation` is that after any root. */
static double spread_of(const rgs_view_survey *view, int64_t feature, double deviation)
{
    const double given = view->moments.deviation[feature];
    if (given == 0)
        return 0;
    if (view->indicator_weight && view->indicator_weight[feature] > 0)
        return deviation / given * view->intake.gain / view->indicator_weight[feature];
    return deviation * fmax(1, rgs_feature_step(view, feature) / given);
}

/* `root` and `standardise` are 0, 1 or NaN for auto. */
static rogsure_status fit_cloud(const rgs_view_survey *view, double root, double standardise,
                                rgs_isa isa, rgs_arena *arena, rgs_view_map *map)
{
    const int64_t m = view->rows.columns;
    RGS_SCRATCH(scratch);
    double *sorted = RGS_ALLOC_RAW(&scratch, double, m);
    double *scale = RGS_ALLOC_RAW(arena, double, m);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);

    map->root = isnan(root) ? has_skewed_magnitudes(view, sorted) : root > 0;
    rgs_moments moments = view->moments;
    if (map->root || map->unit_first)
        RGS_TRY(rgs_survey_moments(view, map, isa, arena, &moments));

    const int64_t varying = of_varying(&moments, moments.deviation, m, sorted);
    map->standardised =
        varying > 0 &&
        (isnan(standardise) ? !map->unit_first && has_dominant_features(sorted, varying)
                            : standardise > 0);
    double squared_length = 0;
    for (int64_t j = 0; j < m; j++) {
        const double spread = map->standardised ? spread_of(view, j, moments.deviation[j]) : 1;
        scale[j] = spread > 0 ? 1 / spread : 0;
        squared_length += pow(scale[j] * moments.deviation[j], 2);
    }
    if (squared_length > 0)
        rgs_dscale(1 / sqrt(squared_length), scale, m);
    map->shift = moments.mean;
    map->scale = scale;
    map->lift = LIFT;
    return ROGSURE_OK;
}

static rogsure_status fit_damping(rgs_context *context, const rgs_view_survey *view,
                                  rgs_arena *arena, rgs_view_map *map)
{
    const int64_t n = view->rows.rows, m = view->rows.columns;
    const int64_t count = RGS_MIN(DAMPED_DIRECTIONS, RGS_MIN(n, view->varying));
    if (count < 2)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    float *unit = RGS_ALLOC_RAW(&scratch, float, (n) * (m));
    double *row = RGS_ALLOC_RAW(&scratch, double, m);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        memcpy(row, rgs_row(&view->rows, i), (size_t)m * sizeof *row);
        RGS_DISPATCH(context->isa, rgs_map_row)(map, row, unit + i * m);
    }
    rgs_matrix axes;
    double *strength;
    RGS_TRY(rgs_principal_axes_f32(context, unit, n, m, m, count, &scratch, &axes, &strength));
    map->damping = RGS_ALLOC_RAW(arena, float, (count) * (m));
    RGS_TRY(arena->status);
    const double level = fmax(DAMPING_FLOOR * strength[0], strength[count - 1]);
    for (int64_t c = 0; c < axes.rows && strength[c] > level; c = ++map->damped) {
        const double length = sqrt(1 - level / strength[c]);
        for (int64_t j = 0; j < m; j++)
            map->damping[c * m + j] = (float)(length * rgs_row(&axes, c)[j]);
    }
    return ROGSURE_OK;
}

/* Undoes the differences between the views' gains, so that they can be joined. */
static rogsure_status fit_raw(const rgs_survey *survey, const rgs_view_survey *view,
                              rgs_arena *arena, rgs_view_map *map)
{
    double common = view->intake.gain;
    for (int64_t t = 0; t < survey->views; t++)
        if (survey->view[t].varying > 0)
            common = fmin(common, survey->view[t].intake.gain);
    map->shift = view->moments.mean;
    map->scale = RGS_ALLOC_RAW(arena, double, view->rows.columns);
    RGS_TRY(arena->status);
    for (int64_t j = 0; j < view->rows.columns; j++)
        map->scale[j] = sqrt(map->weight) * common / view->intake.gain;
    return ROGSURE_OK;
}

/* The last two flags are those of rgs_undistorted_cloud. The options prevail over them. */
static rogsure_status fit_maps(rgs_context *context, const rgs_survey *survey, rgs_scaling scaling,
                               bool undistorted, bool standardised, rgs_arena *arena,
                               rgs_preparation *preparation)
{
    const int64_t views = survey->views;
    RGS_SCRATCH(scratch);
    double *root = RGS_ALLOC(&scratch, double, views);
    double *standardise = RGS_ALLOC(&scratch, double, views);
    *preparation = (rgs_preparation){scaling, views, RGS_ALLOC(arena, rgs_view_map, views), NULL};
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    RGS_TRY(rgs_option_per_view(context->config, RGS_OPT_ROOT, views, root));
    RGS_TRY(rgs_option_per_view(context->config, RGS_OPT_STANDARDISE, views, standardise));
    for (int64_t t = 0; t < views; t++) {
        const rgs_view_survey *view = &survey->view[t];
        rgs_view_map *map = &preparation->view[t];
        *map = (rgs_view_map){.intake = view->intake,
                              .unit_first = rgs_preparation_is_linear(preparation),
                              .weight = view->weight};
        if (view->indicator_weight) { /* numbers and categories have no common unit */
            root[t] = root[t] > 0;
            standardise[t] = standardise[t] != 0;
        } else if (undistorted) {
            root[t] = root[t] > 0;
            if (isnan(standardise[t]))
                standardise[t] = standardised && !rgs_view_is_text(view);
        } else if (scaling == RGS_SCALING_CLOUD) {
            map->unit_first = rgs_view_is_sparse(view);
        }
        if (scaling == RGS_SCALING_RAW)
            RGS_TRY(fit_raw(survey, view, arena, map));
        else if (scaling == RGS_SCALING_CLOUD)
            RGS_TRY(fit_cloud(view, root[t], standardise[t], context->isa, arena, map));
        else if (scaling == RGS_SCALING_DAMPED && map->weight > 0)
            RGS_TRY(fit_damping(context, view, arena, map));
    }
    return rgs_preparation_lay_out(preparation, arena);
}

rogsure_status rgs_preparation_fit(rgs_context *context, const rgs_survey *survey,
                                   rgs_scaling scaling, rgs_arena *arena,
                                   rgs_preparation *preparation)
{
    return fit_maps(context, survey, scaling, false, false, arena, preparation);
}

rogsure_status rgs_undistorted_cloud(rgs_context *context, const rgs_survey *survey,
                                     bool standardised, rgs_arena *arena,
                                     rgs_preparation *preparation)
{
    return fit_maps(context, survey, RGS_SCALING_CLOUD, true, standardised, arena, preparation);
}
