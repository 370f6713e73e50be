/* A UoS from known labels. */
#include "classify/layout.h"

#include <string.h>

#include "core/numbers.h"
#include "prepare/noise.h"
#include "prepare/order.h"

/* The choice of scaling looks at no more samples than this, and tests on one in three of them. */
enum { TRIAL_SAMPLES = 20000, HELD_OUT = 3 };

typedef struct lesson {
    const rogsure_data *data;
    const int32_t *labels;
    int64_t classes;
    const rgs_survey *survey;
} lesson;

static rogsure_status count_classes(const int32_t *labels, int64_t samples, int64_t *classes)
{
    *classes = 0;
    for (int64_t i = 0; i < samples; i++) {
        if (labels[i] < -1 || labels[i] >= ROGSURE_MAX_CLUSTERS)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "the label of row %" PRId64 " is %" PRId32 ", outside -1..%d", i,
                            labels[i], ROGSURE_MAX_CLUSTERS - 1);
        *classes = RGS_MAX(*classes, labels[i] + 1);
    }
    return *classes > 0 ? ROGSURE_OK : RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "every label is -1");
}

static rogsure_status prepare(rgs_context *context, const lesson *l, rgs_scaling scaling,
                              rgs_arena *arena, rgs_preparation *preparation, rgs_samples *samples)
{
    RGS_TRY(rgs_preparation_fit(context, l->survey, scaling, arena, preparation));
    return rgs_prepare_all(context, preparation, l->data, arena, samples);
}

/* Counts the right answers among the samples whose label, `truth`, the lesson hides. */
static rogsure_status examine(rgs_context *context, const lesson *l, const int32_t *truth,
                              rgs_scaling scaling, int64_t *right)
{
    RGS_SCRATCH(scratch);
    int32_t *answers = RGS_ALLOC_RAW(&scratch, int32_t, l->data->samples);
    RGS_TRY(scratch.status);
    rgs_samples samples;
    rgs_preparation preparation;
    RGS_TRY(prepare(context, l, scaling, &scratch, &preparation, &samples));
    RGS_TRY(rgs_nearest_subspaces(context, &preparation, &samples, l->labels, l->classes, answers));
    *right = 0;
    for (int64_t i = 0; i < samples.count; i++)
        *right += l->labels[i] < 0 && answers[i] == truth[i];
    return ROGSURE_OK;
}

/* Whether classes are clouds or subspaces through the origin: labels can settle that by a trial. */
static rogsure_status try_scalings(rgs_context *context, const lesson *whole, rgs_scaling *best)
{
    const int64_t samples = whole->data->samples, most = RGS_MIN(samples, TRIAL_SAMPLES);
    RGS_SCRATCH(scratch);
    int32_t *rows = RGS_ALLOC(&scratch, int32_t, most), *truth = RGS_ALLOC(&scratch, int32_t, most);
    int32_t *shown = RGS_ALLOC(&scratch, int32_t, most);
    int64_t *met = RGS_ALLOC(&scratch, int64_t, whole->classes);
    RGS_TRY(scratch.status);
    int64_t count = 0;
    for (int64_t run = 0; run < most; run++) {
        int64_t row = run * samples / most;
        while (row + 1 < (run + 1) * samples / most && whole->labels[row] < 0)
            row++;
        const int32_t label = whole->labels[row];
        if (label < 0)
            continue;
        rows[count] = (int32_t)row;
        truth[count] = label;
        shown[count++] = ++met[label] % HELD_OUT == 0 ? -1 : label;
    }
    const rogsure_data part = rgs_data_select(whole->data, rows, count);
    const lesson trial = {&part, shown, whole->classes, whole->survey};
    int64_t as_clouds, as_subspaces;
    RGS_TRY(examine(context, &trial, truth, RGS_SCALING_CLOUD, &as_clouds));
    RGS_TRY(examine(context, &trial, truth, RGS_SCALING_DAMPED, &as_subspaces));
    *best = as_subspaces > as_clouds ? RGS_SCALING_DAMPED : RGS_SCALING_CLOUD;
    return ROGSURE_OK;
}

/* The test wants samples in random order, and labelled ones often come class by class. Each class
 * has an equal claim to the first places, so that a small one is not missed. */
static rogsure_status switch_off_noise(rgs_context *context, const lesson *l, rgs_survey *survey)
{
    RGS_SCRATCH(scratch);
    rgs_order order;
    RGS_TRY(rgs_order_samples(context, l->data, false, &scratch, &order));
    int64_t *met = RGS_ALLOC(&scratch, int64_t, l->classes);
    int32_t *labels = RGS_ALLOC_RAW(&scratch, int32_t, order.count);
    RGS_TRY(scratch.status);
    const int64_t claim = RGS_MAX(RGS_NOISE_SAMPLES / l->classes, 2);
    for (int64_t i = 0, front = 0; i < order.count; i++) {
        const int32_t row = order.row[i], label = l->labels[row];
        if (label >= 0 && met[label]++ < claim) {
            order.row[i] = order.row[front];
            order.row[front++] = row;
        }
    }
    for (int64_t i = 0; i < order.count; i++)
        labels[i] = l->labels[order.row[i]];
    const rogsure_data shuffled = rgs_data_select(l->data, order.row, order.count);
    return rgs_switch_off_noise_given(context, &shuffled, labels, survey);
}

static rogsure_status finish(const rogsure_data *data, const int32_t *labels, rogsure_uos *uos)
{
    if (!memchr(uos->occupied, true, (size_t)uos->clusters))
        return RGS_FAIL(
            ROGSURE_ERROR_DATA,
            "nothing to learn: every view of the labelled samples is missing or constant");
    return rgs_inputs_record_classes(data, labels, &uos->memory, &uos->inputs);
}

rogsure_status rogsure_uos_create(const rogsure_data *data, const int32_t *labels, int64_t samples,
                                  const rogsure_config *config, rogsure_uos **uos)
{
    RGS_REQUIRE_OUTPUT(uos);
    RGS_REQUIRE(data);
    RGS_REQUIRE(labels);
    RGS_TRY(rgs_data_check(data));
    RGS_TRY(rgs_check_length("labels", samples, data->samples));
    rgs_survey survey;
    lesson whole = {data, labels, 0, &survey};
    RGS_TRY(count_classes(labels, samples, &whole.classes));
    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rogsure_data folded;
    RGS_TRY(rgs_data_fold(data, &scratch, &folded));
    whole.data = &folded;
    const bool plain = rgs_option_is(config, RGS_OPT_GEOMETRY, RGS_GEOMETRY_PLAIN);
    const bool find_gross = rgs_option_is(config, RGS_OPT_GROSS_ERRORS, RGS_AUTO);
    RGS_TRY(rgs_survey_take(&context, &folded, plain, find_gross, &scratch, &survey));
    int64_t used = 0;
    for (int64_t t = 0; t < data->views; t++)
        used += survey.view[t].weight > 0;
    if (!plain && used > 1)
        RGS_TRY(switch_off_noise(&context, &whole, &survey));
    rgs_scaling scaling = plain ? RGS_SCALING_UNIT : RGS_SCALING_DAMPED;
    if (rgs_option_is(config, RGS_OPT_GEOMETRY, RGS_GEOMETRY_CLOUD))
        scaling = RGS_SCALING_CLOUD;
    if (rgs_option_is(config, RGS_OPT_GEOMETRY, RGS_AUTO))
        RGS_TRY(try_scalings(&context, &whole, &scaling));
    rgs_samples prepared;
    rgs_preparation preparation;
    RGS_TRY(prepare(&context, &whole, scaling, &scratch, &preparation, &prepared));
    RGS_TRY(rgs_uos_build(&context, data, &preparation, &prepared, labels, whole.classes,
                          RGS_UOS_SUBSPACES, NULL, uos));
    const rogsure_status status = finish(data, labels, *uos);
    if (status != ROGSURE_OK) {
        rogsure_uos_free(*uos);
        *uos = NULL;
    }
    return status;
}
