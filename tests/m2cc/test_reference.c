/* M2CC against reference values, and against its definition. */
#include "fixture.h"

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/lapack.h"

enum { N = 20, STACKED = 3 * N };

static void check_eigenvalues(int64_t views, const char *options, const double *expected, int count)
{
    dataset *set = mixed_signals(N, views);
    const fitted f = fit(set, options);
    assert_all_near(f.eigenvalues, expected, count, 1e-6);
    assert_null(rogsure_report_warning(f.report, 0));
    release(f);
    dataset_free(set);
}

static const double at_kappa_tenth[] = {2.531064, 1.873588, 1.616406, 0.837257};

static void eigenvalues_match_the_reference(void **state)
{
    check_eigenvalues(3, "", (double[]){2.939606, 2.817104, 2.635590, 2.247017}, 4);
    check_eigenvalues(3, "m2cc_penalty=coefficients",
                      (double[]){2.987334, 2.924553, 2.614333, 2.060931}, 4);
    check_eigenvalues(3, "m2cc_kappa=0.1", at_kappa_tenth, 4);
}

static void linear_kernels_give_ordinary_cca(void **state)
{
    const double expected[] = {0.995317, 0.942897, 0.470769};
    dataset *set = mixed_signals(N, 2);
    const fitted f = fit(set, "m2cc_method=kcca m2cc_kernels=linear m2cc_kappa=0");
    for (int c = 0; c < 3; c++) {
        assert_near(f.eigenvalues[c] - 1, expected[c], 1e-6);
        assert_near(f.correlations[4 * c + 1], expected[c], 1e-6);
    }
    release(f);
    dataset_free(set);
    check_eigenvalues(2, "m2cc_kernels=linear m2cc_kappa=0 m2cc_pairs=distinct",
                      (double[]){1.995317, 1.942897, 1.470769}, 3);
}

static void no_regulariser_is_degenerate_and_says_so(void **state)
{
    dataset *set = mixed_signals(N, 3);
    const fitted f = fit(set, "m2cc_kappa=0");
    assert_int_equal(f.components, N - 1);
    for (int c = 0; c < N - 1; c++)
        assert_near(f.eigenvalues[c], 3, 1e-6);
    assert_non_null(strstr(rogsure_report_warning(f.report, 0), "arbitrary"));
    release(f);
    const fitted dwarfed = fit(set, "m2cc_kappa=1e-12");
    assert_non_null(strstr(rogsure_report_warning(dwarfed.report, 0), "arbitrary"));
    release(dwarfed);
    dataset_free(set);
}

/* Adds up one view's three kernels, each centred and brought to the trace N / 3. */
static void combine(const rgs_matrix *kernels, double *sum)
{
    for (int64_t j = 0; j < 3; j++) {
        double means[N] = {0}, overall = 0, trace = 0;
        for (int64_t e = 0; e < (int64_t)N * N; e++) {
            const double k = rgs_row(kernels, e / N)[j * N + e % N];
            means[e / N] += k / N;
            overall += k / (N * N);
            trace += (e / N == e % N ? k : 0) - k / N;
        }
        for (int64_t a = 0; a < N; a++)
            for (int64_t b = 0; b < N; b++)
                sum[a * N + b] += (rgs_row(kernels, a)[j * N + b] - means[a] - means[b] + overall) *
                                  N / (3 * trace);
    }
}

/* With u_i = K_i b_i and f their sum, A b = lambda R b reads K_i f = lambda (K_i + n kappa) u_i. */
static void features_solve_the_eigenproblem(void **state)
{
    enum { D = 4 };
    dataset *set = mixed_signals(N, 3), *kernels = plain_kernels(set, set);
    const fitted f = fit(set, "m2cc_kappa=0.1 m2cc_components=4");
    const rgs_matrix sum = summed(f, set);
    const double corners[] = {0.249211, 0.134137, 0.288080}, ridge = N * 0.1;
    double dense[N * N] = {0}, values[D];
    for (int64_t v = 0; v < 3; v++) {
        double k[N * N] = {0}, u[N * D], k_f[N * D], k_u[N * D], shifted[N * N];
        combine(&kernels->view[v], k);
        assert_near(k[0], corners[v], 1e-6);
        dataset *view = dataset_view(set, v);
        assert_ok(rogsure_m2cc_transform_view(f.model, view->data, NULL, v, u, RGS_LENGTH(u)));
        dataset_free(view);
        rgs_dgemm(RGS_NN, N, D, N, 1, k, N, sum.values, D, 0, k_f, D);
        rgs_dgemm(RGS_NN, N, D, N, 1, k, N, u, D, 0, k_u, D);
        for (int e = 0; e < N * D; e++)
            assert_near(k_f[e], f.eigenvalues[e % D] * (k_u[e] + ridge * u[e]), 1e-12);
        for (int e = 0; e < N * N; e++)
            shifted[e] = k[e] + (e % (N + 1) == 0 ? ridge : 0);
        assert_true(rgs_cholesky(N, shifted));
        rgs_cholesky_solve(N, shifted, N, k);
        rgs_daxpy(1, k, dense, RGS_LENGTH(k));
    }
    assert_ok(rgs_top_eigenpairs(NULL, N, dense, D, values, NULL));
    assert_all_near(f.eigenvalues, values, D, 1e-12);
    release(f);
    dataset_free(kernels);
    dataset_free(set);
}

static void features_match_the_reference(void **state)
{
    dataset *set = mixed_signals(N, 3);
    const fitted f = fit(set, "m2cc_components=3");
    const rgs_matrix sum = summed(f, set);
    assert_all_near(sum.values, (double[]){-0.119253, -0.197608, 0.184705}, 3, 1e-6);
    double stack[N * 9];
    assert_ok(rogsure_m2cc_transform(f.model, set->data, NULL, ROGSURE_M2CC_STACK, stack,
                                     RGS_LENGTH(stack)));
    for (int64_t e = 0; e < STACKED; e++) {
        const double *first = stack + e / 3 * 9 + e % 3;
        assert_near(first[0] + first[3] + first[6], sum.values[e], 1e-12);
    }
    release(f);
    dataset_free(set);
}

/* The first samples of a centred set are not centred, which the polynomial kernel notices. */
static void precomputed_kernels_agree_on_new_samples(void **state)
{
    dataset *all = mixed_signals(150, 3), *train = dataset_rows(all, NULL, 110);
    dataset *all_kernels = plain_kernels(all, train), *train_kernels = plain_kernels(train, train);
    const fitted own = fit(train, "m2cc_components=5");
    const fitted given = fit(train_kernels, "m2cc_components=5 m2cc_kernels=precomputed");
    assert_all_near(own.eigenvalues, given.eigenvalues, 5, 1e-9);
    assert_all_near(summed(own, all).values, summed(given, all_kernels).values, 750, 1e-6);
    release(own);
    release(given);
    dataset_free(all_kernels);
    dataset_free(train_kernels);
    dataset_free(train);
    dataset_free(all);
}

static void linear_kpca_is_pca(void **state)
{
    dataset *set = mixed_signals(N, 3);
    const fitted f = fit(set, "m2cc_method=kpca m2cc_kernels=linear m2cc_scaling=literal");
    assert_int_equal(f.components, 12);
    rogsure_pca *pca;
    double scores[N * 12];
    assert_ok(rogsure_pca_fit(set->data, NULL, 12, &pca));
    assert_ok(rogsure_pca_project(pca, set->data, NULL, scores, RGS_LENGTH(scores)));
    const rgs_matrix features = summed(f, set);
    for (int e = 0; e < N * 12; e++)
        assert_near(fabs(features.values[e]), fabs(scores[e]), 1e-9);
    rogsure_pca_free(pca);
    release(f);
    dataset_free(set);
}

static void inner_pca_equals_pca_beforehand(void **state)
{
    dataset *set = mixed_signals(N, 3), *reduced = dataset_create(N, 2);
    for (int64_t v = 0; v < 3; v++) {
        dataset *view = dataset_view(set, v);
        rogsure_pca *pca;
        assert_ok(rogsure_pca_fit(view->data, NULL, 2, &pca));
        assert_ok(rogsure_pca_project(pca, view->data, NULL, dataset_add_view(reduced, 2)->values,
                                      (int64_t)2 * N));
        rogsure_pca_free(pca);
        dataset_free(view);
    }
    const fitted inner = fit(set, "m2cc_pca=2 m2cc_components=3");
    const fitted outer = fit(reduced, "m2cc_components=3");
    assert_all_near(summed(inner, set).values, summed(outer, reduced).values, STACKED, 1e-8);
    release(inner);
    release(outer);
    dataset_free(reduced);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eigenvalues_match_the_reference),
        cmocka_unit_test(linear_kernels_give_ordinary_cca),
        cmocka_unit_test(no_regulariser_is_degenerate_and_says_so),
        cmocka_unit_test(features_solve_the_eigenproblem),
        cmocka_unit_test(features_match_the_reference),
        cmocka_unit_test(precomputed_kernels_agree_on_new_samples),
        cmocka_unit_test(linear_kpca_is_pca),
        cmocka_unit_test(inner_pca_equals_pca_beforehand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
