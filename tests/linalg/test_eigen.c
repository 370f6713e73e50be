#include "core/matrix.h"
#include "linalg/blas.h"
#include "linalg/eigen.h"
#include "linalg/lapack.h"
#include "linalg/vector.h"
#include "support/check.h"
#include "support/graphs.h"

typedef struct solution {
    rogsure_sparse graph;
    rgs_components parts;
    rgs_adjacency matrix;
    rgs_eigenpairs pairs;
} solution;

static solution solve(graph_shape shape, rgs_eigen_request request, const char *options,
                      rgs_arena *arena)
{
    rogsure_config *config = make_config("%s", options);
    RGS_CONTEXT(context, config);
    solution s;
    s.graph = make_graph(shape, arena).matrix;
    assert_ok(rgs_find_components(&s.graph, arena, &s.parts));
    assert_ok(
        rgs_normalise_graph(&context, &s.graph, &s.parts, s.parts.count, 0, arena, &s.matrix));
    assert_ok(rgs_graph_eigenpairs(&context, &s.matrix, request, arena, &s.pairs));
    rogsure_config_free(config);
    return s;
}

/* D^(-1/2) A D^(-1/2), straight from the graph. */
static rgs_matrix dense_normalised(const rogsure_sparse *graph, rgs_arena *arena)
{
    const int64_t n = graph->rows;
    const rgs_matrix dense = rgs_matrix_alloc(arena, n, n);
    double *degrees = RGS_ALLOC(arena, double, n);
    for (int64_t e = 0; e < rgs_sparse_entries(graph); e++)
        degrees[graph->indices[e]] += graph->values[e];
    for (int64_t i = 0; i < n; i++)
        for (int64_t e = graph->offsets[i]; e < graph->offsets[i + 1]; e++)
            rgs_row(&dense, i)[graph->indices[e]] =
                graph->values[e] / sqrt(degrees[i] * degrees[graph->indices[e]]);
    return dense;
}

static void check_against_lapack(graph_shape shape, int64_t count)
{
    RGS_SCRATCH(memory);
    const solution s = solve(shape, (rgs_eigen_request){.count = count}, "", &memory);
    assert_true(s.pairs.converged);
    const int64_t n = s.graph.rows;
    const rgs_matrix dense = dense_normalised(&s.graph, &memory);
    const rgs_matrix vectors = rgs_matrix_alloc(&memory, count, n);
    double *residual = RGS_ALLOC(&memory, double, n), *expected = RGS_ALLOC(&memory, double, count);
    for (int64_t j = 0; j < count; j++) {
        double *x = rgs_row(&vectors, j);
        for (int64_t r = 0; r < n; r++)
            x[s.parts.order[r]] = s.pairs.vectors[r * count + j];
        rgs_dgemm(RGS_NN, 1, n, n, 1, x, n, dense.values, n, 0, residual, n);
        rgs_daxpy(-s.pairs.values[j], x, residual, n);
        assert_at_most(sqrt(rgs_ddot(residual, residual, n)), 3e-6);
        for (int64_t l = 0; l <= j; l++)
            assert_near(rgs_ddot(x, rgs_row(&vectors, l), n), l == j, 1e-4);
    }
    assert_ok(rgs_top_eigenpairs(NULL, n, dense.values, count, expected, NULL));
    for (int64_t j = 0; j < count; j++)
        assert_near(s.pairs.values[j], expected[j], 1e-6);
}

static void every_block_width_matches_lapack(void **state)
{
    for (int64_t count = 8; count < 100; count += 16)
        check_against_lapack((graph_shape){.groups = 5, .each = 80, .link = 0.3}, count);
}

static void repeated_eigenvalues_are_all_found(void **state)
{
    check_against_lapack((graph_shape){.groups = 20, .each = 20}, 25);
    check_against_lapack((graph_shape){.groups = 20, .each = 20, .link = 1e-6}, 21);
    check_against_lapack((graph_shape){.groups = 40, .each = 10, .link = 1e-9}, 8);
}

static void thin_and_full_graphs_match_lapack(void **state)
{
    check_against_lapack((graph_shape){.kind = GROUP_RING, .groups = 2, .each = 250}, 10);
    check_against_lapack((graph_shape){.kind = GROUP_TREE, .groups = 1, .each = 400}, 10);
    check_against_lapack((graph_shape){.kind = GROUP_CLIQUE, .groups = 2, .each = 100}, 6);
}

static void small_graphs_give_their_whole_spectrum(void **state)
{
    check_against_lapack((graph_shape){.groups = 3, .each = 10}, 30);
    check_against_lapack((graph_shape){.groups = 1, .each = 2}, 2);
}

static const graph_shape large = {.groups = 6, .each = 1000, .link = 0.2};
static const rgs_eigen_request leading = {.count = 7, .leading = 6, .tolerance = 0.01};

static void the_residual_follows_the_tolerance(void **state)
{
    RGS_SCRATCH(memory);
    rgs_eigen_request request = leading;
    const rgs_eigenpairs tight = solve(large, request, "", &memory).pairs;
    request.tolerance = 0.3;
    const rgs_eigenpairs loose = solve(large, request, "", &memory).pairs;
    assert_at_most(tight.residual, 0.01 * (1 - tight.values[6]) + 2e-6);
    assert_at_least(loose.residual, 2 * tight.residual);
    /* A Ritz value is off by at most the squared residual over the gap. */
    assert_near(loose.values[5], tight.values[5],
                loose.residual * loose.residual / (tight.values[5] - tight.values[6]));
}

static void an_unreachable_tolerance_is_flagged(void **state)
{
    RGS_SCRATCH(memory);
    const graph_shape ring = {.kind = GROUP_RING, .groups = 1, .each = 20000};
    assert_false(solve(ring, (rgs_eigen_request){.count = 3}, "", &memory).pairs.converged);
}

static void threads_do_not_change_a_bit(void **state)
{
    RGS_SCRATCH(memory);
    const solution one = solve(large, leading, "threads=1", &memory);
    const solution three = solve(large, leading, "threads=3", &memory);
    assert_memory_equal(one.pairs.vectors, three.pairs.vectors,
                        (size_t)(one.matrix.rows * leading.count) * sizeof(float));
}

static void instruction_sets_agree(void **state)
{
    RGS_SCRATCH(memory);
    const graph_shape shape = {.groups = 5, .each = 100, .link = 0.3};
    for (int64_t count = 8; count < 64; count += 16) {
        const rgs_eigen_request request = {.count = count};
        const double *baseline =
            solve(shape, request, "instructions=baseline", &memory).pairs.values;
        const double *avx2 = solve(shape, request, "instructions=avx2", &memory).pairs.values;
        const double *avx512 = solve(shape, request, "instructions=avx512", &memory).pairs.values;
        for (int64_t j = 0; j < count; j++) {
            assert_near(avx2[j], baseline[j], 1e-6);
            assert_near(avx512[j], baseline[j], 1e-6);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_block_width_matches_lapack),
        cmocka_unit_test(repeated_eigenvalues_are_all_found),
        cmocka_unit_test(thin_and_full_graphs_match_lapack),
        cmocka_unit_test(small_graphs_give_their_whole_spectrum),
        cmocka_unit_test(the_residual_follows_the_tolerance),
        cmocka_unit_test(an_unreachable_tolerance_is_flagged),
        cmocka_unit_test(threads_do_not_change_a_bit),
        cmocka_unit_test(instruction_sets_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
