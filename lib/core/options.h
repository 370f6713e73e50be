/* The option table, and reading options from a config (NULL for the defaults). */
#ifndef RGS_CORE_OPTIONS_H
#define RGS_CORE_OPTIONS_H

#include <stdbool.h>

#include <rogsure/config.h>

#include "core/memory.h"

typedef enum rgs_option {
#define RGS_OPTION(id, ...) RGS_OPT_##id,
#define RGS_CHOICE(id, ...) RGS_OPT_##id,
#include <options.def>
#undef RGS_OPTION
#undef RGS_CHOICE
    RGS_OPTION_COUNT
} rgs_option;

/* Each choice has an enumeration of its words. "auto" is none of them. */
enum { RGS_AUTO = -1 };
#define RGS_OPTION(...)
#define RGS_CHOICE(id, name, type, words, ...) typedef enum type { words } type;
#define RGS_WORD(constant, word) constant,
#include <options.def>
#undef RGS_OPTION
#undef RGS_CHOICE
#undef RGS_WORD

/* Every value is a list of doubles: a choice is its position in the range, and "auto" is NaN. */
typedef struct rgs_setting {
    rgs_arena memory;
    double *values;
    int64_t count; /* 0 while the option has its default */
} rgs_setting;

struct rogsure_config {
    rgs_arena memory;
    rgs_setting settings[RGS_OPTION_COUNT];
    rogsure_progress_callback progress;
    rogsure_cancel_callback cancel;
    rogsure_log_callback log;
    void *progress_user, *cancel_user, *log_user;
};

rogsure_status rgs_option_find(const char *name, rgs_option *option);
const char *rgs_option_name(rgs_option option);
const char *rgs_option_word(rgs_option option, int word);

/* Defaults are parsed when read, so read options before a loop and not inside it. */

/* "auto" gives NaN, `if_auto` and RGS_AUTO. A choice gives a constant of its enumeration. */
double rgs_option_number(const rogsure_config *config, rgs_option option);
double rgs_option_or(const rogsure_config *config, rgs_option option, double if_auto);
int64_t rgs_option_integer(const rogsure_config *config, rgs_option option);

/* `word` is a constant of the choice's enumeration, or RGS_AUTO. */
static inline bool rgs_option_is(const rogsure_config *config, rgs_option option, int word)
{
    return rgs_option_integer(config, option) == word;
}

/* One value for each view; refuses a list of another length. */
rogsure_status rgs_option_per_view(const rogsure_config *config, rgs_option option, int64_t views,
                                   double *values);

#endif
