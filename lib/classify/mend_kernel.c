/* Trimmed least squares of one sample on the axes of one flat. */
#include "classify/mend.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/vector.h"

/* An entry is left out at this many mean residuals, as in robust PCA. */
#define LIMIT_IN_SCALES 3.0
/* Real features have heavy tails, so it must also reach this share of a member's whole residual. */
#define LEAST_LIMIT 0.5
/* Below this share of the largest entry kept, a residual is rounding. */
#define ROUNDING 1e-5

enum { MAX_STEPS = 12 };

typedef struct regression {
    int64_t width, rank;
    const double *axes, *gram;
    const float *sample;
    const bool *known;
    bool *kept;
    double *masked, *fitted, *normal;
    double least_limit; /* for a sample of unit length */
    double limit;
} regression;

/* Solves a positive definite system from its lower triangle, in place; false if it is not one.
 * At the rank of a flat, calling LAPACK costs more than the arithmetic. */
static bool eliminate(int64_t n, double *restrict matrix, double *restrict x)
{
    for (int64_t a = n - 1; a >= 0; a--) {
        double *row = matrix + a * n;
        if (!(row[a] > 0))
            return false;
        const double inverse = row[a] = 1 / row[a];
        for (int64_t b = 0; b < a; b++)
            rgs_daxpy(-row[b] * inverse, row, matrix + b * n, b + 1);
        rgs_daxpy(-x[a] * inverse, row, x, a);
    }
    for (int64_t a = 0; a < n; a++)
        x[a] = (x[a] - rgs_ddot(matrix + a * n, x, a)) * matrix[a * n + a];
    return true;
}

/* Fits the kept entries. The others are taken out of the Gram matrix, being the fewer. */
static bool solve(const regression *g)
{
    const int64_t rank = g->rank, width = g->width;
    double *coordinates = g->normal + rank * rank, *column = coordinates + rank;
    memcpy(g->normal, g->gram, (size_t)(rank * rank) * sizeof *g->normal);
    for (int64_t j = 0; j < width; j++) {
        g->masked[j] = g->kept[j] ? g->sample[j] : 0;
        for (int64_t a = 0; !g->kept[j] && a < rank; a++) {
            column[a] = g->axes[a * width + j];
            rgs_daxpy(-column[a], column, g->normal + a * rank, a + 1);
        }
    }
    for (int64_t a = 0; a < rank; a++)
        coordinates[a] = rgs_ddot(g->axes + a * width, g->masked, width);
    if (!eliminate(rank, g->normal, coordinates))
        return false;
    memset(g->fitted, 0, (size_t)width * sizeof *g->fitted);
    for (int64_t a = 0; a < rank; a++)
        rgs_daxpy(coordinates[a], g->axes + a * width, g->fitted, width);
    return true;
}

/* Chooses the entries to keep anew, and returns whether they changed. */
static bool trim(regression *g)
{
    double kept = 0, total = 0, largest = 0;
#pragma omp simd reduction(+ : kept, total) reduction(max : largest)
    for (int64_t j = 0; j < g->width; j++) {
        const double weight = g->kept[j];
        kept += weight;
        total += weight * fabs(g->sample[j] - g->fitted[j]);
        largest = RGS_MAX(largest, fabs(g->masked[j]));
    }
    /* With less redundancy any flat could be made to fit. */
    if (2 * kept <= 3 * (double)g->rank + 2)
        return false;
    const double *coordinates = g->normal + g->rank * g->rank;
    const double least = g->least_limit * sqrt(rgs_ddot(coordinates, coordinates, g->rank));
    const double limit = g->limit =
        fmax(LIMIT_IN_SCALES * total / kept, fmax(least, ROUNDING * largest));
    int changed = 0;
    for (int64_t j = 0; j < g->width; j++) {
        const bool keep = g->known[j] & (fabs(g->sample[j] - g->fitted[j]) <= limit);
        changed |= keep != g->kept[j];
        g->kept[j] = keep;
    }
    return changed;
}

static void mend_view(const rgs_mender *mender, int64_t view, int64_t cluster, float *row)
{
    const rogsure_uos *uos = mender->uos;
    const rgs_flat *flat = &uos->view[view].flat[cluster];
    const int64_t offset = uos->preparation.offset[view], width = rgs_uos_view_width(uos, view);
    const double residual = sqrt(flat->typical / uos->preparation.view[view].weight);
    regression g = {.width = width,
                    .rank = uos->affine + flat->dimension,
                    .axes = mender->axes[view] + flat->first * width,
                    .gram = mender->gram[view * uos->clusters + cluster],
                    .sample = mender->sample + offset,
                    .known = mender->known + offset,
                    .kept = mender->kept,
                    .masked = mender->work,
                    .fitted = mender->work + width,
                    .normal = mender->normal,
                    .least_limit = LEAST_LIMIT * residual};
    if (!flat->seen || g.rank == 0)
        return;
    memcpy(g.kept, g.known, (size_t)width * sizeof *g.kept);
    int steps = 0;
    do {
        if (!solve(&g))
            return;
    } while (++steps < MAX_STEPS && trim(&g));
    /* An entry left out still counts up to the limit, or a wrong flat would shed its misfit. */
    for (int64_t j = 0; j < width; j++)
        if (!g.kept[j])
            row[j] =
                (float)(g.fitted[j] + (g.known[j] ? copysign(g.limit, row[j] - g.fitted[j]) : 0));
}

void RGS_KERNEL(rgs_mend)(const rgs_mender *mender, int64_t cluster, float *row)
{
    const rgs_preparation *preparation = &mender->uos->preparation;
    memcpy(row, mender->sample, (size_t)rgs_uos_width(mender->uos) * sizeof *row);
    for (int64_t view = 0; view < preparation->views; view++) {
        const rgs_view_map *map = &preparation->view[view];
        const int64_t width = rgs_uos_view_width(mender->uos, view);
        float *part = row + preparation->offset[view];
        if (rgs_is_zero(part, width))
            continue;
        mend_view(mender, view, cluster, part);
        /* The damped directions are orthogonal, so they can be taken one by one. */
        for (int64_t c = 0; c < map->damped; c++) {
            const float *direction = map->damping + c * width;
            rgs_saxpy(-rgs_sdot(direction, part, width), direction, part, width);
        }
        RGS_KERNEL(rgs_set_lengths)(part, 1, width, width, (float)sqrt(map->weight));
    }
}
