#include "baselines/kmeans.h"
#include "support/check.h"

/* Values from scikit-learn's KMeans, started from the first rows. Uniform data takes many steps,
 * so a bound that skipped a sample wrongly would show. */
static void lloyd_matches_scikit_learn(void **state)
{
    RGS_SCRATCH(arena);
    const rgs_matrix x = fixture_draw(&arena, &(uint64_t){1}, 5, 2500);
    static int32_t labels[2500];
    const char *const paths[] = {"threads=1 instructions=baseline", "threads=3 instructions=avx2",
                                 ""};
    for (int p = 0; p < 3; p++) {
        rogsure_config *config = make_config("%s", paths[p]);
        RGS_CONTEXT(context, config);
        rgs_kmeans_result result;
        double centroids[7 * 5];
        assert_ok(rgs_kmeans(&context, &x, (rgs_kmeans_settings){7, 1, 300, x.values}, labels,
                             centroids, &result));
        assert_true(result.converged);
        assert_int_equal(result.iterations, 31);
        assert_near(centroids[0], -0.47820582822, 1e-9);
        assert_near(result.inertia, 2236.793, 0.1);
        assert_null(context.report);
        rogsure_config_free(config);
    }
}

static void empty_clusters_are_refilled(void **state)
{
    RGS_CONTEXT(context, NULL);
    double values[] = {0, 1, 10, 11, 30, 31}, far[] = {5, 500, 600};
    int32_t labels[6];
    rgs_kmeans_result result;
    assert_ok(rgs_kmeans(&context, &(rgs_matrix){6, 1, values},
                         (rgs_kmeans_settings){3, 1, 50, far}, labels, NULL, &result));
    assert_int_equal(1 << labels[0] | 1 << labels[4] | 1 << labels[5], 7);
    assert_near(result.inertia, 101, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lloyd_matches_scikit_learn),
        cmocka_unit_test(empty_clusters_are_refilled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
