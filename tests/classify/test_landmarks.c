/* The UoS of the kernel methods, built here from known labels. */
#include "split.h"

#include "classify/uos.h"
#include "prepare/survey.h"

static rogsure_status build(const dataset *set, rgs_uos_kind kind, rogsure_uos **uos)
{
    RGS_CONTEXT(context, NULL);
    RGS_SCRATCH(scratch);
    rgs_survey survey;
    rgs_preparation preparation;
    rgs_samples samples;
    RGS_TRY(rgs_survey_take(&context, set->data, true, false, &scratch, &survey));
    RGS_TRY(rgs_preparation_fit(&context, &survey, RGS_SCALING_UNIT, &scratch, &preparation));
    RGS_TRY(rgs_prepare_all(&context, &preparation, set->data, &scratch, &samples));
    return rgs_uos_build(&context, set->data, &preparation, &samples, set->truth, set->classes,
                         kind, NULL, uos);
}

static double accuracy_of(const split *s, rgs_uos_kind kind)
{
    rogsure_uos *uos = NULL;
    assert_ok(build(s->known, kind, &uos));
    split_predict(s, uos, "");
    rogsure_uos_free(uos);
    return split_accuracy(s, NULL);
}

/* Each class winds round the sphere at its own latitude, and spans all three dimensions. */
static dataset *parallels(void)
{
    dataset *set = dataset_create(900, 3);
    const rgs_matrix *x = dataset_add_view(set, 3);
    rgs_random random = rgs_random_stream(1, 0);
    for (int64_t i = 0; i < set->samples; i++) {
        set->truth[i] = (int32_t)(i % 3);
        rgs_row(x, i)[0] = cos((double)i);
        rgs_row(x, i)[1] = sin((double)i);
        rgs_row(x, i)[2] = 0.3 + 0.5 * set->truth[i] + 0.02 * rgs_random_normal(&random);
    }
    return set;
}

static void curved_clusters_are_told_apart(void **state)
{
    const split s = split_set(parallels());
    assert_at_least(accuracy_of(&s, RGS_UOS_LANDMARKS), 0.99);
    split_free(&s);
}

static void real_classes_are_predicted_as_well_as_by_subspaces(void **state)
{
    const char *const names[] = {"msrc_v1", "handwritten", "3sources", "orl_4view", "pendigits"};
    for (int i = 0; i < 5; i++) {
        const split s = split_set(real_set_or_skip(names[i], 1));
        assert_at_least(accuracy_of(&s, RGS_UOS_LANDMARKS),
                        accuracy_of(&s, RGS_UOS_SUBSPACES) - 0.05);
        split_free(&s);
    }
}

static void outliers_get_low_confidence_and_a_missing_view_is_left_out(void **state)
{
    const split s = split_set(dataset_union((union_shape){4, 3, 100, {20, 15}, 0.05, 0, 0, 1}));
    add_outliers(s.fresh);
    for (int64_t i = 1; i < s.fresh->samples; i += 10)
        fill(s.fresh, 0, i, NAN);
    rogsure_uos *uos = NULL;
    assert_ok(build(s.known, RGS_UOS_LANDMARKS, &uos));
    split_predict(&s, uos, "min_confidence=0.1");
    assert_at_least(split_accuracy(&s, NULL), 0.98);
    rogsure_uos_free(uos);
    split_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curved_clusters_are_told_apart),
        cmocka_unit_test(real_classes_are_predicted_as_well_as_by_subspaces),
        cmocka_unit_test(outliers_get_low_confidence_and_a_missing_view_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
