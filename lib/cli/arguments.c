#include "arguments.h"

#include <getopt.h>
#include <string.h>

#include "fail.h"

const char help_text[] =
    "Usage: rogsure fit VIEW... [FLAGS]            cluster unlabelled samples\n"
    "       rogsure predict MODEL VIEW... [FLAGS]  classify new samples by a saved model\n"
    "       rogsure options [--markdown]           list the options that --set takes\n"
    "       rogsure --help | --version\n"
    "\n"
    "A VIEW holds one sensor's data as a .npy or CSV file, with one row per sample.\n"
    "Labels go to standard output, one a line, and a summary to standard error.\n"
    "\n"
    "Flags of fit:\n"
    "  -k, --clusters N   the number of clusters; estimated if not given\n"
    "  --method NAME      the algorithm; 'rogsure options' lists them\n"
    "  --seed N           seeds every random choice\n"
    "  --model FILE       save the fitted model, for predict\n"
    "  --clean DIR        write the views without gross errors as DIR/view0.npy, ...\n"
    "Flags of fit and predict:\n"
    "  --set NAME=VALUE   set any option; may be repeated\n"
    "  --threads N        the number of threads; one per core if not given\n"
    "  --truth FILE       compare with known classes: accuracy, NMI and ARI\n"
    "  --json             print one JSON object instead of the labels\n"
    "\n"
    "Examples:\n"
    "  rogsure fit -k 7 audio.npy magnetic.csv --model vehicles.uos > labels.txt\n"
    "  rogsure predict vehicles.uos new_audio.npy new_magnetic.csv\n"
    "\n"
    "Exit status: 0 done, 1 failed, 2 wrong usage.\n";

/* Above any short flag. FLAG_OPTION sets the library's option of the same name. */
enum { FLAG_OPTION = 256, FLAG_SET, FLAG_TRUTH, FLAG_MODEL, FLAG_CLEAN, FLAG_JSON, FLAG_MARKDOWN };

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
    {{"set", required_argument, NULL, FLAG_SET}, LABELLING},
    {{"threads", required_argument, NULL, FLAG_OPTION}, LABELLING},
    {{"truth", required_argument, NULL, FLAG_TRUTH}, LABELLING},
    {{"json", no_argument, NULL, FLAG_JSON}, LABELLING},
    {{"markdown", no_argument, NULL, FLAG_MARKDOWN}, COMMAND_OPTIONS},
    {{"help", no_argument, NULL, 'h'}, LABELLING | COMMAND_OPTIONS},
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

static void parse_flags(int argc, char **argv, arguments *given)
{
    struct option accepted[FLAG_COUNT + 1] = {0};
    for (int i = 0, count = 0; i < FLAG_COUNT; i++)
        if (flags[i].commands & given->command)
            accepted[count++] = flags[i].flag;
    const char *letters = given->command == COMMAND_FIT ? ":hk:" : ":h";
    for (int flag, index = 0; (flag = getopt_long(argc, argv, letters, accepted, &index)) != -1;) {
        char *value = optarg;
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
        fail_usage("name a command: fit, predict or options");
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
    if (given.command == COMMAND_FIT && given.views == 0)
        fail_usage("fit needs at least one view");
    if (given.command == COMMAND_OPTIONS && given.views > 0)
        fail_usage("options does not take '%s'", given.view_paths[0]);
    return given;
}
