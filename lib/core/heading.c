/* The calls that say what the views hold. */
#include <stdio.h>
#include <string.h>

#include "core/data.h"

rgs_title rgs_title_of(const char *name, int64_t number)
{
    rgs_title title;
    if (!name) {
        (void)snprintf(title.text, sizeof title.text, "%" PRId64, number);
        return title;
    }
    int length = (int)strnlen(name, sizeof title.text - sizeof "''");
    while (length > 0 && (name[length] & 0xc0) == 0x80) /* inside a character of UTF-8 */
        length--;
    (void)snprintf(title.text, sizeof title.text, "'%.*s'", length, name);
    return title;
}

static rogsure_status check_view(const rogsure_data *data, int64_t view)
{
    RGS_REQUIRE(data);
    return rgs_check_index("view", view, data->views);
}

/* An arena's failure sticks, so the data's own is never allocated from. */
static rogsure_status keep(rogsure_data *data, const char *const *texts, int64_t count,
                           rgs_names *names)
{
    RGS_SCRATCH(memory);
    RGS_TRY(rgs_names_copy(texts, count, &memory, names));
    rgs_arena_move(&data->memory, &memory);
    return ROGSURE_OK;
}

rogsure_status rogsure_data_name_view(rogsure_data *data, int64_t view, const char *name)
{
    RGS_TRY(check_view(data, view));
    RGS_REQUIRE(name);
    return keep(data, &name, 1, &data->view[view].heading.name);
}

rogsure_status rogsure_data_name_features(rogsure_data *data, int64_t view,
                                          const char *const *names, int64_t count)
{
    RGS_TRY(check_view(data, view));
    RGS_REQUIRE(names);
    rgs_heading *heading = &data->view[view].heading;
    RGS_TRY(rgs_check_length("names", count, heading->columns));
    return keep(data, names, count, &heading->column_names);
}

rogsure_status rogsure_data_name_categories(rogsure_data *data, int64_t view, int64_t feature,
                                            const char *const *names, int64_t count)
{
    RGS_TRY(check_view(data, view));
    rgs_heading *heading = &data->view[view].heading;
    RGS_TRY(rgs_check_index("feature", feature, heading->columns));
    if (count != 0) {
        RGS_REQUIRE(names);
        RGS_TRY(rgs_check_count("categories", count, ROGSURE_MAX_FEATURES));
    } else if (!heading->categories) {
        return ROGSURE_OK;
    }
    if (data->view[view].offsets)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "view %s is sparse, and cannot hold categories",
                        rgs_view_title(heading, view).text);
    const int64_t added = (count > 0 ? count : 1) - rgs_column_width(heading, feature);
    RGS_TRY(rgs_check_count("features in all views", data->features + added, ROGSURE_MAX_FEATURES));
    RGS_SCRATCH(memory);
    rgs_names categories;
    const char *repeated;
    RGS_TRY(rgs_names_copy(names, count, &memory, &categories));
    RGS_TRY(rgs_names_find_repeat(categories, &repeated));
    if (repeated)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "column %s has the category %s twice",
                        rgs_column_title(heading, feature).text, rgs_title_of(repeated, 0).text);
    if (!heading->categories)
        heading->categories = RGS_ALLOC(&memory, rgs_names, heading->columns);
    RGS_TRY(memory.status);
    rgs_arena_move(&data->memory, &memory);
    heading->categories[feature] = categories;
    data->view[view].features += added;
    data->features += added;
    return ROGSURE_OK;
}

rogsure_status rogsure_data_describe_view(rogsure_data *data, int64_t view, const char *settings)
{
    RGS_TRY(check_view(data, view));
    RGS_REQUIRE(settings);
    for (const char *item = settings; *(item += strspn(item, "\r\n"));
         item += strcspn(item, "\r\n"))
        if (item[strcspn(item, "=\r\n")] != '=')
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the setting '%.*s' is not key=value",
                            (int)strcspn(item, "\r\n"), item);
    return keep(data, &settings, *settings != '\0', &data->view[view].heading.settings);
}

rogsure_status rogsure_data_name_classes(rogsure_data *data, const char *const *names,
                                         int64_t count)
{
    RGS_REQUIRE(data);
    RGS_REQUIRE(names);
    RGS_TRY(rgs_check_count("classes", count, INT32_MAX));
    return keep(data, names, count, &data->classes);
}
