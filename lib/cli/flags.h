/* The groups of flags that subcommands share. They fill the fields of `arguments`. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "arguments.h"

extern const flag_group option_flags;  /* --set, --threads */
extern const flag_group json_flags;    /* --json */
extern const flag_group sample_flags;  /* --truth, --label-column, --id-column, --ids */
extern const flag_group reading_flags; /* --drop, --header, --delimiter and the like */

/* A flag's value as a number from 0. */
int64_t parse_count(const char *flag, const char *value);

/* Cuts NAME=VALUE down to NAME, and returns VALUE. */
const char *split_setting(char *setting);

#endif
