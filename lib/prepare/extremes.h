/* Keeping a few wild samples from setting a view's centre and scale. */
#ifndef RGS_PREPARE_EXTREMES_H
#define RGS_PREPARE_EXTREMES_H

#include "prepare/survey.h"

/* Takes rows that lie far beyond the rest out of a measured survey, and measures it again. They are
 * still clustered like any others. */
rogsure_status rgs_drop_extreme_rows(rgs_view_survey *view, rgs_isa isa, rgs_arena *arena);

#endif
