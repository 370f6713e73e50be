/* The bias-corrected Dantzig selector. With G an estimate of the clean samples' inner products, and
 * g those with sample i,
 *
 *     min |b|_1  subject to  |(G b - g)_j| <= lambda for j != i,  b_i = 0
 *
 * is the dual of the boxed program with A = G, gain g and penalty lambda. */
#include <math.h>
#include <string.h>

#include "core/report.h"
#include "linalg/blas.h"
#include "linalg/vector.h"
#include "methods/robust_ssc/programs.h"

/* Each sample gets a G of its own if that takes no more products than this, a few seconds' worth.
 */
static const double AFFORDABLE_PRODUCTS = 1e11;

/* A sample with less of its squared length on another's observed features has none there. */
static const double LEAST_OVERLAP = 1e-10;

/* The features that a sample lacks are taken out of G this many at a time. */
enum { BATCH = 128 };

typedef struct gaps {
    rgs_matrix y;  /* zero in the gaps, and rows at unit length */
    bool *missing; /* shaped as y */
    double share;
    rgs_matrix gram; /* y y' */
} gaps;

static void pose_shared(const void *source, double *space, rgs_program *program)
{
    program->gain = rgs_row(&program->by_atom, program->self);
}

/* Turns products of samples with zeros in their gaps into estimates for whole ones of length 1.
 * `scale` receives the factors that give the samples that length. */
static void correct_for_gaps(const rgs_matrix *gram, double share, double *scale)
{
    const int64_t n = gram->rows;
    for (int64_t j = 0; j < n; j++)
        scale[j] = rgs_row(gram, j)[j] > LEAST_OVERLAP ? 1 / sqrt(rgs_row(gram, j)[j]) : 0;
    for (int64_t j = 0; j < n; j++) {
        double *row = rgs_row(gram, j);
        const double factor = scale[j] / (1 - share);
        for (int64_t k = 0; k < n; k++)
            row[k] *= factor * scale[k];
        row[j] = 1;
    }
}

/* G over the features that this sample has. The sample is whole there, so g lacks only the others'
 * gaps. */
static void pose_per_sample(const void *source, double *space, rgs_program *program)
{
    const gaps *given = source;
    const int64_t n = given->y.rows, m = given->y.columns;
    const bool *missing = given->missing + program->self * m;
    const rgs_matrix gram = {n, n, space};
    double *gain = space + n * n, *batch = gain + n;
    memcpy(gram.values, given->gram.values, (size_t)(n * n) * sizeof *space);
    for (int64_t next = 0; next < m;) {
        int64_t features[BATCH], count = 0;
        for (; next < m && count < BATCH; next++)
            if (missing[next])
                features[count++] = next;
        for (int64_t j = 0; j < n; j++)
            for (int64_t f = 0; f < count; f++)
                batch[j * count + f] = rgs_row(&given->y, j)[features[f]];
        if (count > 0)
            rgs_dgemm(RGS_NT, n, n, count, -1, batch, count, batch, count, 1, gram.values, n);
    }
    correct_for_gaps(&gram, given->share, gain);
    for (int64_t j = 0; j < n; j++)
        gain[j] = rgs_row(&gram, program->self)[j] * sqrt(1 - given->share);
    program->by_atom = program->by_row = gram;
    program->gain = gain;
}

/* Undoes the filling in. A view reduced by PCA has no place for its gaps, and stays filled. */
static rogsure_status open_gaps(const rgs_prepared *prepared, gaps *found)
{
    const int64_t n = found->y.rows, m = found->y.columns;
    RGS_SCRATCH(scratch);
    double *row = RGS_ALLOC_RAW(&scratch, double, prepared->data->features);
    RGS_TRY(scratch.status);
    int64_t entries = 0, missing = 0;
    for (int64_t v = 0; v < prepared->products->views; v++) {
        const int64_t t = prepared->products->view[v].number;
        const rgs_intake *intake = &prepared->preparation->view[t].intake;
        entries += n * rgs_intake_width(intake);
        for (int64_t i = 0; i < n && intake->components == 0; i++) {
            RGS_TRY(rgs_data_read(prepared->data, t, i, row));
            const int64_t first = i * m + prepared->samples->offset[t];
            for (int64_t j = 0; j < intake->features; j++) {
                found->missing[first + j] = isnan(row[j]);
                found->y.values[first + j] *= !isnan(row[j]);
                missing += found->missing[first + j];
            }
        }
    }
    for (int64_t i = 0; i < n; i++)
        rgs_dnormalise(rgs_row(&found->y, i), m);
    found->share = (double)missing / (double)entries;
    return ROGSURE_OK;
}

/* Chooses between one G and one for each sample, and sets the usual lambda. */
static rogsure_status plan_for_gaps(rgs_context *context, const gaps *given, rgs_programs *programs)
{
    const int64_t samples = given->y.rows;
    const double n = (double)samples, m = (double)given->y.columns, share = given->share;
    const bool affordable = n * n * n * (share * m + BATCH / 4.0) <= AFFORDABLE_PRODUCTS;
    const bool per_sample = rgs_option_or(context->config, RGS_OPT_ROBUST_GAPS, affordable) > 0;
    programs->shared.penalty = fmin(fmax(sqrt(2 * log(n) / m) * share / (1 - share), 0.05), 0.3);
    if (per_sample) {
        programs->pose = pose_per_sample;
        programs->space = samples * (samples + 1 + BATCH);
    } else {
        RGS_SCRATCH(scratch);
        double *scale = RGS_ALLOC_RAW(&scratch, double, samples);
        RGS_TRY(scratch.status);
        correct_for_gaps(&given->gram, share, scale);
    }
    RGS_TRY(rgs_report_number(context, "missing_share", share));
    return rgs_report_text(context, "robust_gaps", per_sample ? "per-sample" : "shared");
}

rogsure_status rgs_dantzig(rgs_context *context, const rgs_robust_problem *problem,
                           rgs_arena *arena, rogsure_sparse *w)
{
    const int64_t n = problem->y.count, m = problem->y.width, entries = n * m;
    const double held = (double)n * ((double)n + 1.125 * (double)m),
                 variance = pow(problem->noise, 2);
    RGS_TRY(rgs_check_programs(context, n, n, 0, held));
    RGS_SCRATCH(scratch);
    gaps given = {.y = rgs_widen_rows(problem->y.values, n, m, m, &scratch),
                  .missing = RGS_ALLOC(&scratch, bool, problem->has_gaps ? entries : 0),
                  .gram = rgs_matrix_alloc(&scratch, n, n)};
    RGS_TRY(scratch.status);
    if (problem->has_gaps)
        RGS_TRY(open_gaps(problem->prepared, &given));
    RGS_TRY(rgs_dgram(context, RGS_NT, n, m, given.y.values, m, given.gram.values, n));
    rgs_programs programs = {.shared = {.by_atom = given.gram, .by_row = given.gram},
                             .pose = pose_shared,
                             .source = &given};
    if (problem->has_gaps) {
        RGS_TRY(plan_for_gaps(context, &given, &programs));
        RGS_TRY(rgs_check_programs(context, n, n, programs.space, held));
    } else {
        programs.shared.penalty = sqrt(32 / (double)m * variance * (1 + variance));
        rgs_add_identity(-variance, given.gram.values, n);
    }
    programs.shared.penalty =
        rgs_option_or(context->config, RGS_OPT_DANTZIG_LAMBDA, programs.shared.penalty);
    return rgs_solve_programs(context, &programs, arena, w);
}
