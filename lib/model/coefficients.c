/* Self-representation as public calls of its own. */
#include <rogsure/coefficients.h>

#include "core/report.h"
#include "methods/bisparse.h"
#include "model/dictionary.h"
#include "neighbours/absent.h"
#include "prepare/survey.h"

static rogsure_status solve(rgs_context *context, const rogsure_data *data,
                            const rogsure_data *dictionary, rgs_arena *arena,
                            rgs_representation *found)
{
    const rgs_recipe *recipe = &rgs_recipes[rgs_read_geometry(context->config)];
    RGS_SCRATCH(scratch);
    rgs_survey survey;
    rgs_preparation preparation;
    rgs_samples samples, atoms;
    rgs_products products;
    rogsure_inputs inputs;
    rogsure_data matched;
    if (dictionary) {
        RGS_TRY(rgs_inputs_record(dictionary, &scratch, &inputs));
        RGS_TRY(rgs_inputs_match(&inputs, data, "the dictionary", &scratch, &matched));
        RGS_TRY(rgs_check_length("coefficients", data->views, matched.views));
        data = &matched;
    }
    RGS_TRY(
        rgs_survey_take(context, dictionary ? dictionary : data, true, false, &scratch, &survey));
    RGS_TRY(rgs_preparation_fit(context, &survey, recipe->scaling, &scratch, &preparation));
    RGS_TRY(rgs_prepare_all(context, &preparation, data, &scratch, &samples));
    if (dictionary)
        RGS_TRY(rgs_prepare_all(context, &preparation, dictionary, &scratch, &atoms));
    RGS_TRY(rgs_products_create(&samples, dictionary ? &atoms : NULL, &scratch, &products));
    const rgs_prepared prepared = {&preparation, &samples, &products, data,
                                   .penalty = recipe->penalty};
    RGS_TRY(rgs_represent(context, &prepared, arena, found));
    return rgs_report_representation(context, found);
}

static rogsure_status publish(const rogsure_sparse *w, rogsure_sparse **handle)
{
    RGS_SCRATCH(memory);
    rogsure_sparse sorted;
    RGS_TRY(rgs_sparse_sort(w, &memory, &sorted));
    return rgs_sparse_publish(&sorted, &memory, handle);
}

/* Hands over the matrices of all views and the report, or nothing. */
static rogsure_status publish_all(rgs_context *context, const rgs_representation *found,
                                  rogsure_sparse **coefficients, int64_t views,
                                  rogsure_report **report)
{
    rogsure_status status = ROGSURE_OK;
    for (int64_t t = 0; t < views && status == ROGSURE_OK; t++)
        status = publish(&found->w[t], &coefficients[t]);
    for (int64_t t = 0; t < views && status != ROGSURE_OK; t++) {
        rogsure_sparse_free(coefficients[t]);
        coefficients[t] = NULL;
    }
    RGS_TRY(status);
    rgs_report_take(context, report);
    return ROGSURE_OK;
}

static void clear_outputs(rogsure_sparse **coefficients, int64_t views, rogsure_report **report)
{
    if (report)
        *report = NULL;
    for (int64_t t = 0; coefficients && views <= ROGSURE_MAX_VIEWS && t < views; t++)
        coefficients[t] = NULL;
}

static rogsure_status check_views(const rogsure_data *data, int64_t views)
{
    RGS_TRY(rgs_data_check(data));
    return rgs_check_length("coefficients", views, data->views);
}

rogsure_status rogsure_coefficients(const rogsure_data *data, const rogsure_data *atoms,
                                    const rogsure_config *config, rogsure_sparse **coefficients,
                                    int64_t views, rogsure_report **report)
{
    clear_outputs(coefficients, views, report);
    RGS_REQUIRE(data);
    RGS_REQUIRE(coefficients);
    RGS_TRY(check_views(data, views));
    if (atoms)
        RGS_TRY(rgs_data_check(atoms));
    if (atoms || !rgs_read_method(config)->represent)
        RGS_TRY(rgs_check_bisparse(config));

    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rgs_representation found;
    RGS_TRY(solve(&context, data, atoms, &scratch, &found));
    return publish_all(&context, &found, coefficients, views, report);
}

static rogsure_status solve_part(rgs_context *context, const rogsure_dictionary *dictionary,
                                 const rogsure_data *part, rgs_arena *arena,
                                 rgs_representation *found)
{
    const rgs_penalty penalty = rgs_recipes[dictionary->geometry].penalty;
    RGS_SCRATCH(scratch);
    rogsure_data folded;
    RGS_TRY(rgs_inputs_match(&dictionary->inputs, part, "the dictionary", &scratch, &folded));
    RGS_TRY(rgs_check_length("coefficients", part->views, folded.views));
    folded = rgs_preparation_fold(&dictionary->preparation, &folded, folded.view);
    rgs_samples samples;
    rgs_products products;
    RGS_TRY(rgs_prepare_all(context, &dictionary->preparation, &folded, &scratch, &samples));
    RGS_TRY(rgs_dictionary_check_rows(&samples));
    RGS_TRY(rgs_products_create(&samples, &dictionary->atoms, &scratch, &products));
    RGS_TRY(rgs_fill_absent_views(context, &products, rgs_similarity(penalty), &samples));
    RGS_TRY(rgs_dictionary_find_twins(context, dictionary, &folded, &scratch, &products.twin));
    const rgs_prepared prepared = {
        &dictionary->preparation,        &samples, &products, &folded, .penalty = penalty,
        .clusters = dictionary->clusters};
    RGS_TRY(rgs_represent(context, &prepared, arena, found));
    if (dictionary->by_centres)
        RGS_TRY(rgs_dictionary_confine(dictionary, &samples, found->w));
    return rgs_report_representation(context, found);
}

rogsure_status rogsure_dictionary_coefficients(const rogsure_dictionary *dictionary,
                                               const rogsure_data *part,
                                               const rogsure_config *config,
                                               rogsure_sparse **coefficients, int64_t views,
                                               rogsure_report **report)
{
    clear_outputs(coefficients, views, report);
    RGS_REQUIRE(dictionary);
    RGS_REQUIRE(part);
    RGS_REQUIRE(coefficients);
    RGS_TRY(check_views(part, views));
    RGS_TRY(rgs_dictionary_check_options(config));

    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rgs_representation found;
    RGS_TRY(solve_part(&context, dictionary, part, &scratch, &found));
    return publish_all(&context, &found, coefficients, views, report);
}
