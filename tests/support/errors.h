/* Putting gross errors into data, and measuring what is left of them. */
#ifndef TESTS_ERRORS_H
#define TESTS_ERRORS_H

#include "core/matrix.h"
#include "core/random.h"

/* |found - truth| / |truth| in the Frobenius norm. */
static inline double relative_error(const rgs_matrix *found, const rgs_matrix *truth)
{
    double error = 0, length = 0;
    for (int64_t i = 0; i < truth->rows * truth->columns; i++) {
        error = hypot(error, found->values[i] - truth->values[i]);
        length = hypot(length, truth->values[i]);
    }
    return error / length;
}

/* Replaces a share of the entries by ten times the largest magnitude, and returns that value. */
static inline double add_spikes(const rgs_matrix *view, double share, double negative_share,
                                uint64_t seed)
{
    const int64_t size = view->rows * view->columns;
    double spike = 0;
    for (int64_t i = 0; i < size; i++)
        spike = fmax(spike, 10 * fabs(view->values[i]));
    rgs_random random = rgs_random_stream(seed, (uint64_t)size);
    for (int64_t i = 0; i < size; i++)
        if (rgs_random_uniform(&random) < share)
            view->values[i] = rgs_random_uniform(&random) < negative_share ? -spike : spike;
    return spike;
}

#endif
