/* The groups of flags that subcommands share. They fill the fields of `arguments`. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "arguments.h"

extern const flag_group option_flags;  /* --set, --threads */
extern const flag_group json_flags;    /* --json */
extern const flag_group sample_flags;  /* --truth, --label-column, --id-column */
extern const flag_group reading_flags; /* --drop, --header, --delimiter and the like */

#endif
