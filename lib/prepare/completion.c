#include "prepare/completion.h"

#include <math.h>

#include "core/numbers.h"
#include "linalg/lapack.h"
#include "linalg/pca.h"
#include "linalg/vector.h"

enum { MOST_ROWS = 400, MOST_ROUNDS = 100 };

/* A rank is kept while each round takes this factor off the energy that the basis misses. With more
 * than LOW_RANK_RESIDUE left in the end, a mean fills a gap about as well, and far faster. */
static const double PROGRESS = 0.8, LOW_RANK_RESIDUE = 0.01;

/* With V the basis, the coordinates u of a row z solve (V_known' V_known + ridge) u = V_known' z.
 */
void rgs_complete_row(const rgs_completion *completion, const double *mean, int64_t features,
                      double *row)
{
    const int64_t r = completion->rank;
    double normal[RGS_COMPLETION_RANK * RGS_COMPLETION_RANK] = {0}, u[RGS_COMPLETION_RANK] = {0};
    int64_t gaps = 0;
    for (int64_t j = 0; j < features; j++)
        gaps += isnan(row[j]) != 0;
    if (gaps == 0)
        return;
    for (int64_t j = 0; j < features; j++) {
        const double *v = completion->basis + j * r, spread = completion->spread[j];
        if (isnan(row[j]))
            for (int64_t a = 0; a < r; a++)
                rgs_daxpy(-v[a], v, normal + a * r, a + 1);
        else if (spread > 0)
            rgs_daxpy((row[j] - mean[j]) / spread, v, u, r);
    }
    for (int64_t a = 0; a < r; a++)
        normal[a * r + a] += 1 + completion->ridge[a];
    if (rgs_cholesky(r, normal))
        rgs_cholesky_solve(r, normal, 1, u);
    for (int64_t j = 0; j < features; j++)
        if (isnan(row[j]))
            row[j] = mean[j] + completion->spread[j] * rgs_ddot(completion->basis + j * r, u, r);
}

static void measure_spread(const rgs_matrix *rows, const double *mean, double *spread)
{
    for (int64_t j = 0; j < rows->columns; j++) {
        double squares = 0, count = 0;
        for (int64_t i = 0; i < rows->rows; i++) {
            const double x = rgs_row(rows, i)[j] - mean[j];
            squares += isnan(x) ? 0 : x * x;
            count += !isnan(x);
        }
        spread[j] = sqrt(squares / fmax(count, 1));
    }
}

/* Completes the rows by the current model, and fits the next. `residue` is its share of misses. */
static rogsure_status refit(rgs_context *context, const rgs_matrix *rows, const double *mean,
                            int64_t rank, rgs_completion *completion, double *residue)
{
    const int64_t n = RGS_MIN(rows->rows, MOST_ROWS), m = rows->columns;
    RGS_SCRATCH(scratch);
    const rgs_matrix z = {n, m, RGS_CLONE(&scratch, double, rows->values, (n) * (m))};
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++) {
        double *row = rgs_row(&z, i);
        if (completion->rank > 0)
            rgs_complete_row(completion, mean, m, row);
        for (int64_t j = 0; j < m; j++)
            row[j] = isnan(row[j]) || completion->spread[j] == 0
                         ? 0
                         : (row[j] - mean[j]) / completion->spread[j];
    }
    rgs_matrix axes;
    double *strength;
    RGS_TRY(rgs_principal_axes(context, &z, rank, &scratch, &axes, &strength));
    const double energy = rgs_ddot(z.values, z.values, n * m);
    const double missed = fmax(energy - rgs_ddot(strength, strength, rank), 1e-9 * energy);
    const double noise = missed / (double)(RGS_MIN(n, m) - rank);
    completion->rank = axes.rows;
    for (int64_t a = 0; a < axes.rows; a++) {
        completion->ridge[a] = noise / fmax(strength[a] * strength[a] - noise, 1e-3 * noise);
        for (int64_t j = 0; j < m; j++)
            completion->basis[j * axes.rows + a] = rgs_row(&axes, a)[j];
    }
    *residue = energy > 0 ? missed / energy : 1;
    return ROGSURE_OK;
}

rogsure_status rgs_completion_fit(rgs_context *context, const rgs_matrix *rows, const double *mean,
                                  rgs_arena *arena, rgs_completion *completion)
{
    const int64_t m = rows->columns;
    const int64_t most = RGS_MIN(RGS_COMPLETION_RANK, RGS_MIN(m, rows->rows) / 2);
    *completion =
        (rgs_completion){0, RGS_ALLOC(arena, double, m), RGS_ALLOC(arena, double, (m) * (most)),
                         RGS_ALLOC(arena, double, most)};
    RGS_TRY(arena->status);
    measure_spread(rows, mean, completion->spread);

    /* The rank grows by degrees, or the basis would learn the first, wrong fillings. */
    double residue = 1, before = INFINITY;
    for (int64_t round = 0, rank = 0; round < MOST_ROUNDS; round++) {
        if (round == 0 || residue > PROGRESS * before) {
            if (rank == most)
                break;
            rank = RGS_MIN(most, rank + 1 + rank / 2);
        }
        before = residue;
        RGS_TRY(refit(context, rows, mean, rank, completion, &residue));
    }
    if (residue > LOW_RANK_RESIDUE)
        completion->rank = 0;
    return ROGSURE_OK;
}
