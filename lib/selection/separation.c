#include "selection/separation.h"

#include <float.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

enum { BLOCK = 256 };

/* The score of a graph that no edge contradicts. Between it and RGS_ONE_LUMP, centres and linkage
 * were right less often than the graph on real data. */
static const double TRUST_IN_GRAPH = 2.4;

/* Higher separations count the same, so that a cluster without any spread has one. */
static const double FULL_SEPARATION = 10;

/* Fewer samples are outliers beside clusters of a few hundred, and say too little about a spread.
 */
enum { FEWEST_MEMBERS = 5 };

bool rgs_are_outliers(double size, double usual)
{
    /* Where all clusters are small, one of a single sample is no surprise. */
    const double scale = sqrt(usual);
    return size < fmin(FEWEST_MEMBERS, scale - FEWEST_MEMBERS + 1) || size * FEWEST_MEMBERS < scale;
}

/* Fills `distances` with the squared ones from a block of rows to each mean, less the row's own
 * squared length. Only differences within a row are used. */
static void measure_block(const rgs_matrix *x, int64_t first, const rgs_matrix *means,
                          rgs_matrix *distances)
{
    const int64_t k = means->rows, m = means->columns;
    distances->rows = RGS_MIN(BLOCK, x->rows - first);
    rgs_dgemm(RGS_NT, distances->rows, k, m, -2, rgs_row(x, first), m, means->values, m, 0,
              distances->values, k);
    for (int64_t c = 0; c < k; c++) {
        const double length = rgs_ddot(rgs_row(means, c), rgs_row(means, c), m);
        for (int64_t i = 0; i < distances->rows; i++)
            rgs_row(distances, i)[c] += length;
    }
}

/* The squared distances between the means. Test arena->status before use. */
static rgs_matrix distances_between(const rgs_matrix *means, rgs_arena *arena)
{
    const rgs_matrix apart = rgs_matrix_alloc(arena, means->rows, means->rows);
    for (int64_t a = 0; apart.values && a < means->rows; a++)
        for (int64_t b = 0; b < a; b++)
            rgs_row(&apart, a)[b] = rgs_row(&apart, b)[a] =
                rgs_ddistance(rgs_row(means, a), rgs_row(means, b), means->columns);
    return apart;
}

/* Each cluster is given one more member, of the pooled variance, so that small ones have one. */
static rogsure_status measure_deviations(rgs_context *context, const rgs_matrix *x,
                                         const int32_t *labels, const double *sizes,
                                         const rgs_matrix *apart, const rgs_centres *centres)
{
    const int64_t k = apart->rows;
    const rgs_matrix *squares = &centres->deviations;
    RGS_SCRATCH(scratch);
    rgs_matrix block = rgs_matrix_alloc(&scratch, BLOCK, k);
    RGS_TRY(scratch.status);
    for (int64_t first = 0; first < x->rows; first += BLOCK) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        measure_block(x, first, &centres->means, &block);
        for (int64_t i = 0; i < block.rows; i++) {
            const int32_t a = labels[first + i];
            const double *to = rgs_row(&block, i), *line = rgs_row(apart, a);
            /* The row's offset along the line to b, times twice that line's length. */
            for (int64_t b = 0; b < k; b++)
                rgs_row(squares, a)[b] += (line[b] + to[a] - to[b]) * (line[b] + to[a] - to[b]);
        }
    }
    double pooled = 0;
    for (int64_t e = 0; e < k * k; e++)
        pooled += squares->values[e] =
            apart->values[e] > 0 ? squares->values[e] / (4 * apart->values[e]) : 0;
    pooled /= (double)RGS_MAX((x->rows - k) * (k - 1), 1);
    for (int64_t e = 0; e < k * k; e++)
        squares->values[e] = sqrt((squares->values[e] + pooled) / fmax(sizes[e / k], 1));
    return ROGSURE_OK;
}

/* No cluster is narrower than the blur along the line. */
static rogsure_status allow_for_blur(const rgs_matrix *blur, const rgs_matrix *apart,
                                     const rgs_centres *centres)
{
    const int64_t k = apart->rows, m = blur->columns;
    RGS_SCRATCH(scratch);
    const rgs_matrix blurred = rgs_matrix_alloc(&scratch, k, m),
                     products = rgs_matrix_alloc(&scratch, k, k);
    RGS_TRY(scratch.status);
    rgs_dgemm(RGS_NN, k, m, m, 1, centres->means.values, m, blur->values, m, 0, blurred.values, m);
    rgs_dgemm(RGS_NT, k, k, m, 1, blurred.values, m, centres->means.values, m, 0, products.values,
              k);
    for (int64_t a = 0; a < k; a++)
        for (int64_t b = 0; b < k; b++) {
            const double sum =
                rgs_row(&products, a)[a] + rgs_row(&products, b)[b] - 2 * rgs_row(&products, a)[b];
            double *deviation = &rgs_row(&centres->deviations, a)[b];
            *deviation = fmax(*deviation, sqrt(sum / rgs_row(apart, a)[b])); /* fmax skips NaN */
        }
    return ROGSURE_OK;
}

/* The expected squared error of each mean. It would make any groups seem apart where there are more
 * columns than members. Near copies of one sample tell no more than that sample does. */
static void estimate_errors(const rgs_table *table, const int32_t *labels, const double *sizes,
                            const rgs_matrix *means, double *errors)
{
    const rgs_matrix *x = &table->x;
    double pooled = 0;
    for (int64_t i = 0; i < x->rows; i++)
        errors[labels[i]] +=
            table->hidden[i] + rgs_ddistance(rgs_row(x, i), rgs_row(means, labels[i]), x->columns);
    for (int64_t c = 0; c < means->rows; c++)
        pooled += errors[c] / (double)RGS_MAX(x->rows - means->rows, 1);
    for (int64_t c = 0; c < means->rows; c++)
        errors[c] = fmax((errors[c] + pooled) / (sizes[c] * sizes[c]),
                         pooled - errors[c] / sizes[c] / RGS_NEAR_COPY);
}

rogsure_status rgs_measure_centres(rgs_context *context, const rgs_table *table,
                                   const int32_t *labels, int64_t clusters, rgs_arena *arena,
                                   rgs_centres *centres)
{
    const int64_t k = clusters;
    *centres =
        (rgs_centres){.deviations = rgs_matrix_alloc(arena, k, k), .separation = FULL_SEPARATION};
    RGS_TRY(rgs_cluster_means(&table->x, labels, k, arena, &centres->means, &centres->sizes));
    const double *sizes = centres->sizes;
    RGS_SCRATCH(scratch);
    double *errors = RGS_ALLOC(&scratch, double, k);
    const rgs_matrix apart = distances_between(&centres->means, &scratch);
    RGS_TRY(scratch.status);
    RGS_TRY(measure_deviations(context, &table->x, labels, sizes, &apart, centres));
    if (table->blur.values)
        RGS_TRY(allow_for_blur(&table->blur, &apart, centres));
    estimate_errors(table, labels, sizes, &centres->means, errors);
    double largest = 0;
    for (int64_t a = 0; a < k; a++)
        largest = fmax(largest, sizes[a]);
    /* Beside one cluster of most rows, a few are outliers however many clusters were asked for. */
    const double rows = (double)table->x.rows;
    const double fewest = 2 * largest > rows ? fmin(FEWEST_MEMBERS, largest / FEWEST_MEMBERS) : 0;
    for (int64_t a = 0; a < k; a++) {
        if (sizes[a] < fewest || rgs_are_outliers(sizes[a], rows / (double)k))
            centres->separation = 0;
        for (int64_t b = 0; b < a; b++) {
            const double line = rgs_row(&apart, a)[b], excess = line - errors[a] - errors[b];
            /* Each deviation is taken one standard error too high. */
            const double members = fmax(fmin(sizes[a], sizes[b]), FEWEST_MEMBERS);
            const double spread =
                (rgs_row(&centres->deviations, a)[b] + rgs_row(&centres->deviations, b)[a]) *
                (1 + 1 / sqrt(2 * members));
            centres->separation =
                fmin(centres->separation, excess > 0 ? excess / sqrt(line) / spread : 0);
        }
    }
    return ROGSURE_OK;
}

/* Minus the log-likelihood in cluster a of a row's place on the line to b. `to` is the row of
 * measure_block, and `line` that line's squared length. */
static double misfit(const rgs_centres *centres, const double *to, int32_t a, int32_t b,
                     double line)
{
    const double offset = fmax(line + to[a] - to[b], 0) / (2 * sqrt(line));
    const double deviation = fmax(rgs_row(&centres->deviations, a)[b], FLT_EPSILON * sqrt(line));
    return offset * offset / (2 * deviation * deviation) + log(deviation / centres->sizes[a]);
}

rogsure_status rgs_assign_to_centres(rgs_context *context, const rgs_centres *centres,
                                     const rgs_matrix *x, int32_t *labels)
{
    const int64_t k = centres->means.rows;
    RGS_SCRATCH(scratch);
    rgs_matrix block = rgs_matrix_alloc(&scratch, BLOCK, k);
    const rgs_matrix apart = distances_between(&centres->means, &scratch);
    RGS_TRY(scratch.status);
    for (int64_t first = 0; first < x->rows; first += BLOCK) {
        RGS_TRY(rgs_progress(context, NULL, 0));
        measure_block(x, first, &centres->means, &block);
        for (int64_t i = 0; i < block.rows; i++) {
            const double *to = rgs_row(&block, i);
            int32_t a = 0, b = 0; /* the nearest and the next */
            for (int32_t c = 1; c < k; c++)
                if (to[c] < to[a]) {
                    b = a;
                    a = c;
                } else if (b == a || to[c] < to[b]) {
                    b = c;
                }
            const double line = rgs_row(&apart, a)[b];
            labels[first + i] =
                misfit(centres, to, b, a, line) < misfit(centres, to, a, b, line) ? b : a;
        }
    }
    return ROGSURE_OK;
}

/* The s for which Phi(-s) is `share`, by bisection. */
static double separation_of_share(double share)
{
    double separation = 0;
    for (int halving = 1; halving < 20; halving++) {
        const double trial = separation + ldexp(FULL_SEPARATION, -halving);
        separation = erfc(trial / M_SQRT2) / 2 > share ? trial : separation;
    }
    return separation;
}

rogsure_status rgs_assign_to_mixture(const rgs_context *context, const rgs_mixture *mixture,
                                     const rgs_matrix *x, int32_t *labels, double *separation)
{
    const int64_t k = mixture->components;
    RGS_SCRATCH(scratch);
    const rgs_matrix densities = rgs_matrix_alloc(&scratch, x->rows, k);
    double *work = RGS_ALLOC_RAW(&scratch, double, 2 * x->rows * x->columns);
    double *sizes = RGS_ALLOC(&scratch, double, k), *strays = RGS_ALLOC(&scratch, double, k);
    RGS_TRY(scratch.status);
    rgs_mixture_log_densities(context->isa, mixture, x->values, x->rows, work, densities.values);
    for (int64_t i = 0; i < x->rows; i++) {
        const double *density = rgs_row(&densities, i);
        int32_t best = 0;
        for (int32_t c = 1; c < k; c++)
            best = density[c] > density[best] ? c : best;
        double odds = 0;
        for (int64_t c = 0; c < k; c++)
            odds += exp(density[c] - density[best]);
        sizes[labels[i] = best]++;
        strays[best] += 1 - 1 / odds;
    }
    /* Any few rows lie in some plane, so each component is granted half a stray (Jeffreys). */
    double worst = 0;
    for (int64_t c = 0; c < k; c++)
        worst = fmax(worst, (strays[c] + 0.5) / sizes[c]);
    *separation = separation_of_share(worst);
    return ROGSURE_OK;
}

double rgs_separation_by_consent(double contradicted)
{
    return TRUST_IN_GRAPH * (1 - contradicted * contradicted);
}

double rgs_separation_by_graph(double noise, double gap)
{
    return fmin(fmax(rgs_separation_by_consent(noise), sqrt(1 / gap - 1)), FULL_SEPARATION);
}

double rgs_separation_by_gap(double gap)
{
    return fmin(RGS_ONE_LUMP * gap, FULL_SEPARATION);
}
