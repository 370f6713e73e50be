/* Each method's objective on a fixed problem, against values from a double-precision prototype. The
 * objectives are computed here, from the coefficients that a caller gets. */
#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"
#include "linalg/sparse.h"
#include "linalg/vector.h"
#include "methods/comparison/dense.h"
#include "methods/comparison/low_rank.h"
#include "support/check.h"

enum { N = 60, PAIRS = N * N, VIEWS = 2, WIDEST = 20 };
static const double LINEAR_A = 20 / 0.874429, KERNEL_A = 20 / 1.437361;

typedef struct solution {
    double w[VIEWS * PAIRS];
    double a, steps; /* as reported, or 0 */
} solution;

static int create_fixture(void **state)
{
    *state = dataset_noisy_fixture();
    return 0;
}

static int free_fixture(void **state)
{
    dataset_free(*state);
    return 0;
}

static solution solve(const dataset *set, const char *options)
{
    rogsure_config *config = make_config("%s", options);
    rogsure_sparse *w[VIEWS];
    rogsure_report *report;
    assert_ok(rogsure_coefficients(set->data, NULL, config, w, VIEWS, &report));
    solution found = {0};
    for (int64_t t = 0; t < VIEWS; t++) {
        for (int64_t i = 0; i < N; i++)
            for (int64_t e = w[t]->offsets[i]; e < w[t]->offsets[i + 1]; e++)
                found.w[t * PAIRS + i * N + w[t]->indices[e]] = w[t]->values[e];
        rogsure_sparse_free(w[t]);
    }
    double converged;
    assert_ok(rogsure_report_number(report, "converged", &converged));
    assert_true(converged == 1);
    if (rogsure_report_number(report, "loss_weight", &found.a) != ROGSURE_OK)
        found.a = 0;
    if (rogsure_report_number(report, "dense_iterations", &found.steps) != ROGSURE_OK)
        found.steps = 0;
    rogsure_report_free(report);
    rogsure_config_free(config);
    return found;
}

static double sum_of_roots(int64_t order, double *gram)
{
    double values[N], sum = 0;
    assert_ok(rgs_top_eigenpairs(NULL, order, gram, order, values, NULL));
    for (int64_t i = 0; i < order; i++)
        sum += sqrt(fmax(values[i], 0));
    return sum;
}

/* Of `count` matrices side by side (RGS_NT) or on top of each other (RGS_TN). */
static double nuclear_norm(const double *w, int64_t count, rgs_layout layout)
{
    double gram[PAIRS] = {0};
    for (const double *slice = w; slice < w + count * PAIRS; slice += PAIRS)
        rgs_dgemm(layout, N, N, N, 1, slice, N, slice, N, 1, gram, N);
    return sum_of_roots(N, gram);
}

static double penalty(const double *w, double nuclear)
{
    double sum = 0;
    for (int64_t i = 0; i < PAIRS; i++) {
        sum += fabs(w[i]);
        assert_true(nuclear == 1 || i % (N + 1) != 0 || w[i] == 0);
    }
    return (1 - nuclear) * sum + nuclear * nuclear_norm(w, 1, RGS_NT);
}

/* Row i of X - W X. Returns its squared length. */
static double residual(const rgs_matrix *x, const double *w, int64_t i, double *row)
{
    memcpy(row, rgs_row(x, i), (size_t)x->columns * sizeof *row);
    for (int64_t j = 0; j < N; j++)
        rgs_daxpy(-w[i * N + j], rgs_row(x, j), row, x->columns);
    return rgs_ddot(row, row, x->columns);
}

/* With the best E, the loss is Huber's. */
static double linear_objective(const dataset *set, const double *w, double nuclear,
                               double threshold)
{
    double loss = 0, row[WIDEST];
    for (const rgs_matrix *x = set->view; x < set->view + VIEWS; x++)
        for (int64_t i = 0; i < N; i++) {
            residual(x, w, i, row);
            for (int64_t j = 0; j < x->columns; j++) {
                const double inside = fmin(fabs(row[j]), threshold);
                loss += inside * (fabs(row[j]) - inside / 2);
            }
        }
    return penalty(w, nuclear) + LINEAR_A * loss;
}

/* The sum over the views of x'z, or of the RBF kernel. */
static void sum_kernels(const dataset *set, bool rbf, double *sum)
{
    memset(sum, 0, PAIRS * sizeof *sum);
    for (const rgs_matrix *x = set->view; x < set->view + VIEWS; x++) {
        double gram[PAIRS], sigma = 0;
        const int64_t m = x->columns;
        rgs_dgemm(RGS_NT, N, N, m, 1, x->values, m, x->values, m, 0, gram, N);
        for (int64_t i = 0; i < PAIRS; i++)
            sigma += sqrt(fmax(2 - 2 * gram[i], 0)) / (PAIRS - N);
        for (int64_t i = 0; i < PAIRS; i++)
            sum[i] += rbf ? exp((gram[i] - 1) / (sigma * sigma)) : gram[i];
    }
}

static double kernel_objective(const dataset *set, const double *w, double nuclear)
{
    double gram[PAIRS], h[PAIRS], product[PAIRS];
    sum_kernels(set, true, gram);
    for (int64_t i = 0; i < PAIRS; i++)
        h[i] = (i % (N + 1) == 0) - w[i];
    rgs_dgemm(RGS_NN, N, N, N, 1, h, N, gram, N, 0, product, N);
    return penalty(w, nuclear) + KERNEL_A * rgs_ddot(product, h, PAIRS) / 2;
}

#define assert_objective(value, expected) assert_near(value, expected, 1e-5 * (expected))

static void mssc_reaches_its_optimum(void **state)
{
    solution found = solve(*state, "method=mssc");
    assert_near(found.a, LINEAR_A, 1e-4);
    assert_true(found.steps == 0); /* the working set, and nothing dense */
    assert_objective(linear_objective(*state, found.w, 0, INFINITY), 124.166214);
    assert_memory_equal(found.w, found.w + PAIRS, PAIRS * sizeof(double));
    found = solve(*state, "method=mssc entry_threshold=0.05");
    assert_objective(linear_objective(*state, found.w, 0, 0.05), 123.347582);
}

static void mlrssc_reaches_its_optimum(void **state)
{
    const solution found = solve(*state, "method=mssc nuclear_share=0.5");
    assert_objective(linear_objective(*state, found.w, 0.5, INFINITY), 90.657735);
}

static void kmssc_reaches_its_optimum(void **state)
{
    const solution found = solve(*state, "method=kmssc");
    assert_near(found.a, KERNEL_A, 1e-4);
    assert_objective(kernel_objective(*state, found.w, 0), 161.226836);
}

static void closed_forms_reach_their_optima(void **state)
{
    solution found = solve(*state, "method=mlrr mlrr_loss=squared");
    assert_objective(linear_objective(*state, found.w, 1, INFINITY), 24.276437);
    found = solve(*state, "method=kmlrr");
    assert_objective(kernel_objective(*state, found.w, 1), 39.269505);
}

/* Returns the steps taken. */
static double run_loop(const dataset *set, bool rbf, double nuclear, double *w)
{
    RGS_CONTEXT(context, NULL);
    sum_kernels(set, rbf, w);
    const rgs_squared_problem problem = {1 - nuclear, nuclear, rbf ? KERNEL_A : LINEAR_A, 0, NULL};
    assert_ok(rgs_solve_squared(&context, problem, &(rgs_matrix){N, N, w}));
    double steps;
    assert_ok(rogsure_report_number(context.report, "dense_iterations", &steps));
    return steps;
}

static void the_loop_agrees_with_the_shortcuts(void **state)
{
    double w[PAIRS];
    assert_near(run_loop(*state, false, 0, w), 241, 1);
    assert_objective(linear_objective(*state, w, 0, INFINITY), 124.166214);
    run_loop(*state, false, 1, w);
    assert_objective(linear_objective(*state, w, 1, INFINITY), 24.276437);
    run_loop(*state, true, 1, w);
    assert_objective(kernel_objective(*state, w, 1), 39.269505);
}

static void mlrr_reaches_its_optimum(void **state)
{
    const dataset *set = *state;
    const solution found = solve(set, "method=mlrr");
    double objective = nuclear_norm(found.w, 1, RGS_NT), row[WIDEST];
    for (int64_t t = 0; t < VIEWS; t++)
        for (int64_t i = 0; i < N; i++)
            objective += 0.5 * sqrt(residual(&set->view[t], found.w, i, row));
    assert_objective(objective, 21.593144);
    assert_in_range(found.steps, 58, 62); /* 58 if entries are tested, and not whole rows */
}

static double tensor_objective(const dataset *set, const double *w, double gamma)
{
    double gram[VIEWS * VIEWS], row[WIDEST];
    rgs_dgemm(RGS_NT, VIEWS, VIEWS, PAIRS, 1, w, PAIRS, w, PAIRS, 0, gram, VIEWS);
    double objective = gamma * (nuclear_norm(w, VIEWS, RGS_NT) + nuclear_norm(w, VIEWS, RGS_TN) +
                                sum_of_roots(VIEWS, gram));
    for (int64_t i = 0; i < N; i++)
        objective +=
            sqrt(residual(&set->view[0], w, i, row) + residual(&set->view[1], w + PAIRS, i, row));
    return objective;
}

static void ltmsc_reaches_its_optimum(void **state)
{
    const solution found = solve(*state, "method=ltmsc");
    assert_objective(tensor_objective(*state, found.w, 0.5), 26.530607);
    assert_in_range(found.steps, 56, 60);
}

static void a_fast_growing_penalty_stops_short(void **state)
{
    solution found = solve(*state, "method=ltmsc dense_mu=1e-4 dense_growth=2");
    assert_near(tensor_objective(*state, found.w, 0.5), 26.752, 0.001);
    found = solve(*state, "method=ltmsc ltmsc_gamma=0.1 dense_mu=1e-4 dense_growth=2");
    assert_near(tensor_objective(*state, found.w, 0.1), 10.29, 0.01);
    found = solve(*state, "method=ltmsc ltmsc_gamma=0.1");
    assert_near(tensor_objective(*state, found.w, 0.1), 7.90, 0.01);
}

static void a_linear_kernel_gives_the_linear_form(void **state)
{
    const char *const pairs[][2] = {
        {"method=kmssc kernel=linear tolerance=1e-5", "method=mssc tolerance=1e-5"},
        {"method=kmssc kernel=linear nuclear_share=0.5 dense_tolerance=1e-2",
         "method=mssc nuclear_share=0.5 dense_tolerance=1e-2"},
        {"method=kmlrr kernel=linear view_weights=3,1",
         "method=mlrr mlrr_loss=squared view_weights=3,1"}};
    for (int64_t p = 0; p < RGS_LENGTH(pairs); p++) {
        const solution kernel = solve(*state, pairs[p][0]), linear = solve(*state, pairs[p][1]);
        for (int64_t i = 0; i < PAIRS; i++)
            assert_near(kernel.w[i], linear.w[i], p == 0 ? 2e-3 : 1e-5);
    }
}

/* The other two unfoldings are the array as it lies in memory. */
static void folding_undoes_unfolding(void **state)
{
    const double tensor[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const double by_sample[] = {0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11};
    double unfolded[12], folded[12];
    rgs_swap_axes(tensor, 2, 3, 2, unfolded);
    assert_memory_equal(unfolded, by_sample, sizeof by_sample);
    rgs_swap_axes(unfolded, 3, 2, 2, folded);
    assert_memory_equal(folded, tensor, sizeof tensor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mssc_reaches_its_optimum),
        cmocka_unit_test(mlrssc_reaches_its_optimum),
        cmocka_unit_test(kmssc_reaches_its_optimum),
        cmocka_unit_test(closed_forms_reach_their_optima),
        cmocka_unit_test(the_loop_agrees_with_the_shortcuts),
        cmocka_unit_test(mlrr_reaches_its_optimum),
        cmocka_unit_test(ltmsc_reaches_its_optimum),
        cmocka_unit_test(a_fast_growing_penalty_stops_short),
        cmocka_unit_test(a_linear_kernel_gives_the_linear_form),
        cmocka_unit_test(folding_undoes_unfolding),
    };
    return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
