/* What a model knows of its inputs: see docs/inputs.md.
 *
 * Every call that applies a model first matches the data to it, by what data.h lets both say:
 *  - Views pair by their names, or else by the names of their features.
 *  - Features pair by name, in any order. Further ones are ignored, and a lacking one is refused.
 *  - Categories pair by name, and one that the fit did not see is missing. A view that names
 *    neither features nor categories holds the codes of the fit.
 *  - Different settings are refused.
 * Where either side has no names, position decides. A mismatch is ROGSURE_ERROR_ARGUMENT. */
#ifndef ROGSURE_INPUTS_H
#define ROGSURE_INPUTS_H

#include <rogsure/events.h>
#include <rogsure/m2cc.h>
#include <rogsure/uos.h>

ROGSURE_BEGIN_DECLS

/* Borrowed from a model, as are its texts. A text that the model does not know is NULL. */
typedef struct rogsure_inputs rogsure_inputs;

ROGSURE_API rogsure_status rogsure_uos_inputs(const rogsure_uos *uos,
                                              const rogsure_inputs **inputs);
ROGSURE_API rogsure_status rogsure_m2cc_inputs(const rogsure_m2cc *m2cc,
                                               const rogsure_inputs **inputs);
ROGSURE_API rogsure_status rogsure_events_inputs(const rogsure_events *events,
                                                 const rogsure_inputs **inputs);

/* In these five calls any output may be NULL. `classes` counts the classes that have names. */
ROGSURE_API rogsure_status rogsure_inputs_shape(const rogsure_inputs *inputs, int64_t *views,
                                                int64_t *classes);
ROGSURE_API rogsure_status rogsure_inputs_view(const rogsure_inputs *inputs, int64_t view,
                                               const char **name, const char **settings,
                                               int64_t *features);

/* `categories` is 0 for a number. */
ROGSURE_API rogsure_status rogsure_inputs_feature(const rogsure_inputs *inputs, int64_t view,
                                                  int64_t feature, const char **name,
                                                  int64_t *categories);
ROGSURE_API rogsure_status rogsure_inputs_category(const rogsure_inputs *inputs, int64_t view,
                                                   int64_t feature, int64_t category,
                                                   const char **name);

/* The name that rogsure_data_name_classes or rogsure_saved_write gave a label. */
ROGSURE_API rogsure_status rogsure_inputs_class(const rogsure_inputs *inputs, int64_t label,
                                                const char **name);

/* Refuses data that does not match, or gives a report, which the caller frees. It warns of
 * views and features that are not used, of categories that the fit did not see, and of a view that
 * fits far worse than the training data did, as when unnamed features are in another order. */
ROGSURE_API rogsure_status rogsure_inputs_check(const rogsure_inputs *inputs,
                                                const rogsure_data *data,
                                                const rogsure_config *config,
                                                rogsure_report **report);

ROGSURE_END_DECLS

#endif
