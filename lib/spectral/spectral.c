/* The public calls. */
#include <rogsure/spectral.h>

#include <string.h>

#include "core/numbers.h"
#include "core/report.h"
#include "linalg/edges.h"
#include "spectral/cut.h"
#include "spectral/graph.h"

/* Relative to the largest weight. It keeps products of degrees far from underflow. */
static const double LEAST_WEIGHT = 1e-100;

static const double ROUNDING = 1e-3;

static rogsure_status check_square(const char *name, const rogsure_sparse *matrix)
{
    if (matrix->rows != matrix->columns)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "%s is %" PRId64 " x %" PRId64 ", not square", name,
                        matrix->rows, matrix->columns);
    return ROGSURE_OK;
}

static rogsure_status gather_views(const rogsure_sparse *const *coefficients, int64_t views,
                                   rogsure_sparse *gathered)
{
    for (int64_t t = 0; t < views; t++) {
        if (!coefficients[t])
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "coefficients of view %" PRId64 " are NULL", t);
        gathered[t] = *coefficients[t];
        const int64_t n = gathered[0].rows;
        if (gathered[t].rows != n || gathered[t].columns != n)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "coefficients of view %" PRId64 " are %" PRId64 " x %" PRId64
                            ", not %" PRId64 " x %" PRId64,
                            t, gathered[t].rows, gathered[t].columns, n, n);
    }
    return ROGSURE_OK;
}

rogsure_status rogsure_fuse(const rogsure_sparse *const *coefficients, int64_t views,
                            const rogsure_config *config, rogsure_sparse **fused)
{
    RGS_REQUIRE_OUTPUT(fused);
    RGS_REQUIRE(coefficients);
    RGS_TRY(rgs_check_count("views", views, ROGSURE_MAX_VIEWS));
    RGS_SCRATCH(scratch);
    RGS_SCRATCH(memory);
    rogsure_sparse *gathered = RGS_ALLOC(&scratch, rogsure_sparse, views), unsorted, sorted;
    RGS_TRY(scratch.status);
    RGS_TRY(gather_views(coefficients, views, gathered));
    RGS_CONTEXT(context, config);
    RGS_TRY(rgs_fuse(&context, gathered, views, rgs_read_fusion(config), &scratch, &unsorted));
    RGS_TRY(rgs_sparse_sort(&unsorted, &memory, &sorted));
    return rgs_sparse_publish(&sorted, &memory, fused);
}

rogsure_status rogsure_affinity(const rogsure_sparse *fused, const rogsure_config *config,
                                rogsure_sparse **affinity)
{
    RGS_REQUIRE_OUTPUT(affinity);
    RGS_REQUIRE(fused);
    RGS_TRY(check_square("fused", fused));
    RGS_CONTEXT(context, config);
    int64_t clusters = 0;
    RGS_TRY(rgs_read_clusters(&context, fused->rows, true, &clusters));
    const rgs_affinity_settings usual = {
        .kind = RGS_AFFINITY_REFINED,
        .edges = rgs_count_edges((rgs_edge_rule){0.5, 5, 20}, fused->rows, clusters)};
    RGS_SCRATCH(memory);
    rogsure_sparse graph;
    RGS_TRY(rgs_affinity(&context, fused, rgs_read_affinity(config, usual), &memory, &graph));
    return rgs_sparse_publish(&graph, &memory, affinity);
}

/* Whether a matrix with sorted rows equals its transpose, but for rounding. */
static bool is_symmetric(const rogsure_sparse *matrix, const rogsure_sparse *transposed)
{
    bool same = memcmp(matrix->offsets, transposed->offsets,
                       (size_t)(matrix->rows + 1) * sizeof(int64_t)) == 0;
    for (int64_t e = 0; same && e < rgs_sparse_entries(matrix); e++)
        same =
            matrix->indices[e] == transposed->indices[e] &&
            fabs(matrix->values[e] - transposed->values[e]) <= ROUNDING * fabs(matrix->values[e]);
    return same;
}

/* A symmetric matrix holds similarities, such as correlations, so a negative one is no edge. Any
 * other holds coefficients, whose signs say nothing. */
static rogsure_status drop_unlike_pairs(const rgs_context *context, const rogsure_sparse *given,
                                        rgs_arena *arena, rogsure_sparse *alike)
{
    *alike = *given;
    const int64_t entries = rgs_sparse_entries(given);
    bool negative = false, positive = false;
    for (int64_t i = 0; i < given->rows; i++)
        for (int64_t e = given->offsets[i]; e < given->offsets[i + 1]; e++) {
            negative |= given->indices[e] != i && given->values[e] < 0;
            positive |= given->indices[e] != i && given->values[e] > 0;
        }
    if (!negative)
        return ROGSURE_OK;
    rogsure_sparse transposed;
    RGS_TRY(rgs_sparse_transpose(context, given, arena, &transposed));
    if (!is_symmetric(given, &transposed))
        return ROGSURE_OK;
    if (!positive)
        return RGS_FAIL(
            ROGSURE_ERROR_DATA,
            "the graph is symmetric and has no positive weight, so it calls no two samples alike");
    for (int64_t e = 0; e < entries; e++)
        transposed.values[e] = RGS_MAX(given->values[e], 0);
    *alike = transposed;
    return ROGSURE_OK;
}

/* |G| + |G|' in units of the largest weight. */
static rogsure_status tidy_graph(rgs_context *context, const rogsure_sparse *given,
                                 rgs_arena *arena, rogsure_sparse *graph)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse alike, edges;
    RGS_TRY(drop_unlike_pairs(context, given, &scratch, &alike));
    RGS_TRY(rgs_add_edges(context, &alike, 1, &scratch, &edges));
    double largest = 0;
    for (int64_t e = 0; e < rgs_sparse_entries(&edges); e++)
        largest = RGS_MAX(largest, edges.values[e]);
    for (int64_t e = 0; e < rgs_sparse_entries(&edges); e++) {
        const double weight = edges.values[e] / largest;
        edges.values[e] = weight < LEAST_WEIGHT ? 0 : weight;
    }
    return rgs_symmetrise(context, &edges, arena, graph);
}

rogsure_status rogsure_spectral_cluster(const rogsure_sparse *graph, const rogsure_config *config,
                                        int32_t *labels, int64_t samples, rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE(graph);
    RGS_REQUIRE(labels);
    RGS_TRY(check_square("graph", graph));
    RGS_TRY(rgs_check_length("labels", samples, graph->rows));
    RGS_CONTEXT(context, config);
    int64_t clusters = 0;
    RGS_TRY(rgs_read_clusters(&context, samples, true, &clusters));
    RGS_SCRATCH(scratch);
    int32_t *found = RGS_ALLOC_RAW(&scratch, int32_t, samples);
    RGS_TRY(scratch.status);
    rogsure_sparse tidy;
    rgs_spectrum spectrum;
    RGS_TRY(tidy_graph(&context, graph, &scratch, &tidy));
    RGS_TRY(rgs_embed(&context, &tidy, rgs_read_cut(config, RGS_CUT_REFINED, clusters), &scratch,
                      &spectrum));
    RGS_TRY(rgs_label(&context, &tidy, &spectrum, found));
    RGS_TRY(rgs_report_cut(&context, &tidy, &spectrum, found));
    memcpy(labels, found, (size_t)samples * sizeof *labels);
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}
