/* Listing the options of a library. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>

#include <rogsure/config.h>

/* Such as rogsure_option_describe. */
typedef const char *(*option_table)(int64_t index, rogsure_option_field field);

void options_print(option_table describe, bool markdown);

#endif
