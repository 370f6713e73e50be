/* Options, set by name, and callbacks. docs/options.md lists the options. */
#ifndef ROGSURE_CONFIG_H
#define ROGSURE_CONFIG_H

#include <rogsure/base.h>

ROGSURE_BEGIN_DECLS

typedef struct rogsure_config rogsure_config;

ROGSURE_API rogsure_status rogsure_config_create(rogsure_config **config);
ROGSURE_API void rogsure_config_free(rogsure_config *config);

/* Sets any option from text: "admm", "0.5", "auto", or "11,100" for a list. The decimal mark is a
 * point in every locale. A value is checked here; a refused one leaves the option as it was. */
ROGSURE_API rogsure_status rogsure_config_set(rogsure_config *config, const char *name,
                                              const char *value);
ROGSURE_API rogsure_status rogsure_config_set_int(rogsure_config *config, const char *name,
                                                  int64_t value);
ROGSURE_API rogsure_status rogsure_config_set_double(rogsure_config *config, const char *name,
                                                     double value);

/* Sets a numeric per-view option: one value for all views, or one for each. */
ROGSURE_API rogsure_status rogsure_config_set_list(rogsure_config *config, const char *name,
                                                   const double *values, int64_t count);

/* Callbacks run on the thread that called the library, never on a worker. NULL removes one. */

/* `stage` names the current step and `fraction`, from 0 to 1, is how much of it is done. */
typedef void (*rogsure_progress_callback)(void *user, const char *stage, double fraction);

/* Polled often, so keep it cheap. Nonzero ends the call with ROGSURE_ERROR_CANCELLED. */
typedef int32_t (*rogsure_cancel_callback)(void *user);

/* Receives each choice and warning as it enters the report, as one line without a newline. */
typedef void (*rogsure_log_callback)(void *user, const char *line);

ROGSURE_API rogsure_status rogsure_config_on_progress(rogsure_config *config,
                                                      rogsure_progress_callback callback,
                                                      void *user);
ROGSURE_API rogsure_status rogsure_config_on_cancel(rogsure_config *config,
                                                    rogsure_cancel_callback callback, void *user);
ROGSURE_API rogsure_status rogsure_config_on_log(rogsure_config *config,
                                                 rogsure_log_callback callback, void *user);

/* The option table, for help texts and bindings. */
typedef enum rogsure_option_field {
    ROGSURE_OPTION_NAME = 0,
    ROGSURE_OPTION_GROUP = 1,   /* the step that reads it */
    ROGSURE_OPTION_TYPE = 2,    /* "integer", "number" or "choice", then " per view" if so */
    ROGSURE_OPTION_RANGE = 3,   /* "0..1" (inclusive) or "sum|product" */
    ROGSURE_OPTION_DEFAULT = 4, /* an option whose default is "auto" also accepts that word */
    ROGSURE_OPTION_PAPER = 5,   /* the default under preset=paper */
    ROGSURE_OPTION_HELP = 6
} rogsure_option_field;

ROGSURE_API int64_t rogsure_option_count(void);

/* Constant text, or NULL if the index or the field is out of range. */
ROGSURE_API const char *rogsure_option_describe(int64_t index, rogsure_option_field field);

ROGSURE_END_DECLS

#endif
