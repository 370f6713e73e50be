/* Self-representation as a public call of its own. */
#include <rogsure/coefficients.h>

#include "core/report.h"
#include "model/candidate.h"

static rogsure_status solve(rgs_context *context, const rogsure_data *data,
                            const rogsure_data *dictionary, rgs_arena *arena,
                            rgs_coefficients *found)
{
    const rgs_recipe *recipe =
        &rgs_recipes[(int)rgs_option_or(context->config, RGS_OPT_GEOMETRY, RGS_PLAIN)];
    RGS_SCRATCH(scratch);
    rgs_survey survey;
    rgs_preparation preparation;
    rgs_samples samples, atoms;
    rgs_products products;
    RGS_TRY(
        rgs_survey_take(context, dictionary ? dictionary : data, true, false, &scratch, &survey));
    RGS_TRY(rgs_preparation_fit(context, &survey, recipe->scaling, &scratch, &preparation));
    RGS_TRY(rgs_preparation_check(&preparation, data, "the dictionary"));
    RGS_TRY(rgs_prepare_all(context, &preparation, data, &scratch, &samples));
    if (dictionary)
        RGS_TRY(rgs_prepare_all(context, &preparation, dictionary, &scratch, &atoms));
    RGS_TRY(rgs_products_create(&samples, dictionary ? &atoms : NULL, &scratch, &products));
    const rgs_request request = {.views = data->views, .penalty = recipe->penalty};
    RGS_TRY(rgs_find_coefficients(context, &products, request, arena, found));
    return rgs_report_coefficients(context, found);
}

static rogsure_status publish(const rogsure_sparse *w, rogsure_sparse **handle)
{
    RGS_SCRATCH(memory);
    rogsure_sparse sorted;
    RGS_TRY(rgs_sparse_sort(w, &memory, &sorted));
    return rgs_sparse_publish(&sorted, &memory, handle);
}

rogsure_status rogsure_coefficients(const rogsure_data *data, const rogsure_data *dictionary,
                                    const rogsure_config *config, rogsure_sparse **coefficients,
                                    int64_t views, rogsure_report **report)
{
    if (report)
        *report = NULL;
    RGS_REQUIRE(data);
    RGS_REQUIRE(coefficients);
    RGS_TRY(rgs_data_check(data));
    RGS_TRY(rgs_check_length("coefficients", views, data->views));
    for (int64_t t = 0; t < views; t++)
        coefficients[t] = NULL;
    if (dictionary)
        RGS_TRY(rgs_data_check(dictionary));
    if (!rgs_option_is(config, RGS_OPT_METHOD, "rogsure") &&
        !rgs_option_is(config, RGS_OPT_METHOD, "rosure") &&
        !rgs_option_is(config, RGS_OPT_METHOD, "jssc"))
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "coefficients need option 'method' to be rogsure, rosure or jssc");

    RGS_CONTEXT(context, config);
    RGS_SCRATCH(scratch);
    rgs_coefficients found;
    rogsure_status status = solve(&context, data, dictionary, &scratch, &found);
    for (int64_t t = 0; t < views && status == ROGSURE_OK; t++)
        status = publish(&found.w[t], &coefficients[t]);
    for (int64_t t = 0; t < views && status != ROGSURE_OK; t++) {
        rogsure_sparse_free(coefficients[t]);
        coefficients[t] = NULL;
    }
    RGS_TRY(status);
    rgs_report_take(&context, report);
    return ROGSURE_OK;
}
