/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <stdbool.h>

#include <rogsure/config.h>

/* Bits, so that a flag can list the commands that take it. */
typedef enum command {
    COMMAND_FIT = 1,
    COMMAND_PREDICT = 2,
    COMMAND_OPTIONS = 4,
    COMMAND_HELP = 8,
    COMMAND_VERSION = 16,
    COMMAND_INFO = 32
} command;

typedef enum answer { ANSWER_AUTO, ANSWER_YES, ANSWER_NO } answer;

/* What the user settled about the views' files. Zero leaves a question to the reader. */
typedef struct reading {
    const char *label_column, *id_column, *dropped_columns;
    answer header, transpose;
    char delimiter, decimal_mark; /* a delimiter of ' ' is any run of blanks */
    int64_t skipped_lines, footer_rows;
} reading;

/* Texts point into argv, and are NULL if not given. */
typedef struct arguments {
    command command;
    rogsure_config *config; /* the caller frees it */
    char **view_paths;
    int64_t views; /* counts arguments; one file may hold several views */
    reading reading;
    const char *model_path; /* written by fit, read by predict and info */
    const char *truth_path, *clean_folder, *report_path;
    bool json, markdown;
} arguments;

/* Exits with status 2 on wrong usage. */
arguments arguments_parse(int argc, char **argv);

extern const char help_text[];

#endif
