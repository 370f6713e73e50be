/* Putting gross errors into data, and measuring what is left of them. */
#ifndef TESTS_ERRORS_H
#define TESTS_ERRORS_H

#include <rogsure/rogsure.h>

#include "core/random.h"
#include "support/datasets.h"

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

static inline rogsure_status model_accuracy(const rogsure_model *model, const dataset *set,
                                            double *accuracy)
{
    RGS_SCRATCH(scratch);
    int32_t *labels = RGS_ALLOC(&scratch, int32_t, set->samples);
    RGS_TRY(scratch.status);
    RGS_TRY(rogsure_model_labels(model, labels, set->samples));
    return rogsure_accuracy(set->truth, labels, set->samples, accuracy);
}

/* The largest relative error in L among the views of a generated set; NaN if L holds one. */
static inline rogsure_status recovery_error(const rogsure_recovery *recovery, const dataset *set,
                                            double *worst)
{
    *worst = 0;
    for (int64_t t = 0; t < set->views; t++) {
        RGS_SCRATCH(scratch);
        const rgs_matrix clean = rgs_matrix_alloc(&scratch, set->samples, set->view[t].columns);
        RGS_TRY(scratch.status);
        RGS_TRY(rogsure_recovery_clean(recovery, t, clean.values, clean.rows * clean.columns));
        const double error = relative_error(&clean, &set->clean[t]);
        *worst = isnan(error) || error > *worst ? error : *worst;
    }
    return ROGSURE_OK;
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
