#include "baselines/gmm.h"

#include <string.h>

#include "baselines/kernels.h"
#include "core/numbers.h"
#include "core/report.h"
#include "core/team.h"
#include "linalg/lapack.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

enum { BATCH = RGS_DENSITY_BATCH, TASK_ROWS = 4 * BATCH, TASK_VALUES = 2048 };

static const double ridge_share = 1e-6;   /* of a feature's variance, added in every component */
static const double tolerance = 1e-3;     /* on the gain in mean log-likelihood per step */
static const double least_log_odds = -28; /* below it a responsibility is 0, and costs nothing */
static const double least_mass = 1e-15;   /* keeps the weight of an empty component positive */

typedef struct fit {
    rgs_isa isa;
    const rgs_matrix *x;
    rgs_mixture mixture;
    double *weights, *ridge;
    rgs_matrix covariances;      /* a row per component, shaped like its factor */
    rgs_matrix responsibilities; /* components x samples */
    double *likelihoods;         /* the log-likelihood of each task's rows */
    int32_t *labels;
    rgs_matrix work; /* a row per worker */
} fit;

void rgs_mixture_log_densities(rgs_isa isa, const rgs_mixture *mixture, const double *rows,
                               int64_t count, double *work, double *densities)
{
    for (int64_t i = 0; i < count; i += BATCH)
        RGS_DISPATCH(isa, rgs_batch_densities)
    (mixture, rows + i * mixture->features, RGS_MIN(BATCH, count - i), work,
     densities + i * mixture->components);
}

/* Labels sample i, sets its responsibilities and returns its log-likelihood. */
static double share_sample(const fit *f, int64_t i, double *densities)
{
    const int64_t k = f->mixture.components;
    const int32_t best = rgs_argmax(densities, k);
    const double top = densities[best];
    double total = 0;
    for (int64_t c = 0; c < k; c++) {
        const double log_odds = densities[c] - top;
        total += densities[c] = log_odds > least_log_odds ? exp(log_odds) : 0;
    }
    for (int64_t c = 0; c < k; c++)
        rgs_row(&f->responsibilities, c)[i] = densities[c] * (1 / total);
    f->labels[i] = best;
    return top + log(total);
}

static rogsure_status expect(void *job, int64_t first, int64_t end, int worker)
{
    const fit *f = job;
    const int64_t k = f->mixture.components;
    double *densities = rgs_row(&f->work, worker), likelihood = 0;
    for (int64_t i = first; i < end; i += BATCH) {
        const int64_t count = RGS_MIN(BATCH, end - i);
        rgs_mixture_log_densities(f->isa, &f->mixture, rgs_row(f->x, i), count,
                                  densities + BATCH * k, densities);
        for (int64_t b = 0; b < count; b++)
            likelihood += share_sample(f, i + b, densities + b * k);
    }
    f->likelihoods[first / TASK_ROWS] = likelihood;
    return ROGSURE_OK;
}

/* Sets a component's weight, mean and covariance. One pass is accurate, because the moments are
 * taken about the previous mean, and the ridge is far above their rounding. */
static void estimate_moments(const fit *f, int64_t c, double *work)
{
    const int64_t n = f->x->rows, m = f->x->columns;
    const double *responsibility = rgs_row(&f->responsibilities, c);
    double *mean = f->mixture.means + c * m, *covariance = rgs_row(&f->covariances, c);
    double *shift = work, *squares = work + m, *batch = work + 2 * m, mass = least_mass;
    memset(work, 0, (size_t)(2 * m) * sizeof *work);
    memset(covariance, 0, (size_t)f->covariances.columns * sizeof *covariance);
    for (int64_t i = 0; i < n;) {
        int64_t count = 0;
        for (; i < n && count < BATCH; i++) {
            if (responsibility[i] == 0)
                continue;
            const double root = sqrt(responsibility[i]), *row = rgs_row(f->x, i);
            double *deviation = batch + m * count++;
            mass += responsibility[i];
#pragma omp simd
            for (int64_t j = 0; j < m; j++) {
                deviation[j] = root * (row[j] - mean[j]);
                shift[j] += root * deviation[j];
                squares[j] += deviation[j] * deviation[j];
            }
        }
        if (!f->mixture.diagonal)
            rgs_add_lower_gram(&(rgs_operand){batch, NULL, count, m, m}, covariance);
    }
    f->weights[c] = mass / (double)n;
    rgs_dscale(1 / mass, work, 2 * m);
    rgs_daxpy(1, shift, mean, m);
    for (int64_t j = 0; j < m; j++) {
        for (int64_t l = 0; l < j && !f->mixture.diagonal; l++)
            covariance[l * m + j] = covariance[j * m + l] =
                covariance[j * m + l] / mass - shift[j] * shift[l];
        covariance[f->mixture.diagonal ? j : j * m + j] =
            fmax(squares[j] - shift[j] * shift[j], 0) + f->ridge[j];
    }
}

static rogsure_status maximise(void *job, int64_t first, int64_t end, int worker)
{
    const fit *f = job;
    const int64_t m = f->x->columns, size = f->covariances.columns;
    for (int64_t c = first; c < end; c++) {
        estimate_moments(f, c, rgs_row(&f->work, worker));
        double *factor = f->mixture.factors + c * size;
        memcpy(factor, rgs_row(&f->covariances, c), (size_t)size * sizeof *factor);
        if (f->mixture.diagonal)
            for (int64_t j = 0; j < m; j++)
                factor[j] = 1 / sqrt(factor[j]);
        else if (rgs_cholesky(m, factor))
            rgs_invert_factor(m, factor);
        else
            return RGS_FAIL(
                ROGSURE_ERROR_NUMERICAL,
                "the covariance of component %" PRId64 " is singular: try covariance=diagonal", c);
        double offset = log(f->weights[c]) - (double)m / 2 * log(2 * M_PI);
        for (int64_t j = 0; j < m; j++)
            offset += log(factor[f->mixture.diagonal ? j : j * m + j]);
        f->mixture.offsets[c] = offset;
    }
    return ROGSURE_OK;
}

/* A feature that is constant, or as good as, gets the ridge of one of unit variance. */
static void choose_ridge(const rgs_matrix *x, double *ridge)
{
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < x->columns; j++)
            ridge[j] += rgs_row(x, i)[j] * rgs_row(x, i)[j];
    for (int64_t j = 0; j < x->columns; j++)
        ridge[j] = ridge_share * (ridge[j] > 1e-200 ? ridge[j] / (double)x->rows : 1);
}

/* Gives the mean log-likelihood of the mixture that it ends with. */
static rogsure_status iterate(rgs_context *context, fit *f, double *likelihood)
{
    const int64_t n = f->x->rows,
                  limit = rgs_option_integer(context->config, RGS_OPT_BASELINE_ITERATIONS);
    const int64_t components_per_task = 1 + TASK_VALUES / (n * f->x->columns);
    int64_t steps = 0;
    bool converged = false;
    for (*likelihood = -INFINITY; steps < limit && !converged; steps++) {
        RGS_TRY(
            rgs_parallel(context, NULL, f->mixture.components, components_per_task, maximise, f));
        RGS_TRY(rgs_parallel(context, NULL, n, TASK_ROWS, expect, f));
        const double previous = *likelihood;
        *likelihood = 0;
        for (int64_t t = 0; t < rgs_ceil_div(n, TASK_ROWS); t++)
            *likelihood += f->likelihoods[t] / (double)n;
        converged = fabs(*likelihood - previous) < tolerance;
        RGS_TRY(rgs_progress(context, "mixture", converged ? 1 : (double)steps / (double)limit));
    }
    RGS_TRY(rgs_report_number(context, "iterations", (double)steps));
    return rgs_report_convergence(context, "EM", converged);
}

static rogsure_status report_in_original_units(rgs_context *context, const rgs_centred *data,
                                               const fit *f, double likelihood)
{
    const int64_t k = f->mixture.components, m = f->x->columns, size = f->covariances.columns;
    const double log_volume = (double)m * log(data->unit);
    rgs_uncentre(data, f->mixture.means, k);
    for (int64_t i = 0; i < k * size; i++) {
        f->mixture.factors[i] /= data->unit;
        f->covariances.values[i] = f->covariances.values[i] * data->unit * data->unit;
    }
    for (int64_t c = 0; c < k; c++)
        f->mixture.offsets[c] -= log_volume;
    RGS_TRY(rgs_report_number(context, "log_likelihood", likelihood - log_volume));
    RGS_TRY(rgs_report_matrix(context, "mixture_weights", f->weights, 1, k));
    RGS_TRY(rgs_report_matrix(context, "centroids", f->mixture.means, k, m));
    return rgs_report_matrix(context, "covariances", f->covariances.values, k, size);
}

rogsure_status rgs_gmm(rgs_context *context, const rgs_centred *data, int64_t clusters,
                       rgs_arena *arena, int32_t *labels, rgs_mixture *mixture)
{
    const int64_t n = data->x.rows, m = data->x.columns, k = clusters;
    fit f = {context->isa, &data->x, .labels = labels};
    f.mixture = (rgs_mixture){
        k, m,
        .diagonal = rgs_option_is(context->config, RGS_OPT_COVARIANCE, RGS_COVARIANCE_DIAGONAL)};
    const int64_t size = rgs_mixture_factor_size(&f.mixture);
    /* Covariances, their factors and the report's copy; responsibilities. */
    RGS_TRY(rgs_check_memory(context, "the Gaussian mixture",
                             (double)k * (double)(3 * size + n) * sizeof(double)));
    f.mixture.means = RGS_ALLOC(arena, double, (k) * (m));
    f.mixture.factors = RGS_ALLOC_RAW(arena, double, (k) * (size));
    f.mixture.offsets = RGS_ALLOC(arena, double, k);
    RGS_TRY(arena->status);
    RGS_SCRATCH(scratch);
    f.weights = RGS_ALLOC(&scratch, double, k);
    f.ridge = RGS_ALLOC(&scratch, double, m);
    f.covariances = rgs_matrix_alloc(&scratch, k, size);
    f.responsibilities = rgs_matrix_alloc(&scratch, k, n);
    f.likelihoods = RGS_ALLOC(&scratch, double, rgs_ceil_div(n, TASK_ROWS));
    f.work = rgs_matrix_alloc(&scratch, context->threads, BATCH * (2 * m + k));
    RGS_TRY(scratch.status);
    choose_ridge(f.x, f.ridge);
    for (int64_t i = 0; i < n; i++)
        rgs_row(&f.responsibilities, labels[i])[i] = 1;
    double likelihood;
    RGS_TRY(iterate(context, &f, &likelihood));
    RGS_TRY(report_in_original_units(context, data, &f, likelihood));
    *mixture = f.mixture;
    return ROGSURE_OK;
}
