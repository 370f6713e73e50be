/* Keeping a few wild samples from setting a view's centre and scale. */
#ifndef RGS_PREPARE_EXTREMES_H
#define RGS_PREPARE_EXTREMES_H

#include "prepare/survey.h"

/* Pulls the rows of a measured survey that lie far out and alone in among the rest, and measures it
 * again. The samples themselves are clustered as they are. */
rogsure_status rgs_tame_extreme_rows(rgs_view_survey *view, rgs_isa isa, rgs_arena *arena);

#endif
