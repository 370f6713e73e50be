/* The help, put together from what the commands say of themselves. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "arguments.h"

/* For one command or several, in a list that ends with NULL. */
void help_print(const command *const *commands);

#endif
