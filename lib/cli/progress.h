/* A progress bar on standard error, if that is a terminal. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <rogsure/config.h>

/* Makes the calls that take `config` draw the bar. */
void progress_attach(rogsure_config *config);

/* `check` for such a call: it first wipes the bar, so that the next message has a clean line. */
void progress_check(rogsure_status status);

#endif
