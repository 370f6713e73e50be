/* The command line: how a subcommand describes itself, and what it is given.
 * A new one defines a `command` in a file of its own, and gets a row in commands.def. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <stdbool.h>

#include <rogsure/config.h>

#include "texts.h"

typedef enum answer { ANSWER_AUTO, ANSWER_YES, ANSWER_NO } answer;

/* What the user settled about the views' files. Zero leaves a question to the reader. */
typedef struct reading {
    const char *label_column, *id_column, *dropped_columns, *category_columns;
    answer header, transpose;
    char delimiter, decimal_mark; /* a delimiter of ' ' is any run of blanks */
    int64_t skipped_lines, footer_rows;
    const struct rogsure_inputs *model; /* what the model to be applied was fitted on, or NULL */
    int64_t likely_view; /* the model's view that a file is for, unless its header says otherwise */
} reading;

/* The operands, and what the shared flags said. Texts point into argv, and are NULL if not given.
 */
typedef struct arguments {
    rogsure_config *config; /* the caller frees it */
    char **paths;
    int64_t path_count;
    texts inputs; /* the files that the operands and --truth name; the caller frees it */
    reading reading;
    const char *truth_path;
    bool json, shows_ids;
    bool follows_model;   /* the samples are new ones, which may lack classes */
    bool needs_all_views; /* a sample that some view lacks is of no use */
} arguments;

/* A flag stores its value in `text`, sets `is_given`, or calls `take`. With none of these it sets
 * the library's option of the same name. */
typedef struct flag_spec {
    const char *name;
    const char *value; /* what the help calls it; NULL if the flag takes none */
    const char *help;
    char letter;
    const char **text;
    bool *is_given;
    void (*take)(arguments *given, const char *name, char *value);
} flag_spec;

enum { MOST_GROUPS = 10, MOST_FLAGS_IN_GROUP = 12 };

typedef struct flag_group {
    const char *remark; /* for its heading in the help; may be NULL */
    flag_spec flags[MOST_FLAGS_IN_GROUP];
} flag_group;

typedef struct command {
    const char *name;     /* one word, or two with a space between */
    const char *operands; /* a word for each, as in "MODEL VIEW...", where the last may repeat */
    const char *summary;
    const char *details, *examples; /* whole lines; either may be NULL */
    const char *needs; /* completes "fit needs ..." for a wrong count; NULL leaves that to `run` */
    const flag_group *groups[MOST_GROUPS];
    void (*run)(arguments *given); /* returns only if it succeeded */
} command;

/* `argv[0]` is the last word of the command's name. Exits with status 2 on wrong usage. Returns
 * false, with the rest unread, at --help. */
bool arguments_parse(const command *chosen, int argc, char **argv, arguments *given);

/* The length of PATH in an argument PATH or PATH:SUFFIX. */
int path_length(const char *argument);

/* Removes the first operand, a saved model, so that the views remain. */
const char *arguments_take_model(arguments *given);

/* Sets an option of the library; a refused value is wrong usage. */
void arguments_set_option(arguments *given, const char *name, const char *value);

/* Walk through the groups of a command, and through the flags of a group. */
#define FOR_EACH_GROUP(group, owner)                         \
    for (const flag_group *const *(group) = (owner)->groups; \
         (group) < (owner)->groups + MOST_GROUPS && *(group); (group)++)
#define FOR_EACH_FLAG(item, group)                 \
    for (const flag_spec *(item) = (group)->flags; \
         (item) < (group)->flags + MOST_FLAGS_IN_GROUP && (item)->name; (item)++)

#endif
