/* How good a cut is, and its entries in the report. */
#include "core/matrix.h"
#include "core/numbers.h"
#include "core/report.h"
#include "spectral/cut.h"

/* Eigenvalues crowd as k grows, so a gap counts as none within NO_GAP / k of 1. Clusters overlap if
 * the gap and the normalised cut are both above the other two. */
static const double NO_GAP = 0.2, NARROW_GAP = 0.7, LOOSE_CUT = 0.12;

/* The reported embedding loses columns, down to LEAST_COLUMNS, to stay within EMBEDDING_VALUES. */
enum { EMBEDDING_VALUES = 1000000, LEAST_COLUMNS = 3 };

rogsure_status rgs_normalised_cut(const rogsure_sparse *graph, const int32_t *labels,
                                  int64_t clusters, double *value)
{
    RGS_SCRATCH(scratch);
    double *volumes = RGS_ALLOC(&scratch, double, clusters);
    double *leaving = RGS_ALLOC(&scratch, double, clusters);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < graph->rows; i++)
        for (int64_t e = graph->offsets[i]; labels[i] >= 0 && e < graph->offsets[i + 1]; e++) {
            volumes[labels[i]] += graph->values[e];
            if (labels[graph->indices[e]] != labels[i])
                leaving[labels[i]] += graph->values[e];
        }
    *value = 0;
    for (int64_t c = 0; c < clusters; c++)
        if (leaving[c] > 0)
            *value += leaving[c] / volumes[c] / (double)clusters;
    return ROGSURE_OK;
}

rogsure_status rgs_graph_noise(const rogsure_sparse *graph, const int32_t *labels, int64_t clusters,
                               double *noise)
{
    double cut = 0;
    RGS_TRY(rgs_normalised_cut(graph, labels, clusters, &cut));
    *noise = clusters > 1 ? RGS_MIN(cut * (double)clusters / (double)(clusters - 1), 1) : 0;
    return ROGSURE_OK;
}

static rogsure_status report_embedding(rgs_context *context, const rgs_spectrum *spectrum,
                                       int64_t n)
{
    const int64_t affordable = RGS_MAX(EMBEDDING_VALUES / n, LEAST_COLUMNS);
    const int64_t columns = RGS_MIN(spectrum->clusters, affordable);
    RGS_SCRATCH(scratch);
    const rgs_matrix embedding = rgs_matrix_alloc(&scratch, n, columns);
    RGS_TRY(scratch.status);
    for (int64_t r = 0; r < rgs_spectrum_members(spectrum); r++)
        for (int64_t j = 0; j < columns; j++)
            rgs_row(&embedding, spectrum->components.order[r])[j] =
                spectrum->pairs.vectors[r * spectrum->pairs.count + j];
    return rgs_report_matrix(context, "embedding", embedding.values, n, columns);
}

static rogsure_status warn_of_doubts(rgs_context *context, const rgs_spectrum *spectrum,
                                     const int32_t *labels, int64_t n, double cut)
{
    const int64_t k = spectrum->clusters, placed_blindly = n - rgs_spectrum_members(spectrum);
    RGS_SCRATCH(scratch);
    const int64_t *sizes = rgs_cluster_sizes(labels, n, k, &scratch);
    RGS_TRY(scratch.status);
    int64_t tiny = 0;
    for (int64_t c = 0; c < k; c++)
        tiny += rgs_is_tiny(sizes[c], n, k);
    if (k > 1 && spectrum->gap > 1 - NO_GAP / (double)k && !rgs_is_separated(spectrum))
        RGS_TRY(rgs_warn(context,
                         "The spectrum has no gap after eigenvalue %" PRId64
                         ", so another number of clusters may fit as well.",
                         k));
    if (spectrum->gap > NARROW_GAP && cut > LOOSE_CUT)
        RGS_TRY(rgs_warn(context,
                         "The clusters overlap: %.0f%% of their edge weight leaves them, so many "
                         "labels may be wrong.",
                         100 * cut));
    if (tiny > 0)
        RGS_TRY(rgs_warn(
            context, "Tiny clusters, which may be outliers: %" PRId64 " of %" PRId64 ".", tiny, k));
    if (k > 1 && placed_blindly > 0)
        RGS_TRY(rgs_warn(context,
                         "No edge leads to a cluster from %" PRId64
                         " of the samples, so their labels are arbitrary.",
                         placed_blindly));
    return rgs_report_convergence(context, "the eigensolver", spectrum->pairs.converged);
}

rogsure_status rgs_report_cut(rgs_context *context, const rogsure_sparse *graph,
                              const rgs_spectrum *spectrum, const int32_t *labels)
{
    const rgs_eigenpairs *pairs = &spectrum->pairs;
    double cut = 0;
    RGS_TRY(rgs_normalised_cut(graph, labels, spectrum->clusters, &cut));
    RGS_TRY(rgs_report_number(context, "clusters", (double)spectrum->clusters));
    RGS_TRY(rgs_report_choice(context, RGS_OPT_CUT, spectrum->settings.kind));
    RGS_TRY(rgs_report_number(context, "components", (double)spectrum->components.count));
    RGS_TRY(rgs_report_matrix(context, "eigenvalues", pairs->values, 1, pairs->count));
    RGS_TRY(rgs_report_number(context, "eigen_residual", pairs->residual));
    RGS_TRY(rgs_report_number(context, "spectral_gap", spectrum->gap));
    RGS_TRY(rgs_report_number(context, "normalised_cut", cut));
    RGS_TRY(report_embedding(context, spectrum, graph->rows));
    return warn_of_doubts(context, spectrum, labels, graph->rows, cut);
}
