#include "recovery/robust_pca_lines.h"

#include <float.h>
#include <string.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"

/* The scales of ordinary lines scatter up to this much above their median, and count alike. */
#define TYPICAL_IN_MEDIANS 1.3
/* Lines between these sizes keep their ratios. A loud line would bend the fit, so that bound is the
 * nearer one. */
#define MIN_LINE_SIZE 0.1
#define MAX_LINE_SIZE 2.5
/* Leaving entries out shortens a step, so it is stretched again. */
#define MAX_STRETCH (1 / (1 - RGS_MAX_ERROR_SHARE))
/* These keep sums of squares finite, and the normal equations regular. */
#define MAX_ENTRY 1e30
#define RIDGE 1e-10

/* The median of so many entries is near enough for a first scale, and much faster. */
enum { SCALE_PROBE = 32 };

rogsure_status rgs_lines_create(int64_t count, int64_t max_rank, rgs_arena *arena, rgs_lines *lines)
{
    *lines = (rgs_lines){.factor = rgs_matrix_alloc(arena, count, max_rank),
                         .unit = RGS_ALLOC(arena, double, count),
                         .scale = RGS_ALLOC(arena, double, count),
                         .limit = RGS_ALLOC(arena, double, count),
                         .weight = RGS_ALLOC(arena, double, count),
                         .scratch = RGS_ALLOC_RAW(arena, double, count)};
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < count; i++)
        lines->unit[i] = 1;
    return ROGSURE_OK;
}

void rgs_lines_measure(const rgs_lines *lines, const rgs_matrix *x)
{
    const int64_t stride = rgs_ceil_div(x->columns, SCALE_PROBE);
    for (int64_t i = 0; i < x->rows; i++) {
        const double *line = rgs_row(x, i);
        double magnitudes[SCALE_PROBE];
        int64_t count = 0, usable = 0;
        for (int64_t start = 0; start < stride && count < SCALE_PROBE / 2; start++)
            for (int64_t j = start; j < x->columns && count < SCALE_PROBE; j += stride) {
                magnitudes[count] = fabs(line[j]);
                count += magnitudes[count] > 0;
                usable += !isnan(line[j]);
            }
        lines->scale[i] = count ? rgs_select(magnitudes, count, count / 2) : 0;
        lines->unit[i] = usable ? lines->unit[i] : NAN;
    }
}

bool rgs_lines_equilibrate(const rgs_lines *lines, const rgs_matrix *x, double usual)
{
    bool uneven = false;
    for (int64_t i = 0; i < x->rows; i++) {
        const double scale = lines->scale[i];
        const bool far =
            scale > MAX_LINE_SIZE * usual || (scale > 0 && scale < MIN_LINE_SIZE * usual);
        const double unit = far ? fmax(scale, DBL_MIN) : usual, factor = 1 / unit;
        double *row = rgs_row(x, i);
        for (int64_t j = 0; j < x->columns; j++) {
            const double value = row[j] * factor, capped = value > MAX_ENTRY ? MAX_ENTRY : value;
            row[j] = capped < -MAX_ENTRY ? -MAX_ENTRY : capped;
        }
        lines->unit[i] *= unit;
        lines->scale[i] = fmin(scale * factor, MAX_ENTRY);
        uneven |= far;
    }
    return uneven;
}

void rgs_lines_weigh(const rgs_lines *lines)
{
    for (int64_t i = 0; i < lines->factor.rows; i++) {
        const double scale = RGS_MAX(lines->scale[i], lines->typical);
        lines->limit[i] = RGS_LIMIT_IN_SCALES * scale;
        lines->weight[i] = lines->typical / scale;
    }
}

void rgs_lines_reweigh(rgs_lines *lines)
{
    double *scales = lines->scratch;
    int64_t count = 0;
    for (int64_t i = 0; i < lines->factor.rows; i++) {
        scales[count] = lines->scale[i];
        count += scales[count] > 0;
    }
    const double median = count ? rgs_select(scales, count, count / 2) : RGS_EXACT_SCALE;
    lines->typical = TYPICAL_IN_MEDIANS * median;
    lines->active = count;
    rgs_lines_weigh(lines);
}

void rgs_lines_residual(const rgs_lines *own, const rgs_lines *other, const rgs_matrix *x,
                        int64_t rank, double *residual)
{
    const rgs_matrix *u = &own->factor, *v = &other->factor;
    memcpy(residual, x->values, (size_t)(x->rows * x->columns) * sizeof *residual);
    rgs_dgemm(RGS_NT, x->rows, x->columns, rank, -1, u->values, u->columns, v->values, v->columns,
              1, residual, x->columns);
}

/* P = D V (V' D V)^-1 with D the squared weights, so that r P is the least-squares step for r. */
static rogsure_status make_projector(const rgs_lines *lines, int64_t rank, double *projector)
{
    const rgs_matrix *v = &lines->factor;
    RGS_SCRATCH(scratch);
    double *weighted = RGS_ALLOC_RAW(&scratch, double, (v->rows) * (rank));
    double *gram = RGS_ALLOC_RAW(&scratch, double, (rank) * (rank));
    double *inverse = RGS_ALLOC_RAW(&scratch, double, (rank) * (rank));
    RGS_TRY(scratch.status);
    for (int64_t j = 0; j < v->rows; j++)
        for (int64_t k = 0; k < rank; k++)
            weighted[j * rank + k] = lines->weight[j] * lines->weight[j] * rgs_row(v, j)[k];
    rgs_dgemm(RGS_TN, rank, rank, v->rows, 1, weighted, rank, v->values, v->columns, 0, gram, rank);
    for (int64_t k = 0; k < rank; k++)
        gram[k * rank + k] += RIDGE * (gram[k * rank + k] + RGS_EXACT_SCALE * RGS_EXACT_SCALE);
    if (!rgs_cholesky(rank, gram))
        return RGS_FAIL(ROGSURE_ERROR_NUMERICAL, "robust PCA broke down at rank %" PRId64, rank);
    rgs_invert_factor(rank, gram);
    rgs_dgemm(RGS_TN, rank, rank, rank, 1, gram, rank, gram, rank, 0, inverse, rank);
    rgs_dgemm(RGS_NN, v->rows, rank, rank, 1, weighted, rank, inverse, rank, 0, projector, rank);
    return ROGSURE_OK;
}

/* Zeroes the residuals that are left out, and returns how many are kept and their weighted sum. */
static double trim(double *residual, double limit, const rgs_lines *other, double *total)
{
    const double *other_limit = other->limit, *weight = other->weight;
    double kept = 0, sum = 0;
#pragma omp simd reduction(+ : kept, sum)
    for (int64_t j = 0; j < other->factor.rows; j++) {
        const double size = fabs(residual[j]), most = RGS_MAX(limit, other_limit[j]);
        kept += size <= most ? 1 : 0;
        residual[j] = size <= most ? residual[j] : 0;
        sum += weight[j] * fabs(residual[j]);
    }
    *total = sum;
    return kept;
}

rogsure_status rgs_lines_refine(const rgs_lines *own, const rgs_lines *other, const rgs_matrix *x,
                                int64_t rank, double *work, bool *moving)
{
    const int64_t length = x->columns;
    RGS_SCRATCH(scratch);
    double *projector = RGS_ALLOC_RAW(&scratch, double, (length) * (rank));
    RGS_TRY(scratch.status);
    RGS_TRY(make_projector(other, rank, projector));
    rgs_lines_residual(own, other, x, rank, work);
    /* Residuals understate the noise by what the factors have absorbed of it. */
    const double absorbed = 1 + (double)rank / (double)length;
    for (int64_t i = 0; i < x->rows; i++) {
        double total, *residual = work + i * length, *scale = &own->scale[i];
        const double kept = trim(residual, own->limit[i], other, &total);
        rgs_dscale(RGS_MIN((double)length / kept, MAX_STRETCH), residual, length);
        if (*scale == 0 || kept == 0)
            continue;
        const double next = RGS_MAX(absorbed * total / kept, RGS_EXACT_SCALE);
        *moving |= next * RGS_SETTLED < *scale || next > RGS_SETTLED * *scale;
        *scale = next;
    }
    rgs_dgemm(RGS_NN, x->rows, rank, length, 1, work, length, projector, rank, 1,
              own->factor.values, own->factor.columns);
    return ROGSURE_OK;
}
