/* What the defaults must reach, given only the views and the number of clusters. */
#include <sys/resource.h>

#include "core/numbers.h"
#include "core/random.h"
#include "support/fitting.h"

static void check_union(union_shape shape, double least)
{
    for (shape.seed = 0; shape.seed < 3; shape.seed++) {
        dataset *set = dataset_union(shape);
        assert_at_least(fit_accuracy(set, ""), least);
        dataset_free(set);
    }
}

/* First, while the process has not yet needed more for anything else. */
static void twenty_thousand_samples_fit_in_300_megabytes(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* the sanitizer's own memory would count */
#endif
    dataset *set = dataset_union((union_shape){10, 6, 2000, {60, 40}, 0.5, 0, 0, 0});
    assert_at_least(fit_accuracy(set, "threads=2"), 0.999);
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    assert_at_most((double)usage.ru_maxrss * 1024, 300e6);
    dataset_free(set);
}

static void separates_crowded_subspaces(void **state)
{
    check_union((union_shape){5, 6, 300, {9}, 0, 0, 0, 0}, 0.95);
}

static void separates_thinly_sampled_subspaces(void **state)
{
    check_union((union_shape){5, 5, 10, {30}, 0, 0, 0, 0}, 0.98);
}

/* All three lie on one ray from the origin, where directions alone cannot tell them apart. */
static void separates_blobs(void **state)
{
    for (int64_t m = 1; m <= 27; m *= 3) {
        dataset *set = dataset_create(450, 3);
        const rgs_matrix *view = dataset_add_view(set, m);
        rgs_random random = {(uint64_t)m};
        for (int64_t i = 0; i < set->samples; i++) {
            set->truth[i] = (int32_t)rgs_random_below(&random, 3);
            for (int64_t j = 0; j < m; j++)
                rgs_row(view, i)[j] =
                    (1 + set->truth[i]) * 8 / sqrt((double)m) + rgs_random_normal(&random);
        }
        assert_at_least(fit_accuracy(set, ""), 0.98);
        dataset_free(set);
    }
}

static void clusters_the_suite(void **state)
{
    /* The best of scikit-learn's k-means and spectral clustering, EnSC and SSC-OMP on each set. */
    const double best_peer[SUITE_SIZE] = {0.7751, 0.9816, 0.8992, 0.7778, 0.6891, 0.9665,
                                          0.7996, 0.9529, 0.8944, 0.7857, 0.8825, 0.7677,
                                          0.6967, 0.5970, 0.7758, 0.8024};
    double mean = 0;
    for (int i = 0; i < SUITE_SIZE; i++) {
        dataset *set = real_set_or_skip(suite_names[i], 0);
        const double accuracy = fit_accuracy(set, "");
        dataset_free(set);
        if (accuracy < best_peer[i] - 0.08)
            fail_msg("%s: %.3f", suite_names[i], accuracy);
        if (strcmp(suite_names[i], "handwritten") == 0)
            assert_at_least(accuracy, 0.93);
        mean += accuracy / SUITE_SIZE;
    }
    assert_at_least(mean, 0.83);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twenty_thousand_samples_fit_in_300_megabytes),
        cmocka_unit_test(separates_crowded_subspaces),
        cmocka_unit_test(separates_thinly_sampled_subspaces),
        cmocka_unit_test(separates_blobs),
        cmocka_unit_test(clusters_the_suite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
