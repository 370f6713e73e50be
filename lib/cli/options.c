/* Prints the library's option table, for a terminal or as docs/options.md. */
#include "options.h"

#include <stdio.h>
#include <string.h>

#include "arguments.h"

#define FIELD(name) describe(option, ROGSURE_OPTION_##name)

enum { HELP_WIDTH = 74 };

static const char introduction[] =
    "# Options\n"
    "\n"
    "Set an option with `rogsure_config_set(config, NAME, VALUE)` or `--set NAME=VALUE`.\n"
    "Ranges are inclusive. A per-view option takes one value for all views, or one for each:\n"
    "`11,100`. Where the default is `auto`, the library chooses and the report says what.\n"
    "The column Paper has the default under `preset=paper`, where that differs.\n"
    "\n"
    "This page is the output of `rogsure options --markdown`.\n";

static bool paper_differs(option_table describe, int64_t option)
{
    return strcmp(FIELD(PAPER), FIELD(DEFAULT)) != 0;
}

/* Indents, and breaks at the last space that fits. */
static void print_wrapped(const char *text)
{
    while (*text) {
        size_t length = strcspn(text, " ");
        for (size_t next = length; text[length]; length = next) {
            next += 1 + strcspn(text + length + 1, " ");
            if (next > HELP_WIDTH)
                break;
        }
        printf("      %.*s\n", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

static void print_plain(option_table describe, int64_t option)
{
    printf("  %s (%s: %s; default %s", FIELD(NAME), FIELD(TYPE), FIELD(RANGE), FIELD(DEFAULT));
    if (paper_differs(describe, option))
        printf("; paper %s", FIELD(PAPER));
    printf(")\n");
    print_wrapped(FIELD(HELP));
}

/* A bar would end the cell. */
static void print_cell(const char *text, const char *for_bar)
{
    for (; *text; text++)
        if (*text == '|')
            printf("%s", for_bar);
        else
            putchar(*text);
    printf(" |");
}

static void print_row(option_table describe, int64_t option)
{
    printf("| `%s` | %s: ", FIELD(NAME), FIELD(TYPE));
    print_cell(FIELD(RANGE), ", ");
    printf(" %s | %s | ", FIELD(DEFAULT), paper_differs(describe, option) ? FIELD(PAPER) : "");
    print_cell(FIELD(HELP), "\\|");
    putchar('\n');
}

void options_print(option_table describe, bool markdown)
{
    printf("%s", markdown ? introduction : "Set these with --set NAME=VALUE.\n");
    const char *group = "";
    for (int64_t option = 0; FIELD(NAME); option++) {
        if (strcmp(group, FIELD(GROUP)) != 0) {
            group = FIELD(GROUP);
            printf(markdown ? "\n## Group: %s\n\n"
                              "| Option | Values | Default | Paper | Meaning |\n"
                              "|---|---|---|---|---|\n"
                            : "\n%s:\n",
                   group);
        }
        (markdown ? print_row : print_plain)(describe, option);
    }
}

static bool as_page;

static void run(arguments *given)
{
    options_print(rogsure_option_describe, as_page);
}

static const flag_group format_flags = {
    .flags = {{"markdown", NULL, "print them as a page of the manual", .is_given = &as_page}}};

const command options_command = {
    .name = "options",
    .operands = "",
    .summary = "list the options that --set takes",
    .groups = {&format_flags},
    .run = run,
};
