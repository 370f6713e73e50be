#include "pairing.h"

#include <ctype.h>
#include <string.h>

#include "fail.h"

enum { LONGEST_EXTENSION = 4 };

static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    const bool has_extension =
        dot && isalpha((unsigned char)dot[1]) && strlen(dot + 1) <= LONGEST_EXTENSION;
    return has_extension ? (size_t)(dot - name) : strlen(name);
}

static bool names_files(const texts *ids)
{
    for (int64_t i = 0; i < ids->count; i++)
        if (!ids->item[i][stem_length(ids->item[i])])
            return false;
    return true;
}

static texts copies_of(const texts *ids, size_t (*length)(const char *))
{
    texts copies = {0};
    for (int64_t i = 0; i < ids->count; i++)
        texts_add(&copies, format_text("%.*s", (int)length(ids->item[i]), ids->item[i]));
    return copies;
}

/* day2_mic007 becomes "2 7 ". */
static texts numbers_of(const texts *stems)
{
    texts numbers = {0};
    for (int64_t i = 0; i < stems->count; i++) {
        char *key = format_text("%s ", stems->item[i]), *end = key;
        for (const char *c = stems->item[i]; (c = strpbrk(c, "0123456789"));) {
            c += strspn(c, "0");
            while (isdigit((unsigned char)*c))
                *end++ = *c++;
            *end++ = ' ';
        }
        *end = '\0';
        texts_add(&numbers, key);
    }
    return numbers;
}

pairing pairing_keys(const texts *first, const texts *second)
{
    const bool are_files = names_files(first) || names_files(second);
    size_t (*length)(const char *) = are_files ? stem_length : strlen;
    pairing stems = {copies_of(first, length), copies_of(second, length), false};
    int64_t stranger;
    if (!are_files || texts_count_absent(&stems.second, &stems.first, &stranger) < second->count)
        return stems;
    pairing numbers = {numbers_of(&stems.first), numbers_of(&stems.second), true};
    const bool are_telling = texts_count_distinct(&numbers.first) == first->count &&
                             texts_count_distinct(&numbers.second) == second->count;
    pairing_free(are_telling ? &stems : &numbers);
    return are_telling ? numbers : stems;
}

void pairing_free(pairing *keys)
{
    texts_free(&keys->first);
    texts_free(&keys->second);
}
