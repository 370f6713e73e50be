/* Finding dead sensors. */
#ifndef RGS_PREPARE_NOISE_H
#define RGS_PREPARE_NOISE_H

#include "prepare/survey.h"

/* Gives weight 0 to each view that is only noise, unless the caller has set its weight. `data` is
 * in random order. */
rogsure_status rgs_switch_off_noise(rgs_context *context, const rogsure_data *data,
                                    rgs_survey *survey);

#endif
