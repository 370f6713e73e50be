/* From a spectrum to labels for every sample. */
#include <math.h>
#include <string.h>

#include "core/numbers.h"
#include "spectral/assign.h"
#include "spectral/refine.h"

/* The shares of the spare eigenvectors that the refined cut tries. */
static const double SPARE_SHARES[] = {0, 0.25, 0.5, 1};

/* Cuts that disagree in more ways than this, plus 4 k, are not intersected. */
enum { MOST_FRAGMENTS = 500 };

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

static void count_sizes(const int32_t *labels, int64_t n, int64_t *sizes)
{
    for (int64_t i = 0; i < n; i++)
        if (labels[i] >= 0)
            sizes[labels[i]]++;
}

rogsure_status rgs_count_tiny(const int32_t *labels, int64_t samples, int64_t clusters,
                              int64_t *tiny)
{
    RGS_SCRATCH(scratch);
    int64_t *sizes = RGS_ALLOC(&scratch, int64_t, clusters);
    RGS_TRY(scratch.status);
    count_sizes(labels, samples, sizes);
    *tiny = 0;
    for (int64_t c = 0; c < clusters; c++)
        *tiny += rgs_is_tiny(sizes[c], samples, clusters);
    return ROGSURE_OK;
}

typedef struct search {
    const rogsure_sparse *graph;
    int64_t clusters;
    int32_t *best;
    double best_score;
    int32_t *fragments; /* samples share a fragment if no cut so far has parted them */
    int64_t fragment_count;
} search;

/* Refines `labels` and keeps them if they are the best so far. */
static rogsure_status consider(rgs_context *context, search *s, int32_t *labels, int64_t groups)
{
    double score = 0;
    RGS_TRY(rgs_refine(context, s->graph, groups, s->clusters, labels, &score));
    RGS_TRY(renumber(labels, s->graph->rows, groups, &groups));
    if (score > s->best_score) {
        s->best_score = score;
        memcpy(s->best, labels, (size_t)s->graph->rows * sizeof *labels);
    }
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

/* With k eigenvectors, one class is often split while two others stay joined. More eigenvectors
 * part those two, and the merges rejoin the first. Last, what all cuts agree on is merged anew. */
static rogsure_status search_cuts(rgs_context *context, const rogsure_sparse *graph,
                                  const rgs_spectrum *spectrum, int32_t *labels)
{
    const int64_t n = graph->rows, least = RGS_MAX(spectrum->clusters, spectrum->kept);
    const double spare = (double)(spectrum->pairs.count - least);
    RGS_SCRATCH(scratch);
    search s = {graph, spectrum->clusters, labels, -INFINITY, .fragment_count = 1};
    s.fragments = RGS_ALLOC(&scratch, int32_t, n);
    int32_t *trial = RGS_ALLOC_RAW(&scratch, int32_t, n);
    RGS_TRY(scratch.status);
    for (int64_t t = 0; t < RGS_LENGTH(SPARE_SHARES); t++) {
        const int64_t groups = least + (int64_t)ceil(SPARE_SHARES[t] * spare);
        RGS_TRY(rgs_assign(context, spectrum, groups, trial));
        RGS_TRY(consider(context, &s, trial, groups));
        int64_t tiny = 0;
        RGS_TRY(rgs_count_tiny(trial, n, s.clusters, &tiny));
        if (t == 0 && spectrum->separated && tiny == 0)
            return ROGSURE_OK;
        if (few_fragments(&s))
            RGS_TRY(intersect(&s, trial));
    }
    return few_fragments(&s) ? consider(context, &s, s.fragments, s.fragment_count) : ROGSURE_OK;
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
        for (int64_t i = parts->starts[c]; i < parts->starts[c + 1]; i++)
            labels[parts->order[i]] = smallest;
    }
}

rogsure_status rgs_label(rgs_context *context, const rogsure_sparse *graph,
                         const rgs_spectrum *spectrum, int32_t *labels)
{
    const int64_t n = graph->rows;
    int64_t k = spectrum->clusters;
    if (spectrum->kind == RGS_CUT_REFINED && spectrum->kept != k)
        RGS_TRY(search_cuts(context, graph, spectrum, labels));
    else
        RGS_TRY(rgs_assign(context, spectrum, k, labels));
    RGS_SCRATCH(scratch);
    int64_t *sizes = RGS_ALLOC(&scratch, int64_t, k);
    RGS_TRY(scratch.status);
    count_sizes(labels, n, sizes);
    attach_rest(spectrum, sizes, labels);
    return renumber(labels, n, k, &k);
}
