/* Choosing which components and eigenpairs a cut needs, and the number of clusters. */
#include <math.h>

#include "core/numbers.h"
#include "spectral/cut.h"

/* An eigenvalue divides a component well above the first, and not at all below the second. */
static const double DIVIDING_VALUE = 0.8, FAINTEST_VALUE = 0.5;

/* Distances from 1 that count as none: for an estimate, for the reported gap, and for rounding. */
static const double COARSE_FLOOR = 0.03, GAP_FLOOR = 0.002, FINE_FLOOR = 1e-6;

/* An estimate considers this many clusters beyond the number of components, and twice as many in a
 * graph small enough for that to be cheap. */
enum { MOST_EXTRA_CLUSTERS = 60, SMALL_GRAPH = 5000 };

rgs_cut_settings rgs_read_cut(const rogsure_config *config, rgs_cut_kind kind, int64_t clusters)
{
    return (rgs_cut_settings){
        .kind = (rgs_cut_kind)rgs_option_or(config, RGS_OPT_CUT, kind),
        .clusters = clusters,
        .regularisation = rgs_option_number(config, RGS_OPT_REGULARISATION),
        .tolerance = rgs_option_number(config, RGS_OPT_EIGEN_TOLERANCE),
    };
}

/* The number of components with an edge. */
static int64_t count_linked(const rgs_components *parts)
{
    int64_t linked = 0;
    while (linked < parts->count && rgs_component_size(parts, linked) > 1)
        linked++;
    return linked;
}

/* The number of components that are not tiny. With k = 0, each is judged as if it were the last. */
static int64_t count_large(const rgs_components *parts, int64_t k)
{
    const int64_t linked = count_linked(parts);
    int64_t large = 1;
    for (int64_t c = 1; c < linked; c++)
        if (!rgs_is_tiny(rgs_component_size(parts, c), parts->starts[linked], k > 0 ? k : c + 1))
            large = c + 1;
    return large;
}

static rogsure_status solve(rgs_context *context, const rogsure_sparse *graph,
                            rgs_eigen_request request, rgs_arena *arena, rgs_spectrum *spectrum)
{
    const rgs_cut_settings settings = spectrum->settings;
    const int64_t members = rgs_spectrum_members(spectrum);
    request.count = RGS_MIN(request.count, members);
    /* Three blocks in single precision, and the rows for k-means in double. */
    RGS_TRY(rgs_check_memory(context, "the spectral embedding",
                             20.0 * (double)members * (double)request.count));
    RGS_SCRATCH(scratch);
    rgs_adjacency matrix;
    RGS_TRY(rgs_normalise_graph(context, graph, &spectrum->components, spectrum->kept,
                                settings.regularisation, &scratch, &matrix));
    return rgs_graph_eigenpairs(context, &matrix, request, arena, &spectrum->pairs);
}

/* (1 - value k + 1) / (1 - value k), blind to differences below `floor`. */
static double rise(const rgs_eigenpairs *pairs, int64_t k, double floor)
{
    return (1 - pairs->values[k] + floor) / (1 - pairs->values[k - 1] + floor);
}

double rgs_mean_gap(const rgs_spectrum *spectrum)
{
    const int64_t k = spectrum->clusters;
    const double *values = spectrum->pairs.values;
    if (k < 2 || k >= spectrum->pairs.count)
        return spectrum->gap;
    double mean = 0;
    for (int64_t j = 1; j < k; j++)
        mean += values[j] / (double)(k - 1);
    return (1 - mean + GAP_FLOOR) / (1 - values[k] + GAP_FLOOR);
}

/* Compact groups show as a rise above a coarse floor. Rings and chains have many eigenvalues near 1
 * and show only above the fine one. Within a ring the fine rise is at most 4, while the coarse one
 * can exceed that of the true k by a third, so only a fine rise beyond 4 earns a bonus. */
static double score_estimate(const rgs_eigenpairs *pairs, int64_t k)
{
    const double excess = fmin(rise(pairs, k, FINE_FLOOR), 100) / 4;
    return rise(pairs, k, COARSE_FLOOR) * pow(fmax(excess, 1), 0.2);
}

static rogsure_status estimate_clusters(rgs_context *context, const rogsure_sparse *graph,
                                        rgs_spectrum *spectrum)
{
    const int64_t kept = spectrum->kept = count_large(&spectrum->components, 0);
    const bool families = spectrum->settings.families;
    const int64_t members = rgs_spectrum_members(spectrum);
    const int64_t extra = (families && members <= SMALL_GRAPH ? 2L : 1L) * MOST_EXTRA_CLUSTERS;
    const int64_t most = RGS_MIN(kept + extra, members / 3);
    const rgs_eigen_request request = {RGS_MAX(most, kept) + 1, 0, spectrum->settings.tolerance, 0};
    RGS_SCRATCH(scratch);
    RGS_TRY(solve(context, graph, request, &scratch, spectrum));
    const rgs_eigenpairs *pairs = &spectrum->pairs;
    spectrum->clusters = kept;
    spectrum->evidence = 1;
    double best = -INFINITY;
    for (int64_t k = RGS_MAX(kept, 2); k < pairs->count && pairs->values[k - 1] > FAINTEST_VALUE;
         k++) {
        const double score = (score_estimate(pairs, k) - 1) * (families ? sqrt((double)k) : 1);
        if (score > best) {
            best = score;
            spectrum->clusters = k;
            spectrum->evidence = rise(pairs, k, COARSE_FLOOR);
        }
    }
    return ROGSURE_OK;
}

/* The large components, as many as the cut can use, and more if they cannot fill k clusters. */
static int64_t count_kept(const rgs_components *parts, rgs_cut_kind kind, int64_t k)
{
    const int64_t large = count_large(parts, k), most = kind == RGS_CUT_REFINED ? 2 * k : k;
    int64_t kept = RGS_MIN(large, most);
    while (kept < RGS_MIN(k, parts->count) && parts->starts[kept] < 2 * k)
        kept++;
    return kept;
}

static rgs_eigen_request plan(const rgs_spectrum *spectrum)
{
    const int64_t k = spectrum->clusters;
    rgs_eigen_request request = {k + 1, k, spectrum->settings.tolerance, 0};
    if (spectrum->kept == k) /* the components are the clusters; one more value gives the gap */
        request.slack = request.tolerance * GAP_FLOOR;
    else if (spectrum->settings.kind == RGS_CUT_REFINED)
        request.count = RGS_MAX(k, spectrum->kept) + RGS_MAX(k, 4);
    return request;
}

rogsure_status rgs_embed_more(rgs_context *context, const rogsure_sparse *graph, int64_t count,
                              rgs_arena *arena, rgs_spectrum *spectrum)
{
    const rgs_eigen_request request = {count, count, spectrum->settings.tolerance, 0};
    return solve(context, graph, request, arena, spectrum);
}

static void measure_gap(rgs_spectrum *spectrum)
{
    const int64_t k = spectrum->clusters;
    rgs_eigenpairs *pairs = &spectrum->pairs;
    if (count_large(&spectrum->components, k) > k) {
        /* The next eigenvalue is 1 even if its component is outside the embedding. */
        if (k < pairs->count)
            pairs->values[k] = 1;
        spectrum->gap = spectrum->rise = 1;
        return;
    }
    spectrum->gap = k < pairs->count ? 1 / rise(pairs, k, GAP_FLOOR) : 0;
    spectrum->rise =
        spectrum->kept == k || k == pairs->count ? INFINITY : rise(pairs, k, FINE_FLOOR);
}

rogsure_status rgs_embed(rgs_context *context, const rogsure_sparse *graph,
                         rgs_cut_settings settings, rgs_arena *arena, rgs_spectrum *spectrum)
{
    *spectrum = (rgs_spectrum){.settings = settings, .clusters = settings.clusters};
    RGS_TRY(rgs_progress(context, "spectral embedding", 0));
    RGS_TRY(rgs_find_components(graph, arena, &spectrum->components));
    if (settings.clusters == 0)
        RGS_TRY(estimate_clusters(context, graph, spectrum));
    const int64_t k = spectrum->clusters;
    spectrum->kept = count_kept(&spectrum->components, settings.kind, k);
    RGS_TRY(solve(context, graph, plan(spectrum), arena, spectrum));
    /* Exactly k components are the clusters, tiny or not, unless a large one divides well. */
    if (spectrum->kept < k && count_linked(&spectrum->components) == k &&
        spectrum->pairs.values[spectrum->kept] < DIVIDING_VALUE) {
        spectrum->kept = k;
        RGS_TRY(solve(context, graph, plan(spectrum), arena, spectrum));
    }
    measure_gap(spectrum);
    return ROGSURE_OK;
}
