#include "arguments.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "fail.h"

/* For a flag without a letter, getopt returns this plus its place in the list. */
enum { FIRST_CODE = 256, MOST_FLAGS = MOST_GROUPS * MOST_FLAGS_IN_GROUP };

/* A command's flags as getopt wants them, and then --help. */
typedef struct flag_list {
    const flag_spec *flag[MOST_FLAGS + 1];
    struct option option[MOST_FLAGS + 2];
    char letters[sizeof ":h" + (size_t)2 * MOST_FLAGS];
} flag_list;

static flag_list list_flags(const command *chosen)
{
    flag_list list = {.letters = ":h"};
    char *letter = list.letters + strlen(list.letters);
    int count = 0;
    FOR_EACH_GROUP (group, chosen)
        FOR_EACH_FLAG (f, *group) {
            list.flag[count] = f;
            list.option[count] =
                (struct option){f->name, f->value ? required_argument : no_argument, NULL,
                                f->letter ? f->letter : FIRST_CODE + count};
            count++;
            if (f->letter)
                letter += snprintf(letter, sizeof "k:", "%c%s", f->letter, f->value ? ":" : "");
        }
    list.option[count] = (struct option){"help", no_argument, NULL, 'h'};
    return list;
}

void arguments_set_option(arguments *given, const char *name, const char *value)
{
    if (rogsure_config_set(given->config, name, value) != ROGSURE_OK)
        fail_usage("%s", rogsure_last_error());
}

static void take_flag(const flag_spec *f, char *value, arguments *given)
{
    if (f->text)
        *f->text = value;
    else if (f->is_given)
        *f->is_given = true;
    else if (f->take)
        f->take(given, f->name, value);
    else
        arguments_set_option(given, f->name, value);
}

static void check_operands(const command *chosen, const arguments *given)
{
    if (!*chosen->operands && given->path_count > 0)
        fail_usage("%s does not take '%s'", chosen->name, *given->paths);
    int64_t surplus = given->path_count - 1;
    for (const char *c = chosen->operands; *c; c++)
        surplus -= *c == ' ';
    if (chosen->needs && (surplus < 0 || (surplus > 0 && !strstr(chosen->operands, "..."))))
        fail_usage("%s needs %s", chosen->name, chosen->needs);
}

int path_length(const char *argument)
{
    const char *colon = access(argument, F_OK) == 0 ? NULL : strrchr(argument, ':');
    return (int)(colon ? (size_t)(colon - argument) : strlen(argument));
}

static void add_input(arguments *given, const char *argument)
{
    if (argument)
        texts_add(&given->inputs, format_text("%.*s", path_length(argument), argument));
}

bool arguments_parse(const command *chosen, int argc, char **argv, arguments *given)
{
    const flag_list list = list_flags(chosen);
    for (int code; (code = getopt_long(argc, argv, list.letters, list.option, NULL)) != -1;) {
        if (code == 'h')
            return false;
        if (code == ':')
            fail_usage("%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && strncmp(argv[optind - 1], "--", 2) != 0)
            fail_usage("%s does not take -%c", chosen->name, optopt);
        if (code == '?')
            fail_usage("%s does not take %s", chosen->name, argv[optind - 1]);
        for (int i = 0; list.flag[i]; i++)
            if (list.option[i].val == code)
                take_flag(list.flag[i], optarg, given);
    }
    given->paths = argv + optind;
    given->path_count = argc - optind;
    check_operands(chosen, given);
    for (int64_t a = 0; a < given->path_count; a++)
        add_input(given, given->paths[a]);
    add_input(given, given->truth_path);
    return true;
}

const char *arguments_take_model(arguments *given)
{
    given->follows_model = true;
    given->path_count--;
    return *given->paths++;
}
