/* Finding the IDs of one list in another, though they may be spelt differently. */
#ifndef RGS_JOIN_MATCH_H
#define RGS_JOIN_MATCH_H

#include <stdbool.h>

#include "core/memory.h"

typedef struct rgs_ids {
    const char *const *item; /* NULL if the rows have no IDs */
    int64_t count;
} rgs_ids;

typedef struct rgs_match {
    int64_t *place; /* of each new ID among the known ones, or -1 */
    int64_t shared;
    int64_t known_repeat, new_repeat; /* the first ID that is empty or came before, or -1 */
    bool by_numbers;
} rgs_match;

/* Two sensors' files of one pass differ in their extension, as 7.wav and 7.csv, and often in a
 * word, as mic_007.wav and mag_7.csv. The numbers in such names decide only if nothing else is
 * shared, or if the caller `expects_numbers`. */
rogsure_status rgs_match_ids(rgs_ids known, rgs_ids fresh, bool expects_numbers, rgs_arena *arena,
                             rgs_match *match);

#endif
