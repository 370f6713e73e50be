/* Trimmed alternating least squares. The rank grows whenever the fit stalls and its residual still
 * has directions above the noise, as in the alternating projections of Netrapalli et al. (2014). No
 * step needs a full SVD, and clean entries are never shrunk. */
#include "recovery/robust_pca.h"

#include <float.h>
#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

/* Singular values in units of the largest that noise would have: from which a direction is added,
 * and that the weakest must reach in a low-rank matrix. The first allows for the scatter of that
 * largest value; the second is above the fading spectra of descriptors. */
#define SIGNIFICANT 1.2
#define DISTINCT 2.5
/* An error lies this many limits out: about 6 standard deviations of the noise. */
#define ERROR_IN_LIMITS 2.0
/* On average, errors are this much larger than the noise, which its own tail is not. */
#define MIN_ERROR_IN_SCALES 15.0
/* Noise leaves hardly any feature a stray, but descriptors have more than this share of them. */
#define MAX_STRAY_FEATURES 0.08

/* A line shorter than MIN_REDUNDANCY x the rank cannot outvote an error. */
enum { MIN_REDUNDANCY = 3 };
/* These bound the time that data without a low rank takes. */
enum { MAX_RANK = 48, MAX_STALLS = 10, MAX_SWEEPS = 200 };
/* Directions of the residual examined at once. They need only be rough, since sweeps refine them,
 * but a single round misses some that are near the noise. */
enum { PROBES = 12, PROBE_ROUNDS = 2 };

typedef struct problem {
    rgs_robust_pca *pca;
    rgs_matrix x, transposed; /* over the lines' units; NaN where missing or suspect */
    double *residual;         /* as large as x */
    int64_t max_rank;
    double weakest, noise_edge; /* singular values: the least added, the largest of noise */
} problem;

/* A copy without the entries that the rule suspects. Test arena->status before use. */
static rgs_matrix without_suspects(const rgs_matrix *x, const rgs_gross_rule *rule,
                                   rgs_arena *arena)
{
    const rgs_matrix copy = {x->rows, x->columns,
                             RGS_CLONE(arena, double, x->values, x->rows * x->columns)};
    for (int64_t i = 0; copy.values && i < copy.rows; i++)
        rgs_gross_apply(rule, rgs_row(&copy, i));
    return copy;
}

static void transpose(const rgs_matrix *from, const rgs_matrix *to)
{
    for (int64_t i = 0; i < from->rows; i++)
        for (int64_t j = 0; j < from->columns; j++)
            rgs_row(to, j)[i] = rgs_row(from, i)[j];
}

static rogsure_status pose(problem *p, const rgs_matrix *x, const rgs_gross_rule *rule,
                           rgs_arena *scratch, rgs_arena *arena)
{
    const int64_t n = x->rows, m = x->columns;
    rgs_robust_pca *pca = p->pca;
    p->max_rank = RGS_MAX(1, RGS_MIN(RGS_MIN(n, m) / 2, MAX_RANK));
    p->x = without_suspects(x, rule, scratch);
    p->transposed = (rgs_matrix){m, n, RGS_ALLOC_RAW(scratch, double, (n) * (m))};
    p->residual = RGS_ALLOC_RAW(scratch, double, (n) * (m));
    RGS_TRY(scratch->status);
    RGS_TRY(rgs_lines_create(n, p->max_rank, arena, &pca->samples));
    RGS_TRY(rgs_lines_create(m, p->max_rank, arena, &pca->features));
    rgs_lines_measure(&pca->samples, &p->x);
    rgs_lines_reweigh(&pca->samples);
    pca->usual_unit = pca->samples.typical;
    /* Uneven rows blur the size of a column, and the reverse, so each is measured twice. */
    for (int round = 0; round < 2; round++) {
        rgs_lines_equilibrate(&pca->samples, &p->x, round == 0 ? pca->usual_unit : 1);
        transpose(&p->x, &p->transposed);
        rgs_lines_measure(&pca->features, &p->transposed);
        if (!rgs_lines_equilibrate(&pca->features, &p->transposed, 1))
            break;
        transpose(&p->transposed, &p->x);
        rgs_lines_measure(&pca->samples, &p->x);
    }
    rgs_lines_reweigh(&pca->samples);
    rgs_lines_reweigh(&pca->features);
    return ROGSURE_OK;
}

static double limit_at(const rgs_robust_pca *pca, int64_t i, int64_t j)
{
    return RGS_MAX(pca->samples.limit[i], pca->features.limit[j]);
}

/* The residual, trimmed and weighted to an even variance, and the spectral norm of such noise. */
static void level_residual(problem *p)
{
    const rgs_robust_pca *pca = p->pca;
    const int64_t n = p->x.rows, m = p->x.columns;
    rgs_lines_residual(&pca->samples, &pca->features, &p->x, pca->rank, p->residual);
    for (int64_t i = 0; i < n; i++) {
        double *row = p->residual + i * m;
        const double weight = pca->samples.weight[i];
#pragma omp simd
        for (int64_t j = 0; j < m; j++) {
            const double weighted = row[j] * weight * pca->features.weight[j];
            row[j] = fabs(row[j]) <= limit_at(pca, i, j) ? weighted : 0;
        }
    }
    const double rows = fmax((double)(pca->samples.active - pca->rank), 1);
    const double columns = fmax((double)(pca->features.active - pca->rank), 1);
    const double energy = rgs_ddot(p->residual, p->residual, n * m);
    p->noise_edge = sqrt(energy / rows) + sqrt(energy / columns);
}

/* Adds the residual's significant directions to V; at rank 0, at least one. */
static rogsure_status grow(problem *p)
{
    rgs_robust_pca *pca = p->pca;
    const int64_t n = p->x.rows, m = p->x.columns, width = RGS_MIN(PROBES, RGS_MIN(n, m));
    level_residual(p);
    const rgs_operand residual = {p->residual, NULL, n, m, m};
    rgs_context alone = {.threads = 1, .isa = rgs_isa_supported(), .seed = (uint64_t)pca->rank};
    RGS_SCRATCH(scratch);
    rgs_sketch sketch;
    RGS_TRY(rgs_sketch_start(&alone, &residual, width, &scratch, &sketch));
    for (int round = 0; round < PROBE_ROUNDS; round++) {
        RGS_TRY(rgs_sketch_project(&alone, &residual, &sketch));
        RGS_TRY(rgs_sketch_improve(&alone, &residual, &sketch));
    }
    for (int64_t k = 0; k < width && pca->rank < p->max_rank; k++) {
        const double value = sketch.singular[k];
        if (value <= SIGNIFICANT * p->noise_edge && pca->rank > 0)
            break;
        for (int64_t j = 0; j < m && k < sketch.axes.rows; j++)
            rgs_row(&pca->features.factor, j)[pca->rank] =
                rgs_row(&sketch.axes, k)[j] / pca->features.weight[j];
        p->weakest = fmin(p->weakest, value);
        pca->rank++;
    }
    return ROGSURE_OK;
}

/* Within a digit of the least scale. */
static bool is_exact(const rgs_robust_pca *pca)
{
    return pca->samples.typical <= 10 * RGS_EXACT_SCALE;
}

static rogsure_status factorise(problem *p)
{
    rgs_robust_pca *pca = p->pca;
    rgs_lines *u = &pca->samples, *v = &pca->features;
    RGS_TRY(grow(p));
    int stalls = 0; /* sweeps in a row that left the typical residual and the rank as they were */
    for (int sweep = 0; sweep < MAX_SWEEPS && !pca->converged; sweep++) {
        const double before = v->typical;
        const int64_t rank = pca->rank;
        bool moving = false;
        RGS_TRY(rgs_lines_refine(u, v, &p->x, rank, p->residual, &moving));
        rgs_lines_reweigh(u);
        RGS_TRY(rgs_lines_refine(v, u, &p->transposed, rank, p->residual, &moving));
        rgs_lines_reweigh(v);
        const bool stalled = sweep > 0 && RGS_SETTLED * v->typical > before;
        if (stalled && stalls == 0 && !is_exact(pca) && rank < p->max_rank)
            RGS_TRY(grow(p));
        stalls = stalled && pca->rank == rank ? stalls + 1 : 0;
        /* Under noise, entries near a limit go in and out for ever. */
        pca->converged = (stalls > 0 && !moving) || (stalls >= MAX_STALLS && !is_exact(pca));
    }
    return ROGSURE_OK;
}

/* Whether U V' stands far above an even noise. Descriptors fail this: their spectrum fades without
 * a gap, or some of their features fit much worse than others. */
static bool stands_clear(problem *p)
{
    const rgs_robust_pca *pca = p->pca;
    double strays = 0;
    for (int64_t j = 0; j < p->x.columns; j++)
        strays += rgs_lines_is_stray(&pca->features, j);
    if (RGS_MIN(p->x.rows, p->x.columns) < RGS_MIN_SIDE ||
        strays >= MAX_STRAY_FEATURES * (double)pca->features.active)
        return false;
    if (is_exact(pca))
        return true;
    level_residual(p);
    /* One noisy direction is only the mean of a blob. */
    return pca->rank > 1 && pca->rank < p->max_rank && p->weakest >= DISTINCT * p->noise_edge;
}

/* Sets is_low_rank, and returns whether residuals alone can be trusted to point out errors. */
static bool judge(problem *p, bool errors_known)
{
    rgs_robust_pca *pca = p->pca;
    const int64_t n = p->x.rows, m = p->x.columns;
    if (!stands_clear(p))
        return false;
    rgs_lines_residual(&pca->samples, &pca->features, &p->x, pca->rank, p->residual);
    double nonzero = 0, zeros = 0, errors = 0, error_size = 0;
    for (int64_t i = 0; i < n; i++) {
        const double *x = rgs_row(&p->x, i), *residual = p->residual + i * m;
#pragma omp simd reduction(+ : nonzero, zeros, errors, error_size)
        for (int64_t j = 0; j < m; j++) {
            const double size = fabs(residual[j]), most = ERROR_IN_LIMITS * limit_at(pca, i, j);
            nonzero += fabs(x[j]) > 0 ? 1 : 0;
            zeros += x[j] == 0 && pca->samples.scale[i] > 0 ? 1 : 0;
            errors += size > most ? 1 : 0;
            error_size += size > most ? size : 0;
        }
    }
    /* Sparse counts and amounts are "fitted" by zero, with everything else an error. */
    pca->is_low_rank = errors < RGS_MAX_ERROR_SHARE * nonzero &&
                       (errors_known || zeros < RGS_MAX_ERROR_SHARE * (zeros + nonzero));
    const double least_size =
        errors_known || is_exact(pca) ? 0 : MIN_ERROR_IN_SCALES * pca->samples.typical;
    return pca->is_low_rank && RGS_MIN(n, m) >= MIN_REDUNDANCY * pca->rank &&
           error_size >= least_size * errors;
}

/* A copy of the lines that leaves no entry out and weighs all alike. */
static rogsure_status untrimmed(const rgs_lines *lines, rgs_arena *arena, rgs_lines *copy)
{
    const int64_t count = lines->factor.rows, rank = lines->factor.columns;
    RGS_TRY(rgs_lines_create(count, rank, arena, copy));
    memcpy(copy->factor.values, lines->factor.values, (size_t)(count * rank) * sizeof(double));
    memcpy(copy->scale, lines->scale, (size_t)count * sizeof(double));
    copy->typical = FLT_MAX;
    rgs_lines_weigh(copy);
    return ROGSURE_OK;
}

/* Trimming can settle on a fit that leaves clean entries out, such as those of a small group of
 * samples. Then plain least squares at the same rank fits every entry. */
static rogsure_status fits_every_entry(const problem *p, bool *fits)
{
    RGS_SCRATCH(scratch);
    rgs_lines u, v;
    RGS_TRY(untrimmed(&p->pca->samples, &scratch, &u));
    RGS_TRY(untrimmed(&p->pca->features, &scratch, &v));
    bool moving = true;
    for (int sweep = 0; sweep < MAX_STALLS && moving; sweep++) {
        moving = sweep == 0;
        RGS_TRY(rgs_lines_refine(&u, &v, &p->x, p->pca->rank, p->residual, &moving));
        RGS_TRY(rgs_lines_refine(&v, &u, &p->transposed, p->pca->rank, p->residual, &moving));
    }
    rgs_lines_residual(&u, &v, &p->x, p->pca->rank, p->residual);
    const double most = MIN_ERROR_IN_SCALES * p->pca->samples.typical;
    *fits = true;
    for (int64_t i = 0; i < p->x.rows * p->x.columns; i++)
        *fits &= !(fabs(p->residual[i]) > most);
    return ROGSURE_OK;
}

/* `used` is `x` as it was fitted by `samples`; `fit` is as large, and overwritten. A line
 * whose unit is NaN stays as it is. */
static void replace_errors(const rgs_robust_pca *pca, const rgs_lines *samples,
                           const rgs_matrix *used, double *fit, const rgs_matrix *x)
{
    const rgs_matrix *u = &samples->factor, *v = &pca->features.factor;
    const int64_t m = x->columns;
    rgs_dgemm(RGS_NT, x->rows, m, pca->rank, 1, u->values, u->columns, v->values, v->columns, 0,
              fit, m);
    for (int64_t i = 0; i < x->rows; i++) {
        const bool trusted = pca->trusts_residuals && !rgs_lines_is_stranger(samples, i);
        const double trusted_limits = trusted ? ERROR_IN_LIMITS : INFINITY;
        double *row = rgs_row(x, i);
        const double *seen = rgs_row(used, i), *fitted = fit + i * m;
#pragma omp simd
        for (int64_t j = 0; j < m; j++) {
            const double entry_unit = samples->unit[i] * pca->features.unit[j];
            const double value = fitted[j] * entry_unit;
            const double limit = RGS_MAX(samples->limit[i], pca->features.limit[j]) *
                                 (isnan(seen[j]) ? 1 : trusted_limits);
            const bool gross = fabs(row[j] - value) > limit * entry_unit;
            row[j] = gross || isnan(row[j]) ? value : row[j];
        }
    }
}

rogsure_status rgs_robust_pca_split(const rgs_matrix *x, const rgs_gross_rule *rule,
                                    rgs_arena *arena, rgs_robust_pca *pca)
{
    *pca = (rgs_robust_pca){0};
    problem p = {.pca = pca, .weakest = INFINITY};
    RGS_SCRATCH(scratch);
    RGS_TRY(pose(&p, x, rule, &scratch, arena));
    RGS_TRY(factorise(&p));
    const bool trust_residuals = judge(&p, rule->scattered);
    bool is_clean = false;
    if (trust_residuals && !rule->scattered)
        RGS_TRY(fits_every_entry(&p, &is_clean));
    pca->trusts_residuals = trust_residuals && !is_clean;
    replace_errors(pca, &pca->samples, &p.x, p.residual, x);
    return ROGSURE_OK;
}

/* Fits further rows with V held fixed. `x` becomes those rows over their units, and `work`
 * is as large. */
static rogsure_status fit_rows(const rgs_robust_pca *pca, const rgs_matrix *rows,
                               const rgs_gross_rule *rule, double *work, rgs_arena *arena,
                               rgs_matrix *x, rgs_lines *lines)
{
    *x = without_suspects(rows, rule, arena);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < x->columns; j++)
            rgs_row(x, i)[j] /= pca->features.unit[j];
    RGS_TRY(rgs_lines_create(x->rows, pca->rank, arena, lines));
    rgs_lines_measure(lines, x);
    rgs_lines_equilibrate(lines, x, pca->usual_unit);
    lines->typical = pca->samples.typical;
    bool moving = true;
    for (int sweep = 0; sweep < MAX_SWEEPS && moving; sweep++) {
        moving = sweep == 0;
        rgs_lines_weigh(lines);
        RGS_TRY(rgs_lines_refine(lines, &pca->features, x, pca->rank, work, &moving));
    }
    return ROGSURE_OK;
}

rogsure_status rgs_robust_pca_extend(const rgs_robust_pca *pca, const rgs_matrix *rows,
                                     const rgs_gross_rule *rule, rgs_arena *arena, rgs_lines *lines)
{
    double *work = RGS_ALLOC_RAW(arena, double, rows->rows * rows->columns);
    rgs_matrix x;
    RGS_TRY(fit_rows(pca, rows, rule, work, arena, &x, lines));
    replace_errors(pca, lines, &x, work, rows);
    return ROGSURE_OK;
}

rogsure_status rgs_robust_pca_misfit(const rgs_robust_pca *pca, const rgs_matrix *rows,
                                     const rgs_gross_rule *rule, double *misfit)
{
    RGS_SCRATCH(scratch);
    double *work = RGS_ALLOC_RAW(&scratch, double, rows->rows * rows->columns);
    rgs_matrix x;
    rgs_lines lines;
    RGS_TRY(fit_rows(pca, rows, rule, work, &scratch, &x, &lines));
    for (int64_t i = 0; i < x.rows; i++)
        misfit[i] = lines.scale[i] > 0 ? lines.scale[i] * lines.unit[i] : 0;
    return ROGSURE_OK;
}
