/* Scores that need no matching. */
#include <math.h>
#include <stdbool.h>

#include <rogsure/metrics.h>

#include "metrics/contingency.h"

/* One group's term of an entropy. */
static double information(int64_t count, int64_t samples)
{
    const double share = (double)count / (double)samples;
    return -share * log(share);
}

static double pairs(int64_t count, int64_t samples)
{
    return (double)count * (double)(count - 1) / 2;
}

typedef struct totals {
    double classes, clusters, cells;
    bool same_partition;
} totals;

/* Sums `term` over the margins and the cells of the contingency table. */
static rogsure_status sum_terms(const int32_t *truth, const int32_t *labels, int64_t samples,
                                double (*term)(int64_t count, int64_t samples), totals *sum)
{
    RGS_SCRATCH(scratch);
    rgs_contingency table;
    RGS_TRY(rgs_cross_tabulate(truth, labels, samples, &scratch, &table));
    *sum = (totals){.same_partition = table.cells == table.classes.groups &&
                                      table.cells == table.clusters.groups};
    for (int64_t c = 0; c < table.classes.groups; c++)
        sum->classes += term(table.classes.size[c], samples);
    for (int64_t c = 0; c < table.clusters.groups; c++)
        sum->clusters += term(table.clusters.size[c], samples);
    for (int64_t c = 0; c < table.cells; c++)
        sum->cells += term(table.cell[c].count, samples);
    return ROGSURE_OK;
}

rogsure_status rogsure_nmi(const int32_t *truth, const int32_t *labels, int64_t samples,
                           double *nmi)
{
    RGS_REQUIRE(nmi);
    totals entropy;
    RGS_TRY(sum_terms(truth, labels, samples, information, &entropy));
    const double apart = entropy.classes + entropy.clusters;
    *nmi = entropy.same_partition ? 1 : fmax(0, 2 * (apart - entropy.cells) / apart);
    return ROGSURE_OK;
}

rogsure_status rogsure_ari(const int32_t *truth, const int32_t *labels, int64_t samples,
                           double *ari)
{
    RGS_REQUIRE(ari);
    totals together;
    RGS_TRY(sum_terms(truth, labels, samples, pairs, &together));
    if (together.same_partition) {
        *ari = 1;
        return ROGSURE_OK;
    }
    const double chance = together.classes * (together.clusters / pairs(samples, samples));
    *ari = (together.cells - chance) / ((together.classes + together.clusters) / 2 - chance);
    return ROGSURE_OK;
}
