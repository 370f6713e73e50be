#include "support/check.h"

#include "recovery/repair.h"
#include "selection/repair.h"
#include "support/errors.h"
#include "support/fitting.h"

/* The true labels, with every `period`th one wrong. */
static int32_t *spoil(dataset *set, int64_t period)
{
    int32_t *labels = RGS_CLONE(&set->memory, int32_t, set->truth, set->samples);
    assert_ok(set->memory.status);
    for (int64_t i = 0; i < set->samples; i += period)
        labels[i] = (int32_t)((labels[i] + 1 + i / period % (set->classes - 1)) % set->classes);
    return labels;
}

static bool repair(dataset *set, int32_t *labels, int threads, rgs_matrix *clean)
{
    RGS_CONTEXT(context, NULL);
    context.threads = threads;
    rgs_repaired result;
    assert_ok(rgs_repair(&context, set->data, set->classes, labels, &set->memory, &result));
    for (int64_t t = 0; result.accepted && t < set->views; t++)
        clean[t] = result.clean[t];
    return result.accepted;
}

static void mends_a_fifth_of_the_labels(void **state)
{
    dataset *set = dataset_gross(50, 0.2, 2, 1);
    rgs_matrix clean[2][2] = {0};
    for (int run = 0; run < 2; run++) {
        int32_t *labels = spoil(set, 5);
        assert_true(repair(set, labels, 1 + 2 * run, clean[run]));
        assert_memory_equal(labels, set->truth, (size_t)set->samples * sizeof *labels);
    }
    for (int64_t t = 0; t < 2; t++) {
        assert_at_most(relative_error(&clean[0][t], &set->clean[t]), 1e-5);
        assert_true(relative_error(&clean[1][t], &clean[0][t]) == 0);
    }
    dataset_free(set);
}

static void ignores_a_dead_view_and_unlabelled_samples(void **state)
{
    dataset *set = dataset_gross(50, 0.1, 2, 2);
    const rgs_matrix *dead = dataset_add_view(set, 20);
    rgs_random random = {1};
    for (int64_t i = 0; i < dead->rows * dead->columns; i++)
        dead->values[i] = rgs_random_normal(&random);
    for (int64_t j = 0; j < set->view[0].columns; j++)
        set->view[0].values[j] = NAN;
    set->truth[1] = -1;
    int32_t *labels = spoil(set, 10);
    rgs_matrix clean[3] = {0};
    assert_true(repair(set, labels, 2, clean));
    assert_memory_equal(labels, set->truth, (size_t)set->samples * sizeof *labels);
    assert_true(clean[0].values && clean[2].values && isnan(clean[0].values[0]) &&
                relative_error(&clean[2], dead) == 0);
    assert_memory_equal(rgs_row(&clean[1], 1), rgs_row(&set->view[1], 1), 60 * sizeof(double));
    dataset_free(set);
}

/* Two subspaces share cluster 0, and cluster 1 is half of a third. */
static void parts_merged_subspaces(void **state)
{
    dataset *set = dataset_union((union_shape){4, 3, 80, {50}, 0, 0.02, 2, 1});
    int32_t *labels = RGS_ALLOC(&set->memory, int32_t, set->samples);
    for (int64_t i = 0; i < set->samples; i++)
        labels[i] = set->truth[i] < 2 ? 0 : set->truth[i] == 2 && i % 2 ? 1 : set->truth[i];
    RGS_CONTEXT(context, NULL);
    rgs_survey survey;
    assert_ok(rgs_survey_take(&context, set->data, false, true, &set->memory, &survey));
    rogsure_data cleaned;
    bool accepted;
    const rgs_input input = {.survey = &survey, .data = *set->data, .clusters = 4};
    assert_ok(
        rgs_propose_repair(&context, &input, false, labels, &set->memory, &cleaned, &accepted));
    assert_true(accepted && agreement(set->truth, labels, set->samples) == 1);
    dataset_free(set);
}

/* Unit samples of a line take two values in each feature, as the answers of a yes/no table do. */
static void mends_lines_with_errors(void **state)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        dataset *set = dataset_union((union_shape){2, 1, 15, {12, 12}, 0, 0.03, 5, seed + 1});
        assert_at_least(fit_accuracy(set, ""), 1);
        dataset_free(set);
    }
}

static void declines_real_descriptors(void **state)
{
    const char *names[] = {"handwritten", "orl_4view", "leaves100", "3sources", "msrc_v1"};
    for (int s = 0; s < 5; s++) {
        dataset *set = real_set_or_skip(names[s], 1);
        for (int64_t t = 0; t < set->views; t++)
            add_spikes(&set->view[t], 0.1, 0.5, 1);
        int32_t *labels = spoil(set, 20);
        rgs_matrix clean[DATASET_MAX_VIEWS] = {{0}};
        assert_false(repair(set, labels, 2, clean));
        assert_memory_equal(labels, spoil(set, 20), (size_t)set->samples * sizeof *labels);
        assert_null(clean[0].values);
        dataset_free(set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mends_a_fifth_of_the_labels),
        cmocka_unit_test(ignores_a_dead_view_and_unlabelled_samples),
        cmocka_unit_test(parts_merged_subspaces),
        cmocka_unit_test(mends_lines_with_errors),
        cmocka_unit_test(declines_real_descriptors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
