/* The rogsure command: a client of the public headers. See docs/command.md. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "fail.h"

int main(int argc, char **argv)
{
    const arguments given = arguments_parse(argc, argv);
    switch (given.command) {
    case COMMAND_FIT: run_fit(&given); break;
    case COMMAND_PREDICT: run_predict(&given); break;
    case COMMAND_INFO: run_info(&given); break;
    case COMMAND_OPTIONS: run_options(&given); break;
    case COMMAND_HELP: printf("%s", help_text); break;
    case COMMAND_VERSION: printf("rogsure %s\n", rogsure_version()); break;
    }
    rogsure_config_free(given.config);
    if (ferror(stdout) || fclose(stdout) != 0)
        fail("cannot write to standard output: %s", strerror(errno));
    return 0;
}
