#include "join/match.h"

#include <string.h>

#include "core/random.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { LONGEST_EXTENSION = 4 };

/* What of two IDs has to agree, from the strictest on. */
typedef enum likeness { WHOLE, VALUE, STEM, NUMBERS } likeness;

static char *find_extension(const char *name)
{
    char *dot = strrchr(name, '.');
    return dot && strspn(dot + 1, LETTERS) > 0 && strlen(dot + 1) <= LONGEST_EXTENSION ? dot : NULL;
}

static bool names_files(rgs_ids ids)
{
    for (int64_t i = 0; i < ids.count; i++)
        if (!find_extension(ids.item[i]))
            return false;
    return true;
}

/* Spreadsheets and data frames turn 007 into 7 or 7.0. */
static const char *keep_value(char *id)
{
    char *end = id + strspn(id, DIGITS);
    if (end == id || (*end && (*end != '.' || end[1 + strspn(end + 1, "0")])))
        return id;
    *end = '\0';
    while (*id == '0' && id[1])
        id++;
    return id;
}

/* day2_mic007 becomes "2 7 ", which may be one character longer than the name. */
static void keep_numbers(const char *name, char *key)
{
    while ((name = strpbrk(name, DIGITS))) {
        name += strspn(name, "0");
        for (size_t left = strspn(name, DIGITS); left > 0; left--)
            *key++ = *name++;
        *key++ = ' ';
    }
    *key = '\0';
}

static rogsure_status make_keys(likeness kind, rgs_arena *arena, rgs_ids *ids)
{
    if (kind == WHOLE)
        return ROGSURE_OK;
    int64_t bytes = 0;
    for (int64_t i = 0; i < ids->count; i++)
        bytes += 2 * ((int64_t)strlen(ids->item[i]) + 2);
    const char **keys = RGS_ALLOC_RAW(arena, const char *, ids->count);
    char *next = RGS_ALLOC_RAW(arena, char, bytes);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < ids->count; i++) {
        const size_t room = strlen(ids->item[i]) + 2;
        char *copy = memcpy(next, ids->item[i], room - 1), *numbers = next + room;
        char *extension = kind >= STEM ? find_extension(copy) : NULL;
        if (extension)
            *extension = '\0';
        keep_numbers(copy, numbers);
        keys[i] = kind == NUMBERS ? numbers : keep_value(copy);
        next += 2 * room;
    }
    ids->item = keys;
    return ROGSURE_OK;
}

/* A hash table. A slot holds 1 plus the place of a key, or 0. */
typedef struct key_table {
    rgs_ids keys;
    int64_t *slot, slots;
} key_table;

static int64_t *slot_of(const key_table *table, const char *key)
{
    uint64_t hash = 0;
    for (const char *c = key; *c; c++)
        hash = rgs_mix(hash + (unsigned char)*c);
    int64_t at = (int64_t)(hash % (uint64_t)table->slots);
    while (table->slot[at] && strcmp(table->keys.item[table->slot[at] - 1], key) != 0)
        at = (at + 1) % table->slots;
    return &table->slot[at];
}

static rogsure_status index_keys(rgs_ids ids, likeness kind, rgs_arena *arena, key_table *table,
                                 int64_t *repeat)
{
    RGS_TRY(make_keys(kind, arena, &ids));
    *table = (key_table){ids, RGS_ALLOC(arena, int64_t, 2 * ids.count), 2 * ids.count};
    RGS_TRY(arena->status);
    *repeat = -1;
    for (int64_t i = 0; i < ids.count; i++) {
        int64_t *slot = slot_of(table, ids.item[i]);
        if (*repeat < 0 && (*slot || !*ids.item[i]))
            *repeat = i;
        *slot = i + 1;
    }
    return ROGSURE_OK;
}

static rogsure_status match_by(likeness kind, rgs_ids known, rgs_ids fresh, rgs_arena *arena,
                               rgs_match *match)
{
    RGS_SCRATCH(scratch);
    *match = (rgs_match){RGS_ALLOC_RAW(arena, int64_t, fresh.count), .by_numbers = kind == NUMBERS};
    RGS_TRY(arena->status);
    key_table of_known, of_fresh;
    RGS_TRY(index_keys(known, kind, &scratch, &of_known, &match->known_repeat));
    RGS_TRY(index_keys(fresh, kind, &scratch, &of_fresh, &match->new_repeat));
    for (int64_t i = 0; i < fresh.count; i++) {
        match->place[i] = *slot_of(&of_known, of_fresh.keys.item[i]) - 1;
        match->shared += match->place[i] >= 0;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_match_ids(rgs_ids known, rgs_ids fresh, bool expects_numbers, rgs_arena *arena,
                             rgs_match *match)
{
    RGS_TRY(match_by(WHOLE, known, fresh, arena, match));
    const likeness loosest = names_files(known) || names_files(fresh) ? NUMBERS : VALUE;
    for (likeness kind = VALUE; kind <= loosest && match->shared < fresh.count; kind++) {
        if (kind == NUMBERS && match->shared > 0 && !expects_numbers)
            break;
        rgs_match looser;
        RGS_TRY(match_by(kind, known, fresh, arena, &looser));
        if (looser.shared > match->shared && looser.known_repeat < 0 && looser.new_repeat < 0)
            *match = looser;
    }
    return ROGSURE_OK;
}
