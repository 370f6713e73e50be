/* Views that have columns of categories, each read as one indicator for each category. */
#ifndef RGS_PREPARE_CATEGORIES_H
#define RGS_PREPARE_CATEGORIES_H

#include "prepare/survey.h"

/* rgs_gross_detect on the numbers of the view alone: a rare category is no error. */
rogsure_status rgs_detect_beside_categories(const rgs_heading *heading, const rgs_matrix *rows,
                                            rgs_arena *arena, rgs_gross_rule *rule);

/* Sets the `indicator_weight` of a view whose rows are filled in and measured. */
rogsure_status rgs_weigh_categories(rgs_context *context, const rgs_heading *heading,
                                    rgs_view_survey *view, rgs_arena *arena);

#endif
