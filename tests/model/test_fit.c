/* The fit's interface: every method, what a model holds, callbacks and bad input. */
#include <fenv.h>

#include "core/numbers.h"
#include "linalg/sparse.h"
#include "linalg/vector.h"
#include "support/fitting.h"

static dataset *small_union(void)
{
    return dataset_union((union_shape){3, 3, 20, {20, 15}, 0.02, 0, 0, 1});
}

static void every_method_and_solver_finds_subspaces(void **state)
{
    const char *const options[] = {"",
                                   "method=rosure",
                                   "method=jssc",
                                   "fusion=product",
                                   "solver=admm",
                                   "solver=admm method=rosure",
                                   "solver=admm method=jssc",
                                   "preset=paper",
                                   "preset=paper method=rosure",
                                   "pca=12,10",
                                   "view_weights=0,2"};
    dataset *set = dataset_union((union_shape){3, 3, 40, {40, 30}, 0, 0, 0, 1});
    for (int i = 0; i < RGS_LENGTH(options); i++)
        if (fit_accuracy(set, options[i]) < 1)
            fail_msg("'%s' mislabels samples", options[i]);
    dataset_free(set);
}

/* Only the first view tells the classes apart, and it lies far from the origin. */
static void baselines_join_views_in_their_own_units(void **state)
{
    dataset *set = small_union();
    for (int64_t i = 0; i < set->samples; i++) {
        rgs_row(&set->view[0], i)[0] += 1e9 + 20 * set->truth[i];
        rgs_dscale(1e-3, rgs_row(&set->view[1], i), set->view[1].columns);
    }
    const char *const options[] = {"method=kmeans", "method=gmm", "method=hca", "method=hca pca=2"};
    for (int i = 0; i < RGS_LENGTH(options); i++)
        assert_true(fit_accuracy(set, options[i]) == 1);
    rogsure_model *model = fit_set(set, "method=kmeans");
    const rogsure_sparse *affinity;
    assert_refused(rogsure_model_affinity(model, &affinity), ROGSURE_ERROR_ARGUMENT, "no affinity");
    rogsure_model_free(model);
    dataset_free(set);
}

static void coefficients_explain_the_callers_rows(void **state)
{
    dataset *set = dataset_union((union_shape){3, 3, 20, {20, 15}, 0, 0, 0, 2});
    rogsure_model *model = fit_set(set, "geometry=plain");
    for (int64_t t = 0; t < set->views; t++) {
        const rogsure_sparse *w;
        assert_ok(rogsure_model_coefficients(model, t, &w));
        const int64_t m = set->view[t].columns;
        for (int64_t i = 0; i < set->samples; i++) {
            double *residual = rgs_row(&set->view[t], i);
            for (int64_t e = w->offsets[i]; e < w->offsets[i + 1]; e++) {
                assert_true(w->indices[e] != i &&
                            (e == w->offsets[i] || w->indices[e] > w->indices[e - 1]));
                rgs_daxpy(-w->values[e], rgs_row(&set->clean[t], w->indices[e]), residual, m);
            }
            assert_at_most(sqrt(rgs_ddot(residual, residual, m)), 0.1);
        }
    }
    const rogsure_sparse *affinity;
    assert_ok(rogsure_model_affinity(model, &affinity));
    for (int64_t i = 0; i < set->samples; i++) {
        double within = 0, across = 0;
        for (int64_t e = affinity->offsets[i]; e < affinity->offsets[i + 1]; e++)
            *(set->truth[affinity->indices[e]] == set->truth[i] ? &within : &across) +=
                affinity->values[e];
        assert_true(within > 10 * across);
    }
    assert_true(reported(model, "converged", 0) == 1);
    assert_int_equal(labels_of(model)[0], 0);
    rogsure_model_free(model);
    dataset_free(set);
}

static void refuses_fit(const dataset *set, const char *options, rogsure_status status,
                        const char *words)
{
    rogsure_config *config = make_config("%s", options);
    rogsure_model *model;
    assert_refused(rogsure_fit(set->data, config, &model), status, words);
    assert_null(model);
    rogsure_config_free(config);
}

static void bad_input_is_named(void **state)
{
    dataset *set = small_union(), *empty = dataset_create(5, 1);
    rogsure_model *model;
    assert_refused(rogsure_fit(NULL, NULL, &model), ROGSURE_ERROR_ARGUMENT, "data is NULL");
    assert_refused(rogsure_fit(set->data, NULL, NULL), ROGSURE_ERROR_ARGUMENT, "model is NULL");
    refuses_fit(empty, "", ROGSURE_ERROR_ARGUMENT, "number of views is 0");
    dataset_add_view(empty, 10);
    refuses_fit(empty, "", ROGSURE_ERROR_DATA, "no sample is usable");
    refuses_fit(set, "clusters=61", ROGSURE_ERROR_OPTION, "61, but there are only 60");
    refuses_fit(set, "method=kmeans", ROGSURE_ERROR_OPTION, "set option 'clusters'");
    refuses_fit(set, "pca=1,2,3", ROGSURE_ERROR_OPTION, "3 values, but there are 2 views");
    refuses_fit(set, "pca=16", ROGSURE_ERROR_OPTION, "16 components of view 1");
    refuses_fit(set, "view_weights=0", ROGSURE_ERROR_DATA, "no view is usable");
    refuses_fit(set, "solver=admm memory_limit=1000", ROGSURE_ERROR_TOO_LARGE, "memory_limit");

    model = fit_set(set, "");
    int32_t labels[60];
    const rogsure_sparse *w;
    assert_refused(rogsure_model_labels(model, labels, 59), ROGSURE_ERROR_ARGUMENT, "length 60");
    assert_refused(rogsure_model_coefficients(model, 2, &w), ROGSURE_ERROR_ARGUMENT, "view 2");
    rogsure_model_free(model);

    rgs_row(&set->view[1], 17)[4] = -INFINITY;
    refuses_fit(set, "", ROGSURE_ERROR_DATA, "view 1, row 17, column 4");
    dataset_free(empty);
    dataset_free(set);
}

static void tiny_inputs_get_every_cluster(void **state)
{
    const char *const methods[] = {"",           "method=rosure", "method=jssc", "method=kmeans",
                                   "method=gmm", "method=hca"};
    for (int64_t n = 1; n <= 6; n++)
        for (int64_t m = 1; m <= 40; m += 13) {
            dataset *set = dataset_union((union_shape){n, 1, 1, {m}, 0.5, 0, 0, (uint64_t)n});
            for (set->classes = 1; set->classes <= n; set->classes++)
                for (int i = 0; i < RGS_LENGTH(methods); i++) {
                    rogsure_model *model = fit_set(set, methods[i]);
                    unsigned used = 0;
                    for (int64_t s = 0; s < n; s++)
                        used |= 1U << (labels_of(model)[s] + 1);
                    if (used != (2U << set->classes) - 2)
                        fail_msg("'%s', n %d, m %d, k %d", methods[i], (int)n, (int)m,
                                 (int)set->classes);
                    rogsure_model_free(model);
                }
            dataset_free(set);
        }
}

static void equal_samples_are_one_cluster(void **state)
{
    dataset *set = small_union(), *equal = dataset_rows(set, (const int32_t[10]){0}, 10);
    rogsure_model *model = fit_set(equal, "clusters=auto");
    assert_memory_equal(labels_of(model), (const int32_t[10]){0}, 10 * sizeof(int32_t));
    refuses_fit(equal, "clusters=2", ROGSURE_ERROR_OPTION, "only 1 distinct");
    rogsure_model_free(model);
    dataset_free(equal);
    dataset_free(set);
}

static void leaves_floating_point_traps_as_they_were(void **state)
{
    dataset *set = small_union();
    set->view[0].values[7] = NAN;
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    assert_int_equal(feclearexcept(FE_ALL_EXCEPT), 0);
    if (feenableexcept(traps) < 0)
        skip(); /* this processor cannot trap */
    rogsure_model *model = fit_set(set, "threads=2");
    assert_int_equal(fedisableexcept(traps), traps);
    assert_int_equal(fetestexcept(traps), 0);
    rogsure_model_free(model);
    dataset_free(set);
}

static void check_cut(const rogsure_sparse *graph, const rogsure_model *model, const dataset *set)
{
    rogsure_config *config = make_config("clusters=%d cut=%s", (int)set->classes,
                                         rogsure_report_text(report_of(model), "cut"));
    RGS_SCRATCH(memory);
    int32_t *labels = RGS_ALLOC(&memory, int32_t, set->samples);
    assert_ok(rogsure_spectral_cluster(graph, config, labels, set->samples, NULL));
    assert_memory_equal(labels, labels_of(model), (size_t)set->samples * sizeof *labels);
    rogsure_config_free(config);
}

/* On clusters that overlap, where any other graph or order of work would move labels. */
static void the_single_steps_give_the_labels_of_a_fit(void **state)
{
    dataset *set = dataset_union((union_shape){6, 5, 120, {8, 140}, 3, 0, 0, 0});
    const rogsure_sparse *graph, *w[2];
    rogsure_model *model = fit_set(set, "geometry=cloud proposal=graph");
    assert_ok(rogsure_model_affinity(model, &graph));
    check_cut(graph, model, set);
    rogsure_model_free(model);

    model = fit_set(set, "affinity=refined edges=15");
    rogsure_config *config = make_config("affinity=refined edges=15");
    rogsure_sparse *fused, *affinity;
    for (int t = 0; t < 2; t++)
        assert_ok(rogsure_model_coefficients(model, t, &w[t]));
    assert_ok(rogsure_fuse(w, 2, config, &fused));
    assert_ok(rogsure_affinity(fused, config, &affinity));
    check_cut(affinity, model, set);
    rogsure_sparse_free(affinity);
    rogsure_sparse_free(fused);
    rogsure_config_free(config);
    rogsure_model_free(model);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_single_steps_give_the_labels_of_a_fit),
        cmocka_unit_test(every_method_and_solver_finds_subspaces),
        cmocka_unit_test(baselines_join_views_in_their_own_units),
        cmocka_unit_test(coefficients_explain_the_callers_rows),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(tiny_inputs_get_every_cluster),
        cmocka_unit_test(equal_samples_are_one_cluster),
        cmocka_unit_test(leaves_floating_point_traps_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
