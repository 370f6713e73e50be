/* The problem that the reference values belong to: 3 subspaces of dimension 4 in 50 features. */
#ifndef TESTS_ROBUST_SSC_FIXTURE_H
#define TESTS_ROBUST_SSC_FIXTURE_H

#include "linalg/blas.h"
#include "linalg/vector.h"
#include "support/datasets.h"

enum { FEATURES = 50, EACH = 30, SAMPLES = 3 * EACH, ENTRIES = SAMPLES * FEATURES };

static inline void normalise_rows(const rgs_matrix *x)
{
    for (int64_t i = 0; i < x->rows; i++)
        rgs_dnormalise(rgs_row(x, i), x->columns);
}

/* Rows of length 1, plus noise of about the given length. `state` is left for further draws. */
static inline dataset *robust_fixture(double noise, uint64_t *state)
{
    dataset *set = dataset_create(SAMPLES, 3);
    const rgs_matrix *x = dataset_add_view(set, FEATURES);
    *state = 1;
    for (int64_t first = 0; first < SAMPLES; first += EACH) {
        const rgs_matrix basis = fixture_draw(&set->memory, state, FEATURES, 4);
        const rgs_matrix weights = fixture_draw(&set->memory, state, 4, EACH);
        rgs_dgemm(RGS_NN, EACH, FEATURES, 4, 1, weights.values, 4, basis.values, FEATURES, 0,
                  rgs_row(x, first), FEATURES);
    }
    for (int32_t i = 0; i < SAMPLES; i++)
        set->truth[i] = i / EACH;
    normalise_rows(x);
    rgs_daxpy(noise * sqrt(3.0 / FEATURES),
              fixture_draw(&set->memory, state, FEATURES, SAMPLES).values, x->values, ENTRIES);
    return set;
}

#endif
