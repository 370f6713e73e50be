#include "help.h"

#include <stdio.h>

/* The column at which explanations start. help2man needs two spaces before them. */
enum { COMMAND_COLUMN = 36, FLAG_COLUMN = 26 };

static void explain(int printed, int column, const char *text)
{
    printf("%*s  %s\n", printed < column - 2 ? column - 2 - printed : 0, "", text);
}

static void print_usage(const command *const *commands)
{
    const command *first = *commands;
    if (!commands[1]) {
        printf("Usage: rogsure %s [FLAGS]%s%s\nTo %s.\n", first->name, *first->operands ? " " : "",
               first->operands, first->summary);
        return;
    }
    printf("Usage: rogsure COMMAND [FILE...] [FLAGS]\n"
           "  or:  rogsure [COMMAND] --help\n"
           "  or:  rogsure --version\n\n"
           "Commands:\n");
    for (const command *const *c = commands; *c; c++)
        explain(printf("  %s %s", (*c)->name, (*c)->operands), COMMAND_COLUMN, (*c)->summary);
}

static bool has_group(const command *owner, const flag_group *wanted)
{
    FOR_EACH_GROUP (group, owner)
        if (*group == wanted)
            return true;
    return false;
}

/* A shared group is printed once, at the turn of the first command that has it. */
static void print_group(const flag_group *group, const command *turn,
                        const command *const *commands)
{
    while (!has_group(*commands, group))
        commands++;
    if (*commands != turn)
        return;
    printf("\nFlags of %s", turn->name);
    while (*++commands)
        if (has_group(*commands, group))
            printf(", %s", (*commands)->name);
    if (group->remark)
        printf(" (%s)", group->remark);
    printf(":\n");
    FOR_EACH_FLAG (f, group) {
        int printed = f->letter ? printf("  -%c, ", f->letter) : printf("  ");
        printed += printf("--%s %s", f->name, f->value ? f->value : "");
        explain(printed, FLAG_COLUMN, f->help);
    }
}

void help_print(const command *const *commands)
{
    print_usage(commands);
    for (const command *const *c = commands; *c; c++)
        if ((*c)->details)
            printf("\n%s", (*c)->details);
    for (const command *const *c = commands; *c; c++)
        FOR_EACH_GROUP (group, *c)
            print_group(*group, *c, commands);
    const char *heading = "\nExamples:\n";
    for (const command *const *c = commands; *c; c++)
        if ((*c)->examples) {
            printf("%s%s", heading, (*c)->examples);
            heading = "";
        }
    printf("\nExit status: 0 done, 1 failed, 2 wrong usage.\n");
}
