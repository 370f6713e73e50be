/* The parsers, each behind one function that libFuzzer and the replay of old findings both call. */
#ifndef FUZZ_TARGETS_H
#define FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Parses the bytes and uses the result. Returns the message of the first refusal, which lasts until
 * the next call, or "" if there was none. */
typedef const char *fuzz_target(const uint8_t *bytes, size_t size);

fuzz_target fuzz_npy, fuzz_table, fuzz_saved, fuzz_options, fuzz_scenario;

/* A broken promise is a finding, like a crash. */
#define PROMISE(condition)                                                                        \
    ((condition) ? (void)0                                                                        \
                 : ((void)fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition), \
                    abort()))

#endif
