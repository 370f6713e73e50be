/* Lists of names. */
#ifndef RGS_CORE_NAMES_H
#define RGS_CORE_NAMES_H

#include "core/archive.h"

/* Zero is an empty list. The names lie end to end, each with its NUL, and at[count] is their end.
 */
typedef struct rgs_names {
    int64_t count;
    const char *const *at;
} rgs_names;

/* Name `index`, or NULL if the list is shorter. */
static inline const char *rgs_name(rgs_names names, int64_t index)
{
    return names.at && index < names.count ? names.at[index] : NULL;
}

/* Copies `count` texts, none of which may be NULL. A failure leaves `names` alone. */
rogsure_status rgs_names_copy(const char *const *texts, int64_t count, rgs_arena *arena,
                              rgs_names *names);

bool rgs_names_equal(rgs_names a, rgs_names b);

/* Gives each name of `a` its place in `b`, or -1. Names that repeat pair in their order. */
rogsure_status rgs_names_pair(rgs_names a, rgs_names b, rgs_arena *arena, int64_t **places);

/* Sets *repeated to a name that occurs twice, or to NULL. */
rogsure_status rgs_names_find_repeat(rgs_names names, const char **repeated);

rogsure_status rgs_transfer_names(rgs_archive *archive, rgs_names *names);

#endif
