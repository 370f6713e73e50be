/* Saved models of every kind, behind one set of calls. */
#ifndef TESTS_MODELS_KINDS_H
#define TESTS_MODELS_KINDS_H

#include "support/check.h"

enum { MAX_ANSWERS = 2048, MAX_FILE_SIZE = 32768 };

/* Everything that a model says about some samples, one output after another. */
typedef struct answers {
    int64_t count;
    double values[MAX_ANSWERS];
} answers;

typedef struct model_kind {
    rogsure_status (*load)(const char *path, void **model);
    rogsure_status (*load_memory)(const void *buffer, int64_t size, void **model);
    rogsure_status (*save)(const void *model, const char *path);
    rogsure_status (*save_memory)(const void *model, void *buffer, int64_t capacity, int64_t *size);
    void (*release)(void *model);
    void (*ask)(const void *model, const dataset *set, rogsure_config *config, answers *out);
} model_kind;

typedef struct file_bytes {
    int64_t size;
    char bytes[MAX_FILE_SIZE]; /* followed by a NUL */
} file_bytes;

void read_file(const char *path, file_bytes *file);
const model_kind *kind_of(const file_bytes *file);

/* Loads the model at `path` and asks it about `set`, with options as for make_config. */
void ask_file(const char *path, const dataset *set, const char *options, answers *out);

#endif
