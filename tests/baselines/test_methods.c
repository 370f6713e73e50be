#include "baselines/baselines.h"
#include "core/numbers.h"
#include "support/check.h"

enum { SAMPLES = 600, FEATURES = 36 };

typedef rogsure_status (*method)(const rogsure_data *, const rogsure_config *, int32_t *, int64_t,
                                 rogsure_report **);
static const method methods[] = {rogsure_kmeans, rogsure_gmm, rogsure_hca};

/* Uniform noise, with class c moved by `gap` along feature c. */
static dataset *boxes(int64_t samples, int64_t features, double gap, double unit)
{
    dataset *set = dataset_create(samples, 3);
    const rgs_matrix *x = dataset_add_view(set, features);
    const rgs_matrix noise = fixture_draw(&set->memory, &(uint64_t){7}, features, samples);
    for (int64_t i = 0; i < samples; i++) {
        set->truth[i] = (int32_t)(i % 3);
        for (int64_t j = 0; j < features; j++)
            rgs_row(x, i)[j] = unit * (rgs_row(&noise, i)[j] + (j == i % 3 ? gap : 0));
    }
    return set;
}

static int32_t labels[SAMPLES];

static rogsure_report *run(method call, const dataset *set, int64_t clusters, const char *options)
{
    rogsure_config *config = make_config("clusters=%d %s", (int)clusters, options);
    rogsure_report *report;
    assert_ok(call(set->data, config, labels, set->samples, &report));
    rogsure_config_free(config);
    return report;
}

static const double *entry(const rogsure_report *report, const char *name)
{
    const double *values;
    int64_t rows, columns;
    assert_ok(rogsure_report_matrix(report, name, &values, &rows, &columns));
    return values;
}

static double accuracy(const dataset *set)
{
    double share;
    assert_ok(rogsure_accuracy(set->truth, labels, set->samples, &share));
    return share;
}

static void kmeans_matches_scikit_learn(void **state)
{
    dataset *set = boxes(SAMPLES, FEATURES, 3, 1);
    rogsure_report *report = run(rogsure_kmeans, set, 3, "");
    assert_near(*entry(report, "inertia"), 7153.69638826, 1e-6);
    assert_near(entry(report, "centroids")[labels[0] * FEATURES], 3.06644840799, 1e-9);
    rogsure_report_free(report);
    dataset_free(set);
}

/* Distances between long rows are not taken from a product. */
static void kmeans_separates_long_rows(void **state)
{
    dataset *set = boxes(SAMPLES, 150, 3, 1);
    rogsure_report_free(run(rogsure_kmeans, set, 3, ""));
    assert_at_least(accuracy(set), 0.99);
    dataset_free(set);
}

/* The classes of the last two cases overlap, so EM stops a little short of the optimum. */
static void gmm_matches_scikit_learn(void **state)
{
    const struct {
        const char *options;
        int64_t features;
        double gap, likelihood, variance, tolerance;
    } cases[] = {
        {"covariance=full", 36, 4, -30.563736, 0.001801296, 1e-06},
        {"covariance=diagonal", 36, 4, -32.2507444, 0.30111, 1e-06},
        {"covariance=full", 4, 1.8, -4.46769328, 0.05299534, 0.002},
        {"covariance=diagonal", 4, 1.8, -4.48998686, 0.3183249, 0.002},
    };
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++) {
        dataset *set = boxes(SAMPLES, cases[c].features, cases[c].gap, 1);
        rogsure_report *report = run(rogsure_gmm, set, 3, cases[c].options);
        const int64_t m = cases[c].features, size = c % 2 ? m : m * m;
        assert_near(*entry(report, "log_likelihood"), cases[c].likelihood, cases[c].tolerance);
        assert_near(entry(report, "covariances")[labels[0] * size + 1], cases[c].variance,
                    10 * cases[c].tolerance);
        assert_near(entry(report, "mixture_weights")[0], 1.0 / 3, 10 * cases[c].tolerance);
        assert_true(*entry(report, "converged") == 1);
        rogsure_report_free(report);
        dataset_free(set);
    }
}

static void the_mixture_reproduces_its_likelihood(void **state)
{
    dataset *set = boxes(SAMPLES, FEATURES, 2, 1e5);
    rogsure_config *config = make_config("method=gmm");
    RGS_CONTEXT(context, config);
    rgs_mixture mixture;
    const rgs_matrix copy = {
        SAMPLES, FEATURES,
        RGS_CLONE(&set->memory, double, set->view[0].values, (SAMPLES) * (FEATURES))};
    assert_ok(rgs_baseline(&context, RGS_METHOD_GMM, &copy, 3, &set->memory, labels, &mixture));
    static double work[2 * SAMPLES * FEATURES], densities[SAMPLES][3];
    rgs_mixture_log_densities(RGS_ISA_BASELINE, &mixture, set->view[0].values, SAMPLES, work,
                              densities[0]);
    double sum = 0;
    for (int64_t i = 0; i < SAMPLES; i++)
        sum += log(exp(densities[i][0]) + exp(densities[i][1]) + exp(densities[i][2]));
    assert_near(sum / SAMPLES, *entry(context.report, "log_likelihood"), 1e-9);
    rogsure_config_free(config);
    dataset_free(set);
}

/* The checksum is the sum of the linkage matrix with row t weighted by t + 1. */
static void hca_matches_scipy(void **state)
{
    const struct {
        const char *options;
        double checksum, accuracy;
    } cases[] = {
        {"linkage=complete", 274238360.99232, 536 / 600.0},
        {"linkage=single", 283057429.93151, 202 / 600.0},
        {"linkage=average", 270917668.66180, 521 / 600.0},
        {"linkage=ward", 274534772.38114, 520 / 600.0},
    };
    dataset *set = boxes(SAMPLES, 4, 1.5, 1);
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++) {
        rogsure_report *report = run(rogsure_hca, set, 3, cases[c].options);
        const double *row = entry(report, "merges");
        double checksum = 0;
        for (int t = 1; t < SAMPLES; t++, row += 4)
            checksum += t * (row[0] + row[1] + row[2] + row[3]);
        assert_near(checksum, cases[c].checksum, 1e-4);
        assert_near(accuracy(set), cases[c].accuracy, 1e-9);
        rogsure_report_free(report);
    }
    dataset_free(set);
}

/* Features that are zero change no distance, but enough of them change the algorithm. */
static void single_linkage_is_the_same_on_long_rows(void **state)
{
    dataset *set = boxes(101, 5, 1, 1);
    rogsure_report *narrow = run(rogsure_hca, set, 3, "linkage=single");
    dataset_add_view(set, 70);
    rogsure_report *wide = run(rogsure_hca, set, 3, "linkage=single");
    for (int64_t i = 0; i < 4 * (set->samples - 1); i++)
        assert_near(entry(narrow, "merges")[i], entry(wide, "merges")[i], 1e-9);
    rogsure_report_free(narrow);
    rogsure_report_free(wide);
    dataset_free(set);
}

static void units_threads_and_instructions_do_not_matter(void **state)
{
    const double units[] = {1, 1e-150, 1e150};
    const char *const options[] = {"threads=1", "threads=3 instructions=baseline",
                                   "instructions=avx2"};
    for (int m = 0; m < 3; m++) {
        int32_t first[SAMPLES];
        for (int u = 0; u < 3; u++) {
            dataset *set = boxes(SAMPLES, 4, 1.5, units[u]);
            rogsure_report_free(run(methods[m], set, 3, options[u]));
            if (u == 0)
                memcpy(first, labels, sizeof first);
            assert_memory_equal(labels, first, sizeof first);
            dataset_free(set);
        }
    }
}

static void degenerate_input(void **state)
{
    dataset *one = boxes(1, 1, 0, 1), *three = boxes(3, 5, 0, 1), *equal = boxes(9, 2, 0, 0);
    for (int m = 0; m < 3; m++) {
        rogsure_report_free(run(methods[m], one, 1, ""));
        assert_int_equal(labels[0], 0);
        rogsure_report_free(run(methods[m], three, 1, ""));
        assert_int_equal(labels[0] | labels[1] | labels[2], 0);
        rogsure_report_free(run(methods[m], three, 3, ""));
        assert_true(accuracy(three) == 1);
        rogsure_report *report = run(methods[m], equal, 3, "");
        if (methods[m] != rogsure_hca)
            assert_string_equal(rogsure_report_warning(report, 0),
                                "only 1 of the 3 clusters have samples");
        assert_true(*entry(report, "converged") == 1);
        rogsure_report_free(report);
    }
    dataset_free(one);
    dataset_free(three);
    dataset_free(equal);
}

static void the_iteration_limit_is_reported(void **state)
{
    dataset *set = boxes(SAMPLES, 4, 0, 1);
    for (int m = 0; m < 2; m++) {
        rogsure_report *report = run(methods[m], set, 3, "baseline_iterations=1");
        assert_true(*entry(report, "converged") == 0);
        rogsure_report_free(report);
    }
    dataset_free(set);
}

static int32_t cancel(void *user)
{
    return 1;
}

static void bad_input_is_refused(void **state)
{
    dataset *set = boxes(30, 4, 3, 1);
    rogsure_config *config = make_config("clusters=3 memory_limit=100");
    assert_refused(rogsure_gmm(set->data, config, labels, 30, NULL), ROGSURE_ERROR_TOO_LARGE, "MB");
    assert_refused(rogsure_hca(set->data, config, labels, 30, NULL), ROGSURE_ERROR_TOO_LARGE, "MB");
    assert_ok(rogsure_config_set(config, "memory_limit", "auto"));
    assert_ok(rogsure_config_on_cancel(config, cancel, NULL));
    for (int m = 0; m < 3; m++) {
        const method call = methods[m];
        double *x = set->view[0].values;
        assert_refused(call(NULL, config, labels, 30, NULL), ROGSURE_ERROR_ARGUMENT,
                       "data is NULL");
        assert_refused(call(set->data, config, labels, 29, NULL), ROGSURE_ERROR_ARGUMENT, "29");
        assert_refused(call(set->data, NULL, labels, 30, NULL), ROGSURE_ERROR_OPTION, "clusters");
        x[0] = 1.5e308;
        x[4] = -1.5e308;
        assert_refused(call(set->data, config, labels, 30, NULL), ROGSURE_ERROR_DATA, "overflow");
        x[4] = NAN;
        assert_refused(call(set->data, config, labels, 30, NULL), ROGSURE_ERROR_DATA, "row 1");
        x[0] = x[4] = 0;
        assert_refused(call(set->data, config, labels, 30, NULL), ROGSURE_ERROR_CANCELLED,
                       "cancel");
    }
    rogsure_config_free(config);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kmeans_matches_scikit_learn),
        cmocka_unit_test(kmeans_separates_long_rows),
        cmocka_unit_test(gmm_matches_scikit_learn),
        cmocka_unit_test(the_mixture_reproduces_its_likelihood),
        cmocka_unit_test(hca_matches_scipy),
        cmocka_unit_test(single_linkage_is_the_same_on_long_rows),
        cmocka_unit_test(units_threads_and_instructions_do_not_matter),
        cmocka_unit_test(degenerate_input),
        cmocka_unit_test(the_iteration_limit_is_reported),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
