#include "core/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/plain_locale.h"

enum { FIELD_COUNT = ROGSURE_OPTION_HELP + 1 };

static const char *const table[RGS_OPTION_COUNT][FIELD_COUNT] = {
#define RGS_OPTION(id, name, ...) {name, RGS_OPTION_GROUP, __VA_ARGS__},
#define RGS_CHOICE(id, name, type, words, ...) \
    RGS_OPTION(id, name, "choice", &(words)[1], __VA_ARGS__)
#define RGS_WORD(constant, word) "|" word
#include <options.def>
#undef RGS_OPTION
#undef RGS_CHOICE
#undef RGS_WORD
};

/* Of each RGS_CHOICE. */
static const char *const *const words_of[RGS_OPTION_COUNT] = {
#define RGS_OPTION(...)
#define RGS_CHOICE(id, name, type, words, ...) [RGS_OPT_##id] = (const char *const[]){words},
#define RGS_WORD(constant, word) word,
#include <options.def>
};

int64_t rogsure_option_count(void)
{
    return RGS_OPTION_COUNT;
}

const char *rogsure_option_describe(int64_t index, rogsure_option_field field)
{
    if (index < 0 || index >= RGS_OPTION_COUNT || (unsigned)field >= FIELD_COUNT)
        return NULL;
    const char *text = table[index][field];
    return text ? text : table[index][ROGSURE_OPTION_DEFAULT];
}

const char *rgs_option_name(rgs_option option)
{
    return table[option][ROGSURE_OPTION_NAME];
}

const char *rgs_option_word(rgs_option option, int word)
{
    return words_of[option][word];
}

rogsure_status rgs_option_find(const char *name, rgs_option *option)
{
    for (*option = 0; *option < RGS_OPTION_COUNT; ++*option)
        if (strcmp(name, rgs_option_name(*option)) == 0)
            return ROGSURE_OK;
    return RGS_FAIL(ROGSURE_ERROR_OPTION, "there is no option named '%.100s'", name);
}

static bool type_says(rgs_option option, const char *word)
{
    return strstr(table[option][ROGSURE_OPTION_TYPE], word) != NULL;
}

static bool accepts_auto(rgs_option option)
{
    return strcmp(table[option][ROGSURE_OPTION_DEFAULT], "auto") == 0;
}

/* NaN if there is no number. */
static double read_number(const char *text, char **end)
{
    RGS_PLAIN_LOCALE();
    const double value = strtod(text, end);
    return *end == text ? NAN : value;
}

static bool in_range(rgs_option option, double value)
{
    const char *range = table[option][ROGSURE_OPTION_RANGE];
    char *end;
    return !isnan(value) && value >= read_number(range, &end) &&
           value <= read_number(strstr(range, "..") + 2, &end) &&
           (!type_says(option, "integer") || value == floor(value));
}

/* Reads one item of a list: the `length` characters at `text`. */
static bool parse_item(rgs_option option, const char *text, size_t length, double *value)
{
    *value = NAN;
    if (length == strlen("auto") && memcmp(text, "auto", length) == 0)
        return accepts_auto(option);
    if (!type_says(option, "choice")) {
        char *end;
        *value = read_number(text, &end);
        return end == text + length && in_range(option, *value);
    }
    /* The range lists the words, also for a choice that has no enumeration. */
    const char *word = table[option][ROGSURE_OPTION_RANGE];
    for (int position = 0; *word; position++) {
        const size_t size = strcspn(word, "|");
        if (size == length && memcmp(text, word, size) == 0) {
            *value = position;
            return true;
        }
        word += size + (word[size] == '|');
    }
    return false;
}

#define REFUSE(option, format, ...)                                                              \
    RGS_FAIL(                                                                                    \
        ROGSURE_ERROR_OPTION, "option '%s' takes %s %s%s, not " format, rgs_option_name(option), \
        type_says(option, "choice")    ? "one of"                                                \
        : type_says(option, "integer") ? "an integer in"                                         \
                                       : "a number in",                                          \
        table[option][ROGSURE_OPTION_RANGE], accepts_auto(option) ? " or auto" : "", __VA_ARGS__)

static rogsure_status check_list(rgs_option option, int64_t count)
{
    if (count != 1 && !type_says(option, "per view"))
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "option '%s' takes one value, not a list of %" PRId64
                        " (the decimal mark is a point)",
                        rgs_option_name(option), count);
    return rgs_check_count("values in the list", count, ROGSURE_MAX_VIEWS);
}

/* A failure leaves the old values. */
static rogsure_status replace(rgs_setting *setting, const double *values, int64_t count)
{
    rgs_setting fresh = {.count = count};
    fresh.values = RGS_CLONE(&fresh.memory, double, values, count);
    RGS_TRY(fresh.memory.status);
    rgs_arena_free(&setting->memory);
    *setting = fresh;
    return ROGSURE_OK;
}

rogsure_status rogsure_config_set(rogsure_config *config, const char *name, const char *value)
{
    RGS_REQUIRE(config);
    RGS_REQUIRE(name);
    RGS_REQUIRE(value);
    rgs_option option;
    RGS_TRY(rgs_option_find(name, &option));
    int64_t count = 1;
    for (const char *c = value; *c; c++)
        count += *c == ',';
    RGS_TRY(check_list(option, count));
    double values[ROGSURE_MAX_VIEWS];
    const char *item = value;
    for (int64_t i = 0; i < count; i++) {
        item += strspn(item, " ");
        const size_t length = strcspn(item, ",");
        if (!parse_item(option, item, length, &values[i]))
            return REFUSE(option, "'%.100s'", value);
        item += length + 1;
    }
    return replace(&config->settings[option], values, count);
}

rogsure_status rogsure_config_set_list(rogsure_config *config, const char *name,
                                       const double *values, int64_t count)
{
    RGS_REQUIRE(config);
    RGS_REQUIRE(name);
    RGS_REQUIRE(values);
    rgs_option option;
    RGS_TRY(rgs_option_find(name, &option));
    RGS_TRY(check_list(option, count));
    for (int64_t i = 0; i < count; i++)
        if (type_says(option, "choice") || !in_range(option, values[i]))
            return REFUSE(option, "%.15g", values[i]);
    return replace(&config->settings[option], values, count);
}

double rgs_option_number(const rogsure_config *config, rgs_option option)
{
    if (config && config->settings[option].count > 0)
        return config->settings[option].values[0];
    const bool paper = config && config->settings[RGS_OPT_PRESET].count > 0 &&
                       config->settings[RGS_OPT_PRESET].values[0] > 0;
    const char *text =
        rogsure_option_describe(option, paper ? ROGSURE_OPTION_PAPER : ROGSURE_OPTION_DEFAULT);
    double value;
    parse_item(option, text, strlen(text), &value);
    return value;
}

double rgs_option_or(const rogsure_config *config, rgs_option option, double if_auto)
{
    const double value = rgs_option_number(config, option);
    return isnan(value) ? if_auto : value;
}

int64_t rgs_option_integer(const rogsure_config *config, rgs_option option)
{
    return (int64_t)rgs_option_or(config, option, RGS_AUTO);
}

rogsure_status rgs_option_per_view(const rogsure_config *config, rgs_option option, int64_t views,
                                   double *values)
{
    const int64_t count = config ? config->settings[option].count : 0;
    if (count > 1 && count != views)
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "option '%s' has %" PRId64 " values, but there are %" PRId64 " views",
                        rgs_option_name(option), count, views);
    const double common = rgs_option_number(config, option);
    for (int64_t t = 0; t < views; t++)
        values[t] = count > 1 ? config->settings[option].values[t] : common;
    return ROGSURE_OK;
}
