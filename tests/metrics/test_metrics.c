#include "core/numbers.h"
#include "support/check.h"

static void assert_scores(const int32_t *truth, const int32_t *labels, int64_t n, double accuracy,
                          double nmi, double ari)
{
    double score;
    assert_ok(rogsure_accuracy(truth, labels, n, &score));
    assert_near(score, accuracy, 1e-11);
    assert_ok(rogsure_nmi(truth, labels, n, &score));
    assert_near(score, nmi, 1e-11);
    assert_ok(rogsure_ari(truth, labels, n, &score));
    assert_near(score, ari, 1e-11);
}

static void scores_match_scikit_learn(void **state)
{
    const struct {
        int32_t classes, clusters;
        double accuracy, nmi, ari;
    } cases[] = {
        {7, 7, 0.717, 0.44462661945, 0.447468686696},
        {5, 12, 0.707, 0.456480470011, 0.520719512228},
        {40, 9, 0.208, 0.387698558108, 0.151331536023},
    };
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++) {
        int32_t truth[1000], labels[1000];
        for (int32_t i = 0; i < 1000; i++) {
            const int32_t class = i * i % 1009 % cases[c].classes;
            truth[i] = class * 1000 - 2000;
            labels[i] = (i % 3 ? class : i * 7 % 101) % cases[c].clusters * 3;
        }
        assert_scores(truth, labels, 1000, cases[c].accuracy, cases[c].nmi, cases[c].ari);
    }
}

static void trivial_partitions(void **state)
{
    const int32_t one[] = {4, 4, 4, 4}, each[] = {INT32_MAX, 0, INT32_MIN, 5};
    assert_scores(one, each, 1, 1, 1, 1);
    assert_scores(one, one, 4, 1, 1, 1);
    assert_scores(each, each, 4, 1, 1, 1);
    assert_scores(one, each, 4, 0.25, 0, 0);
    assert_scores(each, (int32_t[]){-1, -1, -1, -1}, 4, 0, 0, 0);
}

/* Matching the largest cell first would get 3 right, not 4; matching -1 would get 6. */
static const int32_t classes[] = {7, 7, 7, 7, 7, 9, 9, 8, 8};
static const int32_t clusters[] = {0, 0, 0, 5, 5, 0, 0, -1, -1};

static rogsure_status tabulate(void *unused)
{
    int32_t values[4], matched[3];
    int64_t count, counts[9];
    double accuracy;
    RGS_TRY(rogsure_distinct_labels(clusters, 9, values, 4, &count));
    RGS_TRY(rogsure_confusion(classes, clusters, 9, counts, 3, count));
    RGS_TRY(rogsure_matching(classes, clusters, 9, matched, count));
    RGS_TRY(rogsure_accuracy(classes, clusters, 9, &accuracy));
    assert_memory_equal(values, ((int32_t[]){-1, 0, 5}), sizeof matched);
    assert_memory_equal(counts, ((int64_t[]){0, 3, 2, 2, 0, 0, 0, 2, 0}), sizeof counts);
    assert_memory_equal(matched, ((int32_t[]){-1, 9, 7}), sizeof matched);
    assert_near(accuracy, 4.0 / 9, 1e-15);
    return ROGSURE_OK;
}

static void confusion_and_matching(void **state)
{
    fail_each_allocation(tabulate, NULL);
}

static void bad_input_is_refused(void **state)
{
    double score;
    int32_t values[2];
    int64_t counts[9];
    const rogsure_status bad = ROGSURE_ERROR_ARGUMENT;
    assert_refused(rogsure_nmi(NULL, clusters, 9, &score), bad, "truth is NULL");
    assert_refused(rogsure_ari(classes, clusters, 0, &score), bad, "samples is 0");
    assert_refused(rogsure_accuracy(classes, clusters, 9, NULL), bad, "accuracy is NULL");
    assert_refused(rogsure_confusion(classes, clusters, 9, counts, 3, 2), bad, "length 3");
    assert_refused(rogsure_matching(classes, clusters, 9, values, 2), bad, "length 3");
    assert_refused(rogsure_distinct_labels(clusters, 9, values, 2, counts), bad, "length 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_match_scikit_learn),
        cmocka_unit_test(trivial_partitions),
        cmocka_unit_test(confusion_and_matching),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
