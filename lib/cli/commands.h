/* The commands. Each returns only if it succeeded. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include <rogsure/uos.h>

#include "arguments.h"

void run_fit(const arguments *given);
void run_predict(const arguments *given);
void run_info(const arguments *given);
void run_options(const arguments *given);

/* The caller frees it. */
rogsure_uos *load_model(const char *path);

#endif
