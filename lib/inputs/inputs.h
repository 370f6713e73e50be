/* What a model of any kind knows of the data that it was fitted on. */
#ifndef RGS_CORE_INPUTS_H
#define RGS_CORE_INPUTS_H

#include <rogsure/inputs.h>

#include "inputs/profile.h"

typedef struct rgs_known_view {
    rgs_heading heading;
    rgs_names place; /* another name for it, or none: that of its sensor in a scenario */
    int64_t features;
    bool *seen; /* per feature, if there are categories: whether a sample had this one */
    rgs_profile profile;
} rgs_known_view;

struct rogsure_inputs {
    int64_t views;
    rgs_known_view *view;
    rgs_names classes;
    bool recorded; /* false for a model of format 1, which knows only its numbers of features */
};

/* Copies what the caller said of the views of `data`, which is not folded. */
rogsure_status rgs_inputs_record(const rogsure_data *data, rgs_arena *arena,
                                 rogsure_inputs *inputs);

/* The same, with a profile of each view for rogsure_inputs_check. `labels`, which may be NULL, give
 * small classes their say in it. */
rogsure_status rgs_inputs_learn(rgs_context *context, const rogsure_data *data,
                                const int32_t *labels, rgs_arena *arena, rogsure_inputs *inputs);

/* Copies the names of the classes, and refuses a label that has none. `labels` may be NULL. */
rogsure_status rgs_inputs_record_classes(const rogsure_data *data, const int32_t *labels,
                                         rgs_arena *arena, rogsure_inputs *inputs);

/* The same samples with the views, features and categories of the fit, as data that borrows from
 * all three arguments. `model` is what messages call the owner of the inputs. */
rogsure_status rgs_inputs_match(const rogsure_inputs *inputs, const rogsure_data *data,
                                const char *model, rgs_arena *arena, rogsure_data *matched);

/* The start of every payload: the names of the classes. */
rogsure_status rgs_transfer_classes(rgs_archive *archive, rogsure_inputs *inputs);

/* Its end: the views, which must come to as many features as `features` says the model reads. */
rogsure_status rgs_transfer_inputs(rgs_archive *archive, rogsure_inputs *inputs, int64_t views,
                                   int64_t (*features)(const void *model, int64_t view),
                                   const void *model);

#endif
