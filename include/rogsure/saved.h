/* What saved models of every kind have in common: see docs/format.md.
 *
 * Models know their classes by number. A file can also hold the classes' names, which a loaded
 * model gives through inputs.h. Here they are strings end to end, each with its NUL, for class 0, 1
 * and so on. */
#ifndef ROGSURE_SAVED_H
#define ROGSURE_SAVED_H

#include <rogsure/base.h>

ROGSURE_BEGIN_DECLS

typedef enum rogsure_saved_kind {
    ROGSURE_SAVED_UOS = 1,
    ROGSURE_SAVED_DICTIONARY = 2,
    ROGSURE_SAVED_M2CC = 3,
    ROGSURE_SAVED_EVENTS = 4
} rogsure_saved_kind;

/* Reads the start of the `size` bytes of a saved model; only loading checks the rest. `names`
 * points into `saved`, and `names_size` counts its bytes: 0 if there are no names. `kind` may be
 * one that a later release added. Any output may be NULL. */
ROGSURE_API rogsure_status rogsure_saved_describe(const void *saved, int64_t size,
                                                  rogsure_saved_kind *kind, const char **names,
                                                  int64_t *names_size);

/* Writes a model that was saved to memory to `path`, with `names` in place of any that it has.
 * A failure leaves an older file whole. */
ROGSURE_API rogsure_status rogsure_saved_write(const void *saved, int64_t size, const char *names,
                                               int64_t names_size, const char *path);

ROGSURE_END_DECLS

#endif
