/* Seeded trials of public calls on random shapes, values, layouts and options.
 *
 * ROGSURE_TRIALS=FIRST:COUNT runs other seeds, and prints each trial and refusal.
 * ROGSURE_SUBJECT=NAME runs one subject. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include <float.h>
#include <stdbool.h>

#include "core/random.h"
#include "support/check.h"

enum { TEXT_SIZE = 400 };

/* What is drawn from a seed. */
typedef struct problem {
    dataset *set;     /* its truth has every class */
    const char *kind; /* of the values */
    bool ordinary;    /* plain values and default options, which no call may refuse */
} problem;

/* One run on a problem. Both runs get the same `random`, and must end with the same `digest`. */
typedef struct trial {
    const problem *given;
    int64_t n, k, views, features;
    const rogsure_data *data;
    rogsure_config *config;
    rgs_random random;
    rgs_arena memory;
    uint64_t digest;
    char broken[TEXT_SIZE]; /* the first property that did not hold */
} trial;

typedef struct subject {
    const char *name;
    rogsure_status (*run)(trial *t);
    const char *groups;  /* of the options to draw */
    const char *options; /* always set */
    int64_t trials;
} subject;

/* Makes a cmocka test of each subject, which runs each trial in C order on one thread, then in a
 * random layout on three, called from a thread with a stack of 256 KB. */
int try_subjects(const subject *subjects, size_t count);

#define EXPECT(t, property) expect(t, property, #property)
void expect(trial *t, bool holds, const char *text);

/* For a call that has no reason left to fail. */
#define MUST(t, call) RGS_TRY(must(t, call, #call))
rogsure_status must(trial *t, rogsure_status status, const char *text);

/* An array that lasts as long as the trial, full of values that no result may hold. */
#define OUTPUT(t, type, count) ((type *)output(t, count, sizeof(type)))
void *output(trial *t, int64_t count, size_t size);

/* These check a result and add it to the digest. */
void see_bytes(trial *t, const void *bytes, size_t size);
void see_labels(trial *t, const int32_t *labels, int64_t count, int32_t low, int64_t end);
#define SEE_FINITE(t, values, count) see_within(t, values, count, -DBL_MAX, DBL_MAX, #values)
#define SEE_SHARES(t, values, count) see_within(t, values, count, 0, 1 + 1e-9, #values)
void see_within(trial *t, const double *values, int64_t count, double low, double high,
                const char *name);
void see_sparse(trial *t, const rogsure_sparse *matrix, int64_t rows, int64_t columns);

/* Frees a handle when its scope ends. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define OWNED(type, name) __attribute__((cleanup(drop_##type))) rogsure_##type *name = NULL
#define OWNABLE(type)                                       \
    static inline void drop_##type(rogsure_##type **handle) \
    {                                                       \
        rogsure_##type##_free(*handle);                     \
    }

/* Saves `original` to memory and loads it as `copy`. */
#define RELOAD(t, type, original, copy)                                        \
    do {                                                                       \
        int64_t bytes;                                                         \
        MUST(t, rogsure_##type##_save_memory(original, NULL, 0, &bytes));      \
        char *saved = OUTPUT(t, char, bytes);                                  \
        MUST(t, rogsure_##type##_save_memory(original, saved, bytes, &bytes)); \
        MUST(t, rogsure_##type##_load_memory(saved, bytes, copy));             \
    } while (0)

/* From draw.c. */
problem draw_problem(rgs_random *random);

/* Appends up to three options of `groups` to `text`, which has room for TEXT_SIZE bytes. */
void draw_options(rgs_random *random, const char *(*describe)(int64_t, rogsure_option_field),
                  const char *groups, char *text);

/* Adds the values of `view` to `data` in some type and layout. They are kept in read-only pages. */
typedef struct stored_view {
    void *pages;
    size_t size;
    rogsure_sparse *sparse;
} stored_view;
stored_view draw_layout(rgs_random *random, const rgs_matrix *view, rogsure_data *data);

/* The entries of `view` that are not zero, with its columns wrapped to `columns`. */
rogsure_status sparse_of(const rgs_matrix *view, int64_t columns, rogsure_sparse **matrix);

#endif
