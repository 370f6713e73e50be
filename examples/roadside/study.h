/* The paper's protocol, for any labelled views. Labels choose the split and score the results; a
 * fit is told only how many classes there are. Everything here exits on an error. */
#ifndef ROADSIDE_STUDY_H
#define ROADSIDE_STUDY_H

#include <stdbool.h>

#include <rogsure/rogsure.h>

#include "program.h"

enum { MOST_VIEWS = 8, MOST_CLASSES = 100, MOST_SAMPLES = 1000000, MOST_FEATURES = 1000000 };
enum { FUSED = -1 }; /* in place of a view's number: all of them */
typedef enum setting { DEFAULTS, PAPER, SETTINGS } setting;
typedef enum subset { LEARNING, VALIDATION, SUBSETS } subset;

typedef struct view {
    int64_t features;
    double *rows; /* samples x features */
} view;

/* Samples are in random order, the learning set first. */
typedef struct study {
    int32_t samples, learning, classes, view_count;
    int32_t *labels; /* from 0 to classes - 1 */
    const char *names[MOST_VIEWS];
    view views[SETTINGS][MOST_VIEWS];
} study;

typedef struct outcome {
    double accuracy[SUBSETS]; /* in percent */
    /* Samples by class, and by the class matched to their cluster or, last, by none. */
    int32_t confusion[SUBSETS][MOST_CLASSES][MOST_CLASSES + 1];
} outcome;

static inline void check(rogsure_status status)
{
    if (status != ROGSURE_OK)
        fail("study", rogsure_last_error());
}

static inline void *allocate(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    if (!memory)
        fail("study", "out of memory");
    return memory;
}

/* Reads the labels and draws the learning set: `per_class` samples of each class or, if that is 0,
 * the paper's share of each. Returns the row in the files of each sample; the caller frees it. */
int32_t *split_labels(study *s, const char *path, int32_t per_class, uint64_t seed);

/* The paper's view is cut to at most `components` principal components of the learning set. */
void add_view(study *s, const char *name, char *const paths[SETTINGS], const int32_t *order,
              int64_t components);
void free_study(study *s);

/* The samples of one set, in one view or FUSED. The caller frees the handle. */
rogsure_data *select_data(const study *s, setting how, int sensor, subset set);

/* Clusters the learning set, matches its clusters to classes, and classifies the validation set by
 * that matching. Returns false if the library refuses; rogsure_last_error() then says why. */
bool run_trial(const study *s, const char *method, setting how, int sensor, outcome *result);

/* `simulated` adds the paper's figures, for the views audio and magnetic in that order. */
void print_sensor_table(const study *s, bool simulated);
void print_validation_table(const study *s, bool simulated, bool brief);
void print_comparison_table(const study *s, bool simulated);

#endif
