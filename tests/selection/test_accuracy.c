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

/* Together they have so low a rank that they could pass for tracked points. */
static void separates_a_few_planes(void **state)
{
    check_union((union_shape){2, 2, 50, {26}, 0.01, 0, 0, 0}, 1);
    check_union((union_shape){3, 2, 200, {30, 20}, 0, 0, 0, 0}, 1);
}

static void separates_thinly_sampled_subspaces(void **state)
{
    check_union((union_shape){5, 5, 10, {30}, 0, 0, 0, 0}, 0.98);
}

/* Unit Gaussians, `spacing` apart along the diagonal. `sizes` ends at the first 0. */
static dataset *blobs_in_line(const int64_t *sizes, int64_t features, double spacing)
{
    int64_t n = 0, k = 0;
    while (sizes[k] > 0)
        n += sizes[k++];
    dataset *set = dataset_create(n, k);
    const rgs_matrix *view = dataset_add_view(set, features);
    rgs_random random = {(uint64_t)features};
    for (int32_t c = 0, i = 0; c < k; c++)
        for (int64_t member = 0; member < sizes[c]; member++, i++) {
            set->truth[i] = c;
            for (int64_t j = 0; j < features; j++)
                rgs_row(view, i)[j] =
                    (c - 1) * spacing / sqrt((double)features) + rgs_random_normal(&random);
        }
    return set;
}

static void check_and_free(dataset *set, const char *options, double least)
{
    assert_at_least(fit_accuracy(set, options), least);
    dataset_free(set);
}

/* Directions alone cannot tell these apart, and the outer ones can explain the inner ones. */
static void separates_blobs_in_a_line(void **state)
{
    const int64_t sizes[][7] = {{150, 150, 150}, {40, 40, 40, 40, 40, 40}, {30, 400, 60}};
    for (int64_t s = 0; s < RGS_LENGTH(sizes); s++)
        for (int64_t m = 2; m <= 250; m *= 5) {
            check_and_free(blobs_in_line(sizes[s], m, 12), "", 1);
            check_and_free(blobs_in_line(sizes[s], m, 12), "clusters=auto", 1);
        }
}

static void does_not_halve_a_large_blob_that_touches_small_ones(void **state)
{
    check_and_free(blobs_in_line((int64_t[]){200, 1000, 100, 0}, 2, 5.5), "", 0.98);
}

/* Unit Gaussians whose centres are about `distance` apart in random directions. */
static dataset *scattered_blobs(int64_t n, int64_t features, int64_t k, double distance,
                                uint64_t seed)
{
    dataset *set = dataset_create(n, k);
    const rgs_matrix *view = dataset_add_view(set, features);
    rgs_random random = rgs_random_stream(seed, 0);
    for (int64_t j = 0; j < features; j++)
        for (int32_t c = 0; c < k; c++) {
            const double centre =
                distance * rgs_random_normal(&random) / sqrt(2.0 * (double)features);
            for (int64_t i = c; i < n; i += k) {
                set->truth[i] = c;
                rgs_row(view, i)[j] = centre + rgs_random_normal(&random);
            }
        }
    return set;
}

/* Neighbours hardly show these groups, and k-means is the method made for them. */
static void keeps_up_with_kmeans_on_overlapping_blobs(void **state)
{
    const struct {
        int64_t samples, features, clusters;
        double distance;
    } cases[] = {{300, 100, 3, 4.5}, {900, 100, 3, 3.5}, {800, 40, 8, 4.5},
                 {500, 400, 5, 6},   {500, 20, 3, 3},    {3000, 50, 4, 4.5}};
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++)
        for (uint64_t seed = 0; seed < 3; seed++) {
            dataset *set = scattered_blobs(cases[c].samples, cases[c].features, cases[c].clusters,
                                           cases[c].distance, seed);
            check_and_free(set, "", fit_accuracy(set, "method=kmeans") - 0.05);
        }
}

static void the_refined_cut_does_not_collapse_in_a_noisy_graph(void **state)
{
    check_and_free(scattered_blobs(500, 400, 5, 6, 0), "geometry=cloud cut=refined", 0.7);
}

static void keeps_a_view_whose_classes_show_in_a_few_strong_features(void **state)
{
    dataset *set = scattered_blobs(90, 10, 3, 8, 0);
    const rgs_matrix *view = dataset_add_view(set, 300);
    rgs_random random = rgs_random_stream(1, 0);
    for (int64_t i = 0; i < view->rows; i++)
        for (int64_t j = 0; j < view->columns; j++)
            rgs_row(view, i)[j] = j < 2 ? 20 * (set->truth[i] == j) + 4 * rgs_random_normal(&random)
                                        : rgs_random_normal(&random);
    rogsure_model *model = fit_set(set, "");
    assert_near(reported(model, "view_weights", 1), 1, 0);
    rogsure_model_free(model);
    dataset_free(set);
}

static void separates_concentric_rings(void **state)
{
    dataset *set = dataset_create(1000, 2);
    const rgs_matrix *view = dataset_add_view(set, 2);
    rgs_random random = {1};
    for (int64_t i = 0; i < set->samples; i++) {
        set->truth[i] = (int32_t)(i % 2);
        const double radius = 1 + set->truth[i] + 0.08 * rgs_random_normal(&random);
        rgs_row(view, i)[0] = radius * cos((double)i);
        rgs_row(view, i)[1] = radius * sin((double)i);
    }
    check_and_free(set, "", 1);
}

static void keeps_a_subspace_with_one_percent_of_the_samples(void **state)
{
    dataset *set = dataset_union((union_shape){3, 5, 700, {30}, 0.02, 0, 0, 0});
    int32_t rows[2100], count = 0;
    for (int32_t i = 0, rare = 0; i < set->samples; i++)
        if (set->truth[i] > 0 || rare++ < 14)
            rows[count++] = i;
    check_and_free(dataset_rows(set, rows, count), "", 1);
    dataset_free(set);
}

static void separates_subspaces_of_high_dimension(void **state)
{
    check_union((union_shape){4, 30, 100, {100}, 0.02, 0, 0, 0}, 0.99);
}

/* Its species form a few families, and no eigenvalue stands far from the next. */
static void counts_and_trusts_a_hundred_kinds_of_leaf(void **state)
{
    dataset *set = real_set_or_skip("leaves100", 0);
    rogsure_model *given = fit_set(set, ""), *estimated = fit_set(set, "clusters=auto");
    assert_false(warns_of(given, "no gap") || warns_of(given, "overlap"));
    assert_near(reported(estimated, "clusters", 0), 100, 10);
    rogsure_model_free(given);
    rogsure_model_free(estimated);
    dataset_free(set);
}

static void warns_when_clusters_overlap(void **state)
{
    dataset *set = blobs_in_line((int64_t[]){100, 100, 100, 0}, 10, 1);
    rogsure_model *model = fit_set(set, "");
    assert_true(warns_of(model, "overlap"));
    rogsure_model_free(model);
    dataset_free(set);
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
        if (accuracy < best_peer[i] - 0.1)
            fail_msg("%s: %.3f", suite_names[i], accuracy);
        if (strcmp(suite_names[i], "handwritten") == 0)
            assert_at_least(accuracy, 0.93);
        mean += accuracy / SUITE_SIZE;
    }
    assert_at_least(mean, 0.85);
}

/* A single view can be outstanding, so this holds of the mean and, more loosely, of each set. */
static void fusion_beats_the_best_view(void **state)
{
    double gain = 0, fused_sets = 0;
    for (int i = 0; i < SUITE_SIZE; i++) {
        dataset *set = real_set_or_skip(suite_names[i], 0);
        double best = 0;
        for (int64_t t = 0; t < set->views && set->views > 1; t++) {
            dataset *alone = dataset_view(set, t);
            best = fmax(best, fit_accuracy(alone, ""));
            dataset_free(alone);
        }
        if (set->views > 1) {
            const double fused = fit_accuracy(set, "");
            assert_at_least(fused, best - 0.1);
            gain += fused - best;
            fused_sets++;
        }
        dataset_free(set);
    }
    assert_at_least(gain / fused_sets, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twenty_thousand_samples_fit_in_300_megabytes),
        cmocka_unit_test(separates_crowded_subspaces),
        cmocka_unit_test(separates_a_few_planes),
        cmocka_unit_test(separates_thinly_sampled_subspaces),
        cmocka_unit_test(separates_blobs_in_a_line),
        cmocka_unit_test(does_not_halve_a_large_blob_that_touches_small_ones),
        cmocka_unit_test(keeps_up_with_kmeans_on_overlapping_blobs),
        cmocka_unit_test(the_refined_cut_does_not_collapse_in_a_noisy_graph),
        cmocka_unit_test(keeps_a_view_whose_classes_show_in_a_few_strong_features),
        cmocka_unit_test(separates_concentric_rings),
        cmocka_unit_test(keeps_a_subspace_with_one_percent_of_the_samples),
        cmocka_unit_test(separates_subspaces_of_high_dimension),
        cmocka_unit_test(counts_and_trusts_a_hundred_kinds_of_leaf),
        cmocka_unit_test(warns_when_clusters_overlap),
        cmocka_unit_test(clusters_the_suite),
        cmocka_unit_test(fusion_beats_the_best_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
