/* The rogsure command: a client of the public headers. See docs/command.md. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "fail.h"
#include "help.h"

#define COMMAND(name) extern const command name;
#include "commands.def"
#undef COMMAND

static const command *const commands[] = {
#define COMMAND(name) &(name),
#include "commands.def"
    NULL};

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void run(const command *chosen, int argc, char **argv)
{
    arguments given = {0};
    check(rogsure_config_create(&given.config));
    if (arguments_parse(chosen, argc, argv, &given))
        chosen->run(&given);
    else
        help_print((const command *const[]){chosen, NULL});
    rogsure_config_free(given.config);
    texts_free(&given.inputs);
}

/* `argv` starts at the command's name. Those that share a first word are a family. */
static void dispatch(int argc, char **argv)
{
    const command *family[sizeof commands / sizeof(const command *)] = {0}, **end = family;
    const char *second = argc > 1 ? argv[1] : "";
    const size_t length = strlen(*argv);
    for (const command *const *c = commands; *c; c++) {
        if (strcspn((*c)->name, " ") != length || strncmp((*c)->name, *argv, length) != 0)
            continue;
        const bool has_two_words = (*c)->name[length] != '\0';
        if (!has_two_words || strcmp((*c)->name + length + 1, second) == 0) {
            run(*c, argc - has_two_words, argv + has_two_words);
            return;
        }
        *end++ = *c;
    }
    if (!*family)
        fail_usage("there is no command '%s'", *argv);
    if (!asks_for_help(second))
        fail_usage("%s needs a second word, as in '%s'; 'rogsure %s --help' lists them", *argv,
                   (*family)->name, *argv);
    help_print(family);
}

int main(int argc, char **argv)
{
    (void)signal(SIGXFSZ, SIG_IGN); /* so a write past `ulimit -f` fails like any other */
    if (argc < 2)
        fail_usage("name a command, such as fit or predict");
    if (asks_for_help(argv[1]))
        help_print(commands);
    else if (strcmp(argv[1], "--version") == 0)
        printf("rogsure %s\n", rogsure_version());
    else
        dispatch(argc - 1, argv + 1);
    if (ferror(stdout) || fclose(stdout) != 0)
        fail("cannot write to standard output: %s", strerror(errno));
    return 0;
}
