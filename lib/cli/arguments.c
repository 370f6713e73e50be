#include "arguments.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

const char help_text[] =
    "Usage: rogsure fit VIEW... [FLAGS]            cluster unlabelled samples\n"
    "       rogsure predict MODEL VIEW... [FLAGS]  classify new samples by a saved model\n"
    "       rogsure info MODEL [--json]            describe a saved model\n"
    "       rogsure options [--markdown]           list the options that --set takes\n"
    "       rogsure --help | --version\n"
    "\n"
    "A VIEW is one sensor's data: a .npy file, a text table (CSV, TSV, GCT), or FILE.mat:NAME.\n"
    "FILE.mat alone stands for all the views in it.\n"
    "Labels go to standard output, one a line, and a summary to standard error.\n"
    "\n"
    "Flags of fit:\n"
    "  -k, --clusters N   the number of clusters; estimated if not given\n"
    "  --method NAME      the algorithm; 'rogsure options' lists them\n"
    "  --seed N           seeds every random choice\n"
    "  --model FILE       save the fitted model, for predict\n"
    "  --clean DIR        write the views without gross errors as DIR/view0.npy, ...\n"
    "  --report FILE      write an HTML page with pictures of the fit\n"
    "Flags of fit and predict:\n"
    "  --set NAME=VALUE   set any option; may be repeated\n"
    "  --threads N        the number of threads; one per core if not given\n"
    "  --truth FILE       compare with known classes: accuracy, NMI and ARI\n"
    "  --json             print one JSON object instead of the labels\n"
    "Flags for reading the views (a COLUMN is a name, a number from 1, or 'last'):\n"
    "  --label-column COLUMN   holds known classes; used like --truth, never as a feature\n"
    "  --id-column COLUMN      names the samples; 'none' if a running number is a feature\n"
    "  --drop COLUMN,...       leave these columns out; 3-7 is a range\n"
    "  --transpose             the samples are in columns; --no-transpose: in rows\n"
    "  --header yes|no         whether a table's first row names its columns\n"
    "  --delimiter CHARACTER   what separates cells; also 'tab' or 'space'\n"
    "  --decimal point|comma   the decimal mark\n"
    "  --skip-lines N          ignore a table's first N lines\n"
    "  --skip-footer N         ignore a table's last N rows\n"
    "\n"
    "Examples:\n"
    "  rogsure fit -k 7 audio.npy magnetic.csv --model vehicles.uos > labels.txt\n"
    "  rogsure predict vehicles.uos new_audio.npy new_magnetic.csv\n"
    "  rogsure fit -k 7 views.mat --report fit.html\n"
    "  rogsure fit -k 3 iris.csv --label-column last --json\n"
    "  rogsure info vehicles.uos\n"
    "\n"
    "Exit status: 0 done, 1 failed, 2 wrong usage.\n";

/* Above any short flag. FLAG_OPTION sets the library's option of the same name. */
enum {
    FLAG_OPTION = 256,
    FLAG_SET,
    FLAG_TRUTH,
    FLAG_MODEL,
    FLAG_CLEAN,
    FLAG_JSON,
    FLAG_MARKDOWN,
    FLAG_REPORT,
    FLAG_LABEL_COLUMN,
    FLAG_ID_COLUMN,
    FLAG_DROP,
    FLAG_TRANSPOSE,
    FLAG_NO_TRANSPOSE,
    FLAG_HEADER,
    FLAG_DELIMITER,
    FLAG_DECIMAL,
    FLAG_SKIP_LINES,
    FLAG_SKIP_FOOTER
};

enum { LABELLING = COMMAND_FIT | COMMAND_PREDICT };

static const struct {
    struct option flag;
    unsigned commands;
} flags[] = {
    {{"clusters", required_argument, NULL, 'k'}, COMMAND_FIT},
    {{"method", required_argument, NULL, FLAG_OPTION}, COMMAND_FIT},
    {{"seed", required_argument, NULL, FLAG_OPTION}, COMMAND_FIT},
    {{"model", required_argument, NULL, FLAG_MODEL}, COMMAND_FIT},
    {{"clean", required_argument, NULL, FLAG_CLEAN}, COMMAND_FIT},
    {{"report", required_argument, NULL, FLAG_REPORT}, COMMAND_FIT},
    {{"set", required_argument, NULL, FLAG_SET}, LABELLING},
    {{"threads", required_argument, NULL, FLAG_OPTION}, LABELLING},
    {{"truth", required_argument, NULL, FLAG_TRUTH}, LABELLING},
    {{"json", no_argument, NULL, FLAG_JSON}, LABELLING | COMMAND_INFO},
    {{"label-column", required_argument, NULL, FLAG_LABEL_COLUMN}, LABELLING},
    {{"id-column", required_argument, NULL, FLAG_ID_COLUMN}, LABELLING},
    {{"drop", required_argument, NULL, FLAG_DROP}, LABELLING},
    {{"transpose", no_argument, NULL, FLAG_TRANSPOSE}, LABELLING},
    {{"no-transpose", no_argument, NULL, FLAG_NO_TRANSPOSE}, LABELLING},
    {{"header", required_argument, NULL, FLAG_HEADER}, LABELLING},
    {{"delimiter", required_argument, NULL, FLAG_DELIMITER}, LABELLING},
    {{"decimal", required_argument, NULL, FLAG_DECIMAL}, LABELLING},
    {{"skip-lines", required_argument, NULL, FLAG_SKIP_LINES}, LABELLING},
    {{"skip-footer", required_argument, NULL, FLAG_SKIP_FOOTER}, LABELLING},
    {{"markdown", no_argument, NULL, FLAG_MARKDOWN}, COMMAND_OPTIONS},
    {{"help", no_argument, NULL, 'h'}, LABELLING | COMMAND_INFO | COMMAND_OPTIONS},
};
enum { FLAG_COUNT = sizeof flags / sizeof *flags };

static command find_command(const char *word)
{
    static const struct {
        const char *word;
        command command;
    } commands[] = {
        {"fit", COMMAND_FIT},     {"predict", COMMAND_PREDICT}, {"options", COMMAND_OPTIONS},
        {"--help", COMMAND_HELP}, {"-h", COMMAND_HELP},         {"--version", COMMAND_VERSION},
        {"info", COMMAND_INFO},
    };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(word, commands[i].word) == 0)
            return commands[i].command;
    fail_usage("there is no command '%s'", word);
}

static void set_option(rogsure_config *config, const char *name, const char *value)
{
    if (!value)
        fail_usage("--set takes NAME=VALUE, not '%s'", name);
    if (rogsure_config_set(config, name, value) != ROGSURE_OK)
        fail_usage("%s", rogsure_last_error());
}

static bool is_first_of(const char *flag, const char *value, const char *first, const char *second)
{
    if (strcmp(value, first) != 0 && strcmp(value, second) != 0)
        fail_usage("--%s takes %s or %s, not '%s'", flag, first, second, value);
    return strcmp(value, first) == 0;
}

static int64_t parse_count(const char *flag, const char *value)
{
    char *end;
    const int64_t count = strtoll(value, &end, 10);
    if (end == value || *end || count < 0)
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

/* Returns whether the flag is one about reading. */
static bool set_reading(reading *how, int flag, const char *name, const char *value)
{
    switch (flag) {
    case FLAG_LABEL_COLUMN: how->label_column = value; break;
    case FLAG_ID_COLUMN: how->id_column = value; break;
    case FLAG_DROP:
        if (how->dropped_columns)
            fail_usage("give --drop once, with commas between the columns");
        how->dropped_columns = value;
        break;
    case FLAG_TRANSPOSE: how->transpose = ANSWER_YES; break;
    case FLAG_NO_TRANSPOSE: how->transpose = ANSWER_NO; break;
    case FLAG_HEADER:
        how->header = is_first_of(name, value, "yes", "no") ? ANSWER_YES : ANSWER_NO;
        break;
    case FLAG_DELIMITER: how->delimiter = parse_delimiter(value); break;
    case FLAG_DECIMAL:
        how->decimal_mark = is_first_of(name, value, "point", "comma") ? '.' : ',';
        break;
    case FLAG_SKIP_LINES: how->skipped_lines = parse_count(name, value); break;
    case FLAG_SKIP_FOOTER: how->footer_rows = parse_count(name, value); break;
    default: return false;
    }
    return true;
}

static void parse_flags(int argc, char **argv, arguments *given)
{
    struct option accepted[FLAG_COUNT + 1] = {0};
    for (int i = 0, count = 0; i < FLAG_COUNT; i++)
        if (flags[i].commands & given->command)
            accepted[count++] = flags[i].flag;
    const char *letters = given->command == COMMAND_FIT ? ":hk:" : ":h";
    for (int flag, index = 0; (flag = getopt_long(argc, argv, letters, accepted, &index)) != -1;) {
        char *value = optarg;
        if (set_reading(&given->reading, flag, accepted[index].name, value))
            continue;
        switch (flag) {
        case 'k': set_option(given->config, "clusters", value); break;
        case FLAG_OPTION: set_option(given->config, accepted[index].name, value); break;
        case FLAG_SET: {
            const char *name = strsep(&value, "=");
            set_option(given->config, name, value);
            break;
        }
        case FLAG_TRUTH: given->truth_path = value; break;
        case FLAG_MODEL: given->model_path = value; break;
        case FLAG_CLEAN: given->clean_folder = value; break;
        case FLAG_REPORT: given->report_path = value; break;
        case FLAG_JSON: given->json = true; break;
        case FLAG_MARKDOWN: given->markdown = true; break;
        case 'h': given->command = COMMAND_HELP; return;
        case ':': fail_usage("%s needs a value", argv[optind - 1]);
        default:
            if (optopt > 0 && optopt < FLAG_OPTION)
                fail_usage("%s does not take -%c", argv[0], optopt);
            fail_usage("%s does not take %s", argv[0], argv[optind - 1]);
        }
    }
}

arguments arguments_parse(int argc, char **argv)
{
    if (argc < 2)
        fail_usage("name a command: fit, predict, info or options");
    arguments given = {.command = find_command(argv[1])};
    check(rogsure_config_create(&given.config));
    parse_flags(argc - 1, argv + 1, &given);
    given.view_paths = argv + 1 + optind;
    given.views = argc - 1 - optind;
    if (given.command == COMMAND_PREDICT) {
        if (given.views < 2)
            fail_usage("predict needs a model and at least one view");
        given.model_path = *given.view_paths++;
        given.views--;
    }
    if (given.command == COMMAND_INFO) {
        if (given.views != 1)
            fail_usage("info needs one model");
        given.model_path = *given.view_paths;
    }
    if (given.command == COMMAND_FIT && given.views == 0)
        fail_usage("fit needs at least one view");
    if (given.command == COMMAND_OPTIONS && given.views > 0)
        fail_usage("options does not take '%s'", given.view_paths[0]);
    return given;
}
