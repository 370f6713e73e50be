/* Features of a wide sparse view that are folded onto the same one. */
#ifndef RGS_PREPARE_COLLISIONS_H
#define RGS_PREPARE_COLLISIONS_H

#include "core/data.h"

/* Gives each folded feature to the most frequent of those that share it, by muting the
 * others. Short rows have few features in common, and chance collisions would outnumber them.
 * `data` comes from rgs_data_fold, and its views are changed. */
rogsure_status rgs_mute_collisions(const rogsure_data *data, rgs_arena *arena);

#endif
