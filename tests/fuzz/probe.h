/* Small data for whatever an input has described. */
#ifndef FUZZ_PROBE_H
#define FUZZ_PROBE_H

#include <stdbool.h>

#include <rogsure/rogsure.h>

#include "support/datasets.h"

enum { PROBE_SAMPLES = 6 };

typedef struct probe {
    rgs_arena memory;
    rogsure_data *data;
    int64_t views;
    rogsure_sparse *sparse[ROGSURE_MAX_VIEWS];
} probe;

#define PROBE(name) __attribute__((cleanup(probe_free))) probe name = {0}
void probe_free(probe *samples);

/* Sample 1 is zero. With `gaps`, sample 2 lacks an entry, sample 3 the first view and sample 4
 * everything. A wide view is sparse. */
void probe_add_view(probe *samples, int64_t features, bool gaps);

/* One thread, and a cancel after so many polls that a call which takes long must have stopped
 * polling. The caller frees it. */
rogsure_config *impatient_config(void);
int32_t lose_patience(void *unused);

/* Whether `status` is success. Keeps the message of the first failure, which `outcome` gives and
 * forgets. */
bool succeeds(rogsure_status status);
bool succeeds_or(rogsure_status status, const char *message);
const char *outcome(void);

/* Learns a small scenario from a set with two views and two classes. */
rogsure_status fit_events(const dataset *set, const rogsure_config *config,
                          rogsure_events **events);
/* Predicts the samples of a probe. */
void use_events(const rogsure_events *events, const rogsure_config *config);

void require_labels(const int32_t *labels, int64_t count, int64_t classes);
void require_finite(const double *values, int64_t count);

#endif
