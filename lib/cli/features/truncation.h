/* libsndfile reads a WAV file that was cut short as a shorter one, and says so only in its log.
 * The Python package compiles this too. */
#ifndef CLI_FEATURES_TRUNCATION_H
#define CLI_FEATURES_TRUNCATION_H

#include <stdbool.h>

/* `log` is the text of SFC_GET_LOG_INFO. */
bool truncation_is_logged(const char *log);

#endif
