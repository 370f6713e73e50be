#include "core/matrix.h"
#include "core/random.h"
#include "linalg/blas.h"
#include "linalg/vector.h"
#include "spectral/graph.h"
#include "support/check.h"
#include "support/graphs.h"

enum { N = 4 };

static const double first_view[N * N] = {9, -8, 1, 0, 7, 0, 2, 0, 0, 3, 0, 6, 0, 0, 0, 0};
static const double second_view[N * N] = {0, 5, 6, 0, 1, 0, 0, 0, 0, 2, 0, -1, 3, 0, 0, 0};

/* Also checks that the rows are sorted and hold no zeros. */
static void check_entries(const rogsure_sparse *matrix, const double *expected)
{
    const int64_t n = matrix->rows;
    for (int64_t i = 0; i < n; i++) {
        int64_t e = matrix->offsets[i];
        for (int64_t j = 0; j < n; j++)
            if (expected[i * n + j] != 0) {
                assert_true(e < matrix->offsets[i + 1] && matrix->indices[e] == j);
                assert_near(matrix->values[e++] / expected[i * n + j], 1, 1e-6);
            }
        assert_int_equal(e, matrix->offsets[i + 1]);
    }
}

static void check_fusion(const char *options, const double *expected)
{
    RGS_SCRATCH(memory);
    const rogsure_sparse a = sparse_from_dense(N, first_view, &memory);
    const rogsure_sparse b = sparse_from_dense(N, second_view, &memory);
    rogsure_config *config = make_config("%s", options);
    rogsure_sparse *fused = NULL;
    assert_ok(rogsure_fuse((const rogsure_sparse *[]){&a, &b}, 2, config, &fused));
    check_entries(fused, expected);
    rogsure_sparse_free(fused);
    rogsure_config_free(config);
}

static void check_affinity(const char *options, int64_t n, const double *fused,
                           const double *expected)
{
    RGS_SCRATCH(memory);
    const rogsure_sparse matrix = sparse_from_dense(n, fused, &memory);
    rogsure_config *config = make_config("%s", options);
    rogsure_sparse *affinity = NULL;
    assert_ok(rogsure_affinity(&matrix, config, &affinity));
    check_entries(affinity, expected);
    rogsure_sparse_free(affinity);
    rogsure_config_free(config);
}

static void the_sum_adds_magnitudes(void **state)
{
    const double sum[N * N] = {0, 13, 7, 0, 8, 0, 2, 0, 0, 5, 0, 7, 3, 0, 0, 0};
    check_fusion("", sum);
    check_fusion("preset=paper method=rosure", sum);
    check_fusion("preset=paper fusion=sum", sum);
}

/* Only edge (0, 1) is above the median in both views, so samples 2 and 3 need repair. */
static void the_product_keeps_common_edges_and_repairs(void **state)
{
    const double product[N * N] = {0, 1, 0, 0, 0, 0, 0, 0, 0, 5.0 / 12, 0, 7.0 / 12, 1, 0, 0, 0};
    check_fusion("fusion=product", product);
    check_fusion("preset=paper", product);
}

static void the_plain_affinity_is_symmetric(void **state)
{
    const double plain[N * N] = {0, 15, 1, 0, 15, 0, 5, 0, 1, 5, 0, 6, 0, 0, 6, 0};
    check_affinity("preset=paper", N, first_view, plain);
}

static void pruning_keeps_the_largest_at_any_scale(void **state)
{
    const double pruned[N * N] = {0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0};
    check_affinity("affinity=pruned edges=1", N, first_view, pruned);
    const double extreme[] = {0, 1e308, 1e308, 1e-320, 0, 0, 0, 0, 0};
    check_affinity("affinity=pruned", 3, extreme, (double[]){0, 1.5, 0.5, 1.5, 0, 0, 0.5, 0, 0});
    check_affinity("affinity=pruned edges=1", 3, extreme, (double[]){0, 2, 0, 2, 0, 0, 0, 0, 0});
}

/* Scales the rows of `f` to sum 1 and returns f + f'. */
static rgs_matrix both_ways(const rgs_matrix *f, rgs_arena *arena)
{
    const int64_t n = f->rows;
    const rgs_matrix s = rgs_matrix_alloc(arena, n, n);
    for (int64_t i = 0; i < n; i++) {
        double sum = 0;
        for (int64_t j = 0; j < n; j++)
            sum += rgs_row(f, i)[j];
        rgs_dscale(1 / sum, rgs_row(f, i), n);
    }
    for (int64_t i = 0; i < n * n; i++)
        s.values[i] = f->values[i] + rgs_row(f, i % n)[i / n];
    return s;
}

/* Sample 0 is everyone's neighbour, so its long row is searched while the others are read. */
static void shared_neighbours_match_the_dense_formula(void **state)
{
    const int64_t n = 200;
    RGS_SCRATCH(memory);
    rgs_random random = rgs_random_stream(0, 0);
    const rgs_matrix f = rgs_matrix_alloc(&memory, n, n), square = rgs_matrix_alloc(&memory, n, n);
    for (int64_t i = 0; i < n; i++) {
        rgs_row(&f, i)[0] = i > 0;
        rgs_row(&f, i)[(i + 1 + rgs_random_below(&random, 3)) % n] = rgs_random_uniform(&random);
    }
    const double *fused = RGS_CLONE(&memory, double, f.values, (n) * (n));
    const rgs_matrix s = both_ways(&f, &memory);
    rgs_dgemm(RGS_NN, n, n, n, 1, s.values, n, s.values, n, 0, square.values, n);
    for (int64_t i = 0; i < n * n; i++)
        f.values[i] *= sqrt(square.values[i]) + 0.001;
    check_affinity("", n, fused, both_ways(&f, &memory).values);
}

static void bad_input_is_refused(void **state)
{
    RGS_SCRATCH(memory);
    const rogsure_sparse a = sparse_from_dense(N, first_view, &memory);
    const rogsure_sparse huge = sparse_from_dense(2, (double[4]){0, 1e308}, &memory);
    const rogsure_sparse oblong = rgs_sparse_alloc(&memory, 2, 3, 0);
    const rogsure_sparse *views[] = {&huge, &huge, &a, NULL};
    rogsure_sparse *out = NULL;
    assert_refused(rogsure_fuse(NULL, 1, NULL, &out), ROGSURE_ERROR_ARGUMENT, "NULL");
    assert_refused(rogsure_fuse(views, 0, NULL, &out), ROGSURE_ERROR_ARGUMENT, "views");
    assert_refused(rogsure_fuse(views, 2, NULL, &out), ROGSURE_ERROR_DATA, "row 0, column 1");
    assert_refused(rogsure_fuse(views, 3, NULL, &out), ROGSURE_ERROR_ARGUMENT, "view 2 are 4 x 4");
    assert_refused(rogsure_fuse(views + 2, 2, NULL, &out), ROGSURE_ERROR_ARGUMENT, "view 1");
    assert_refused(rogsure_affinity(&oblong, NULL, &out), ROGSURE_ERROR_ARGUMENT, "not square");
    assert_null(out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sum_adds_magnitudes),
        cmocka_unit_test(the_product_keeps_common_edges_and_repairs),
        cmocka_unit_test(the_plain_affinity_is_symmetric),
        cmocka_unit_test(pruning_keeps_the_largest_at_any_scale),
        cmocka_unit_test(shared_neighbours_match_the_dense_formula),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
