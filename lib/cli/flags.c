#include "flags.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"

const char *classes_flag = "truth";

bool is_first_of(const char *flag, const char *value, const char *first, const char *second)
{
    if (strcmp(value, first) != 0 && strcmp(value, second) != 0)
        fail_usage("--%s takes %s or %s, not '%s'", flag, first, second, value);
    return strcmp(value, first) == 0;
}

int64_t parse_count(const char *flag, const char *value)
{
    char *end;
    const int64_t count = strtoll(value, &end, 10);
    if (end == value || *end || count < 0 || count > INT32_MAX)
        fail_usage("--%s takes a count, not '%s'", flag, value);
    return count;
}

static char parse_delimiter(const char *value)
{
    if (strcmp(value, "tab") == 0 || strcmp(value, "\\t") == 0)
        return '\t';
    if (strcmp(value, "space") == 0)
        return ' ';
    if (strlen(value) != 1)
        fail_usage("--delimiter takes one character, tab or space, not '%s'", value);
    return *value;
}

const char *split_setting(char *setting)
{
    const char *name = strsep(&setting, "=");
    if (!setting)
        fail_usage("--set takes NAME=VALUE, not '%s'", name);
    return setting;
}

static void take_option(arguments *given, const char *name, char *value)
{
    arguments_set_option(given, value, split_setting(value));
}

static void take_drop(arguments *given, const char *name, char *value)
{
    if (given->reading.dropped_columns)
        fail_usage("give --%s once, with commas between the columns", name);
    given->reading.dropped_columns = value;
}

static void take_truth(arguments *given, const char *name, char *value)
{
    given->truth_path = value;
    classes_flag = name;
}

/* Defines take_FLAG, which stores an expression of the flag's `name` and `value`. */
#define STORE(flag, field, expression)                                       \
    static void take_##flag(arguments *given, const char *name, char *value) \
    {                                                                        \
        given->field = (expression);                                         \
    }

STORE(json, json, true)
STORE(ids, shows_ids, true)
STORE(label_column, reading.label_column, value)
STORE(id_column, reading.id_column, value)
STORE(categories, reading.category_columns, value)
STORE(transpose, reading.transpose, ANSWER_YES)
STORE(no_transpose, reading.transpose, ANSWER_NO)
STORE(header, reading.header, is_first_of(name, value, "yes", "no") ? ANSWER_YES : ANSWER_NO)
STORE(delimiter, reading.delimiter, parse_delimiter(value))
STORE(decimal, reading.decimal_mark, is_first_of(name, value, "point", "comma") ? '.' : ',')
STORE(skip_lines, reading.skipped_lines, parse_count(name, value))
STORE(skip_footer, reading.footer_rows, parse_count(name, value))

const flag_group option_flags = {
    .flags = {
        {"set", "NAME=VALUE", "set any option; may be repeated", .take = take_option},
        {"threads", "N", .help = "the number of threads; one per core if not given"},
    }};

const flag_group json_flags = {
    .flags = {{"json", NULL, "print the result as one JSON object", .take = take_json}}};

const flag_group truth_flags = {
    .flags = {
        {"truth", "FILE", "score the labels against known classes", .take = take_truth},
        {"ids", NULL, "print each sample's ID or file name, a tab, then its label",
         .take = take_ids},
    }};

const flag_group training_flags = {
    .flags = {
        {"labels", "FILE", "the class of each sample, a number or a name", .take = take_truth},
        {"truth", "FILE", "the same as --labels", .take = take_truth},
    }};

const flag_group column_flags = {
    .flags = {
        {"label-column", "COLUMN", "holds known classes; used like --truth, never as a feature",
         .take = take_label_column},
        {"id-column", "COLUMN", "names the samples; 'none' if a running number is a feature",
         .take = take_id_column},
    }};

const flag_group reading_flags = {
    "a COLUMN is a name, a number from 1, or 'last'",
    {
        {"drop", "COLUMN,...", "leave these columns out; 3-7 is a range", .take = take_drop},
        {"categories", "COLUMN,...", "read these as categories, though they hold numbers",
         .take = take_categories},
        {"transpose", NULL, "the samples are in columns", .take = take_transpose},
        {"no-transpose", NULL, "the samples are in rows", .take = take_no_transpose},
        {"header", "yes|no", "whether a table's first row names its columns", .take = take_header},
        {"delimiter", "CHARACTER", "what separates cells; also 'tab' or 'space'",
         .take = take_delimiter},
        {"decimal", "point|comma", "the decimal mark", .take = take_decimal},
        {"skip-lines", "N", "ignore a table's first N lines", .take = take_skip_lines},
        {"skip-footer", "N", "ignore a table's last N rows", .take = take_skip_footer},
    }};
