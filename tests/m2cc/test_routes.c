/* The low-rank route against the exact one, and the eigensolver that both use. */
#include "fixture.h"

#include <sys/resource.h>

#include "m2cc/kernels.h"
#include "m2cc/krylov.h"

static double number(fitted f, const char *name)
{
    double value;
    assert_ok(rogsure_report_number(f.report, name, &value));
    return value;
}

static void low_rank_agrees_with_exact(void **state)
{
    dataset *all = mixed_signals(1130, 2), *train = dataset_rows(all, NULL, 1030);
    const fitted exact = fit(train, "m2cc_components=4 m2cc_route=exact");
    const fitted low = fit(train, "m2cc_components=4");
    assert_string_equal(rogsure_report_text(exact.report, "m2cc_route"), "exact");
    assert_string_equal(rogsure_report_text(low.report, "m2cc_route"), "low-rank");
    assert_null(rogsure_report_warning(low.report, 0));
    assert_at_most(number(low, "eigenvalue_error"), 2e-4);
    assert_all_near(low.eigenvalues, exact.eigenvalues, 4, number(low, "eigenvalue_error"));
    assert_all_near(summed(low, all).values, summed(exact, all).values, 4 * all->samples, 1e-4);
    release(exact);
    release(low);
    dataset_free(train);
    dataset_free(all);
}

static void means_within_groups_are_near_those_over_all_pairs(void **state)
{
    RGS_CONTEXT(context, NULL);
    dataset *set = mixed_signals(900, 1);
    const rgs_points points = rgs_points_around(&set->memory, set->view[0]);
    double anchor[5] = {0}, weights[2][RGS_KERNEL_KINDS];
    rgs_kernel_sum sums[2];
    for (int s = 0; s < 2; s++) {
        sums[s] = (rgs_kernel_sum){7, RGS_KERNEL_KINDS, weights[s], NAN, 3, anchor};
        rgs_points_measure(&sums[s], &points);
        assert_ok(rgs_calibrate_kernels(&context, &points, s ? 290 : 900, true, &sums[s]));
    }
    assert_near(sums[1].width / sums[0].width, 1, 0.005);
    for (int kind = 0; kind < RGS_KERNEL_KINDS; kind++)
        assert_near(weights[1][kind] / weights[0][kind], 1, 0.01);
    dataset_free(set);
}

static void a_rank_that_matters_is_reported(void **state)
{
    dataset *set = mixed_signals(200, 3);
    const fitted exact = fit(set, "m2cc_components=6");
    const fitted cut = fit(set, "m2cc_components=6 m2cc_rank=7");
    assert_non_null(strstr(rogsure_report_warning(cut.report, 0), "Raise m2cc_rank"));
    assert_at_least(exact.eigenvalues[5] - cut.eigenvalues[5], 0.01);
    assert_all_near(cut.eigenvalues, exact.eigenvalues, 6, number(cut, "eigenvalue_error"));
    release(exact);
    release(cut);
    dataset_free(set);
}

static int64_t saved_size(int64_t n)
{
    dataset *set = mixed_signals(n, 2);
    fitted f = {0};
    int64_t size;
    assert_ok(try_fit(set, NULL, "m2cc_components=3 m2cc_rank=20", &f));
    assert_ok(rogsure_m2cc_save_memory(f.model, NULL, 0, &size));
    release(f);
    dataset_free(set);
    return size;
}

static void a_saved_model_does_not_grow_with_n(void **state)
{
    assert_int_equal(saved_size(100), saved_size(1500));
}

static double peak_bytes(void)
{
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return 1024 * (double)usage.ru_maxrss;
}

/* One n x n matrix would take 3.2 GB. The allowance is for a sanitizer's quarantine. */
static void nothing_is_n_by_n(void **state)
{
    dataset *set = mixed_signals(20000, 2);
    const fitted f = fit(set, "m2cc_method=kcca m2cc_components=2 m2cc_rank=24 m2cc_width=1 "
                              "m2cc_scaling=literal memory_limit=1e8");
    assert_at_least(f.correlations[1], 0.95);
    assert_at_most(peak_bytes(), 8e8);
    fitted refused = {0};
    assert_refused(try_fit(set, NULL, "m2cc_route=exact memory_limit=1e9", &refused),
                   ROGSURE_ERROR_TOO_LARGE, "memory_limit");
    release(f);
    dataset_free(set);
}

static void threads_change_nothing(void **state)
{
    dataset *set = mixed_signals(250, 2);
    const fitted one = fit(set, "m2cc_components=3 threads=1");
    const fitted three = fit(set, "m2cc_components=3 threads=3");
    assert_all_near(summed(one, set).values, summed(three, set).values, 750, 0);
    release(one);
    release(three);
    dataset_free(set);
}

enum { ORDER = 300, COPIES = 12, WANTED = 14 };

/* Few distinct values, so the Krylov space closes before it has every copy. */
static double diagonal_entry(int64_t j)
{
    return j < COPIES ? 3 : 1 + (double)(j % 20) / 20;
}

static rogsure_status apply_diagonal(rgs_context *context, const void *self, const rgs_matrix *rows,
                                     double *images)
{
    for (int64_t e = 0; e < rows->rows * ORDER; e++)
        images[e] = rows->values[e] * diagonal_entry(e % ORDER);
    return ROGSURE_OK;
}

static void every_copy_of_an_eigenvalue_is_found(void **state)
{
    RGS_CONTEXT(context, NULL);
    double values[WANTED], vectors[WANTED * ORDER];
    assert_ok(rgs_krylov_eigenpairs(&context, &(rgs_operator){ORDER, apply_diagonal, NULL}, values,
                                    &(rgs_matrix){WANTED, ORDER, vectors}));
    for (int c = 0; c < WANTED; c++)
        assert_near(values[c], c < COPIES ? 3 : 1.95, 1e-10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_n_by_n),
        cmocka_unit_test(low_rank_agrees_with_exact),
        cmocka_unit_test(means_within_groups_are_near_those_over_all_pairs),
        cmocka_unit_test(a_rank_that_matters_is_reported),
        cmocka_unit_test(a_saved_model_does_not_grow_with_n),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(every_copy_of_an_eigenvalue_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
