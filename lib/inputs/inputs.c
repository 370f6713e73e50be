/* Recording a model's inputs, and showing them. */
#include "inputs/inputs.h"

enum { PROFILED_SAMPLES = 256 };

static rogsure_status copy_in_place(rgs_names *names, rgs_arena *arena)
{
    return rgs_names_copy(names->at, names->count, arena, names);
}

static rogsure_status record_view(const rogsure_data *data, const rgs_view *view, rgs_arena *arena,
                                  rgs_known_view *known)
{
    *known = (rgs_known_view){.heading = view->heading, .features = view->features};
    rgs_heading *heading = &known->heading;
    RGS_TRY(copy_in_place(&heading->name, arena));
    RGS_TRY(copy_in_place(&heading->settings, arena));
    RGS_TRY(copy_in_place(&heading->column_names, arena));
    if (!heading->categories)
        return ROGSURE_OK;
    heading->categories = RGS_CLONE(arena, rgs_names, heading->categories, heading->columns);
    bool *seen = known->seen = RGS_ALLOC(arena, bool, view->features);
    RGS_TRY(arena->status);
    for (int64_t c = 0; c < heading->columns; seen += rgs_column_width(heading, c++)) {
        RGS_TRY(copy_in_place(&heading->categories[c], arena));
        const int64_t count = heading->categories[c].count;
        for (int64_t i = 0; count > 0 && i < data->samples; i++) {
            const double x = rgs_view_entry(view, rgs_callers_row(data, i), c);
            if (rgs_is_code(x, count))
                seen[(int64_t)x] = true;
        }
    }
    return ROGSURE_OK;
}

rogsure_status rgs_inputs_record(const rogsure_data *data, rgs_arena *arena, rogsure_inputs *inputs)
{
    *inputs = (rogsure_inputs){data->views, RGS_ALLOC(arena, rgs_known_view, data->views),
                               .recorded = true};
    RGS_TRY(arena->status);
    for (int64_t t = 0; t < data->views; t++)
        RGS_TRY(record_view(data, &data->view[t], arena, &inputs->view[t]));
    return ROGSURE_OK;
}

rogsure_status rgs_inputs_learn(rgs_context *context, const rogsure_data *data,
                                const int32_t *labels, rgs_arena *arena, rogsure_inputs *inputs)
{
    RGS_TRY(rgs_inputs_record(data, arena, inputs));
    RGS_SCRATCH(scratch);
    rgs_drawn drawn;
    RGS_TRY(rgs_draw_samples(data, labels, PROFILED_SAMPLES, &scratch, &drawn));
    for (int64_t t = 0; t < data->views; t++)
        RGS_TRY(rgs_profile_fit(context, &drawn, t, arena, &inputs->view[t].profile));
    return ROGSURE_OK;
}

rogsure_status rgs_inputs_record_classes(const rogsure_data *data, const int32_t *labels,
                                         rgs_arena *arena, rogsure_inputs *inputs)
{
    if (!labels || data->classes.count == 0)
        return ROGSURE_OK;
    for (int64_t i = 0; i < data->samples; i++)
        if (labels[i] >= data->classes.count)
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                            "the label of row %" PRId64 " is %" PRId32 ", but only %" PRId64
                            " classes have names",
                            i, labels[i], data->classes.count);
    return rgs_names_copy(data->classes.at, data->classes.count, arena, &inputs->classes);
}

static void give_name(const char **output, rgs_names names, int64_t index)
{
    if (output)
        *output = rgs_name(names, index);
}

rogsure_status rogsure_inputs_shape(const rogsure_inputs *inputs, int64_t *views, int64_t *classes)
{
    RGS_REQUIRE(inputs);
    rgs_give(views, inputs->views);
    rgs_give(classes, inputs->classes.count);
    return ROGSURE_OK;
}

rogsure_status rogsure_inputs_view(const rogsure_inputs *inputs, int64_t view, const char **name,
                                   const char **settings, int64_t *features)
{
    RGS_REQUIRE(inputs);
    RGS_TRY(rgs_check_index("view", view, inputs->views));
    const rgs_heading *heading = &inputs->view[view].heading;
    give_name(name, heading->name, 0);
    give_name(settings, heading->settings, 0);
    rgs_give(features, heading->columns);
    return ROGSURE_OK;
}

rogsure_status rogsure_inputs_feature(const rogsure_inputs *inputs, int64_t view, int64_t feature,
                                      const char **name, int64_t *categories)
{
    RGS_TRY(rogsure_inputs_view(inputs, view, NULL, NULL, NULL));
    const rgs_heading *heading = &inputs->view[view].heading;
    RGS_TRY(rgs_check_index("feature", feature, heading->columns));
    give_name(name, heading->column_names, feature);
    rgs_give(categories, rgs_categories(heading, feature).count);
    return ROGSURE_OK;
}

rogsure_status rogsure_inputs_category(const rogsure_inputs *inputs, int64_t view, int64_t feature,
                                       int64_t category, const char **name)
{
    RGS_TRY(rogsure_inputs_feature(inputs, view, feature, NULL, NULL));
    const rgs_names categories = rgs_categories(&inputs->view[view].heading, feature);
    RGS_TRY(rgs_check_index("category", category, categories.count));
    give_name(name, categories, category);
    return ROGSURE_OK;
}

rogsure_status rogsure_inputs_class(const rogsure_inputs *inputs, int64_t label, const char **name)
{
    RGS_REQUIRE(inputs);
    RGS_TRY(rgs_check_index("class", label, inputs->classes.count));
    give_name(name, inputs->classes, label);
    return ROGSURE_OK;
}
