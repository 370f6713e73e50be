/* The groups of flags that subcommands share. They fill the fields of `arguments`. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "arguments.h"

extern const flag_group option_flags;   /* --set, --threads */
extern const flag_group json_flags;     /* --json */
extern const flag_group truth_flags;    /* --truth, --ids: for commands that print labels */
extern const flag_group training_flags; /* --labels: for commands that learn classes */
extern const flag_group column_flags;   /* --label-column, --id-column */
extern const flag_group reading_flags;  /* --drop, --header, --delimiter and the like */

/* "truth" or "labels", as it was typed: for messages about its file. */
extern const char *classes_flag;

/* Whether a flag's value is `first`. Anything else but `second` is wrong usage. */
bool is_first_of(const char *flag, const char *value, const char *first, const char *second);

/* A flag's value as a number from 0 to INT32_MAX. */
int64_t parse_count(const char *flag, const char *value);

/* Cuts NAME=VALUE down to NAME, and returns VALUE. */
const char *split_setting(char *setting);

#endif
