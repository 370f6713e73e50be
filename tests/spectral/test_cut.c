#include "core/numbers.h"
#include "core/random.h"
#include "linalg/components.h"
#include "spectral/refine.h"
#include "support/check.h"
#include "support/graphs.h"

static const char *const cuts[] = {"cut=plain", "cut=pivoted", "cut=refined"};

typedef struct outcome {
    int32_t *labels;
    int64_t clusters, components, ones; /* the last counts eigenvalues of exactly 1 */
    double cut;
    char warnings[1024];
} outcome;

static int64_t report_count(const rogsure_report *report, const char *name)
{
    double value = 0;
    assert_ok(rogsure_report_number(report, name, &value));
    return (int64_t)value;
}

/* Estimates k if it is 0. Checks that labels 0..k-1 all occur, in order of first appearance. */
static outcome cut(const rogsure_sparse *graph, int64_t k, const char *options, rgs_arena *arena)
{
    rogsure_config *config = make_config("%s", options);
    if (k > 0)
        assert_ok(rogsure_config_set_int(config, "clusters", k));
    rogsure_report *report = NULL;
    outcome o = {.labels = RGS_ALLOC(arena, int32_t, graph->rows)};
    assert_ok(rogsure_spectral_cluster(graph, config, o.labels, graph->rows, &report));
    o.clusters = report_count(report, "clusters");
    o.components = report_count(report, "components");
    assert_int_equal(report_count(report, "converged"), 1);
    assert_ok(rogsure_report_number(report, "normalised_cut", &o.cut));
    const double *values = NULL;
    int64_t rows = 0, columns = 0, seen = 0;
    assert_ok(rogsure_report_matrix(report, "embedding", &values, &rows, &columns));
    assert_true(rows == graph->rows && columns == o.clusters);
    assert_ok(rogsure_report_matrix(report, "eigenvalues", &values, &rows, &columns));
    for (int64_t j = 0; j < columns; j++)
        o.ones += values[j] == 1;
    for (int64_t w = 0; rogsure_report_warning(report, w); w++)
        strncat(o.warnings, rogsure_report_warning(report, w), 200);
    for (int64_t i = 0; i < graph->rows; i++) {
        assert_in_range(o.labels[i], 0, seen);
        seen += o.labels[i] == seen;
    }
    assert_int_equal(seen, k > 0 ? k : o.clusters);
    rogsure_report_free(report);
    rogsure_config_free(config);
    return o;
}

/* Over the samples outside scraps. */
static double accuracy(const labelled_graph *graph, const int32_t *labels)
{
    RGS_SCRATCH(scratch);
    int32_t *truth = RGS_ALLOC(&scratch, int32_t, graph->matrix.rows);
    int32_t *found = RGS_ALLOC(&scratch, int32_t, graph->matrix.rows);
    int64_t count = 0;
    for (int64_t i = 0; i < graph->matrix.rows; i++)
        if (graph->truth[i] >= 0) {
            truth[count] = graph->truth[i];
            found[count++] = labels[i];
        }
    double share = 0;
    assert_ok(rogsure_accuracy(truth, found, count, &share));
    return share;
}

static outcome check_exact(graph_shape shape, int64_t k, const char *options)
{
    RGS_SCRATCH(memory);
    const labelled_graph graph = make_graph(shape, &memory);
    outcome o = cut(&graph.matrix, k, options, &memory);
    assert_near(accuracy(&graph, o.labels), 1, 0);
    assert_int_equal(o.clusters, shape.groups);
    o.labels = NULL;
    return o;
}

static void components_are_clusters(void **state)
{
    for (int c = 0; c < 3; c++) {
        const outcome o = check_exact((graph_shape){.groups = 20, .each = 30}, 20, cuts[c]);
        assert_true(o.components == 20 && o.ones == 20 && o.cut == 0);
        assert_string_equal(o.warnings, "");
    }
}

static void linked_groups_are_found(void **state)
{
    for (int c = 0; c < 3; c++) {
        check_exact((graph_shape){.groups = 7, .each = 40, .growth = 20, .link = 0.5}, 7, cuts[c]);
        check_exact((graph_shape){.groups = 20, .each = 30, .link = 1e-12}, 20, cuts[c]);
    }
}

static void a_short_ring_is_not_lost_to_a_long_one(void **state)
{
    graph_shape rings = {.kind = GROUP_RING, .groups = 2, .each = 40, .growth = 400};
    check_exact(rings, 2, "");
    rings.link = 1e-6;
    check_exact(rings, 2, "");
    rings.link = 3e-5; /* too strong for a clear gap */
    check_exact(rings, 2, "");
}

static void tiny_components_take_no_cluster(void **state)
{
    graph_shape shape = {.groups = 4, .each = 100, .link = 0.1, .scrap_weight = 1};
    for (shape.scrap_size = 1; shape.scrap_size <= 3; shape.scrap_size++)
        for (shape.scraps = 3; shape.scraps <= 30; shape.scraps *= 10) {
            for (int c = 0; c < 3; c++) {
                const outcome o = check_exact(shape, 4, cuts[c]);
                assert_int_equal(o.components, 1 + shape.scraps);
                assert_non_null(strstr(o.warnings, "arbitrary"));
            }
            check_exact(shape, 0, "");
        }
}

static void weakly_attached_scraps_take_no_cluster(void **state)
{
    graph_shape shape = {
        .groups = 4, .each = 100, .link = 0.1, .scrap_size = 3, .scrap_link = 1e-6};
    for (shape.scraps = 2; shape.scraps <= 20; shape.scraps *= 10) {
        shape.scrap_weight = 1e-3;
        check_exact(shape, 4, "");
        shape.scrap_weight = 1;
        check_exact(shape, 4, "");
    }
}

static void a_tiny_component_counts_if_nothing_else_divides(void **state)
{
    RGS_SCRATCH(memory);
    const graph_shape shape = {
        .groups = 2, .each = 100, .scraps = 1, .scrap_size = 4, .scrap_weight = 1};
    const labelled_graph graph = make_graph(shape, &memory);
    const outcome o = cut(&graph.matrix, 3, "", &memory);
    assert_true(o.cut == 0);
    assert_non_null(strstr(o.warnings, "Tiny"));
}

static void surplus_components_stay_whole(void **state)
{
    RGS_SCRATCH(memory);
    const labelled_graph graph = make_graph((graph_shape){.groups = 20, .each = 30}, &memory);
    for (int c = 0; c < 3; c++)
        for (int64_t k = 3; k < 20; k += 8) {
            const outcome o = cut(&graph.matrix, k, cuts[c], &memory);
            assert_true(o.cut == 0);
            assert_non_null(strstr(o.warnings, "no gap"));
        }
}

static void the_number_of_groups_is_estimated(void **state)
{
    const double links[] = {0, 1e-6, 1e-4};
    const int64_t counts[] = {2, 3, 11, 40};
    for (group_kind kind = GROUP_COMPACT; kind <= GROUP_CLIQUE; kind++)
        for (int64_t l = 0; l < RGS_LENGTH(links); l++)
            for (int64_t c = 0; c < RGS_LENGTH(counts); c++)
                check_exact((graph_shape){.kind = kind,
                                          .groups = counts[c],
                                          .each = 20,
                                          .growth = 1,
                                          .link = links[l]},
                            0, "");
    check_exact((graph_shape){.groups = 12, .each = 50, .link = 0.5}, 0, "");
    check_exact((graph_shape){.groups = 100, .each = 10}, 0, "");
    check_exact((graph_shape){.kind = GROUP_CLIQUE, .groups = 1, .each = 50}, 0, "");
}

/* Each group starts in two halves, with one sample in ten misplaced. */
static void merges_and_moves_repair_a_partition(void **state)
{
    RGS_SCRATCH(memory);
    RGS_CONTEXT(context, NULL);
    const labelled_graph graph =
        make_graph((graph_shape){.groups = 5, .each = 60, .link = 0.5}, &memory);
    int32_t labels[300];
    for (int32_t i = 0; i < 300; i++)
        labels[i] = (graph.truth[i] + (i % 10 == 0)) % 5 * 2 + i % 2;
    double score = 0;
    rgs_components parts;
    assert_ok(rgs_find_components(&graph.matrix, &memory, &parts));
    assert_ok(rgs_refine(&context, &graph.matrix, parts.order, 0, 10, 5, labels, &score));
    assert_near(accuracy(&graph, labels), 1, 0);
}

static void direction_sign_diagonal_and_scale_do_not_matter(void **state)
{
    RGS_SCRATCH(memory);
    const double scales[] = {1e-310, -1, 1e307};
    for (int64_t s = 0; s < RGS_LENGTH(scales); s++) {
        const double w = scales[s];
        const double path[16] = {1e308, 9 * w, 0, 0, 0, 0, w, 0, 0, 0, 0, 0, 0, 0, -9 * w, 0};
        const rogsure_sparse graph = sparse_from_dense(4, path, &memory);
        const outcome o = cut(&graph, 2, "", &memory);
        assert_memory_equal(o.labels, ((int32_t[]){0, 0, 1, 1}), 4 * sizeof(int32_t));
        assert_near(o.cut, 1.0 / 19, 1e-9);
    }
}

/* Correlations: samples 0 and 1 go together, and against 2 and 3. */
static void a_negative_weight_of_a_symmetric_graph_means_unlike(void **state)
{
    RGS_SCRATCH(memory);
    const double signs[16] = {1, .3, -.9, 0.1, .3, 1, 0, -.9, -.9, 0, 1, .3, 0.1, -.9, .3, 1};
    const rogsure_sparse graph = sparse_from_dense(4, signs, &memory);
    assert_memory_equal(cut(&graph, 2, "", &memory).labels, ((int32_t[]){0, 0, 1, 1}),
                        4 * sizeof(int32_t));
    const rogsure_sparse unlike = sparse_from_dense(2, (double[]){1, -1, -1, 1}, &memory);
    int32_t labels[2];
    assert_refused(rogsure_spectral_cluster(&unlike, NULL, labels, 2, NULL), ROGSURE_ERROR_DATA,
                   "no positive weight");
}

/* Empty, sparse and full graphs with weights of any size, for every k. */
static void small_graphs_fill_every_cluster(void **state)
{
    rgs_random random = rgs_random_stream(0, 0);
    for (int64_t trial = 0; trial < 240; trial++) {
        RGS_SCRATCH(memory);
        const int64_t n = 1 + trial % 12;
        const double density = pow(rgs_random_uniform(&random), 2), spread = (double)(trial % 7);
        double dense[144] = {0};
        for (int64_t i = 0; i < n * n; i++)
            if (rgs_random_uniform(&random) < density)
                dense[i] = exp(spread * spread * rgs_random_normal(&random));
        const rogsure_sparse graph = sparse_from_dense(n, dense, &memory);
        for (int64_t k = 0; k <= n; k++)
            for (int c = 0; c < 3; c++)
                cut(&graph, k, cuts[c], &memory);
    }
}

/* Two rings side by side, with rungs just so strong that the second eigenvector halves both. */
static void spare_eigenvectors_find_what_k_miss(void **state)
{
    const int32_t n = 200;
    RGS_SCRATCH(memory);
    const rgs_matrix dense = rgs_matrix_alloc(&memory, n, n);
    labelled_graph ladder = {.truth = RGS_ALLOC(&memory, int32_t, n)};
    for (int32_t i = 0; i < n; i++) {
        rgs_row(&dense, i)[(i + 2) % n] = 1;
        rgs_row(&dense, i)[i ^ 1] = 0.002;
        ladder.truth[i] = i % 2;
    }
    ladder.matrix = sparse_from_dense(n, dense.values, &memory);
    assert_near(accuracy(&ladder, cut(&ladder.matrix, 2, "", &memory).labels), 1, 0);
}

static void threads_and_instructions_do_not_change_labels(void **state)
{
    RGS_SCRATCH(memory);
    const labelled_graph graph =
        make_graph((graph_shape){.groups = 5, .each = 1000, .link = 1}, &memory);
    const size_t bytes = 5000 * sizeof(int32_t);
    assert_memory_equal(cut(&graph.matrix, 8, "threads=1", &memory).labels,
                        cut(&graph.matrix, 8, "threads=3", &memory).labels, bytes);
    const int32_t *baseline = cut(&graph.matrix, 5, "instructions=baseline", &memory).labels;
    assert_memory_equal(baseline, cut(&graph.matrix, 5, "instructions=avx2", &memory).labels,
                        bytes);
    assert_memory_equal(baseline, cut(&graph.matrix, 5, "", &memory).labels, bytes);
}

static int32_t always(void *user)
{
    return 1;
}

static void failures_leave_the_labels_alone(void **state)
{
    RGS_SCRATCH(memory);
    const rogsure_sparse graph = make_graph((graph_shape){.groups = 2, .each = 5}, &memory).matrix;
    const rogsure_sparse oblong = rgs_sparse_alloc(&memory, 10, 3, 0);
    rogsure_config *config = make_config("clusters=11 memory_limit=10");
    int32_t labels[10] = {7};
    assert_refused(rogsure_spectral_cluster(NULL, NULL, labels, 10, NULL), ROGSURE_ERROR_ARGUMENT,
                   "graph");
    assert_refused(rogsure_spectral_cluster(&oblong, NULL, labels, 10, NULL),
                   ROGSURE_ERROR_ARGUMENT, "square");
    assert_refused(rogsure_spectral_cluster(&graph, NULL, labels, 9, NULL), ROGSURE_ERROR_ARGUMENT,
                   "labels");
    assert_refused(rogsure_spectral_cluster(&graph, config, labels, 10, NULL), ROGSURE_ERROR_OPTION,
                   "clusters");
    assert_ok(rogsure_config_set_int(config, "clusters", 2));
    assert_refused(rogsure_spectral_cluster(&graph, config, labels, 10, NULL),
                   ROGSURE_ERROR_TOO_LARGE, "memory_limit");
    assert_ok(rogsure_config_on_cancel(config, always, NULL));
    assert_refused(rogsure_spectral_cluster(&graph, config, labels, 10, NULL),
                   ROGSURE_ERROR_CANCELLED, "cancel");
    assert_int_equal(labels[0], 7);
    rogsure_config_free(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(components_are_clusters),
        cmocka_unit_test(linked_groups_are_found),
        cmocka_unit_test(a_short_ring_is_not_lost_to_a_long_one),
        cmocka_unit_test(tiny_components_take_no_cluster),
        cmocka_unit_test(weakly_attached_scraps_take_no_cluster),
        cmocka_unit_test(a_tiny_component_counts_if_nothing_else_divides),
        cmocka_unit_test(surplus_components_stay_whole),
        cmocka_unit_test(the_number_of_groups_is_estimated),
        cmocka_unit_test(merges_and_moves_repair_a_partition),
        cmocka_unit_test(a_negative_weight_of_a_symmetric_graph_means_unlike),
        cmocka_unit_test(direction_sign_diagonal_and_scale_do_not_matter),
        cmocka_unit_test(small_graphs_fill_every_cluster),
        cmocka_unit_test(spare_eigenvectors_find_what_k_miss),
        cmocka_unit_test(threads_and_instructions_do_not_change_labels),
        cmocka_unit_test(failures_leave_the_labels_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
