#include "linalg/lapack.h"
#include "linalg/vector.h"
#include "support/check.h"

enum { ORDER = 30 };

/* The second-difference matrix, with eigenvalues 2 + 2 cos(pi j / (ORDER + 1)), j = 1..ORDER. */
static void second_difference(double *matrix, double scale)
{
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++)
            matrix[i * ORDER + j] = scale * (2 * (i == j) - (i == j + 1) - (j == i + 1));
}

static void check_eigenpairs(int64_t count, double scale)
{
    double matrix[ORDER * ORDER], values[ORDER], alone[ORDER], vectors[ORDER * ORDER];
    second_difference(matrix, scale);
    assert_ok(rgs_top_eigenpairs(NULL, ORDER, matrix, count, values, vectors));
    second_difference(matrix, scale);
    assert_ok(rgs_top_eigenpairs(NULL, ORDER, matrix, count, alone, NULL));
    second_difference(matrix, 1);
    for (int j = 0; j < count; j++) {
        const double expected = 2 + 2 * cos(M_PI * (j + 1) / (ORDER + 1));
        const double *vector = vectors + j * ORDER;
        assert_near(values[j] / scale, expected, 1e-12);
        assert_near(alone[j] / scale, expected, 1e-12);
        assert_near(rgs_ddot(vector, vector, ORDER), 1, 1e-12);
        for (int i = 0; i < ORDER; i++)
            assert_near(rgs_ddot(matrix + i * ORDER, vector, ORDER), expected * vector[i], 1e-12);
    }
}

static void eigenpairs_match_a_known_spectrum_at_any_scale(void **state)
{
    const double scales[] = {1, 1e-150, 1e150};
    for (int s = 0; s < 3; s++)
        for (int64_t count = 1; count <= ORDER; count++)
            check_eigenpairs(count, scales[s]);
}

/* Large matrices are reduced in panels, and small ones row by row. */
static void dense_matrices_of_any_order_are_solved(void **state)
{
    for (int64_t n = 1; n <= 625; n *= 5) {
        RGS_SCRATCH(scratch);
        double *matrix = RGS_ALLOC(&scratch, double, (n) * (n)),
               *vector = RGS_ALLOC(&scratch, double, n), value;
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = 0; j < n; j++)
                matrix[i * n + j] = (double)(i < j ? i : j) + 1;
        assert_ok(rgs_top_eigenpairs(NULL, n, RGS_CLONE(&scratch, double, matrix, (n) * (n)), 1,
                                     &value, vector));
        assert_near(value * 4 * pow(sin(M_PI / (double)(4 * n + 2)), 2), 1, 1e-10);
        for (int64_t i = 0; i < n; i++)
            assert_near(rgs_ddot(matrix + i * n, vector, n) / value, vector[i], 1e-10);
        assert_near(rgs_ddot(vector, vector, n), 1, 1e-10);
    }
}

static int32_t count_down(void *polls)
{
    return --*(int *)polls == 0;
}

static void a_large_problem_is_solved_in_full_or_cancelled(void **state)
{
    enum { N = 610, SIZE = N * N };
    RGS_SCRATCH(scratch);
    double *matrix = RGS_ALLOC(&scratch, double, SIZE),
           *vectors = RGS_ALLOC(&scratch, double, SIZE);
    double values[N];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            matrix[i * N + j] = cos((i + 1.0) * (j + 1));
    int polls;
    rogsure_config *config = make_config("threads=1");
    assert_ok(rogsure_config_on_cancel(config, count_down, &polls));
    RGS_CONTEXT(context, config);
    polls = 0;
    assert_ok(rgs_top_eigenpairs(&context, N, RGS_CLONE(&scratch, double, matrix, SIZE), N, values,
                                 vectors));
    const int all_polls = -polls;
    assert_true(all_polls > N / 32);
    for (int64_t a = 0; a < N; a += 21) {
        const double *vector = vectors + a * N;
        assert_near(rgs_ddot(vector, vector, N), 1, 1e-10);
        for (int64_t i = 0; i < N; i++)
            assert_near(rgs_ddot(matrix + i * N, vector, N), values[a] * vector[i], 1e-9);
    }
    /* In the reduction, and among the eigenvectors. */
    for (int last = 0; last < 2; last++) {
        polls = last ? all_polls : 2;
        assert_int_equal(rgs_top_eigenpairs(&context, N, RGS_CLONE(&scratch, double, matrix, SIZE),
                                            N, values, vectors),
                         ROGSURE_ERROR_CANCELLED);
    }
    rogsure_config_free(config);
}

static void an_inverse_factor_is_found_in_blocks_or_cancelled(void **state)
{
    enum { N = 530, SIZE = N * N };
    RGS_SCRATCH(scratch);
    double *matrix = RGS_ALLOC(&scratch, double, SIZE);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            matrix[i * N + j] = 1 / (1 + fabs((double)i - j));
    double *whole = RGS_CLONE(&scratch, double, matrix, SIZE);
    double *blocked = RGS_CLONE(&scratch, double, matrix, SIZE);
    assert_true(rgs_cholesky(N, whole));
    rgs_invert_factor(N, whole);
    assert_ok(rgs_inverse_cholesky(NULL, N, blocked, ""));
    for (int e = 0; e < SIZE; e++)
        assert_near(blocked[e], whole[e], 1e-12);

    rogsure_config *config = make_config("threads=1");
    int polls = 2;
    assert_ok(rogsure_config_on_cancel(config, count_down, &polls));
    RGS_CONTEXT(context, config);
    assert_refused(rgs_inverse_cholesky(&context, N, matrix, ""), ROGSURE_ERROR_CANCELLED, "");
    assert_refused(rgs_inverse_cholesky(NULL, 1, &(double){-1}, "indefinite"),
                   ROGSURE_ERROR_NUMERICAL, "indefinite");
    rogsure_config_free(config);
}

/* Asking for part of a repeated eigenvalue is the hard case for bisection. */
static void a_repeated_eigenvalue_gets_orthonormal_vectors(void **state)
{
    for (int count = 1; count <= ORDER; count++) {
        double matrix[ORDER * ORDER], values[ORDER], vectors[ORDER * ORDER];
        for (int i = 0; i < ORDER * ORDER; i++)
            matrix[i] = (i % (ORDER + 1) == 0) - 1.0 / ORDER; /* projects out the mean */
        assert_ok(rgs_top_eigenpairs(NULL, ORDER, matrix, count, values, vectors));
        for (int i = 0; i < count; i++) {
            assert_near(values[i], i < ORDER - 1, 1e-12);
            for (int j = 0; j <= i; j++)
                assert_near(rgs_ddot(vectors + i * ORDER, vectors + j * ORDER, ORDER), i == j,
                            1e-9);
        }
    }
}

static void an_overflowed_eigenproblem_is_refused(void **state)
{
    double matrix[] = {1, INFINITY, INFINITY, 1}, value;
    assert_refused(rgs_top_eigenpairs(NULL, 2, matrix, 1, &value, NULL), ROGSURE_ERROR_NUMERICAL,
                   "overflowed");
}

static void cholesky_factors_solves_and_inverts(void **state)
{
    double matrix[] = {4, 2, 2, 10}, rows[] = {8, 22, 2, -8};
    const double solutions[] = {1, 2, 1, -1}, inverse[] = {0.5, 0, -1.0 / 6, 1.0 / 3};
    assert_true(rgs_cholesky(2, matrix));
    assert_true(matrix[0] == 2 && matrix[2] == 1 && matrix[3] == 3);
    rgs_cholesky_solve(2, matrix, 2, rows);
    rgs_invert_factor(2, matrix);
    for (int i = 0; i < 4; i++) {
        assert_near(rows[i], solutions[i], 1e-14);
        assert_near(matrix[i], inverse[i], 1e-14);
    }
}

static void cholesky_refuses_what_is_not_positive_definite(void **state)
{
    assert_false(rgs_cholesky(2, (double[]){1, 2, 2, 1}));
    assert_false(rgs_cholesky(2, (double[]){1, NAN, NAN, 1}));
}

static rogsure_status solve_one_by_one(void *unused)
{
    double matrix = 2, value, vector;
    return rgs_top_eigenpairs(NULL, 1, &matrix, 1, &value, &vector);
}

static void failed_allocations_are_reported(void **state)
{
    fail_each_allocation(solve_one_by_one, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eigenpairs_match_a_known_spectrum_at_any_scale),
        cmocka_unit_test(dense_matrices_of_any_order_are_solved),
        cmocka_unit_test(a_large_problem_is_solved_in_full_or_cancelled),
        cmocka_unit_test(an_inverse_factor_is_found_in_blocks_or_cancelled),
        cmocka_unit_test(a_repeated_eigenvalue_gets_orthonormal_vectors),
        cmocka_unit_test(an_overflowed_eigenproblem_is_refused),
        cmocka_unit_test(cholesky_factors_solves_and_inverts),
        cmocka_unit_test(cholesky_refuses_what_is_not_positive_definite),
        cmocka_unit_test(failed_allocations_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
