#include "core/names.h"

#include <stdlib.h>
#include <string.h>

/* Lists the names in `size` bytes, the last of which is a NUL. */
static rogsure_status split(const char *bytes, int64_t size, rgs_arena *arena, rgs_names *names)
{
    int64_t count = 0;
    for (int64_t i = 0; i < size; i++)
        count += bytes[i] == '\0';
    const char **at = RGS_ALLOC_RAW(arena, const char *, count + 1);
    RGS_TRY(arena->status);
    at[0] = bytes;
    for (int64_t i = 0; i < count; i++)
        at[i + 1] = at[i] + strlen(at[i]) + 1;
    *names = (rgs_names){count, at};
    return ROGSURE_OK;
}

rogsure_status rgs_names_copy(const char *const *texts, int64_t count, rgs_arena *arena,
                              rgs_names *names)
{
    if (count == 0) {
        *names = (rgs_names){0};
        return ROGSURE_OK;
    }
    int64_t size = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!texts[i])
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "name %" PRId64 " (counted from 0) is NULL", i);
        size += (int64_t)strlen(texts[i]) + 1;
    }
    char *bytes = RGS_ALLOC_RAW(arena, char, size), *end = bytes;
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < count; i++)
        end = stpcpy(end, texts[i]) + 1;
    return split(bytes, size, arena, names);
}

static int64_t size_of(rgs_names names)
{
    return names.count > 0 ? names.at[names.count] - names.at[0] : 0;
}

bool rgs_names_equal(rgs_names a, rgs_names b)
{
    return size_of(a) == size_of(b) &&
           (a.count == 0 || memcmp(a.at[0], b.at[0], (size_t)size_of(a)) == 0);
}

typedef struct entry {
    const char *name;
    int64_t place;
} entry;

static int by_name_then_place(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    const int order = strcmp(a->name, b->name);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

/* Returns NULL if `arena` fails. */
static const entry *sorted(rgs_names names, rgs_arena *arena)
{
    entry *entries = RGS_ALLOC_RAW(arena, entry, names.count);
    if (!entries)
        return NULL;
    for (int64_t i = 0; i < names.count; i++)
        entries[i] = (entry){names.at[i], i};
    qsort(entries, (size_t)names.count, sizeof *entries, by_name_then_place);
    return entries;
}

rogsure_status rgs_names_pair(rgs_names a, rgs_names b, rgs_arena *arena, int64_t **places)
{
    *places = RGS_ALLOC_RAW(arena, int64_t, a.count);
    RGS_TRY(arena->status);
    RGS_SCRATCH(scratch);
    const entry *left = sorted(a, &scratch), *right = sorted(b, &scratch);
    RGS_TRY(scratch.status);
    for (int64_t i = 0, j = 0; i < a.count; i++) {
        while (j < b.count && strcmp(right[j].name, left[i].name) < 0)
            j++;
        const bool found = j < b.count && strcmp(right[j].name, left[i].name) == 0;
        (*places)[left[i].place] = found ? right[j++].place : -1;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_names_find_repeat(rgs_names names, const char **repeated)
{
    RGS_SCRATCH(scratch);
    const entry *entries = sorted(names, &scratch);
    RGS_TRY(scratch.status);
    *repeated = NULL;
    for (int64_t i = 1; i < names.count; i++)
        if (strcmp(entries[i - 1].name, entries[i].name) == 0)
            *repeated = entries[i].name;
    return ROGSURE_OK;
}

rogsure_status rgs_transfer_names(rgs_archive *archive, rgs_names *names)
{
    int64_t size = size_of(*names);
    char *bytes = (char *)rgs_name(*names, 0);
    RGS_TRY(rgs_transfer_integer(archive, &size, 0, INT64_MAX));
    if (size == 0)
        return ROGSURE_OK;
    RGS_TRY(rgs_transfer_bytes(archive, &bytes, size));
    if (!archive->arena)
        return ROGSURE_OK;
    if (bytes[size - 1] != '\0')
        return rgs_archive_damaged(archive, "a name has no end");
    return split(bytes, size, archive->arena, names);
}
