/* Labelled data for tests and benchmarks. These functions abort if memory runs out. */
#ifndef TESTS_DATASETS_H
#define TESTS_DATASETS_H

#include <rogsure/data.h>

#include "core/matrix.h"

enum { DATASET_MAX_VIEWS = 8, SUITE_SIZE = 16 };

typedef struct dataset {
    rgs_arena memory;
    int64_t samples, classes, views;
    int32_t *truth;
    rgs_matrix view[DATASET_MAX_VIEWS];
    rgs_matrix clean[DATASET_MAX_VIEWS]; /* generated sets only: before noise and gross errors */
    rogsure_data *data;                  /* points to `view`, so it sees changes to the values */
} dataset;

/* A set without views, and a zeroed view added to it. */
dataset *dataset_create(int64_t samples, int64_t classes);
rgs_matrix *dataset_add_view(dataset *set, int64_t features);
void dataset_free(dataset *set);

/* A new set of the given rows, which may repeat; NULL takes the first `count`. */
dataset *dataset_rows(const dataset *set, const int32_t *rows, int64_t count);

/* A new set of one view alone. */
dataset *dataset_view(const dataset *set, int64_t view);

/* Frees `set` and returns it in random order. */
dataset *dataset_shuffle(dataset *set, uint64_t seed);

/* Unit-length Gaussian samples from random subspaces, shuffled. */
typedef struct union_shape {
    int64_t subspaces, dimension, each;
    int64_t features[DATASET_MAX_VIEWS]; /* ends at the first 0 */
    double noise;                        /* the expected length of dense Gaussian noise */
    double gross_share, gross_size;      /* an entry gains N(0, (3 size)^2 / m) with this chance */
    uint64_t seed;
} union_shape;
dataset *dataset_union(union_shape shape);

/* G(each, share, size): 7 subspaces of dimension 5 in views of 100 and 60 features. */
dataset *dataset_gross(int64_t each, double share, double size, uint64_t seed);

/* The fixtures that the reference values belong to, sorted by class: 60 noisy samples in views of
 * 20 and 15 features, and 90 samples with gross errors in views of 60 and 40. */
dataset *dataset_noisy_fixture(void);
dataset *dataset_gross_fixture(void);

/* Their generator: `count` vectors of `length` values in [-1, 1), one vector per row. */
rgs_matrix fixture_draw(rgs_arena *arena, uint64_t *state, int64_t length, int64_t count);

/* The folder `name` of $ROGSURE_DATA_DIR (view0.npy, ..., labels.npy), shuffled; NULL if absent. */
dataset *dataset_load(const char *name, uint64_t seed);
extern const char *const suite_names[SUITE_SIZE];

#endif
