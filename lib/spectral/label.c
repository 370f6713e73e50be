/* From a spectrum to labels for every sample. */
#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "spectral/assign.h"
#include "spectral/refine.h"

/* The shares of the spare eigenvectors that the finer cuts use. */
static const double SPARE_SHARES[] = {0.25, 0.5, 1};

/* Cuts that disagree in more ways than this, plus 4 k, are not intersected. */
enum { MOST_FRAGMENTS = 500 };

/* A search is repeated with WIDENING times the eigenvectors, within these limits. */
enum { WIDENING = 4, MOST_VECTORS = 200, MOST_VALUES = 40000000 };
static const double NEAR_ONE = 0.97;

/* Numbers labels below `bound` by first appearance, and counts them. */
static rogsure_status renumber(int32_t *labels, int64_t n, int64_t bound, int64_t *count)
{
    RGS_SCRATCH(scratch);
    int32_t *ranks = RGS_ALLOC(&scratch, int32_t, bound);
    RGS_TRY(scratch.status);
    int32_t seen = 0;
    for (int64_t i = 0; i < n; i++)
        if (labels[i] >= 0) {
            if (ranks[labels[i]] == 0)
                ranks[labels[i]] = ++seen;
            labels[i] = ranks[labels[i]] - 1;
        }
    *count = seen;
    return ROGSURE_OK;
}

int64_t *rgs_cluster_sizes(const int32_t *labels, int64_t samples, int64_t clusters,
                           rgs_arena *arena)
{
    int64_t *sizes = RGS_ALLOC(arena, int64_t, clusters);
    for (int64_t i = 0; sizes && i < samples; i++)
        if (labels[i] >= 0)
            sizes[labels[i]]++;
    return sizes;
}

typedef struct search {
    const rogsure_sparse *graph;
    const int32_t *order;
    int64_t clusters;
    double noise; /* as the first cut shows it */
    int32_t *best;
    double best_score;
    int64_t smallest; /* the size of its smallest cluster */
    int32_t *trial;
    int32_t *fragments; /* samples share a fragment if no cut so far has parted them */
    int64_t fragment_count;
} search;

/* Refines `labels` and keeps them if they are the best so far. */
static rogsure_status consider(rgs_context *context, search *s, int32_t *labels, int64_t groups)
{
    double score = 0;
    RGS_TRY(rgs_refine(context, s->graph, s->order, s->noise, groups, s->clusters, labels, &score));
    RGS_TRY(renumber(labels, s->graph->rows, groups, &groups));
    if (score <= s->best_score)
        return ROGSURE_OK;
    RGS_SCRATCH(scratch);
    const int64_t *sizes = rgs_cluster_sizes(labels, s->graph->rows, s->clusters, &scratch);
    RGS_TRY(scratch.status);
    s->smallest = sizes[0];
    for (int64_t c = 1; c < s->clusters; c++)
        s->smallest = RGS_MIN(s->smallest, sizes[c]);
    s->best_score = score;
    memcpy(s->best, labels, (size_t)s->graph->rows * sizeof *labels);
    return ROGSURE_OK;
}

static bool few_fragments(const search *s)
{
    return s->fragment_count <= MOST_FRAGMENTS + 4 * s->clusters &&
           s->fragment_count * s->clusters <= INT32_MAX;
}

static rogsure_status intersect(search *s, const int32_t *labels)
{
    const int64_t n = s->graph->rows, k = s->clusters;
    for (int64_t i = 0; i < n; i++)
        s->fragments[i] = labels[i] < 0 ? -1 : (int32_t)(s->fragments[i] * k + labels[i]);
    return renumber(s->fragments, n, s->fragment_count * k, &s->fragment_count);
}

/* Refines a cut that uses a share of the spare eigenvectors. */
static rogsure_status try_cut(rgs_context *context, const rgs_spectrum *spectrum, double share,
                              search *s)
{
    const int64_t least = RGS_MAX(s->clusters, spectrum->kept);
    const int64_t groups = least + (int64_t)ceil(share * (double)(spectrum->pairs.count - least));
    RGS_TRY(rgs_assign(context, spectrum, groups, s->trial));
    if (share == 0)
        RGS_TRY(rgs_graph_noise(s->graph, s->trial, groups, &s->noise));
    RGS_TRY(consider(context, s, s->trial, groups));
    return few_fragments(s) ? intersect(s, s->trial) : ROGSURE_OK;
}

/* With k eigenvectors, one class is often split while two others stay joined. More eigenvectors
 * part those two, and the merges rejoin the first. Last, what all cuts agree on is merged anew. */
static rogsure_status try_finer_cuts(rgs_context *context, const rgs_spectrum *spectrum, search *s)
{
    for (int64_t t = 0; t < RGS_LENGTH(SPARE_SHARES); t++)
        RGS_TRY(try_cut(context, spectrum, SPARE_SHARES[t], s));
    return few_fragments(s) ? consider(context, s, s->fragments, s->fragment_count) : ROGSURE_OK;
}

/* Each weakly attached scrap of the graph uses up an eigenvector. If they may have used up all, the
 * cut is lopsided and even the last eigenvalue is near 1. */
static bool needs_more_vectors(const rgs_spectrum *spectrum, const search *s)
{
    const int64_t members = rgs_spectrum_members(spectrum), count = spectrum->pairs.count;
    const int64_t affordable = RGS_MIN(MOST_VECTORS, MOST_VALUES / members);
    return 4 * s->smallest * s->clusters < members &&
           spectrum->pairs.values[count - 1] > NEAR_ONE && count < members &&
           WIDENING * count <= affordable;
}

/* `labels` comes filled with -1. */
static rogsure_status search_cuts(rgs_context *context, const rogsure_sparse *graph,
                                  rgs_spectrum spectrum, int32_t *labels)
{
    const int64_t n = graph->rows;
    RGS_SCRATCH(scratch);
    search s = {graph,          spectrum.components.order, spectrum.clusters,
                .best = labels, .best_score = -INFINITY,   .fragment_count = 1};
    s.trial = RGS_CLONE(&scratch, int32_t, labels, n);
    s.fragments = RGS_ALLOC(&scratch, int32_t, n);
    RGS_TRY(scratch.status);
    RGS_TRY(try_cut(context, &spectrum, 0, &s));
    if (!rgs_is_tiny(s.smallest, n, s.clusters) && rgs_is_separated(&spectrum))
        return ROGSURE_OK;
    RGS_TRY(try_finer_cuts(context, &spectrum, &s));
    while (needs_more_vectors(&spectrum, &s)) {
        RGS_TRY(
            rgs_embed_more(context, graph, WIDENING * spectrum.pairs.count, &scratch, &spectrum));
        RGS_TRY(try_finer_cuts(context, &spectrum, &s));
    }
    return ROGSURE_OK;
}

/* Samples can coincide in the embedding when k is nearly n. */
static void fill_empty_clusters(const rgs_spectrum *spectrum, int64_t *sizes, int32_t *labels)
{
    const int32_t *sample = spectrum->components.order;
    for (int32_t c = 0; c < spectrum->clusters; c++)
        for (; sizes[c] == 0; sample++)
            if (sizes[labels[*sample]] > 1) {
                sizes[labels[*sample]]--;
                sizes[c]++;
                labels[*sample] = c;
            }
}

static void label_component(const rgs_components *parts, int64_t c, int32_t label, int32_t *labels)
{
    for (int64_t i = parts->starts[c]; i < parts->starts[c + 1]; i++)
        labels[parts->order[i]] = label;
}

/* No edge says where a component outside the embedding belongs, so each joins the cluster that is
 * smallest by then. */
static void attach_rest(const rgs_spectrum *spectrum, int64_t *sizes, int32_t *labels)
{
    const rgs_components *parts = &spectrum->components;
    for (int64_t c = spectrum->kept; c < parts->count; c++) {
        int32_t smallest = 0;
        for (int32_t j = 1; j < spectrum->clusters; j++)
            if (sizes[j] < sizes[smallest])
                smallest = j;
        sizes[smallest] += rgs_component_size(parts, c);
        label_component(parts, c, smallest, labels);
    }
}

rogsure_status rgs_label(rgs_context *context, const rogsure_sparse *graph,
                         const rgs_spectrum *spectrum, int32_t *labels)
{
    const int64_t n = graph->rows;
    int64_t k = spectrum->clusters;
    for (int64_t i = 0; i < n; i++)
        labels[i] = -1;
    if (spectrum->kept == k)
        for (int32_t c = 0; c < k; c++)
            label_component(&spectrum->components, c, c, labels);
    else if (spectrum->settings.kind == RGS_CUT_REFINED)
        RGS_TRY(search_cuts(context, graph, *spectrum, labels));
    else
        RGS_TRY(rgs_assign(context, spectrum, k, labels));
    RGS_SCRATCH(scratch);
    int64_t *sizes = rgs_cluster_sizes(labels, n, k, &scratch);
    RGS_TRY(scratch.status);
    fill_empty_clusters(spectrum, sizes, labels);
    attach_rest(spectrum, sizes, labels);
    return renumber(labels, n, k, &k);
}
