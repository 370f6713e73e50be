/* Finding dead sensors. */
#ifndef RGS_PREPARE_NOISE_H
#define RGS_PREPARE_NOISE_H

#include "prepare/survey.h"

/* Gives weight 0 to each view that is only noise, unless the caller has set its weight. `data` is
 * in random order. */
rogsure_status rgs_switch_off_noise(rgs_context *context, const rogsure_data *data,
                                    rgs_survey *survey);

/* The test reads no more than the first so many samples. */
enum { RGS_NOISE_SAMPLES = 768 };

/* The same, but a view that says something of the `labels` (-1 for unknown) stays on. */
rogsure_status rgs_switch_off_noise_given(rgs_context *context, const rogsure_data *data,
                                          const int32_t *labels, rgs_survey *survey);

#endif
