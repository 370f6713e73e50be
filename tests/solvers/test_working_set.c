/* The default solver through rogsure_coefficients, checked in double precision from the data. */
#include "core/numbers.h"
#include "linalg/sparse.h"
#include "linalg/vector.h"
#include "support/fitting.h"

typedef struct penalty {
    double gamma, rho, tau;
    int nonnegative;
} penalty;

typedef struct audit {
    double objective, first_lambda;
    double violation; /* of the optimality conditions, relative to lambda */
    double crossing;  /* the weight on samples of other classes */
} audit;

static void solve(const dataset *set, const dataset *atoms, penalty p, const char *options,
                  rogsure_sparse **w)
{
    rogsure_config *config = make_config("gamma=%g rho=%g tau=%g nonnegative=%d tolerance=1e-4 %s",
                                         p.gamma, p.rho, p.tau, p.nonnegative, options);
    rogsure_report *report;
    assert_ok(rogsure_coefficients(set->data, atoms == set ? NULL : atoms->data, config, w,
                                   set->views, &report));
    double converged;
    assert_ok(rogsure_report_number(report, "converged", &converged));
    assert_true(converged == 1);
    rogsure_report_free(report);
    rogsure_config_free(config);
}

/* Fills g (atoms x views) with the atoms' correlations with sample i less its explanation, and w
 * with its coefficients. Returns the loss. */
static double correlate(const dataset *set, const dataset *atoms, int64_t i,
                        rogsure_sparse *const *found, double *w, double *g)
{
    double loss = 0;
    for (int64_t t = 0; t < set->views; t++) {
        RGS_SCRATCH(scratch);
        const int64_t m = set->view[t].columns;
        double *residual = RGS_CLONE(&scratch, double, rgs_row(&set->view[t], i), m);
        for (int64_t e = found ? found[t]->offsets[i] : 0; found && e < found[t]->offsets[i + 1];
             e++) {
            w[found[t]->indices[e] * set->views + t] = found[t]->values[e];
            rgs_daxpy(-found[t]->values[e], rgs_row(&atoms->view[t], found[t]->indices[e]),
                      residual, m);
        }
        loss += rgs_ddot(residual, residual, m) / 2;
        for (int64_t a = 0; a < atoms->samples; a++)
            g[a * set->views + t] =
                atoms == set && a == i ? 0 : rgs_ddot(rgs_row(&atoms->view[t], a), residual, m);
    }
    return loss;
}

static double soft(double x, double margin, penalty p)
{
    return x > margin ? x - margin : x < -margin && !p.nonnegative ? x + margin : 0;
}

static double soft_length(const double *x, int64_t views, double margin, penalty p)
{
    double length = 0;
    for (int64_t t = 0; t < views; t++)
        length = hypot(length, soft(x[t], margin, p));
    return length;
}

/* At the optimum, each atom's coefficients are a fixed point of the proximal step. */
static void audit_atom(const double *w, const double *g, int64_t views, double lambda, penalty p,
                       audit *result)
{
    double z[DATASET_MAX_VIEWS];
    for (int64_t t = 0; t < views; t++)
        z[t] = w[t] + g[t];
    const double length = soft_length(z, views, p.rho * lambda, p);
    const double shrink = length > lambda ? (1 - lambda / length) / (1 + p.tau * lambda) : 0;
    result->objective += lambda * sqrt(rgs_ddot(w, w, views));
    for (int64_t t = 0; t < views; t++) {
        const double fixed = shrink * soft(z[t], p.rho * lambda, p);
        result->violation = fmax(result->violation, fabs(fixed - w[t]) / lambda);
        result->objective += lambda * (p.rho * fabs(w[t]) + p.tau * w[t] * w[t] / 2);
    }
}

static void make_unit(const dataset *set)
{
    for (int64_t t = 0; t < set->views; t++)
        for (int64_t i = 0; i < set->samples; i++)
            rgs_dnormalise(rgs_row(&set->view[t], i), set->view[t].columns);
}

static audit solve_and_audit(const dataset *set, const dataset *atoms, penalty p,
                             const char *options)
{
    rogsure_sparse *found[DATASET_MAX_VIEWS];
    solve(set, atoms, p, options, found);
    make_unit(set);
    make_unit(atoms);
    const int64_t views = set->views;
    audit result = {0};
    for (int64_t i = set->samples - 1; i >= 0; i--) {
        RGS_SCRATCH(scratch);
        double *w = RGS_ALLOC(&scratch, double, (atoms->samples) * views);
        double *g = RGS_ALLOC(&scratch, double, (atoms->samples) * views);
        correlate(set, atoms, i, NULL, w, g);
        double largest = 0;
        for (int64_t a = 0; a < atoms->samples; a++)
            largest = fmax(largest, soft_length(g + a * views, views, 0, p));
        result.first_lambda = largest / (p.gamma * (1 + p.rho * sqrt((double)views)));
        result.objective += correlate(set, atoms, i, found, w, g);
        for (int64_t a = 0; a < atoms->samples; a++) {
            audit_atom(w + a * views, g + a * views, views, result.first_lambda, p, &result);
            if (atoms->truth[a] != set->truth[i])
                result.crossing += rgs_ddot(w + a * views, w + a * views, views);
        }
    }
    for (int64_t t = 0; t < views; t++)
        rogsure_sparse_free(found[t]);
    return result;
}

static void reaches_the_reference_objectives(void **state)
{
    dataset *set = dataset_noisy_fixture(), *single = dataset_view(set, 0);
    assert_near(set->view[0].values[0], 0.232404, 1e-6);
    const char *const paths[] = {"instructions=baseline", "instructions=avx2",
                                 "instructions=avx512"};
    for (int path = 0; path < RGS_LENGTH(paths); path++) {
        const audit joint = solve_and_audit(set, set, (penalty){10, 0.1, 0, 0}, paths[path]);
        assert_near(joint.first_lambda, 0.113152, 1e-6);
        assert_near(joint.objective, 13.603097, 2e-6);
        const audit ridge = solve_and_audit(set, set, (penalty){10, 0.1, 2, 1}, paths[path]);
        assert_near(ridge.objective, 18.691045, 2e-6);
        const audit alone = solve_and_audit(single, single, (penalty){10, 0, 0, 0}, paths[path]);
        assert_near(alone.first_lambda, 0.096070, 1e-6);
        assert_near(alone.objective, 6.483011, 2e-6);
    }
    assert_true(fit_accuracy(set, "geometry=plain gamma=10") == 1);
    assert_true(fit_accuracy(set, "geometry=plain gamma=10 tau=2 nonnegative=1") == 1);
    assert_true(fit_accuracy(single, "geometry=plain gamma=10 rho=0") == 1);
    dataset_free(set);
    dataset_free(single);
}

/* Narrow views work from features and wide ones from Gram matrices; 650 samples span two tiles. */
static void is_optimal_on_random_problems(void **state)
{
    const union_shape shapes[] = {{3, 3, 11, {7}, 0.3, 0, 0, 1},
                                  {5, 4, 130, {12, 9}, 0.2, 0, 0, 2},
                                  {4, 5, 35, {200, 10, 150}, 0.6, 0, 0, 3}};
    const penalty penalties[] = {{5, 0, 0, 0}, {30, 0.3, 0, 0}, {20, 0.1, 5, 1}, {15, 1, 1, 0}};
    for (int s = 0; s < RGS_LENGTH(shapes); s++)
        for (int p = 0; p < RGS_LENGTH(penalties); p++) {
            dataset *set = dataset_union(shapes[s]);
            assert_at_most(solve_and_audit(set, set, penalties[p], "").violation, 5e-4);
            dataset_free(set);
        }
}

static void takes_a_separate_dictionary(void **state)
{
    dataset *set = dataset_union((union_shape){3, 4, 40, {150, 20}, 0.2, 0, 0, 4});
    dataset *atoms = dataset_rows(set, NULL, 45);
    assert_at_most(solve_and_audit(set, atoms, (penalty){20, 0.1, 1, 0}, "").violation, 5e-4);

    dataset *narrower = dataset_view(atoms, 0);
    rogsure_sparse *w[2];
    assert_refused(rogsure_coefficients(set->data, narrower->data, NULL, w, 2, NULL),
                   ROGSURE_ERROR_ARGUMENT, "2 views, but the dictionary has 1");
    assert_refused(rogsure_coefficients(set->data, NULL, NULL, w, 1, NULL), ROGSURE_ERROR_ARGUMENT,
                   "must have length 2");
    dataset_free(narrower);
    dataset_free(atoms);
    dataset_free(set);
}

/* Theorem 1 of Ghanem et al. */
static void never_links_independent_subspaces(void **state)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        dataset *set = dataset_union((union_shape){4, 3, 30, {40, 30}, 0, 0, 0, seed});
        assert_true(solve_and_audit(set, set, (penalty){100, 0, 0, 0}, "method=jssc").crossing ==
                    0);
        dataset_free(set);
    }
}

static void rosure_solves_each_view_alone(void **state)
{
    dataset *set = dataset_noisy_fixture(), *single = dataset_view(set, 0);
    rogsure_sparse *both[2], *alone;
    solve(set, set, (penalty){10, 0.1, 0, 0}, "method=rosure", both);
    solve(single, single, (penalty){10, 0, 0, 0}, "", &alone);
    const size_t entries = (size_t)rgs_sparse_entries(alone);
    assert_int_equal(rgs_sparse_entries(both[0]), entries);
    assert_memory_equal(both[0]->indices, alone->indices, entries * sizeof(int32_t));
    assert_memory_equal(both[0]->values, alone->values, entries * sizeof(double));
    rogsure_sparse_free(both[0]);
    rogsure_sparse_free(both[1]);
    rogsure_sparse_free(alone);
    dataset_free(single);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reaches_the_reference_objectives),
        cmocka_unit_test(is_optimal_on_random_problems),
        cmocka_unit_test(takes_a_separate_dictionary),
        cmocka_unit_test(never_links_independent_subspaces),
        cmocka_unit_test(rosure_solves_each_view_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
