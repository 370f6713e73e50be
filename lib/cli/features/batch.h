/* Working through many files on several threads, with the outcome of working on one. */
#ifndef CLI_FEATURES_BATCH_H
#define CLI_FEATURES_BATCH_H

#include <stdint.h>

/* Calls `task` for first..end-1; 0 `threads` is one per core. A task may `fail`: the message that
 * the user sees is that of the lowest index. */
void batch_run(int64_t first, int64_t end, int64_t threads, void (*task)(void *user, int64_t index),
               void *user);

#endif
